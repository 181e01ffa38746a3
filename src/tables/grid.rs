//! Text cut into rows of cells, with no view yet of what the cells mean. Blank rows are dropped.

use std::borrow::Cow;

use crate::{MOST_COLUMNS, MOST_ROWS, cell, too_many_columns, too_many_rows};
use text::Outcome;
use text::note;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Separator {
    Comma,
    Semicolon,
    Tab,
    Pipe,
    Spaces,
    /// One cell a line.
    None,
}

impl Separator {
    pub const ALL: [Self; 6] = [Self::Comma, Self::Semicolon, Self::Tab, Self::Pipe, Self::Spaces, Self::None];

    pub fn byte(self) -> u8 {
        match self {
            Self::Comma => b',',
            Self::Semicolon => b';',
            Self::Tab => b'\t',
            Self::Pipe => b'|',
            Self::Spaces => b' ',
            Self::None => 0x1f,
        }
    }
}

/// All the cells share one string, so memory stays close to the size of the text.
#[derive(Clone, Default)]
pub struct Grid {
    text: String,
    cell_ends: Vec<u32>,
    /// For each row, the index just past its last cell, and its line in the source.
    rows: Vec<(u32, u32)>,
}

impl Grid {
    /// `text` has plain `\n` line ends.
    pub fn split(text: &str, separator: Separator) -> Outcome<Self> {
        if let Some(grid) = (separator == Separator::Spaces).then(|| crate::aligned::split(text)).flatten() {
            return Ok(crate::units::stripped(grid));
        }
        let text = with_plain_separators(text, separator);
        let mut builder = csv::ReaderBuilder::new();
        let mut reader =
            builder.has_headers(false).flexible(true).delimiter(separator.byte()).from_reader(text.as_bytes());
        let mut grid = Self::default();
        let mut record = csv::StringRecord::new();
        while let Ok(true) = reader.read_record(&mut record) {
            let (start, line) = record.position().map_or((0, 0), |at| (at.byte() as usize, at.line() as usize));
            let padded = text.get(start..reader.position().byte() as usize).unwrap_or_default();
            let source = &padded[padded.bytes().take_while(|&byte| byte == b'\n').count()..];
            let line = line + padded.len() - source.len();
            // The reader forgives a stray quotation mark by swallowing the rows after it.
            let swallowed =
                |cell: &str| cell.contains('\n') && !source.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
            if source.contains('"') && record.iter().any(swallowed) {
                return Err(note!("bad-cell.quote", line));
            }
            match separator {
                _ if is_decoration(source, separator) => {}
                Separator::Spaces => {
                    let words = record.iter().map(|word| word.trim_end_matches([',', ';']));
                    grid.push_row(words.filter(|word| !word.is_empty()), line);
                }
                _ => grid.push_row(record.iter().map(tidy), line),
            }
            // The exact limits apply once titles and the header are known; these only stop early.
            if grid.len() > MOST_ROWS + 100 {
                return Err(too_many_rows());
            } else if grid.len() > MOST_COLUMNS && grid.filled_width(grid.len() - 1) > MOST_COLUMNS {
                return Err(too_many_columns());
            }
        }
        Ok(crate::units::stripped(grid))
    }

    pub fn push_row<S: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = S>, line: usize) {
        let text_before = self.text.len();
        let cells_before = self.cell_ends.len();
        for cell in cells {
            self.text += cell.as_ref();
            self.cell_ends.push(self.text.len() as u32);
        }
        if self.text.len() == text_before {
            self.cell_ends.truncate(cells_before);
        } else {
            self.rows.push((self.cell_ends.len() as u32, line as u32));
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The text of all the cells, run together.
    pub fn all_text(&self) -> &str {
        &self.text
    }

    pub fn line(&self, row: usize) -> usize {
        self.rows[row].1 as usize
    }

    pub fn last_line(&self) -> usize {
        self.line(self.len() - 1)
    }

    /// The first row on or after this line, or the end.
    pub fn row_from(&self, line: usize) -> usize {
        self.rows.partition_point(|row| (row.1 as usize) < line)
    }

    pub fn follows_blank(&self, row: usize) -> bool {
        let lines_in = |row: usize| 1 + self.cells(row).map(|cell| cell.matches('\n').count()).sum::<usize>();
        row > 0 && self.line(row) > self.line(row - 1) + lines_in(row - 1)
    }

    fn first_cell(&self, row: usize) -> usize {
        row.checked_sub(1).map_or(0, |previous| self.rows[previous].0 as usize)
    }

    pub fn width(&self, row: usize) -> usize {
        self.rows[row].0 as usize - self.first_cell(row)
    }

    /// The width without empty cells at the end.
    pub fn filled_width(&self, row: usize) -> usize {
        (0..self.width(row)).rfind(|&column| !self.cell(row, column).is_empty()).map_or(0, |column| column + 1)
    }

    /// A cell past the end of a short row is empty.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        if column >= self.width(row) {
            return "";
        }
        let index = self.first_cell(row) + column;
        let start = index.checked_sub(1).map_or(0, |previous| self.cell_ends[previous]);
        &self.text[start as usize..self.cell_ends[index] as usize]
    }

    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        (0..self.width(row)).map(move |column| self.cell(row, column))
    }

    pub fn filled(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        self.cells(row).filter(|cell| !cell.is_empty())
    }

    pub fn has_number(&self, row: usize) -> bool {
        self.cells(row).any(cell::is_number)
    }
}

/// The `csv` reader sees quotation marks only straight after a separator, so `a, "b"` keeps them.
fn tidy(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).unwrap_or(cell)
}

/// Markdown's fences and rules, and the prompts and footers that R and pandas print around a table.
pub(crate) fn is_decoration(line: &str, separator: Separator) -> bool {
    match separator {
        _ if line.starts_with("```") => true,
        Separator::Pipe => line.contains("--") && line.chars().all(|c| "|-:+ \n".contains(c)),
        Separator::Spaces => {
            ["# ", "> ", ">>> "].iter().any(|start| line.starts_with(start)) || line.contains("dtype: ")
        }
        _ => false,
    }
}

/// Full-width punctuation separates cells between numbers, or wherever no ASCII separator is in use.
/// Elsewhere it is part of a text, which spreadsheets do not quote.
fn with_plain_separators(text: &str, separator: Separator) -> Cow<'_, str> {
    let wide: &[char] = match separator {
        Separator::Comma => &['，', '、'],
        Separator::Semicolon => &['；'],
        Separator::Spaces => &['\t', '\u{3000}'],
        _ => &[],
    };
    if (text.is_ascii() && separator != Separator::Spaces) || !text.contains(wide) {
        return Cow::Borrowed(text);
    }
    let plain = char::from(separator.byte());
    if separator == Separator::Spaces || !text.contains(plain) {
        return Cow::Owned(text.replace(wide, plain.encode_utf8(&mut [0; 4])));
    }
    let between_numbers = |at: usize, c: char| {
        text[..at].ends_with(char::is_numeric)
            && text[at + c.len_utf8()..].starts_with(|c: char| c.is_numeric() || "-− ".contains(c))
    };
    Cow::Owned(
        text.char_indices()
            .map(|(at, c)| if wide.contains(&c) && between_numbers(at, c) { plain } else { c })
            .collect(),
    )
}

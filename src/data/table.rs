//! A sheet's text as named columns of cells.

use std::borrow::Cow;
use std::ops::Range;

use super::cell::{self, DecimalMark, is_number};
use super::grid::{Grid, Separator};
use super::header::{self, Bulk};
use super::layout::{Layout, guess_layout, listed, transposed};
use super::{MOST_COLUMNS, MOST_ROWS, code, printed, separator};
use crate::note;
use crate::setting::Words;
use crate::text::{Note, Outcome};

/// How the text is written. `None` is for the reader to find out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dialect {
    pub separator: Option<Separator>,
    pub decimal: Option<DecimalMark>,
    pub header: Option<bool>,
    pub layout: Option<Layout>,
}

pub struct Table {
    pub(super) grid: Grid,
    pub(super) body: Range<usize>,
    pub(super) decimal: Option<DecimalMark>,
    pub(super) separator: Separator,
    pub has_header: bool,
    /// Whether the first column has no name because it only labels the rows, as R and pandas write it.
    has_row_labels: bool,
    /// Distinct, and never empty.
    pub names: Vec<String>,
    /// The columns in which most cells are numbers.
    pub numeric: Vec<usize>,
    pub notices: Vec<Note>,
}

impl Table {
    pub fn read(text: &str, dialect: Dialect) -> Outcome<Self> {
        let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\x1a');
        if text.contains('\0') {
            return Err(note!("no-numbers.binary"));
        }
        let text = with_plain_line_ends(text);
        let (declared, text) = declared_separator(&text);
        let (grid, separator) = match dialect.separator.or(declared) {
            Some(separator) => (Grid::split(text, separator)?, separator),
            None => match code::as_table(text) {
                Some(values) => (Grid::split(&values?, Separator::Tab)?, Separator::Tab),
                None => {
                    separator::detect(text, dialect.decimal).and_then(|found| Ok((Grid::split(text, found)?, found)))?
                }
            },
        };
        if !(0..grid.len()).any(|row| grid.has_number(row)) {
            return Err(note!("no-numbers"));
        }
        match dialect.layout.map_or_else(|| guess_layout(&grid, separator), Ok)? {
            Layout::Columns if separator == Separator::Spaces => {
                let table = Self::from_grid(printed::with_words_joined(grid), separator, dialect)?;
                let is_series = table.names.len() == 2 && text.contains("dtype: ");
                Ok(Self { has_row_labels: table.has_row_labels || is_series, ..table })
            }
            Layout::Named => Self::from_grid(listed(&printed::without_names(&grid))?, Separator::None, dialect),
            Layout::Columns => Self::from_grid(grid, separator, dialect),
            Layout::Rows => Self::from_grid(transposed(&grid)?, Separator::Tab, dialect),
            Layout::List => Self::from_grid(listed(&grid)?, Separator::None, dialect),
        }
    }

    fn from_grid(grid: Grid, separator: Separator, dialect: Dialect) -> Outcome<Self> {
        if (0..grid.len()).any(|row| grid.width(row) > MOST_COLUMNS && grid.filled_width(row) > MOST_COLUMNS) {
            return Err(note!("too-large.columns", MOST_COLUMNS));
        }
        let overall = Bulk::of(&grid, 0..grid.len());
        let parts = header::find(&grid, &overall, separator, dialect.header)?;
        if parts.body.len() > MOST_ROWS {
            return Err(note!("too-large.rows", MOST_ROWS));
        }
        let bulk = Bulk::of(&grid, parts.body.clone());
        let mut names: Vec<&str> =
            parts.header.map(|row| grid.cells(row).take(MOST_COLUMNS).collect()).unwrap_or_default();
        // R and pandas print no name over the row labels.
        let labelled = || !bulk.numeric.contains(&0) || are_row_numbers(&grid, &parts.body);
        let cuts_numbers = matches!(separator, Separator::Comma);
        if parts.header.is_some() && names.len() + 1 == bulk.width && !cuts_numbers && labelled() {
            names.insert(0, "");
        }
        if separator == Separator::Spaces && names.len() != bulk.width {
            names.clear();
        }
        let has_row_labels = names.len() > 1 && names[0].is_empty();
        // Under a comma-separated header, a longer row means a comma inside a number, and is reported later.
        if names.is_empty() || !cuts_numbers {
            let widest = parts.body.clone().map(|row| grid.filled_width(row)).max().unwrap_or(0);
            let keeps_places = matches!(separator, Separator::Tab);
            names.resize(if keeps_places { widest } else { bulk.width }.max(names.len()).min(MOST_COLUMNS), "");
        }
        let names = distinct(&names);
        let numeric: Vec<usize> = bulk.numeric.into_iter().filter(|&column| column < names.len()).collect();
        if numeric.is_empty() {
            return Err(note!("no-numbers.columns"));
        }
        let is_skipped = |row: &usize| Some(*row) != parts.header;
        let skipped: Vec<usize> = (0..parts.body.start).chain(parts.body.end..grid.len()).filter(is_skipped).collect();
        let notices =
            skipped.last().map(|&row| note!("skipped-lines", skipped.len(), grid.line(row), quote(&grid, row)));
        let has_header = parts.header.is_some();
        let notices = notices.into_iter().collect();
        Ok(Self {
            grid,
            body: parts.body,
            decimal: dialect.decimal,
            separator,
            has_header,
            has_row_labels,
            names,
            numeric,
            notices,
        })
    }

    pub fn rows(&self) -> usize {
        self.body.len()
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.grid.cell(self.body.start + row, column)
    }

    /// The numeric columns that measure something, unlike indices and dates.
    pub(super) fn measured_columns(&self) -> Vec<usize> {
        self.numeric.iter().copied().filter(|&column| !self.is_bookkeeping(column)).collect()
    }

    /// All the numeric columns, the measured ones first.
    pub fn by_preference(&self) -> Vec<usize> {
        let mut columns = self.numeric.clone();
        columns.sort_by_cached_key(|&column| self.is_bookkeeping(column));
        columns
    }

    fn is_bookkeeping(&self, column: usize) -> bool {
        const NAMES: &[&str] = &[
            "id",
            "index",
            "idx",
            "no",
            "nr",
            "obs",
            "row",
            "unnamed",
            "year",
            "month",
            "date",
            "timestamp",
            "jahr",
            "datum",
            "序号",
            "编号",
            "学号",
            "年份",
            "年",
            "日期",
        ];
        let name = self.names[column].to_lowercase();
        let words: Vec<&str> = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
        let is_named_so =
            matches!(words[..], [only] if NAMES.contains(&only)) || matches!(words[..], [.., "id" | "date"]);
        let cells = self.body.clone().take(200).map(|row| self.grid.cell(row, column)).filter(|cell| is_number(cell));
        let is_date = |cell: &str| {
            cell.parse::<u32>()
                .is_ok_and(|n| (1800..2200).contains(&(n / 10_000)) && n / 100 % 100 <= 12 && n % 100 <= 31)
        };
        let is_whole = cells.clone().all(|cell| cell.trim_end_matches(".0").bytes().all(|byte| byte.is_ascii_digit()));
        let first_length = cells.clone().next().map_or(0, str::len);
        let is_serial = (matches!(words[..], [.., "no" | "nr" | "number" | "code"] | ["id", ..])
            || ["nummer", "号"].iter().any(|ending| name.ends_with(ending)))
            && first_length > 3
            && cells.clone().all(|cell| cell.len() == first_length);
        ((is_named_so || is_serial || (column == 0 && self.has_row_labels)) && is_whole)
            || cells.clone().all(is_date)
            || cell::count_up(cells)
    }
}

/// The start of a row, for a message.
pub(super) fn quote(grid: &Grid, row: usize) -> String {
    grid.filled(row).take(12).collect::<Vec<_>>().join(" ").chars().take(60).collect()
}

/// Whole and distinct, in any order: the table may have been sorted, filtered or sampled.
fn are_row_numbers(grid: &Grid, rows: &Range<usize>) -> bool {
    let numbers: Option<Vec<u64>> = rows.clone().take(200).map(|row| grid.cell(row, 0).parse().ok()).collect();
    numbers.is_some_and(|numbers| (1..numbers.len()).all(|i| !numbers[..i].contains(&numbers[i])))
}

fn distinct(names: &[&str]) -> Vec<String> {
    let mut distinct: Vec<String> = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let name = if name.is_empty() {
            format!("V{}", index + 1)
        } else {
            name.split_whitespace().collect::<Vec<_>>().join(" ")
        };
        let mut candidates = std::iter::once(name.clone()).chain((2..).map(|copy| format!("{name} ({copy})")));
        distinct.extend(candidates.find(|candidate| !distinct.contains(candidate)));
    }
    distinct
}

fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    const LINE_ENDS: [char; 5] = ['\r', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'];
    if text.contains(LINE_ENDS) { text.replace("\r\n", "\n").replace(LINE_ENDS, "\n").into() } else { text.into() }
}

/// Excel's convention: a first line such as `sep=;`.
fn declared_separator(text: &str) -> (Option<Separator>, &str) {
    let declares = |separator: Separator| {
        Some((Some(separator), text.strip_prefix(&format!("sep={}\n", char::from(separator.byte())))?))
    };
    Separator::ALL.iter().copied().find_map(declares).unwrap_or((None, text))
}

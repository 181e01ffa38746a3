//! A sheet's text as named columns of cells.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::Range;

use super::body::Doubt;
use super::cell::{DecimalMark, UNCALCULATED, is_number, is_word};
use super::grid::{Grid, Separator};
use super::header::{self, Bulk};
use super::keys::{CATEGORIES, LAYOUT, ROWS};
use super::layout::{Layout, guess_layout, listed, transposed};
use super::lines::Lines;
use super::{
    Corrections, Hidden, MOST_COLUMNS, MOST_ROWS, body, code, printed, separator, too_many_columns, too_many_rows,
    yes_no,
};
use crate::note;
use crate::setting::Words;
use crate::text::{Note, Outcome};

/// How the text is written. `None` is for the reader to find out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    pub separator: Option<Separator>,
    pub decimal: Option<DecimalMark>,
    pub header: Option<bool>,
    pub layout: Option<Layout>,
    pub lines: Lines,
    /// Whether the rows that a workbook hides are data.
    pub hidden_rows: Option<bool>,
    pub corrections: Corrections,
    /// The names of the columns whose numbers are only labels.
    pub categories: Vec<String>,
}

pub struct Table {
    pub(super) grid: Grid,
    /// The rows of the grid that are data.
    pub(super) body: Vec<usize>,
    pub(super) decimal: Option<DecimalMark>,
    pub(super) separator: Separator,
    /// Its row in the grid.
    pub header: Option<usize>,
    pub(super) doubt: Option<Doubt>,
    /// Whether the first column has no name because it only labels the rows, as R and pandas write it.
    pub(super) has_row_labels: bool,
    pub(super) hidden_columns: Vec<usize>,
    /// Distinct, and never empty.
    pub names: Vec<String>,
    /// The columns in which most cells are numbers.
    pub numeric: Vec<usize>,
    pub notices: Vec<Note>,
    pub(super) levels: OnceCell<Vec<Vec<String>>>,
}

impl Table {
    pub fn read(text: &str, hidden: &Hidden, dialect: &Dialect) -> Outcome<Self> {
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
            if let Some(numbered) = yes_no::as_numbers(text) {
                return Self::read(&numbered, hidden, dialect);
            }
            return Err(if text.contains(UNCALCULATED) { note!("no-numbers.formulas") } else { note!("no-numbers") });
        }
        match dialect.layout.map_or_else(|| guess_layout(&grid, separator), Ok)? {
            Layout::Columns if separator == Separator::Spaces => {
                let table = Self::from_grid(
                    printed::with_words_joined(printed::with_touching_parted(grid)),
                    separator,
                    hidden,
                    dialect,
                )?;
                let is_series = table.names.len() == 2 && text.contains("dtype: ");
                Ok(Self { has_row_labels: table.has_row_labels || is_series, ..table })
            }
            Layout::Named => Self::from_grid(listed(&printed::without_names(&grid))?, Separator::None, hidden, dialect),
            Layout::Columns => Self::from_grid(grid, separator, hidden, dialect),
            Layout::Rows => Self::from_grid(transposed(&grid)?, Separator::Tab, &hidden.transposed(), dialect),
            Layout::List => Self::from_grid(listed(&grid)?, Separator::None, hidden, dialect),
        }
    }

    fn from_grid(grid: Grid, separator: Separator, hidden: &Hidden, dialect: &Dialect) -> Outcome<Self> {
        if grid.len() == 0 {
            return Err(note!("no-numbers").resetting(&LAYOUT));
        } else if (0..grid.len()).any(|row| grid.width(row) > MOST_COLUMNS && grid.filled_width(row) > MOST_COLUMNS) {
            return Err(too_many_columns());
        }
        let grid = super::accents::with_one_spelling(dialect.corrections.apply(grid)?);
        let Lines { header, first, last, .. } = dialect.lines;
        let stated = grid.row_from(first.or(header).unwrap_or(0))
            ..last.map_or(grid.len(), |last| grid.row_from(last.saturating_add(1)));
        let overall = Bulk::of(&grid, stated);
        let parts = header::find(&grid, &overall, separator, dialect)?;
        if parts.body.len() > MOST_ROWS {
            return Err(too_many_rows());
        }
        if parts.body.is_empty() && dialect.lines.has_range() {
            return Err(note!("bad-setting.no-rows", grid.line(grid.len() - 1)).resetting(&ROWS));
        }
        let bulk = Bulk::of(&grid, parts.body.clone());
        let mut names =
            parts.header.map(|row| names_over(&grid, row, &parts.body, &bulk, separator)).unwrap_or_default();
        let has_row_labels = names.len() > 1 && names[0].is_empty();
        // Under a comma-separated header, a longer row means a comma inside a number, and is reported later.
        if names.is_empty() || separator != Separator::Comma {
            let widest = parts.body.clone().map(|row| grid.filled_width(row)).max().unwrap_or(0);
            let keeps_places = matches!(separator, Separator::Tab);
            names.resize(if keeps_places { widest } else { bulk.width }.max(names.len()).min(MOST_COLUMNS), "");
        }
        let names = distinct(&names);
        let mut numeric: Vec<usize> = bulk.numeric.iter().copied().filter(|&column| column < names.len()).collect();
        if numeric.is_empty() {
            return Err(note!("no-numbers.columns"));
        }
        numeric.retain(|&column| !dialect.categories.contains(&names[column]));
        if numeric.is_empty() {
            return Err(note!("no-numbers.categories").resetting(&CATEGORIES));
        }
        let (body, doubt) = body::data_rows(&grid, &bulk, parts.body, &hidden.rows, dialect);
        let mut kept = body.iter().copied().peekable();
        let is_skipped = |row: &usize| kept.next_if_eq(row).is_none() && Some(*row) != parts.header;
        let skipped: Vec<usize> = (0..grid.len()).filter(is_skipped).collect();
        let notices =
            skipped.last().map(|&row| note!("skipped-lines", skipped.len(), grid.line(row), quote(&grid, row)));
        let notices = notices.into_iter().collect();
        Ok(Self {
            grid,
            body,
            decimal: dialect.decimal,
            separator,
            header: parts.header,
            doubt,
            has_row_labels,
            hidden_columns: hidden.columns.iter().map(|column| column.saturating_sub(1)).collect(),
            names,
            numeric,
            notices,
            levels: OnceCell::new(),
        })
    }

    pub fn rows(&self) -> usize {
        self.body.len()
    }

    pub fn cell(&self, row: usize, column: usize) -> &str {
        self.grid.cell(self.body[row], column)
    }

    pub(super) fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.body.iter().map(move |&row| self.grid.cell(row, column))
    }

    /// A row's line in the source.
    pub(super) fn line(&self, row: usize) -> usize {
        self.grid.line(self.body[row])
    }

    pub(super) fn lines_where(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.rows()).filter(|&row| is_wanted(row)).map(|row| self.line(row)).collect()
    }
}

/// The refusal of a name that is none of these.
pub(super) fn lacking(names: &[String], name: &str) -> Note {
    note!("bad-setting.column", name, names[..names.len().min(12)].join(", "))
}

/// The start of a row, for a message.
pub(super) fn quote(grid: &Grid, row: usize) -> String {
    grid.filled(row).take(12).collect::<Vec<_>>().join(" ").chars().take(60).collect()
}

/// The header's cells, each over its own column.
fn names_over<'a>(
    grid: &'a Grid,
    header: usize,
    body: &Range<usize>,
    bulk: &Bulk,
    separator: Separator,
) -> Vec<&'a str> {
    let mut names: Vec<&str> = grid.cells(header).take(MOST_COLUMNS).collect();
    // Under a name that spans several columns, the next row names each.
    if header + 1 < body.start && names.iter().skip(1).any(|name| name.is_empty()) {
        let below = |column: usize| Some(grid.cell(header + 1, column)).filter(|name| is_word(name));
        let is_spanned = |column: usize| grid.cell(header, column).is_empty() && below(column).is_some();
        for (column, name) in
            names.iter_mut().enumerate().filter(|&(column, _)| is_spanned(column) || is_spanned(column + 1))
        {
            *name = below(column).unwrap_or(name);
        }
    }
    let is_labelled = || !bulk.numeric.contains(&0) || are_row_numbers(grid, body);
    let could_be_cut = |column: usize| {
        body.clone().take(200).all(|row| is_number(&[grid.cell(row, column - 1), grid.cell(row, column)].join(",")))
    };
    let cuts_numbers = || separator == Separator::Comma && (1..bulk.width).any(could_be_cut);
    if names.len() + 1 == bulk.width && is_labelled() && !cuts_numbers() {
        // R and pandas print no name over the row labels.
        names.insert(0, "");
    } else if separator == Separator::Spaces && names.len() == bulk.width + 1 && names[0].ends_with(':') {
        // As in "Data:  y  x".
        names.remove(0);
    }
    if separator == Separator::Spaces && names.len() != bulk.width { Vec::new() } else { names }
}

/// Whole and distinct, in any order: the table may have been sorted, filtered or sampled.
fn are_row_numbers(grid: &Grid, rows: &Range<usize>) -> bool {
    let numbers: Option<Vec<u64>> = rows.clone().take(200).map(|row| grid.cell(row, 0).parse().ok()).collect();
    numbers.is_some_and(|numbers| (1..numbers.len()).all(|i| !numbers[..i].contains(&numbers[i])))
}

pub(super) fn distinct(names: &[&str]) -> Vec<String> {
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
    // One at a time, since the search for a single character is many times quicker.
    if LINE_ENDS.iter().any(|&end| text.contains(end)) {
        text.replace("\r\n", "\n").replace(LINE_ENDS, "\n").into()
    } else {
        text.into()
    }
}

/// Excel's convention: a first line such as `sep=;`.
fn declared_separator(text: &str) -> (Option<Separator>, &str) {
    let declares = |separator: Separator| {
        Some((Some(separator), text.strip_prefix(&format!("sep={}\n", char::from(separator.byte())))?))
    };
    Separator::ALL.iter().copied().find_map(declares).unwrap_or((None, text))
}

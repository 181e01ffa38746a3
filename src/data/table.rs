//! A sheet's text as named columns of cells.

use std::cell::OnceCell;

use tables::{Cells, DecimalMark, Format, Grid, Hidden, Outline, Separator, StatedRows, accents, cell};

use super::body::{self, Doubt};
use super::keys::CATEGORIES;
use super::questions::worded;
use super::{Corrections, Lines};
use crate::note;
use crate::text::{Note, Outcome};

/// What the user has said of how the text is to be read. `None` is for the reader to find out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    pub format: Format,
    pub header: Option<bool>,
    pub lines: Lines,
    /// Whether the rows that a workbook hides are data.
    pub hidden_rows: Option<bool>,
    pub corrections: Corrections,
    /// The names of the columns whose numbers are only labels.
    pub categories: Vec<String>,
    /// A flat row of pixels is no mean of the others, however much it looks like one.
    pub is_picture: bool,
}

pub struct Table {
    pub(super) grid: Grid,
    /// The rows of the grid that are data.
    pub(super) body: Vec<usize>,
    pub(super) decimal: Option<DecimalMark>,
    pub(super) separator: Separator,
    /// The header's row in the grid.
    pub header: Option<usize>,
    pub(super) doubt: Option<Doubt>,
    /// Whether the first column has no name because it only labels the rows, as R and pandas write it.
    pub(super) has_row_labels: bool,
    pub(super) hidden_columns: Vec<usize>,
    /// Distinct, and never empty.
    pub names: Vec<String>,
    /// The columns in which most cells are numbers.
    pub numeric: Vec<usize>,
    /// The column of counts, where the text was a tally such as "44 of 274".
    pub(super) counts: Option<usize>,
    pub notices: Vec<Note>,
    pub(super) levels: OnceCell<Vec<Vec<String>>>,
}

impl Table {
    pub fn read(text: &str, hidden: &Hidden, dialect: &Dialect) -> Outcome<Self> {
        match tables::tally::as_table(text) {
            Some(frequencies) => Ok(Self { counts: Some(1), ..Self::find(&frequencies?, hidden, dialect)? }),
            None => Self::find(text, hidden, dialect),
        }
    }

    /// Reads CSV that is known to be one header over its rows, as the examples are. That spares a link to them the
    /// download of the code that finds a table in any text.
    pub fn of_plain_csv(text: &str) -> Self {
        let mut grid = Grid::default();
        for (row, line) in text.lines().enumerate() {
            grid.push_row(line.split(','), row + 1);
        }
        let is_numeric = |&column: &usize| (1..grid.len()).any(|row| cell::is_number(grid.cell(row, column)));
        Self {
            body: (1..grid.len()).collect(),
            decimal: None,
            separator: Separator::Comma,
            header: Some(0),
            doubt: None,
            has_row_labels: false,
            hidden_columns: Vec::new(),
            names: grid.cells(0).map(str::to_owned).collect(),
            numeric: (0..grid.width(0)).filter(is_numeric).collect(),
            counts: None,
            notices: Vec::new(),
            levels: OnceCell::new(),
            grid,
        }
    }

    fn find(text: &str, hidden: &Hidden, dialect: &Dialect) -> Outcome<Self> {
        let Cells { grid, separator, is_transposed, is_pandas_series } =
            tables::split(text, dialect.format).map_err(worded)?;
        let hidden = if is_transposed { &hidden.transposed() } else { hidden };
        let grid = accents::with_one_spelling(dialect.corrections.apply(grid)?);
        let Lines { header, first, last, .. } = dialect.lines;
        let stated = StatedRows { has_header: dialect.header, header, first, last };
        let outline = Outline::find(&grid, separator, stated).map_err(worded)?;
        let (body, doubt) = body::data_rows(&grid, &outline, &hidden.rows, dialect);
        let Outline { header, names, mut numeric, has_row_labels, .. } = outline;
        numeric.retain(|&column| !dialect.categories.contains(&names[column]));
        if numeric.is_empty() {
            return Err(note!("no-numbers.categories").resetting(&CATEGORIES));
        }
        let mut kept = body.iter().copied().peekable();
        let is_skipped = |row: &usize| kept.next_if_eq(row).is_none() && Some(*row) != header;
        let skipped: Vec<usize> = (0..grid.len()).filter(is_skipped).collect();
        let notices =
            skipped.last().map(|&row| note!("skipped-lines", skipped.len(), grid.line(row), quote(&grid, row)));
        let notices = notices.into_iter().collect();
        Ok(Self {
            grid,
            body,
            decimal: dialect.format.decimal,
            separator,
            header,
            doubt,
            has_row_labels: has_row_labels || (is_pandas_series && names.len() == 2),
            hidden_columns: hidden.columns.iter().map(|column| column.saturating_sub(1)).collect(),
            names,
            numeric,
            counts: None,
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

//! A sheet of named columns, as the files of R, Stata and SPSS hold them.

use tables::{MOST_BYTES, MOST_COLUMNS, MOST_ROWS, Sheet, check_size, too_many_columns, too_many_rows};
use text::Outcome;

use crate::cells::plain;

const MISSING: &str = "NA";

/// One cell a line, so that a column takes no more memory than it will in the sheet.
#[derive(Default)]
pub struct Column {
    text: String,
    rows: usize,
}

impl Column {
    /// The cell must be [`plain`]. `None` is a missing value.
    pub fn push(&mut self, cell: Option<String>) {
        self.text += cell.as_deref().unwrap_or(MISSING);
        self.text.push('\n');
        self.rows += 1;
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.text.lines()
    }

    /// Replaces each code by its label. Where only some have one, as the ends of a scale do, the column stays one of
    /// numbers.
    pub fn labelled<'a>(self, label_of: impl Fn(f64) -> Option<&'a str>) -> Self {
        let label = |cell: &str| label_of(cell.parse().ok()?);
        if self.cells().all(|cell| cell == MISSING || label(cell).is_some()) {
            self.cells().map(|cell| label(cell).map(plain)).collect()
        } else {
            self
        }
    }
}

impl FromIterator<Option<String>> for Column {
    /// It stops just past the limit on size, which [`sheet_of_columns`] then reports.
    fn from_iter<Cells: IntoIterator<Item = Option<String>>>(cells: Cells) -> Self {
        let mut column = Self::default();
        for cell in cells {
            column.push(cell);
            if column.text.len() > MOST_BYTES {
                break;
            }
        }
        column
    }
}

/// A reader calls this as its columns grow.
pub fn check_limits(columns: &[Column]) -> Outcome<()> {
    if columns.len() > MOST_COLUMNS {
        Err(too_many_columns())
    } else if columns.iter().any(|column| column.rows > MOST_ROWS) {
        Err(too_many_rows())
    } else {
        check_size(columns.iter().map(|column| column.text.len()).sum())
    }
}

pub fn sheet_of_columns(name: &str, named: impl IntoIterator<Item = (String, Column)>) -> Outcome<Sheet> {
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for (name, column) in named {
        names.push(plain(&name));
        columns.push(column);
        check_limits(&columns)?;
    }
    let rows = columns.iter().map(|column| column.rows).max().unwrap_or(0);
    let mut text = format!("sep=\t\n{}", names.join("\t"));
    let mut cells: Vec<_> = columns.iter().map(Column::cells).collect();
    for _ in 0..rows {
        for (place, column) in cells.iter_mut().enumerate() {
            text.push(if place == 0 { '\n' } else { '\t' });
            text += column.next().unwrap_or(MISSING);
        }
        check_size(text.len())?;
    }
    Ok(Sheet { name: name.to_owned(), text, ..Sheet::default() })
}

//! Where a table lies in a grid, and what its columns are.

use std::ops::Range;

use text::note;

use crate::bulk::Bulk;
use crate::header::{self, Top};
use crate::names::{distinct_names, names_over};
use crate::row_odds::RowOdds;
use crate::summaries::Block;
use crate::{Failure, Grid, MOST_COLUMNS, MOST_ROWS, Separator, too_many_rows};

/// What the user has said of the rows, by their lines in the source.
#[derive(Clone, Copy, Default)]
pub struct StatedRows {
    pub has_header: Option<bool>,
    pub header: Option<usize>,
    pub first: Option<usize>,
    pub last: Option<usize>,
}

/// Rows and columns are those of the grid.
pub struct Outline {
    pub header: Option<usize>,
    pub body: Range<usize>,
    /// The rows of the body that may be totals or means of the others.
    pub doubtful_rows: Vec<usize>,
    /// Distinct, and never empty.
    pub names: Vec<String>,
    /// The columns in which most cells are numbers.
    pub numeric: Vec<usize>,
    /// Whether the first column has no name because it only labels the rows, as R and pandas write it.
    pub has_row_labels: bool,
}

impl Outline {
    pub fn find(grid: &Grid, separator: Separator, stated: StatedRows) -> Result<Self, Failure> {
        let (header, body) = header_and_body(grid, separator, stated)?;
        if body.len() > MOST_ROWS {
            return Err(too_many_rows().into());
        } else if body.is_empty() && stated.first.or(stated.last).is_some() {
            return Err(Failure::NoRowsInRange { last_line: grid.last_line() });
        }
        let bulk = Bulk::of(grid, body.clone());
        let mut names = header.map(|row| names_over(grid, row, &body, &bulk, separator)).unwrap_or_default();
        let has_row_labels = names.len() > 1 && names[0].is_empty();
        // Under a comma-separated header, a longer row means a comma inside a number, and is reported later.
        if names.is_empty() || separator != Separator::Comma {
            let width = match separator {
                Separator::Tab => body.clone().map(|row| grid.filled_width(row)).max().unwrap_or(0),
                _ => bulk.width,
            };
            names.resize(width.max(names.len()).min(MOST_COLUMNS), "");
        }
        let numeric: Vec<usize> = bulk.numeric.iter().copied().filter(|&column| column < names.len()).collect();
        if numeric.is_empty() {
            return Err(note!("no-numbers.columns").into());
        }
        let doubtful_rows = Block::new(grid, &bulk, body.clone()).doubtful();
        Ok(Self { header, body, doubtful_rows, names: distinct_names(&names), numeric, has_row_labels })
    }
}

fn header_and_body(
    grid: &Grid,
    separator: Separator,
    stated: StatedRows,
) -> Result<(Option<usize>, Range<usize>), Failure> {
    let [stated_header, stated_start] = [stated.header, stated.first].map(|line| Some(grid.row_from(line?)));
    let stated_end = stated.last.map(|line| grid.row_from(line.saturating_add(1)));
    let bulk = Bulk::of(grid, stated_start.or(stated_header).unwrap_or(0)..stated_end.unwrap_or(grid.len()));
    let is_spaced = separator == Separator::Spaces;
    let odds = RowOdds { grid, bulk: &bulk, is_spaced };
    let block_from = |start: usize| Block::above_notes(grid, &bulk, start, is_spaced);
    let stated_header = if stated.has_header == Some(false) { None } else { stated_header };
    let (header, start) = match (stated_header, stated_start) {
        (Some(header), _) if header + 1 >= grid.len() => {
            return Err(Failure::NoRowsBelowHeader { last_line: grid.last_line() });
        }
        (Some(header), Some(start)) => (Some(header), start.max(header + 1)),
        (Some(header), None) => (Some(header), block_from(header::start_below(&odds, header)).start()),
        (None, Some(start)) => (header::over_stated_start(&odds, start, stated.has_header), start),
        (None, None) => {
            let Top { header, start } = header::find(&odds, stated.has_header)?;
            (header, block_from(start).start())
        }
    };
    let end = stated_end.unwrap_or_else(|| block_from(start).end());
    Ok((header, start..end.max(start)))
}

//! Which of the rows between a table's header and its footer are data.

use std::ops::Range;

use super::grid::Grid;
use super::header::Bulk;
use super::keys::{HIDDEN_ROWS, ROWS};
use super::table::quote;
use super::{Dialect, lines, summaries};
use crate::text::Outcome;
use crate::{msg, note};

/// Hidden rows and possible summaries are asked about. `hidden` holds lines, in ascending order.
pub fn data_rows(
    grid: &Grid,
    bulk: &Bulk,
    body: Range<usize>,
    hidden: &[usize],
    dialect: &Dialect,
) -> Outcome<Vec<usize>> {
    let lines = &dialect.lines;
    let is_hidden = |row: usize| hidden.binary_search(&grid.line(row)).is_ok();
    let is_left_out =
        |row: usize| lines.skipped.contains(&grid.line(row)) || (dialect.hidden_rows == Some(false) && is_hidden(row));
    let rows: Vec<usize> = body.clone().filter(|&row| !is_left_out(row)).collect();
    let hidden: Vec<usize> = rows.iter().filter(|&&row| is_hidden(row)).map(|&row| grid.line(row)).collect();
    if dialect.hidden_rows.is_none() && !hidden.is_empty() {
        return Err(note!("ambiguous-format.hidden", lines::listed(&hidden))
            .beside(&HIDDEN_ROWS)
            .offer(msg!("fix.shown-rows", rows.len() - hidden.len()), [HIDDEN_ROWS.to(Some(false))])
            .offer(msg!("fix.all-rows", rows.len()), [HIDDEN_ROWS.to(Some(true))]));
    }
    let mut doubtful = summaries::doubtful(grid, bulk, body.clone());
    doubtful.retain(|&row| !lines.has_range() && !is_left_out(row));
    let Some(&example) = doubtful.first() else { return Ok(rows) };
    let doubtful: Vec<usize> = doubtful.into_iter().map(|row| grid.line(row)).collect();
    Err(note!("ambiguous-format.summary", lines::listed(&doubtful), quote(grid, example))
        .beside(&ROWS)
        .offer(msg!("fix.is-summary"), [lines.skipping(&doubtful)])
        .offer(msg!("fix.is-data"), [ROWS.to(format!("{}..", grid.line(body.start)))]))
}

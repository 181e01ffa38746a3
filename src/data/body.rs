//! Which of the rows between a table's header and its footer are data.

use tables::{Grid, Outline};

use super::Dialect;
use super::keys::{HIDDEN_ROWS, SOURCE};
use super::lines::{Lines, listed, ranging};
use super::table::quote;
use crate::text::Note;
use crate::{msg, note};

/// Rows of the grid that may or may not be data.
pub struct Doubt {
    pub rows: Vec<usize>,
    pub question: Note,
}

/// The rows that are data or are still in doubt. `hidden` holds lines, in ascending order.
pub fn data_rows(grid: &Grid, outline: &Outline, hidden: &[usize], dialect: &Dialect) -> (Vec<usize>, Option<Doubt>) {
    let is_hidden = |row: usize| hidden.binary_search(&grid.line(row)).is_ok();
    let is_left_out = |row: usize| {
        dialect.lines.skipped.contains(&grid.line(row)) || (dialect.hidden_rows == Some(false) && is_hidden(row))
    };
    // Files that are joined end to end, and printed pages, repeat their header.
    let repeats_header = |row: usize| {
        outline.header.is_some_and(|header| grid.cells(row).eq(grid.cells(header)) && !grid.has_number(row))
    };
    let rows: Vec<usize> = outline.body.clone().filter(|&row| !is_left_out(row) && !repeats_header(row)).collect();
    let hidden: Vec<usize> =
        rows.iter().copied().filter(|&row| dialect.hidden_rows.is_none() && is_hidden(row)).collect();
    let mut summaries = outline.doubtful_rows.clone();
    summaries.retain(|&row| !dialect.is_picture && !dialect.lines.has_range() && !is_left_out(row));
    let doubt = if !hidden.is_empty() {
        Some(about_hidden(grid, hidden, rows.len()))
    } else {
        (!summaries.is_empty()).then(|| about_summaries(grid, summaries, outline.body.start, &dialect.lines))
    };
    (rows, doubt)
}

fn lines_of(grid: &Grid, rows: &[usize]) -> Vec<usize> {
    rows.iter().map(|&row| grid.line(row)).collect()
}

fn about_hidden(grid: &Grid, rows: Vec<usize>, total: usize) -> Doubt {
    let question = note!("ambiguous-format.hidden", listed(&lines_of(grid, &rows)))
        .beside(&SOURCE)
        .offer(msg!("fix.shown-rows", total - rows.len()), [HIDDEN_ROWS.to(Some(false))])
        .offer(msg!("fix.all-rows", total), [HIDDEN_ROWS.to(Some(true))]);
    Doubt { rows, question }
}

/// Stating the `first` row of the data says that they have been looked over.
fn about_summaries(grid: &Grid, rows: Vec<usize>, first: usize, stated: &Lines) -> Doubt {
    let lines = lines_of(grid, &rows);
    let question = note!("ambiguous-format.summary", listed(&lines), quote(grid, rows[0]))
        .beside(&SOURCE)
        .offer(msg!("fix.is-summary"), [stated.skipping(&lines)])
        .offer(msg!("fix.is-data"), [ranging(Some(grid.line(first)), None)]);
    Doubt { rows, question }
}

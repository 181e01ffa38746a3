//! Which way a grid's variables run, and turning it so that they run down columns.

use crate::cell::{is_number, is_word};
use crate::grid::{Grid, Separator};
use crate::{Failure, MOST_COLUMNS, MOST_ROWS, printed, too_many_columns, too_many_rows};
use text::Outcome;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// One variable a column.
    Columns,
    /// One variable a row.
    Rows,
    /// Every cell is a value of one variable.
    List,
    /// Rows of names and rows of the values of one variable take turns.
    Named,
}

pub fn guess_layout(grid: &Grid, separator: Separator) -> Result<Layout, Failure> {
    let rows: Vec<usize> = (0..grid.len()).filter(|&row| grid.has_number(row)).take(1000).collect();
    let first = rows[0];
    let last = rows[rows.len() - 1];
    if separator == Separator::Spaces {
        if let Some(mut values) = printed::named_values(grid) {
            // One row of numbers over another may simply be more values, and whole ones may be counts.
            let is_plain = first % 2 != grid.len() % 2
                || (grid.len() > 3 && values.any(|row| grid.cells(row).any(|cell| cell.contains('.'))));
            return if is_plain { Ok(Layout::Named) } else { Err(Failure::LabelsOrValues { line: grid.line(first) }) };
        } else if printed::numbers_columns(grid, first) {
            return Ok(Layout::Columns);
        }
    }
    let width = grid.width(first);
    let headed =
        (0..first).any(|row| grid.filled(row).count() > 1 && grid.width(row) + 1 >= width && grid.width(row) <= width);
    let is_labelled = |&row: &usize| is_word(grid.cell(row, 0));
    let numbers_in = |row: usize| grid.cells(row).filter(|cell| is_number(cell)).count();
    if rows.len() == 1 {
        return Ok(if numbers_in(first) > 1 && (!headed || is_labelled(&first)) {
            Layout::List
        } else {
            Layout::Columns
        });
    }
    if headed || grid.cells(first).skip(1).any(is_word) {
        return Ok(Layout::Columns);
    }
    if rows.iter().all(is_labelled) {
        return Ok(if numbers_in(first) > 2 * rows.len() + 2 { Layout::Rows } else { Layout::Columns });
    }
    // A spreadsheet keeps every cell in its place; typed or wrapped values make lines of uneven length.
    let uneven =
        rows.iter().find(|&&row| grid.width(row) != width && grid.filled_width(row) != grid.filled_width(first));
    let has_words = rows.iter().any(|&row| grid.cells(row).any(is_word));
    match uneven {
        Some(&row) if row == last && width > 3 && grid.width(row) < width && !has_words => Ok(Layout::List),
        Some(&row) if separator != Separator::Tab && !has_words => Err(Failure::ListOrTable { line: grid.line(row) }),
        _ => Ok(Layout::Columns),
    }
}

/// One value a row, under the label that led the first row of numbers, if there was one.
pub fn listed(grid: &Grid) -> Outcome<Grid> {
    let mut list = Grid::default();
    for row in (0..grid.len()).skip_while(|&row| !grid.has_number(row)) {
        let label: Vec<&str> = grid.filled(row).take_while(|cell| list.is_empty() && is_word(cell)).collect();
        list.push_row([label.join(" ").trim_end_matches([':', '=', ' '])], grid.line(row));
        for cell in grid.cells(row).take(grid.filled_width(row)).skip_while(|cell| cell.is_empty()).skip(label.len()) {
            list.push_row([if cell.is_empty() { "NA" } else { cell }], grid.line(row));
            if list.len() > MOST_ROWS + 1 {
                return Err(too_many_rows());
            }
        }
    }
    Ok(list)
}

pub fn transposed(grid: &Grid) -> Outcome<Grid> {
    let rows: Vec<usize> = (0..grid.len()).filter(|&row| grid.has_number(row)).collect();
    let width = rows.iter().map(|&row| grid.width(row)).max().unwrap_or(0);
    if rows.len() > MOST_COLUMNS {
        return Err(too_many_columns());
    } else if width > MOST_ROWS + 1 {
        return Err(too_many_rows());
    }
    crate::check_size(width * rows.len())?;
    let mut turned = Grid::default();
    for column in 0..width {
        turned.push_row(rows.iter().map(|&row| grid.cell(row, column)), column + 1);
    }
    Ok(turned)
}

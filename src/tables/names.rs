//! The names of a table's columns.

use std::ops::Range;

use crate::bulk::Bulk;
use crate::cell::{is_number, is_word};
use crate::{Grid, MOST_COLUMNS, Separator};

/// The header's cells, each over its own column.
pub fn names_over<'a>(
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

/// A column without a name is V1, V2 and so on, and a repeated name gets a number.
pub fn distinct_names(names: &[&str]) -> Vec<String> {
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

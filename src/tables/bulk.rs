//! What most rows of a grid look like, as the pattern that each row is compared with.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::Grid;
use crate::cell::{Kind, is_missing, is_number, is_word};

pub struct Bulk {
    pub width: usize,
    /// The columns in which most cells are numbers.
    pub numeric: Vec<usize>,
    /// The columns in which most cells are dates or times.
    pub temporal: Vec<usize>,
}

impl Bulk {
    pub fn of(grid: &Grid, rows: Range<usize>) -> Self {
        // Odd, so that a table whose rows alternate is still seen whole.
        let stride = (rows.len() / 1000) | 1;
        let sample: Vec<usize> = rows.step_by(stride).collect();
        let widths: Vec<usize> =
            sample.iter().filter(|&&row| grid.has_number(row)).map(|&row| grid.width(row)).collect();
        let width = commonest(widths.iter().copied()).map_or(0, |(width, _)| width);
        // Prose above the table has numbers too, but seldom the table's width and no words.
        let is_plain = |row: usize| grid.width(row) == width && !grid.cells(row).any(is_word);
        let has_plain = width > 1 && 2 * sample.iter().filter(|&&row| is_plain(row)).count() > widths.len();
        let starts_body = |&row: &usize| grid.has_number(row) && (is_plain(row) || !has_plain);
        let body = &sample[sample.iter().position(starts_body).unwrap_or(0)..];
        let is_numeric = |&column: &usize| {
            let cells = body.iter().map(|&row| grid.cell(row, column)).filter(|cell| !is_missing(cell));
            2 * cells.clone().filter(|cell| is_number(cell)).count() > cells.count()
        };
        let numeric: Vec<usize> = (0..widths.iter().copied().max().unwrap_or(0)).filter(is_numeric).collect();
        let is_temporal = |&column: &usize| {
            let kinds = body.iter().rev().take(50).map(|&row| Kind::of(grid.cell(row, column)));
            let count = |wanted: Kind| kinds.clone().filter(|&kind| kind == wanted).count();
            count(Kind::DateOrTime) > count(Kind::Number)
        };
        Self { width, temporal: numeric.iter().copied().filter(is_temporal).collect(), numeric }
    }
}

/// The item that occurs most often, and how often. Of equals, the greatest is taken.
pub fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count)
}

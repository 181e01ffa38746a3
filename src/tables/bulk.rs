//! What most rows of a grid look like, as the pattern that each row is compared with.

use std::ops::Range;

use crate::Grid;
use crate::cell::{Kind, is_missing, is_number, is_word};

pub struct Bulk {
    pub width: usize,
    /// The columns in which most cells are numbers.
    pub numeric: Vec<usize>,
    /// Those of them in which most are dates or times.
    pub temporal: Vec<usize>,
}

impl Bulk {
    pub fn of(grid: &Grid, rows: Range<usize>) -> Self {
        // Odd, so that a table whose rows alternate is still seen whole.
        let stride = (rows.len() / 1000) | 1;
        let sample: Vec<usize> = rows.step_by(stride).collect();
        let mut widths: Vec<usize> =
            sample.iter().filter(|&&row| grid.has_number(row)).map(|&row| grid.width(row)).collect();
        widths.sort_unstable();
        let width = widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0]);
        // Prose above the table has numbers too, but seldom the table's width and no words.
        let is_plain = |row: usize| grid.width(row) == width && !grid.cells(row).any(is_word);
        let has_plain = width > 1 && 2 * sample.iter().filter(|&&row| is_plain(row)).count() > widths.len();
        let starts_body = |&row: &usize| grid.has_number(row) && (is_plain(row) || !has_plain);
        let body = &sample[sample.iter().position(starts_body).unwrap_or(0)..];
        let is_numeric = |&column: &usize| {
            let cells = body.iter().map(|&row| grid.cell(row, column)).filter(|cell| !is_missing(cell));
            2 * cells.clone().filter(|cell| is_number(cell)).count() > cells.count()
        };
        let numeric: Vec<usize> = (0..widths.last().copied().unwrap_or(0)).filter(is_numeric).collect();
        let is_temporal = |&column: &usize| {
            let kinds = body.iter().rev().take(50).map(|&row| Kind::of(grid.cell(row, column)));
            let count = |wanted: Kind| kinds.clone().filter(|&kind| kind == wanted).count();
            count(Kind::DateOrTime) > count(Kind::Number)
        };
        Self { width, temporal: numeric.iter().copied().filter(is_temporal).collect(), numeric }
    }
}

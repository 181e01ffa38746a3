//! Values on a grid of equal cells, as a raster shades them and as contours outline them.

use serde::{Deserialize, Serialize};

use super::{Point, Tile};
use crate::stats::interval::Interval;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// What the cells cover together.
    pub extent: Tile,
    columns: usize,
    /// Row after row, from the low ends of both axes.
    values: Vec<f32>,
}

fn part_of(range: Interval, parts: usize, place: usize) -> Interval {
    let [low, high] = [place, place + 1].map(|edge| range.low + range.width() * edge as f64 / parts as f64);
    Interval::new(low, high)
}

impl Field {
    /// `value` is given the middle of each cell.
    pub fn sampled(extent: Tile, columns: usize, rows: usize, value: impl Fn(Point) -> f64) -> Self {
        let mut field = Self { extent, columns, values: vec![0.0; columns * rows] };
        field.values = field.places().map(|(column, row)| value(field.middle(column, row)) as f32).collect();
        field
    }

    pub fn of_values(extent: Tile, columns: usize, values: &[f32]) -> Self {
        Self { extent, columns, values: values.to_vec() }
    }

    fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// Each cell's column and row.
    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let columns = self.columns;
        (0..self.values.len()).map(move |place| (place % columns, place / columns))
    }

    pub fn value(&self, column: usize, row: usize) -> f64 {
        self.values[row * self.columns + column].into()
    }

    pub fn cell(&self, column: usize, row: usize) -> Tile {
        Tile { x: part_of(self.extent.x, self.columns, column), y: part_of(self.extent.y, self.rows(), row) }
    }

    /// The middle of the cell that holds this point, and its value.
    pub fn cell_at(&self, at: Point) -> Option<(Point, f64)> {
        let Tile { x, y } = self.extent;
        let place = |range: Interval, at: f64, parts: usize| {
            (((at - range.low) / range.width() * parts as f64) as usize).min(parts - 1)
        };
        let (column, row) = (place(x, at.x, self.columns), place(y, at.y, self.rows()));
        (x.contains(at.x) && y.contains(at.y)).then(|| (self.middle(column, row), self.value(column, row)))
    }

    pub fn middle(&self, column: usize, row: usize) -> Point {
        let Tile { x, y } = self.cell(column, row);
        Point::new(x.low.midpoint(x.high), y.low.midpoint(y.high))
    }

    /// The range from the least value to the greatest, widened to include 0.
    pub fn value_range(&self) -> Interval {
        self.values.iter().fold(Interval::new(0.0, 0.0), |range, &value| range.including(value.into()))
    }

    /// The lines along which the values cross `level`, by marching squares. A closed line ends where it began.
    pub fn contour(&self, level: f64) -> Vec<Vec<Point>> {
        let is_above: Vec<bool> = self.values.iter().map(|&value| f64::from(value) >= level).collect();
        let mut rows = Vec::new();
        for (row, (lower, upper)) in
            is_above.chunks(self.columns).zip(is_above.chunks(self.columns).skip(1)).enumerate()
        {
            let is_crossed = |&at: &usize| [lower[at + 1], upper[at], upper[at + 1]] != [lower[at]; 3];
            rows.push((0..self.columns - 1).filter(is_crossed).flat_map(|at| self.crossings(at, row, level)).collect());
        }
        joined(rows)
    }

    /// The pieces of the contour in the square between four middles. Each has the higher values on its left.
    fn crossings(&self, column: usize, row: usize, level: f64) -> Vec<[Point; 2]> {
        let corners = [(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1)];
        let is_above = |(column, row): (usize, usize)| self.value(column, row) >= level;
        let (mut exits, mut entries) = (Vec::new(), Vec::new());
        for side in 0..4 {
            let (from, to) = (corners[side], corners[(side + 1) % 4]);
            if is_above(from) != is_above(to) {
                // Both squares on a side compute its point in one order, and so get the very same point.
                let (first, second) = (from.min(to), from.max(to));
                let [low, high] = [first, second].map(|(column, row)| self.value(column, row));
                let point = self
                    .middle(first.0, first.1)
                    .towards(self.middle(second.0, second.1), (level - low) / (high - low));
                if is_above(from) { exits.push(point) } else { entries.push(point) }
            }
        }
        exits.into_iter().zip(entries).map(Into::into).collect()
    }
}

/// A line goes on in the same row of pieces or in one beside it, so only those are searched.
fn joined(mut rows: Vec<Vec<[Point; 2]>>) -> Vec<Vec<Point>> {
    let mut lines = Vec::new();
    for start in 0..rows.len() {
        while let Some(first) = rows[start].pop() {
            let mut line = first.to_vec();
            for far_end in [1, 0] {
                let mut row = start;
                while let Some((found, place)) = (row.saturating_sub(1)..rows.len().min(row + 2)).find_map(|near| {
                    Some((near, rows[near].iter().position(|piece| line.last() == Some(&piece[1 - far_end]))?))
                }) {
                    line.push(rows[found].swap_remove(place)[far_end]);
                    row = found;
                }
                line.reverse();
            }
            lines.push(line);
        }
    }
    lines
}

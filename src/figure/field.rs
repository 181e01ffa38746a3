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
        let inner = self.places().filter(|&(column, row)| column + 1 < self.columns && row + 1 < self.rows());
        joined(inner.flat_map(|(column, row)| self.crossings(column, row, level)).collect())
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

fn joined(mut pieces: Vec<[Point; 2]>) -> Vec<Vec<Point>> {
    let mut lines = Vec::new();
    while let Some(first) = pieces.pop() {
        let mut line = first.to_vec();
        while let Some(next) = pieces.iter().position(|piece| line.last() == Some(&piece[0])) {
            line.push(pieces.swap_remove(next)[1]);
        }
        while let Some(previous) = pieces.iter().position(|piece| piece[1] == line[0]) {
            line.insert(0, pieces.swap_remove(previous)[0]);
        }
        lines.push(line);
    }
    lines
}

//! Weighted points in the plane.

use std::f64::consts::TAU;

use super::{Ellipse, Pair, offset};
use crate::stats::interval::Interval;
use crate::stats::weights::Weights;

/// A large cloud is condensed on so many cells each way.
const CELLS: usize = 256;

/// The data themselves.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub columns: [&'a [f64]; 2],
    pub weights: &'a Weights,
}

/// A mean and a covariance.
#[derive(Clone, Copy, Debug)]
pub struct Moments {
    pub mean: Pair,
    pub spread: Ellipse,
}

#[derive(Clone, Default)]
pub struct Cloud {
    /// Each point is an offset from this, so that data far from 0 lose no digits.
    pub origin: Pair,
    pub points: Vec<(Pair, f64)>,
    pub total: f64,
}

impl Moments {
    pub fn of(points: impl Iterator<Item = (Pair, f64)> + Clone) -> Self {
        let add = |[total, x, y]: [f64; 3], (at, weight): (Pair, f64)| {
            [total + weight, x + weight * at[0], y + weight * at[1]]
        };
        let [total, x, y] = points.clone().fold([0.0; 3], add);
        let mean = [x / total, y / total];
        let add = |[xx, xy, yy]: [f64; 3], (at, weight): (Pair, f64)| {
            let [x, y] = offset(mean, at);
            [xx + weight * x * x, xy + weight * x * y, yy + weight * y * y]
        };
        let [xx, xy, yy] = points.fold([0.0; 3], add).map(|sum| sum / (total - 1.0));
        Self { mean, spread: Ellipse::of_covariance([xx, yy], xy) }
    }

    /// Whether the points lie on one line, as far as floating point can tell.
    pub fn is_flat(self) -> bool {
        !(1e-6..).contains(&self.spread.independence())
    }
}

impl Rows<'_> {
    pub fn iter(self) -> impl Iterator<Item = (Pair, f64)> + Clone {
        let [x, y] = self.columns;
        x.iter().zip(y).enumerate().map(|(row, (&x, &y))| ([x, y], self.weights.of(row)))
    }

    /// The estimate at a point and its two partial derivatives, summed over every row.
    pub fn density_and_gradient(self, kernel: Ellipse, at: Pair) -> [f64; 3] {
        let whiten = kernel.whitening();
        let add = |[sum, along_u, along_v]: [f64; 3], (point, weight): (Pair, f64)| {
            let [u, v] = whiten(offset(at, point));
            let squared = u * u + v * v;
            let term = if squared < 80.0 { weight * (-0.5 * squared).exp() } else { 0.0 };
            [sum + term, along_u + term * u, along_v + term * v]
        };
        let scale = TAU * kernel.area() * self.weights.total();
        let [density, u, v] = self.iter().fold([0.0; 3], add).map(|sum| sum / scale);
        let [across, up] = [[1.0, 0.0], [0.0, 1.0]].map(whiten).map(|step| step[0] * u + step[1] * v);
        [density, across, up]
    }
}

impl Cloud {
    pub fn whole(rows: Rows, origin: Pair) -> Self {
        let points = rows.iter().map(|(at, weight)| (offset(origin, at), weight)).collect();
        Self { origin, points, total: rows.weights.total() }
    }

    /// The rows in each small cell give way to their centre of mass. The cells are square once the `bulk` is whitened,
    /// and fill `reach` of its SDs each way. Rows beyond them stay as they are.
    pub fn condensed(rows: Rows, bulk: Moments, reach: [Interval; 2]) -> Self {
        let whiten = bulk.spread.whitening();
        let per_unit = reach.map(|reach| CELLS as f64 / reach.width());
        let mut cells = vec![[0.0; 3]; CELLS * CELLS];
        let mut points = Vec::new();
        for (at, weight) in rows.iter() {
            let [x, y] = offset(bulk.mean, at);
            let [u, v] = whiten([x, y]);
            let [column, row] = [(u - reach[0].low) * per_unit[0], (v - reach[1].low) * per_unit[1]];
            if column >= 0.0 && row >= 0.0 && column < CELLS as f64 && row < CELLS as f64 {
                let cell = &mut cells[row as usize * CELLS + column as usize];
                *cell = [cell[0] + weight, cell[1] + weight * x, cell[2] + weight * y];
            } else {
                points.push(([x, y], weight));
            }
        }
        points.extend(
            cells.iter().filter(|cell| cell[0] > 0.0).map(|&[weight, x, y]| ([x / weight, y / weight], weight)),
        );
        Self { origin: bulk.mean, points, total: rows.weights.total() }
    }

    pub fn whitened(&self, by: Ellipse) -> impl Iterator<Item = (Pair, f64)> + Clone {
        let whiten = by.whitening();
        self.points.iter().map(move |&(at, weight)| (whiten(at), weight))
    }
}

/// The ranges of the points that lie within `most` of the origin each way.
pub fn extents(points: impl Iterator<Item = (Pair, f64)>, most: f64) -> [Interval; 2] {
    let near = points.filter(|([u, v], _)| u.abs() <= most && v.abs() <= most);
    near.fold([Interval::new(0.0, 0.0); 2], |[across, up], ([u, v], _)| [across.including(u), up.including(v)])
}

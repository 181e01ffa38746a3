//! The estimate on a lattice. That lies in the coordinates in which the kernel is a unit circle, so that a kernel of any
//! shape is resolved alike, and is the product of two that can be applied one after the other.

use wide::f64x4;

use super::cloud::{Cloud, extents};
use super::lattice::Lattice;
use super::{Blob, Ellipse, Pair, moved, offset};
use crate::stats::interval::Interval;
use crate::stats::vector::{exp_as_fraction, update};

/// All four are in SDs of the kernel.
const REACH: f64 = 4.0;
const FARTHEST: f64 = 150.0;
const LEAST_STEP: f64 = 0.1;
const MOST_STEP: f64 = 0.8;
/// The lattice has so many nodes each way, where its steps allow.
const USUAL_NODES: f64 = 140.0;

pub struct Surface {
    pub kernel: Ellipse,
    origin: Pair,
    /// The observations to a unit of whitened area.
    pub(super) heights: Lattice,
    total: f64,
}

impl Surface {
    pub fn new(cloud: &Cloud, kernel: Ellipse) -> Self {
        let ranges = extents(cloud.whitened(kernel), FARTHEST).map(|range| range.widened(REACH));
        let steps = ranges.map(|range| (range.width() / USUAL_NODES).clamp(LEAST_STEP, MOST_STEP));
        let counts = Lattice::binned(cloud.whitened(kernel), ranges, steps);
        let heights = counts.convolved([0, 0], counts.blur().map(|blur| 1.0 - blur), REACH);
        Self { kernel, origin: cloud.origin, heights, total: cloud.total }
    }

    /// A true density, on the same lattice.
    pub fn of_truth(&self, blobs: &[Blob]) -> Self {
        let Lattice { columns, steps, .. } = self.heights;
        let places: Vec<f64> = (0..columns).map(|column| column as f64).collect();
        let mut heights = vec![0.0; self.heights.values.len()];
        for Blob { weight, mean, spread } in blobs {
            let peak = weight * spread.density([0.0; 2]) * self.total * self.kernel.area();
            let step = spread.whitening()(self.kernel.coloured([steps[0], 0.0]));
            for (row, first) in heights.chunks_exact_mut(columns).zip((0..).step_by(columns)) {
                let start = spread.whitening()(offset(*mean, self.coloured(self.heights.place(first))));
                update(row, &places, &places, |height, place, _| {
                    let (u, v) = (place * step[0] + start[0], place * step[1] + start[1]);
                    let (numerator, denominator) =
                        exp_as_fraction(((u * u + v * v) * -0.5).fast_max(f64x4::splat(-50.0)));
                    height + numerator * peak / denominator
                });
            }
        }
        let values = heights.into_iter().map(|height| height as f32).collect();
        Self { heights: Lattice { values, ..self.heights }, ..*self }
    }

    /// The integral of the squared difference from a true density, over the whole plane.
    pub fn squared_error(&self, blobs: &[Blob]) -> f64 {
        let truth = self.of_truth(blobs).heights.values;
        let on_lattice: f64 =
            self.heights.values.iter().zip(truth).map(|(own, truth)| f64::from(own * (own - 2.0 * truth))).sum();
        let overlap = |one: &Blob, other: &Blob| {
            one.weight * other.weight * one.spread.plus(other.spread).density(offset(one.mean, other.mean))
        };
        let of_truth: f64 = blobs.iter().flat_map(|one| blobs.iter().map(move |other| overlap(one, other))).sum();
        of_truth + on_lattice * self.share_of_node() / (self.total * self.kernel.area())
    }

    fn share_of_node(&self) -> f64 {
        self.heights.steps[0] * self.heights.steps[1] / self.total
    }

    /// The share of the data that lie near enough to the rest to be on the lattice.
    pub fn covered(&self) -> f64 {
        self.heights.values.iter().map(|&height| f64::from(height)).sum::<f64>() * self.share_of_node()
    }

    pub(super) fn whitened(&self, at: Pair) -> Pair {
        self.kernel.whitening()(offset(self.origin, at))
    }

    pub fn coloured(&self, whitened: Pair) -> Pair {
        moved(self.origin, self.kernel.coloured(whitened))
    }

    /// The whitened ranges of the cells around the nodes, their number in a row, and their heights.
    pub fn cells(&self) -> ([Interval; 2], usize, &[f32]) {
        let Lattice { corner, steps, columns, values } = &self.heights;
        let last = self.heights.place(values.len() - 1);
        ([0, 1].map(|axis| Interval::new(corner[axis], last[axis]).widened(steps[axis] / 2.0)), *columns, values)
    }

    /// For each share, the height above which that share of the estimate lies.
    pub fn heights_holding<const N: usize>(&self, shares: [f64; N]) -> [f64; N] {
        const BINS: usize = 4096;
        let values = &self.heights.values;
        let top = values.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        // On the scale of roots, the low contours of a peaked density are as exact as the high ones.
        let mut masses = vec![0.0; BINS + 1];
        values.iter().for_each(|&height| masses[((height / top).sqrt() * BINS as f32) as usize] += f64::from(height));
        shares.map(|share| {
            let mut left = share / self.share_of_node();
            let bin = masses.iter().rposition(|mass| {
                left -= mass;
                left <= 0.0
            });
            f64::from(top) * ((bin.unwrap_or(0) as f64 + 0.5) / BINS as f64).powi(2)
        })
    }

    fn whitened_height(&self, at: Pair) -> f64 {
        let nodes = self.heights.nodes_around(at).into_iter().flatten();
        nodes.map(|(node, share)| share * f64::from(self.heights.values[node])).sum()
    }

    pub fn density(&self, at: Pair) -> f64 {
        self.whitened_height(self.whitened(at)) / (self.total * self.kernel.area())
    }

    /// The gradient times the kernel's matrix. Unlike the gradient, it points the same way in any units.
    pub fn ascent(&self, at: Pair) -> Pair {
        let (at, [across, up]) = (self.whitened(at), self.heights.steps);
        let rise = |step: Pair| self.whitened_height(moved(at, step)) - self.whitened_height(offset(step, at));
        let slopes = [rise([across, 0.0]) / (2.0 * across), rise([0.0, up]) / (2.0 * up)];
        self.kernel.coloured(slopes.map(|slope| slope / (self.total * self.kernel.area())))
    }

    /// The way of the mean shift to a mode, in half steps. It stays at the start where the estimate is 0.
    pub fn uphill(&self, start: Pair) -> Vec<Pair> {
        let next = |&at: &Pair| {
            let step = self.ascent(at).map(|slope| 0.5 * slope / self.density(at));
            let [u, v] = self.kernel.whitening()(step);
            let length = u.hypot(v);
            (length > 1e-4 && length.is_finite()).then(|| moved(at, step.map(|step| step / length.max(1.0))))
        };
        std::iter::successors(Some(start), next).take(3000).collect()
    }
}

//! Points binned on a lattice, and their convolution with a product of normal derivatives.

use super::Pair;
use crate::stats::interval::Interval;
use crate::stats::normal;

#[derive(Clone)]
pub struct Lattice {
    /// The place of the first node.
    pub corner: Pair,
    pub steps: Pair,
    pub columns: usize,
    /// Row after row.
    pub values: Vec<f32>,
}

fn add_multiple(sums: &mut [f32], factor: f32, terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

impl Lattice {
    /// Each point is shared among its four nodes. Those outside the `ranges` are left out.
    pub fn binned(points: impl Iterator<Item = (Pair, f64)>, ranges: [Interval; 2], steps: Pair) -> Self {
        let [columns, rows] = [0, 1].map(|axis| (ranges[axis].width() / steps[axis]) as usize + 3);
        let corner = ranges.map(|range| range.low);
        let mut lattice = Self { corner, steps, columns, values: vec![0.0; columns * rows] };
        for (at, weight) in points {
            if let Some(nodes) = lattice.nodes_around(at) {
                nodes.into_iter().for_each(|(node, share)| lattice.values[node] += (weight * share) as f32);
            }
        }
        lattice
    }

    /// The four nodes, with the shares that interpolate between them.
    #[inline(always)]
    pub fn nodes_around(&self, at: Pair) -> Option<[(usize, f64); 4]> {
        let [across, up] = [(at[0] - self.corner[0]) / self.steps[0], (at[1] - self.corner[1]) / self.steps[1]];
        if !(across >= 0.0 && up >= 0.0 && across < (self.columns - 1) as f64 && up < self.values.len() as f64) {
            return None;
        }
        let (column, row) = (across as usize, up as usize);
        let (right, top) = (across - column as f64, up - row as f64);
        let (below, above) = (row * self.columns + column, (row + 1) * self.columns + column);
        (above + 1 < self.values.len()).then_some([
            (below, (1.0 - right) * (1.0 - top)),
            (below + 1, right * (1.0 - top)),
            (above, (1.0 - right) * top),
            (above + 1, right * top),
        ])
    }

    pub fn place(&self, node: usize) -> Pair {
        let counts = [node % self.columns, node / self.columns];
        [0, 1].map(|axis| self.corner[axis] + counts[axis] as f64 * self.steps[axis])
    }

    /// Convolves with these derivatives of normal densities of these `variances`, out to `reach` SDs.
    pub fn convolved(&self, orders: [usize; 2], variances: Pair, reach: f64) -> Self {
        let taps = |axis: usize| {
            let (order, sd, step) = (orders[axis], variances[axis].sqrt(), self.steps[axis]);
            let most = (reach * sd / step) as isize;
            let tap = move |lag: isize| normal::derivative(order, lag as f64 * step / sd) / sd.powi(order as i32 + 1);
            (-most..=most).map(|lag| (lag, tap(lag) as f32)).collect::<Vec<_>>()
        };
        let shifted_sum = |sums: &mut [f32], terms: &[f32], taps: &[(isize, f32)], stride: usize| {
            for &(lag, tap) in taps {
                let shift = (lag.unsigned_abs() * stride).min(terms.len());
                if lag < 0 {
                    add_multiple(sums, tap, &terms[shift..])
                } else {
                    add_multiple(&mut sums[shift..], tap, terms)
                }
            }
        };
        let (mut across, mut values) = (vec![0.0; self.values.len()], vec![0.0; self.values.len()]);
        let in_rows = taps(0);
        for (sums, row) in across.chunks_mut(self.columns).zip(self.values.chunks(self.columns)) {
            shifted_sum(sums, row, &in_rows, 1);
        }
        shifted_sum(&mut values, &across, &taps(1), self.columns);
        Self { values, ..*self }
    }

    /// The variance that binning adds to each point, on average.
    pub fn blur(&self) -> Pair {
        self.steps.map(|step| step * step / 6.0)
    }
}

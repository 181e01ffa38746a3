//! The test that a density jumps at a cutoff, as `rddensity` makes it by default (Cattaneo, Jansson and Ma 2020).

use std::ops::Range;

use super::poly::{Estimate, Weighting, Window};
use super::tree::Tree;
use crate::stats::normal;

/// One degree above the usual fit, which takes out its leading bias.
const DEGREE: usize = 3;
/// With fewer observations on a side, z is far from normal.
pub const LEAST_ON_A_SIDE: f64 = 10.0;

#[derive(Clone, Copy, Debug)]
pub struct Jump {
    /// The cubics' heights at the cutoff, from the left and from the right.
    pub limits: [f64; 2],
    /// The density to the right less that to the left, in standard errors.
    pub z: f64,
    pub p: f64,
}

/// The places of the values below the cutoff, and of the others.
pub fn sides(tree: &Tree, cutoff: f64) -> [Range<usize>; 2] {
    let middle = tree.values.partition_point(|&value| value < cutoff);
    [0..middle, middle..tree.values.len()]
}

impl Jump {
    /// Returns `None` if a side has too few values within h of the cutoff.
    pub fn test(tree: &Tree, cutoff: f64, h: f64) -> Option<Self> {
        let near = tree.within(cutoff, h);
        let limit = |side: Range<usize>| -> Option<Estimate> {
            let observations: f64 = tree.counts.get(side.start.max(near.start)..side.end.min(near.end))?.iter().sum();
            let window = Window::among(tree, side, Weighting::Triangular, cutoff, h, DEGREE)?;
            Some(window.fit(DEGREE)?.estimate(0)).filter(|_| observations >= LEAST_ON_A_SIDE)
        };
        let [left, right] = sides(tree, cutoff).map(limit);
        let (left, right) = (left?, right?);
        // The jackknife does not centre its terms.
        let variance = |side: Estimate| side.se.powi(2) + side.value.powi(2) / tree.total;
        let z = (right.value - left.value) / (variance(left) + variance(right)).sqrt();
        Some(Self { limits: [left.value, right.value], z, p: 2.0 * normal::cdf(-z.abs()) })
    }
}

//! The local polynomial estimate of Cattaneo, Jansson and Ma (2020): at each x, regress the empirical
//! distribution function on powers of (Xᵢ − x)/h with kernel weights, and differentiate the fitted polynomial.
//!
//! Any such estimate is ΣwᵢF̂(Xᵢ). With gⱼ = Σᵢwᵢ·1{Xᵢ ≥ Xⱼ} it equals the mean of g, and its standard error
//! is √Σ(gⱼ − ḡ)²/n. The weights sum to 0, so g vanishes outside the window.

use std::ops::Range;

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::band::Terms;
use super::tree::{Frame, Influence, Tree, shift_polynomial};
use crate::stats::numeric::{falling, horner};
use crate::stats::vector::short_dot;

/// The highest degree a user may ask for. Intervals fit one degree more, and bandwidth rules two.
pub const HIGHEST_DEGREE: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weighting {
    Triangular,
    Epanechnikov,
    Uniform,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub se: f64,
}

impl Estimate {
    pub const GAP: Self = Self { value: f64::NAN, se: f64::NAN };
}

/// A run of the window's values on which the kernel is one polynomial in the window's frame.
struct Side {
    range: Range<usize>,
    kernel: Vec<f64>,
}

/// The weighted data around one point, ready for fits of any degree up to the one it was made for.
pub struct Window<'a> {
    tree: &'a Tree,
    x: f64,
    /// Spans the data in the window rather than x ± h, which keeps the equations well conditioned at a boundary.
    frame: Frame,
    /// The sides run from right to left.
    sides: Vec<Side>,
    /// The sums ΣK(uᵢ)·zᵢᵏ.
    weighted_moments: Vec<f64>,
}

impl<'a> Window<'a> {
    pub fn new(tree: &'a Tree, weighting: Weighting, x: f64, h: f64, degree: usize) -> Option<Self> {
        Self::among(tree, 0..tree.values.len(), weighting, x, h, degree)
    }

    /// A window that sees only the tree's values at these `places`.
    pub fn among(
        tree: &'a Tree,
        places: Range<usize>,
        weighting: Weighting,
        x: f64,
        h: f64,
        degree: usize,
    ) -> Option<Self> {
        // A value on the rim has no weight under a tapered kernel, so it must not count as a distinct value.
        let range = tree.within(x, if weighting == Weighting::Uniform { h } else { h * (1.0 - 1e-9) });
        let range = range.start.max(places.start)..range.end.min(places.end);
        if range.len() < 2 {
            return None;
        }
        let frame = Frame::spanning(tree.values[range.start], tree.values[range.end - 1]);
        let side = |range: Range<usize>, kernel: &[f64]| {
            let mut kernel = kernel.to_vec();
            shift_polynomial(&mut kernel, (frame.centre - x) / h, frame.half / h);
            Side { range, kernel }
        };
        let sides = match weighting {
            Weighting::Uniform => vec![side(range, &[1.0])],
            Weighting::Epanechnikov => vec![side(range, &[1.0, 0.0, -1.0])],
            Weighting::Triangular => {
                let middle = range.start + tree.values[range.clone()].partition_point(|&value| value < x);
                vec![side(middle..range.end, &[1.0, -1.0]), side(range.start..middle, &[1.0, 1.0])]
            }
        };
        let mut weighted_moments = vec![0.0; 2 * degree + 1];
        for side in &sides {
            let moments = tree.moments(&side.range, frame, 2 * degree + side.kernel.len());
            for (k, sum) in weighted_moments.iter_mut().enumerate() {
                *sum += short_dot(&side.kernel, &moments[k..]);
            }
        }
        Some(Self { tree, x, frame, sides, weighted_moments })
    }

    /// Returns `None` where the window's distinct values are too few, or too bunched, to fix a polynomial of this
    /// degree.
    pub fn fit(&self, degree: usize) -> Option<LocalFit<'_>> {
        if self.sides.iter().map(|side| side.range.len()).sum::<usize>() <= degree {
            return None;
        }
        let gram = Cholesky::new(DMatrix::from_fn(degree + 1, degree + 1, |i, j| self.weighted_moments[i + j]))?;
        let sound = (0..=degree).all(|k| gram.l_dirty()[(k, k)].powi(2) > 1e-13 * self.weighted_moments[0]);
        sound.then_some(LocalFit { window: self, gram })
    }

    /// What differentiating `times` times at x does to each power of the frame's coordinate.
    pub fn differentiation(&self, times: usize, degree: usize) -> Vec<f64> {
        let z = self.frame.local(self.x);
        let unit = self.frame.half.powi(times as i32);
        (0..=degree).map(|k| falling(k as f64, times) * z.powi(k.saturating_sub(times) as i32) / unit).collect()
    }
}

pub struct LocalFit<'a> {
    window: &'a Window<'a>,
    gram: Cholesky<f64, Dyn>,
}

impl LocalFit<'_> {
    fn degree(&self) -> usize {
        self.gram.l_dirty().nrows() - 1
    }

    /// The polynomial q for which the weights wᵢ = K(uᵢ)·q(zᵢ) give the density's derivative of this order.
    pub fn weights(&self, order: usize) -> Vec<f64> {
        self.solve(self.window.differentiation(order + 1, self.degree()))
    }

    fn solve(&self, functional: Vec<f64>) -> Vec<f64> {
        let mut solution = DVector::from_vec(functional);
        self.gram.solve_mut(&mut solution);
        solution.data.into()
    }

    pub fn estimate(&self, order: usize) -> Estimate {
        self.apply(&self.weights(order))
    }

    /// ΣwᵢF̂(Xᵢ) with its standard error, for weights that sum to 0.
    pub fn apply(&self, weights: &[f64]) -> Estimate {
        let Window { tree, frame, sides, .. } = self.window;
        let mut influence = Influence::default();
        for side in sides {
            let mut product = vec![0.0; weights.len() + side.kernel.len() - 1];
            for (shift, factor) in side.kernel.iter().enumerate() {
                for (sum, weight) in product[shift..].iter_mut().zip(weights) {
                    *sum += factor * weight;
                }
            }
            tree.gather(&side.range, *frame, &product, &mut influence);
        }
        let value = influence.sum / tree.total;
        Estimate { value, se: (influence.sum_of_squares - value * influence.sum).max(0.0).sqrt() / tree.total }
    }

    /// g at each distinct value of the window. It takes time linear in their number.
    pub fn influence(&self, order: usize) -> Terms {
        let Window { tree, frame, sides, .. } = self.window;
        let weights = self.weights(order);
        let mut latest = 0.0;
        let mut influence = Vec::new();
        for side in sides {
            for i in side.range.clone().rev() {
                let z = frame.local(tree.values[i]);
                latest += tree.counts[i] * horner(&side.kernel, z) * horner(&weights, z);
                influence.push(latest);
            }
        }
        influence.reverse();
        Terms { first: sides[sides.len() - 1].range.start, terms: influence }
    }

    /// The derivative of this order of the density that the fit implies, at points near x.
    pub fn implied_density(&self, order: usize, points: &[f64]) -> Vec<f64> {
        let frame = self.window.frame;
        let degree = self.degree();
        let times = order + 1;
        let coefficient = |k: usize| self.apply(&self.solve((0..=degree).map(|j| f64::from(j == k)).collect())).value;
        let derivative: Vec<f64> = (times..=degree).map(|k| coefficient(k) * falling(k as f64, times)).collect();
        points.iter().map(|&x| horner(&derivative, frame.local(x)) / frame.half.powi(times as i32)).collect()
    }
}

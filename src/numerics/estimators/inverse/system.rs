//! One right-hand side F, and its regularised solutions.
//!
//! The leading singular vectors all vanish at the upper end, so a density that does not would ring. With a
//! *baseline*, a constant is fitted beside them and left undamped, which frees that end.

use super::svd::Svd;
use crate::stats::numeric::{cumulative, differences};

/// The data behind F.
pub struct Observed {
    /// The share of the sample in each cell.
    pub shares: Vec<f64>,
    pub n: f64,
    /// The variance of the noise added to F, and a standard normal draw for each cell.
    pub noise: f64,
    pub standard_noise: Vec<f64>,
}

pub struct System<'a> {
    pub svd: &'a Svd,
    pub data: Observed,
    /// F, noise included.
    pub distribution: Vec<f64>,
    /// cᵢ = uᵢ'F/sᵢ.
    pub coefficients: Vec<f64>,
    /// The coefficients of the constant 1, or zeros without a baseline.
    pub(super) baseline: Vec<f64>,
}

impl Observed {
    pub fn added_noise(&self) -> Vec<f64> {
        self.standard_noise.iter().map(|z| self.noise.sqrt() * z).collect()
    }
}

impl<'a> System<'a> {
    pub fn new(svd: &'a Svd, data: Observed, has_baseline: bool) -> Self {
        let distribution: Vec<f64> =
            cumulative(&data.shares).iter().zip(data.added_noise()).map(|(clean, noise)| clean + noise).collect();
        let coefficients = svd.rotate(&differences(&distribution));
        let baseline = if has_baseline { svd.rotate(&vec![1.0; svd.cells()]) } else { vec![0.0; svd.cells()] };
        Self { svd, data, distribution, coefficients, baseline }
    }

    pub fn plain(&self) -> Vec<f64> {
        differences(&self.distribution)
    }

    pub fn truncated(&self, k: usize) -> Vec<f64> {
        self.filtered(|i| f64::from(i < k))
    }

    pub fn tikhonov(&self, lambda: f64) -> Vec<f64> {
        self.filtered(|i| damping(self.svd.singular_values[i], lambda))
    }

    /// Keeps the share `factor(i)` of each coefficient. The baseline takes up what it can of the rest.
    fn filtered(&self, factor: impl Fn(usize) -> f64) -> Vec<f64> {
        let indices = || 0..self.svd.cells();
        let overlap: f64 = indices().map(|i| (1.0 - factor(i)) * self.baseline[i] * self.coefficients[i]).sum();
        let size: f64 = indices().map(|i| (1.0 - factor(i)) * self.baseline[i].powi(2)).sum();
        let height = height_of(overlap, size);
        let kept = |i: usize| factor(i) * self.coefficients[i] + (1.0 - factor(i)) * height * self.baseline[i];
        self.svd.rotate(&indices().map(kept).collect::<Vec<_>>())
    }

    /// The solutions after 1, 2, … steps of K⁺ linearised Bregman iteration.
    pub fn bregman(&self, alpha: f64, mu: f64) -> impl Iterator<Item = Vec<f64>> + use<> {
        // Keeps K⁺g in place of g: K⁺(g + F − Kw) = K⁺g + K⁺F − w.
        let plain = self.plain();
        let mut sums = vec![0.0; plain.len()];
        let mut solution = sums.clone();
        std::iter::repeat_with(move || {
            for ((sum, w), target) in sums.iter_mut().zip(&mut solution).zip(&plain) {
                *sum += target - *w;
                *w = alpha * f64::signum(*sum) * (sum.abs() - mu).max(0.0);
            }
            solution.clone()
        })
    }

    /// Σ_{i>k} term(i), for k = 1…M.
    fn sums_past_cut(&self, term: impl Fn(usize) -> f64) -> Vec<f64> {
        let terms = std::iter::once(0.0).chain((1..self.svd.cells()).rev().map(term));
        let mut sums = cumulative(&terms.collect::<Vec<_>>());
        sums.reverse();
        sums
    }

    /// The height of the truncated solution's baseline, for k = 1…M.
    pub(super) fn heights(&self) -> Vec<f64> {
        let overlaps = self.sums_past_cut(|i| self.baseline[i] * self.coefficients[i]);
        let sizes = self.sums_past_cut(|i| self.baseline[i].powi(2));
        overlaps.into_iter().zip(sizes).map(|(overlap, size)| height_of(overlap, size)).collect()
    }

    /// Σ weightᵢ·(the truncated solution's coefficient − targetᵢ)², for k = 1…M.
    fn squared_distances(&self, target: &[f64], weight: impl Fn(usize) -> f64) -> Vec<f64> {
        let kept: Vec<f64> =
            (0..target.len()).map(|i| weight(i) * (self.coefficients[i] - target[i]).powi(2)).collect();
        let kept = cumulative(&kept);
        let missed = self.sums_past_cut(|i| weight(i) * target[i].powi(2));
        let crossed = self.sums_past_cut(|i| weight(i) * target[i] * self.baseline[i]);
        let added = self.sums_past_cut(|i| weight(i) * self.baseline[i].powi(2));
        let distance =
            |(i, height): (usize, f64)| kept[i] + missed[i] + height * (height * added[i] - 2.0 * crossed[i]);
        self.heights().into_iter().enumerate().map(distance).map(|distance| distance.max(0.0)).collect()
    }

    /// ‖F − Kw‖² of the truncated solution, for k = 1…M.
    pub fn squared_residuals(&self) -> Vec<f64> {
        self.squared_distances(&self.coefficients, |i| self.svd.singular_values[i].powi(2))
    }

    /// ‖w‖² of the truncated solution, for k = 1…M.
    pub fn squared_norms(&self) -> Vec<f64> {
        self.squared_distances(&vec![0.0; self.svd.cells()], |_| 1.0)
    }

    /// ‖w − truth‖² of the truncated solution, for k = 1…M.
    pub fn squared_errors(&self, truth: &[f64]) -> Vec<f64> {
        self.squared_distances(&self.svd.rotate(truth), |_| 1.0)
    }
}

/// Nothing is left for a baseline where every coefficient is kept.
fn height_of(overlap: f64, size: f64) -> f64 {
    if size > 0.0 { overlap / size } else { 0.0 }
}

/// Tikhonov's filter factor.
pub(super) fn damping(singular_value: f64, lambda: f64) -> f64 {
    1.0 / (1.0 + (lambda / singular_value).powi(2))
}

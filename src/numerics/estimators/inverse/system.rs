//! One right-hand side F, and its regularised solutions.
//!
//! The leading singular vectors all vanish at the upper end, so a density that does not would ring. With a
//! *baseline*, a constant is fitted beside them and left undamped, which frees that end.

use std::rc::Rc;

use super::bregman::Iterate;
use super::expansion::{Expansion, Filter, Misfit};
use super::noise::Noise;
use super::svd::Svd;
use crate::stats::numeric::{cumulative, differences, gaps};
use crate::stats::vector::dot;

/// The data behind F.
pub struct Observed {
    /// The share of the sample in each cell.
    pub shares: Vec<f64>,
    pub n: f64,
    /// The variance of the noise added to F, and a standard normal draw for each cell.
    pub noise: f64,
    pub standard_noise: Vec<f64>,
}

pub struct System {
    pub svd: Rc<Svd>,
    pub data: Observed,
    /// The distribution function F, with its noise.
    pub distribution: Vec<f64>,
    /// The coefficients cᵢ = uᵢ'F/sᵢ.
    pub coefficients: Vec<f64>,
    /// The coefficients of the constant 1, or zeros without a baseline.
    pub(super) baseline: Vec<f64>,
}

impl Observed {
    pub fn added_noise(&self) -> Vec<f64> {
        self.standard_noise.iter().map(|z| self.noise.sqrt() * z).collect()
    }

    pub fn noise(&self) -> Noise {
        Noise::Distribution { shares: self.shares.clone(), n: self.n, added: self.noise }
    }
}

impl System {
    pub fn new(svd: Rc<Svd>, data: Observed, has_baseline: bool) -> Self {
        let distribution: Vec<f64> =
            cumulative(&data.shares).iter().zip(data.added_noise()).map(|(clean, noise)| clean + noise).collect();
        let coefficients = svd.rotate(&differences(&distribution));
        let baseline = if has_baseline { svd.rotate(&vec![1.0; svd.cells()]) } else { vec![0.0; svd.cells()] };
        Self { svd, data, distribution, coefficients, baseline }
    }

    pub fn plain(&self) -> Vec<f64> {
        differences(&self.distribution)
    }

    /// Keeps a share of each of these coefficients. The baseline takes up what it can of the rest.
    fn filtered(&self, coefficients: &[f64], filter: Filter) -> Vec<f64> {
        let factors: Vec<f64> =
            self.svd.singular_values.iter().enumerate().map(|(i, &value)| filter.factor(i, value)).collect();
        let indices = || 0..self.svd.cells();
        let overlap: f64 = indices().map(|i| (1.0 - factors[i]) * self.baseline[i] * coefficients[i]).sum();
        let size: f64 = indices().map(|i| (1.0 - factors[i]) * self.baseline[i].powi(2)).sum();
        let height = height_of(overlap, size);
        indices().map(|i| factors[i] * coefficients[i] + (1.0 - factors[i]) * height * self.baseline[i]).collect()
    }

    /// The solutions after 1, 2, … steps of K⁺ linearised Bregman iteration.
    pub fn bregman(&self, alpha: f64, mu: f64) -> impl Iterator<Item = Iterate> + use<> {
        // Keeps K⁺g in place of g: K⁺(g + F − Kw) = K⁺g + K⁺F − w.
        let plain = self.plain();
        let mut sums = vec![0.0; plain.len()];
        let mut solution = sums.clone();
        std::iter::repeat_with(move || {
            for ((sum, w), target) in sums.iter_mut().zip(&mut solution).zip(&plain) {
                *sum += target - *w;
                *w = alpha * f64::signum(*sum) * (sum.abs() - mu).max(0.0);
            }
            let misses: Vec<f64> = plain.iter().zip(&solution).map(|(target, w)| target - w).collect();
            Iterate {
                solution: solution.clone(),
                residual: cumulative(&misses).iter().map(|miss| miss * miss).sum::<f64>().sqrt(),
            }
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
    fn distances_by_cut(&self, target: &[f64], weight: impl Fn(usize) -> f64) -> Vec<f64> {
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

    /// The same for any filters.
    fn distances(&self, target: &[f64], weight: impl Fn(usize) -> f64, filters: &[Filter]) -> Vec<f64> {
        let by_cut = self.distances_by_cut(target, &weight);
        let distance = |&filter: &Filter| match filter {
            Filter::Cut(k) => by_cut[k - 1],
            Filter::Damping(_) => {
                let kept = self.filtered(&self.coefficients, filter);
                (0..target.len()).map(|i| weight(i) * (kept[i] - target[i]).powi(2)).sum()
            }
        };
        filters.iter().map(distance).collect()
    }
}

impl Expansion for System {
    fn singular_values(&self) -> &[f64] {
        &self.svd.singular_values
    }

    fn rank(&self) -> usize {
        self.svd.cells()
    }

    fn unpenalised(&self) -> usize {
        0
    }

    fn data(&self) -> &[f64] {
        &self.distribution
    }

    fn data_part(&self, index: usize) -> f64 {
        self.coefficients[index] * self.svd.singular_values[index]
    }

    fn vector(&self, index: usize) -> Vec<f64> {
        self.svd.right_vector(index)
    }

    fn combine(&self, coefficients: &[f64]) -> Vec<f64> {
        self.svd.rotate(coefficients)
    }

    fn project(&self, solution: &[f64]) -> Vec<f64> {
        self.svd.rotate(solution)
    }

    fn solve(&self, filter: Filter) -> Vec<f64> {
        self.svd.rotate(&self.filtered(&self.coefficients, filter))
    }

    fn image(&self, solution: &[f64]) -> Vec<f64> {
        cumulative(solution)
    }

    fn misfits(&self, filters: &[Filter]) -> Vec<Misfit> {
        let residuals = self.distances(&self.coefficients, |i| self.svd.singular_values[i].powi(2), filters);
        let sizes = self.distances(&vec![0.0; self.svd.cells()], |_| 1.0, filters);
        residuals.into_iter().zip(sizes).map(|(residual, size)| Misfit { residual, size }).collect()
    }

    fn squared_errors(&self, truth: &[f64], filters: &[Filter]) -> Vec<f64> {
        self.distances(&self.svd.rotate(truth), |_| 1.0, filters)
    }

    /// As V is symmetric, a cell's own coefficients are the vector with its index.
    fn resolution(&self, filter: Filter, cell: usize) -> Vec<f64> {
        self.svd.rotate(&self.filtered(&self.svd.right_vector(cell), filter))
    }

    /// The squared cosines have a sum in closed form. What the cut leaves of the baseline is one more vector.
    fn resolution_diagonal(&self, k: usize) -> Vec<f64> {
        let mut beyond = self.baseline.clone();
        beyond[..k].fill(0.0);
        let (size, length) = (dot(&beyond, &beyond), (2 * self.svd.cells() + 1) as f64);
        let entry = |(cell, of_baseline): (usize, &f64)| {
            let angle = (2 * cell + 1) as f64 * std::f64::consts::PI / length;
            (2.0 * k as f64 + (2.0 * k as f64 * angle).sin() / angle.sin()) / length
                + height_of(of_baseline.powi(2), size)
        };
        self.svd.rotate(&beyond).iter().enumerate().map(entry).collect()
    }

    fn spread(&self, filter: Filter, cells: &[usize]) -> Option<Vec<f64>> {
        let noise = self.data.noise();
        // The weights on F are those on the shares, differenced. Their sign does not matter.
        let weights = |cell: usize| gaps(&[self.resolution(filter, cell), vec![0.0]].concat());
        Some(cells.iter().map(|&cell| noise.variance(&weights(cell)).sqrt()).collect())
    }
}

/// Nothing is left for a baseline where every coefficient is kept.
fn height_of(overlap: f64, size: f64) -> f64 {
    if size > 0.0 { overlap / size } else { 0.0 }
}

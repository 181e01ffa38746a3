//! Matrices that smear each cell over its neighbours, and the cosine waves that diagonalise them.
//!
//! With the signal mirrored half a cell beyond each end, wave j is only damped, by the factor Σw(k)·cos(πjk/M).

use std::f64::consts::{PI, SQRT_2};

use nalgebra::DMatrix;

use super::triplets::Triplets;
use crate::stats::law::Law;
use crate::stats::matrix::{combined, projected};
use crate::stats::normal;

/// What the signal is taken to be beyond the ends of its window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edges {
    Zero,
    Mirror,
}

/// How one cell is smeared. Each SD is in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Smear {
    /// The normal density at the cells' centres.
    Blur {
        sd: f64,
    },
    /// The chance that a value is recorded in each cell.
    NormalError {
        sd: f64,
    },
    LaplaceError {
        sd: f64,
    },
}

/// cos(πk/2M), over one period.
fn cosine_table(cells: usize) -> Vec<f64> {
    (0..4 * cells).map(|k| (PI * k as f64 / (2 * cells) as f64).cos()).collect()
}

/// Orthonormal, one to a column. Column j has j half-waves.
pub fn cosine_waves(cells: usize) -> DMatrix<f64> {
    let table = cosine_table(cells);
    let height = |j: usize| (if j == 0 { 1.0 } else { 2.0 } / cells as f64).sqrt();
    DMatrix::from_fn(cells, cells, |i, j| height(j) * table[(2 * i + 1) * j % table.len()])
}

/// The part of `curve` that lies in the first so many cosine waves.
pub fn smoothest_waves_of(curve: &[f64], count: usize) -> Vec<f64> {
    let waves = cosine_waves(curve.len());
    combined(&waves, projected(&waves, curve).into_iter().take(count))
}

impl Smear {
    pub fn sd(self) -> f64 {
        let (Self::Blur { sd } | Self::NormalError { sd } | Self::LaplaceError { sd }) = self;
        sd
    }

    /// The share that lands so many cells away.
    pub fn weight(self, offset: f64) -> f64 {
        // From the lower tail, where a distribution function keeps its digits.
        let recorded = |law: Law| law.cdf(0.5 - offset.abs()) - law.cdf(-0.5 - offset.abs());
        match self {
            Self::Blur { sd } => normal::pdf(offset / sd) / sd,
            Self::NormalError { sd } => recorded(Law::Normal { mean: 0.0, sd }),
            Self::LaplaceError { sd } => recorded(Law::laplace(0.0, sd / SQRT_2)),
        }
    }

    /// The weights wrapped around the 2M cells of the signal and its mirror image. They add up to 1.
    fn wrapped_weights(self, cells: usize) -> Vec<f64> {
        let period = 2 * cells;
        let mut wrapped = vec![0.0; period];
        wrapped[0] = self.weight(0.0);
        for offset in 1..=(30.0 * self.sd()).ceil().min(50.0 * period as f64) as usize {
            let weight = self.weight(offset as f64);
            wrapped[offset % period] += weight;
            wrapped[(period - offset % period) % period] += weight;
        }
        let total = wrapped.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        wrapped.iter().map(|weight| weight / total).collect()
    }

    pub fn mirrored_matrix(self, cells: usize) -> DMatrix<f64> {
        let weights = self.wrapped_weights(cells);
        DMatrix::from_fn(cells, cells, |i, j| weights[i.abs_diff(j)] + weights[i + j + 1])
    }

    /// The waves stay in order of smoothness even where the smear is so slight that all their factors are 1.
    pub fn mirrored_triplets(self, cells: usize) -> Triplets {
        let weights = self.wrapped_weights(cells);
        let table = cosine_table(cells);
        let mut values: Vec<f64> = Vec::new();
        for j in 0..cells {
            let factor: f64 =
                weights.iter().enumerate().map(|(k, weight)| weight * table[2 * j * k % table.len()]).sum();
            // Only rounding error could make the factors rise or turn negative.
            values.push(factor.abs().min(values.last().copied().unwrap_or(1.0)));
        }
        let waves = cosine_waves(cells);
        Triplets { left: waves.clone(), values, right: waves }
    }
}

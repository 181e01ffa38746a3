//! The errors in b.

use super::expansion::Expansion;
use crate::stats::numeric::cumulative;
use crate::stats::vector::dot;

#[derive(Clone, Debug)]
pub enum Noise {
    White {
        sd: f64,
    },
    /// b holds the shares of n values in the cells.
    Shares {
        shares: Vec<f64>,
        n: f64,
    },
    /// b holds the running sums of such shares, with white noise of the variance `added`.
    Distribution {
        shares: Vec<f64>,
        n: f64,
        added: f64,
    },
}

/// The variance of `weights`'p, for the shares p of n values.
pub(super) fn sampling_variance(weights: &[f64], shares: &[f64], n: f64) -> f64 {
    let squares: Vec<f64> = weights.iter().map(|weight| weight * weight).collect();
    ((dot(&squares, shares) - dot(weights, shares).powi(2)) / (n - 1.0)).max(0.0)
}

impl Noise {
    /// The variance of `weights`'b.
    pub fn variance(&self, weights: &[f64]) -> f64 {
        match self {
            Self::White { sd } => sd * sd * dot(weights, weights),
            Self::Shares { shares, n } => sampling_variance(weights, shares, *n),
            Self::Distribution { shares, n, added } => {
                let mut from_here_on = cumulative(&weights.iter().rev().copied().collect::<Vec<_>>());
                from_here_on.reverse();
                sampling_variance(&from_here_on, shares, *n) + added * dot(weights, weights)
            }
        }
    }

    /// The mean squared size of the errors in so many rows.
    pub fn expected(&self, rows: usize) -> f64 {
        let of_share = |share: &f64, n: f64| (share * (1.0 - share)).max(0.0) / n;
        match self {
            Self::White { sd } => sd * sd * rows as f64,
            Self::Shares { shares, n } => shares.iter().map(|share| of_share(share, *n)).sum(),
            Self::Distribution { shares, n, added } => {
                cumulative(shares).iter().map(|sum| of_share(sum, *n) + added).sum()
            }
        }
    }

    /// The squared residual that may be put down to the errors. It is two SDs above their mean, since no solution gets
    /// below the noise that is really there. The errors of a distribution function are smooth enough to be fitted, so
    /// there it is the mean.
    pub fn allowance(&self, rows: usize) -> f64 {
        let margin = if let Self::Distribution { .. } = self { 0.0 } else { 2.0 * (2.0 / rows as f64).sqrt() };
        (1.0 + margin) * self.expected(rows)
    }

    /// The SD of the errors' part along a left singular vector.
    pub fn sd_along(&self, expansion: &dyn Expansion, index: usize) -> f64 {
        match self {
            Self::White { sd } => *sd,
            _ => self.variance(&expansion.image(&expansion.vector(index))).sqrt() / expansion.singular_values()[index],
        }
    }
}

//! The errors in b.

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

    /// The squared size of the errors in so many rows that a residual may have and be put down to them. It is two SDs
    /// above their mean, since no solution gets below the noise that is really there. The errors of a distribution
    /// function are smooth enough to be fitted, so there it is the mean.
    pub fn allowance(&self, rows: usize) -> f64 {
        let margin = 1.0 + 2.0 * (2.0 / rows as f64).sqrt();
        let of_share = |share: &f64, n: f64| (share * (1.0 - share)).max(0.0) / n;
        match self {
            Self::White { sd } => margin * sd * sd * rows as f64,
            Self::Shares { shares, n } => margin * shares.iter().map(|share| of_share(share, *n)).sum::<f64>(),
            Self::Distribution { shares, n, added } => {
                cumulative(shares).iter().map(|sum| of_share(sum, *n) + added).sum()
            }
        }
    }
}

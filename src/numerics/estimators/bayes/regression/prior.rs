//! Normal priors for the coefficients.

use nalgebra::{DMatrix, DVector};

use super::Likelihood;
use crate::estimators::bayes::model::StandardModel;
use crate::stats::random::{self, Rng};
use crate::stats::sample::MeanAndSd;
use crate::stats::vector::{Short, short_dot};

/// The default prior lets each independent pattern in the predictors move the linear predictor by about so much: in
/// SDs of a measured response, or else on the scale of the link.
const SPREAD_OF_MEASUREMENTS: f64 = 10.0;
const SPREAD_OF_LOG_RATE: f64 = 5.0;
/// A wider one puts most of its weight on chances of nearly 0 or 1, and the intervals of small samples then fall short.
const SPREAD_OF_LOG_ODDS: f64 = 2.5;

/// A prior for γ. It is flat along whatever its precision leaves out.
#[derive(Clone)]
pub struct CoefficientPrior {
    pub mean: DVector<f64>,
    pub precision: DMatrix<f64>,
}

impl CoefficientPrior {
    pub const FLAT: MeanAndSd = MeanAndSd { mean: 0.0, sd: f64::INFINITY };

    pub fn flat(likelihood: &Likelihood) -> Self {
        Self::independent(likelihood, &vec![Self::FLAT; likelihood.coefficients()])
    }

    /// Zellner's form, which says the same however the predictors are scaled, centred or combined. One slope, given
    /// by its place, may have a raw prior of its own, apart from the others.
    pub fn vague(likelihood: &Likelihood, of_slope: Option<(usize, MeanAndSd)>) -> Self {
        let spread = match likelihood.model {
            StandardModel::Normal | StandardModel::Laplace => SPREAD_OF_MEASUREMENTS,
            StandardModel::Poisson => SPREAD_OF_LOG_RATE,
            StandardModel::Bernoulli => SPREAD_OF_LOG_ODDS,
        };
        let mut mean = DVector::zeros(likelihood.coefficients());
        let mut precision = &likelihood.design.correlations / spread.powi(2);
        if let Some((slope, raw)) = of_slope {
            let factor = likelihood.design.scales[slope].sd / likelihood.unit;
            precision.row_mut(slope).fill(0.0);
            precision.column_mut(slope).fill(0.0);
            precision[(slope, slope)] = (raw.sd * factor).powi(-2);
            mean[slope] = raw.mean * factor;
        }
        Self { mean, precision }
    }

    /// One normal law for each raw coefficient.
    pub fn independent(likelihood: &Likelihood, raw: &[MeanAndSd]) -> Self {
        let mut scaled = likelihood.to_raw();
        scaled.row_iter_mut().zip(raw).for_each(|(mut row, own)| row /= own.sd);
        let means: Vec<f64> = raw.iter().map(|own| own.mean).collect();
        Self { mean: likelihood.gamma_of(&means), precision: scaled.tr_mul(&scaled) }
    }

    /// Minus the log density up to a constant, and its gradient.
    pub(super) fn penalty(&self, gamma: &[f64]) -> (f64, Short) {
        let gap: Short = gamma.iter().zip(self.mean.as_slice()).map(|(gamma, mean)| gamma - mean).collect();
        let pull: Short = self.precision.as_slice().chunks_exact(gap.len()).map(|row| short_dot(row, &gap)).collect();
        (short_dot(&pull, &gap) / 2.0, pull)
    }

    /// The raw coefficients' means and SDs. `None` for an improper prior.
    pub fn marginals(&self, likelihood: &Likelihood) -> Option<Vec<MeanAndSd>> {
        Some(likelihood.raw_marginals(&self.mean, &whitening(&self.precision)?))
    }

    /// Draws raw coefficients. `None` for an improper prior.
    pub fn draws(&self, likelihood: &Likelihood, count: usize, rng: &mut impl Rng) -> Option<Vec<Vec<f64>>> {
        let whitening = whitening(&self.precision)?;
        let draw = |_| likelihood.raw(&(&self.mean + &whitening * normals(self.mean.len(), rng)));
        Some((0..count).map(draw).collect())
    }
}

pub(super) fn normals(count: usize, rng: &mut impl Rng) -> DVector<f64> {
    DVector::from_fn(count, |_, _| random::normal(rng))
}

/// The upper triangular matrix that turns independent standard normal values into ones with this precision.
pub(super) fn whitening(precision: &DMatrix<f64>) -> Option<DMatrix<f64>> {
    let identity = DMatrix::identity(precision.nrows(), precision.nrows());
    let inverse = precision.clone().cholesky()?.l().solve_lower_triangular(&identity)?;
    inverse.iter().all(|entry| entry.is_finite()).then(|| inverse.transpose())
}

impl Likelihood {
    /// The raw coefficients' means and SDs, where γ is normal.
    pub(super) fn raw_marginals(&self, mean: &DVector<f64>, whitening: &DMatrix<f64>) -> Vec<MeanAndSd> {
        let spread = self.to_raw() * whitening;
        self.raw(mean)
            .into_iter()
            .zip(spread.row_iter())
            .map(|(mean, row)| MeanAndSd { mean, sd: row.norm() })
            .collect()
    }
}

//! Which model suits a sample, where the user has named none.
//!
//! Whatever the law, the normal model's interval for the mean holds in a large sample. So any other must earn its place.

use std::f64::consts::TAU;

use super::model::StandardModel;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::sample::Sample;

/// Each tail of the test of dispersion.
const DISPERSION_TAIL: f64 = 0.025;
/// In standard errors, how far the mean may lie from the median.
const MOST_SKEW: f64 = 1.8;

/// Under Poisson's law, (n − 1)·variance/mean is about χ² with n − 1 degrees of freedom.
fn has_poisson_spread(sample: &Sample) -> bool {
    let df = sample.size() - 1.0;
    let share = Law::ChiSquared { df }.cdf(df * sample.sd.powi(2) / sample.mean.max(f64::MIN_POSITIVE));
    sample.mean == 0.0 || (DISPERSION_TAIL..=1.0 - DISPERSION_TAIL).contains(&share)
}

/// The Laplace model's μ is in effect the median. That is the mean only of a symmetric law, and it sticks to a tie.
fn suits_laplace(sample: &Sample) -> bool {
    let [laplace, normal] =
        [StandardModel::Laplace, StandardModel::Normal].map(|model| model.maximum_likelihood(sample));
    let is_likelier = (2.0 * laplace.sigma).ln() + 1.0 < (TAU.sqrt() * normal.sigma).ln() + 0.5;
    // Under that model, the mean less the median has the median's own standard error.
    let is_symmetric = (normal.mu - laplace.mu).abs() < MOST_SKEW * laplace.mu_sd;
    let is_on_tie = sample.count_inside(Interval::around(laplace.mu, 0.0)) > 0.5 * sample.size().sqrt() + 1.0;
    is_likelier && is_symmetric && !is_on_tie
}

pub fn suits(model: StandardModel, sample: &Sample) -> bool {
    let is_possible = || sample.sorted.iter().all(|&value| model.allows(value));
    match model {
        StandardModel::Bernoulli => is_possible(),
        StandardModel::Poisson => is_possible() && has_poisson_spread(sample),
        StandardModel::Laplace => suits_laplace(sample),
        StandardModel::Normal => true,
    }
}

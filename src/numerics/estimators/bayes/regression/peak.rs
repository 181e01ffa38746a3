//! The top of a likelihood or a posterior, by Newton's method, and the normal law that matches it there.

use nalgebra::{DMatrix, DVector};

use super::prior::whitening;
use super::{CoefficientPrior, Likelihood};
use crate::estimators::bayes::posterior::ScalePrior;
use crate::stats::sample::MeanAndSd;

const MOST_STEPS: usize = 200;
/// The search ends when a step promises to add less than this to the log density.
const LEAST_GAIN: f64 = 1e-11;
/// A likelihood that only levels off leaves a γ with an SD far above this, in units of what one row would leave.
const MOST_SD: f64 = 1e3;

#[derive(Clone)]
pub struct Peak {
    pub gamma: DVector<f64>,
    /// The log of σ in the response's SDs, or 0 without a scale.
    pub log_scale: f64,
    /// About the SD of that.
    pub(super) log_scale_width: f64,
    /// It turns standard normal values into deviations of γ.
    pub(super) whitening: DMatrix<f64>,
}

impl Peak {
    /// The maximum likelihood estimate. `None` where there is none, as when a predictor separates the outcomes.
    pub fn of_likelihood(likelihood: &Likelihood) -> Option<Self> {
        let origin = DVector::zeros(likelihood.coefficients());
        let jeffreys = ScalePrior::InverseGamma { shape: 0.0, scale: 0.0 };
        let peak = Self::climb(likelihood, &CoefficientPrior::flat(likelihood), jeffreys, likelihood.n, origin)?;
        let spread = (&likelihood.design.correlations * &peak.whitening).dot(&peak.whitening).sqrt();
        (spread < MOST_SD).then_some(peak)
    }

    /// `count` is the number of observations that inform σ.
    pub(super) fn climb(
        likelihood: &Likelihood,
        prior: &CoefficientPrior,
        of_scale: ScalePrior,
        count: f64,
        mut gamma: DVector<f64>,
    ) -> Option<Self> {
        let power = likelihood.power();
        let count = (count + of_scale.shape()).max(1.0);
        let best_log_scale = |misfit: f64| {
            let update = |sigma: f64, _| {
                ((power * misfit + of_scale.scale() * sigma.powf(power - 1.0)) / count).powf(power.recip())
            };
            if power == 0.0 { 0.0 } else { of_scale.support().clamp((0..30).fold(1.0, update).max(1e-15).ln()) }
        };
        let mut slopes = DVector::zeros(gamma.len());
        for _ in 0..MOST_STEPS {
            let misfit = likelihood.misfit(gamma.as_slice(), slopes.as_mut_slice());
            let rate = (-power * best_log_scale(misfit)).exp();
            let (penalty, pull) = prior.penalty(gamma.as_slice());
            let pull = DVector::from_column_slice(&pull);
            let downhill = -(&slopes * rate + pull);
            let Some(factor) = (likelihood.curvature(gamma.as_slice()) * rate + &prior.precision).cholesky() else {
                break;
            };
            let step = factor.solve(&downhill);
            let cost = |gamma: &DVector<f64>| {
                rate * likelihood.misfit(gamma.as_slice(), &mut []) + prior.penalty(gamma.as_slice()).0
            };
            let mut halved = (0..40).map(|halvings| &gamma + &step * 0.5f64.powi(halvings));
            let Some(better) = halved.find(|next| cost(next) <= rate * misfit + penalty) else { break };
            gamma = better;
            if step.dot(&downhill) < LEAST_GAIN {
                break;
            }
        }
        let log_scale = best_log_scale(likelihood.misfit(gamma.as_slice(), &mut []));
        let curvature = if power == 0.0 {
            likelihood.curvature(gamma.as_slice())
        } else {
            likelihood.information() * (-2.0 * log_scale).exp()
        };
        let log_scale_width = (power * count).sqrt().recip().min(of_scale.support().width());
        Some(Self { whitening: whitening(&(curvature + &prior.precision))?, gamma, log_scale, log_scale_width })
    }

    pub fn sigma(&self, likelihood: &Likelihood) -> Option<f64> {
        likelihood.model.has_scale().then(|| likelihood.unit * self.log_scale.exp())
    }

    /// The raw coefficients and any σ, with the SDs of the matching normal law.
    pub fn estimate(&self, likelihood: &Likelihood) -> Vec<MeanAndSd> {
        let mut estimate = likelihood.raw_marginals(&self.gamma, &self.whitening);
        estimate
            .extend(self.sigma(likelihood).map(|sigma| MeanAndSd { mean: sigma, sd: sigma * self.log_scale_width }));
        estimate
    }
}

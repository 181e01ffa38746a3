//! Gibbs sampling of μ | σ and σ | μ. Slice steps never reject, so a prior that disagrees with the data is no slower.

use super::Estimate;
use super::posterior::{LocationPrior, Posterior, ScalePrior};
use crate::stats::chain::Chain;
use crate::stats::interval::Interval;
use crate::stats::random::{self, FastRng};
use crate::stats::slice::slice_step;

pub struct Gibbs<'a> {
    posterior: Posterior<'a>,
    rng: FastRng,
    mu: f64,
    t: f64,
}

impl<'a> Gibbs<'a> {
    /// Starts `scatter` standard errors around `start`, moved inside the priors.
    pub fn new(posterior: Posterior<'a>, start: Estimate, scatter: f64, mut rng: FastRng) -> Self {
        let mle = posterior.data.mle;
        let error = scatter / posterior.data.size().sqrt();
        let mut place = |value: f64, support: Interval| support.clamp(value + error * random::normal(&mut rng));
        let mu = place((start.mu - mle.mu) / mle.sigma, posterior.location.support());
        let t = place((start.sigma / mle.sigma).ln(), posterior.scale.support());
        Self { posterior, rng, mu, t }
    }

    pub fn update_location(&mut self) {
        let Posterior { data, location, .. } = self.posterior;
        let rate = (-self.t).exp();
        let prior_width = match location {
            LocationPrior::Uniform { lower, upper } => upper - lower,
            LocationPrior::Normal { sd, .. } => 3.0 * sd,
        };
        let width = prior_width.min(3.0 / (rate * data.size().sqrt()));
        self.mu = slice_step(self.mu, width, &mut self.rng, |mu| location.log_density(mu) - rate * data.total(mu));
    }

    pub fn update_scale(&mut self) {
        let posterior = self.posterior;
        let deviation = self.posterior.data.total(self.mu);
        self.t = match posterior.scale {
            ScalePrior::InverseGamma { shape, scale } => {
                ((deviation + scale) / random::gamma(posterior.data.size() + shape, &mut self.rng)).ln()
            }
            ScalePrior::Uniform { lower, upper } => {
                let width = (upper - lower).min(3.0 * posterior.log_scale_width());
                slice_step(self.t, width, &mut self.rng, |t| posterior.log_scale_part(t, deviation))
            }
        };
    }
}

impl Chain for Gibbs<'_> {
    fn advance(&mut self) {
        self.update_location();
        self.update_scale();
    }

    /// μ and σ, in the data's units.
    fn read(&self, into: &mut [f64]) {
        let mle = self.posterior.data.mle;
        into.copy_from_slice(&[mle.mu + mle.sigma * self.mu, mle.sigma * self.t.exp()]);
    }
}

//! Gibbs sampling of μ | σ and σ | μ. Slice steps never reject, so a prior that disagrees with the data is no slower.

use super::model::StandardModel;
use super::posterior::{LocationPrior, Posterior, ScalePrior};
use super::target::{Start, Target};
use crate::stats::chain::Chain;
use crate::stats::random::{self, FastRng};
use crate::stats::slice::slice_step;

pub struct Gibbs<'a> {
    posterior: Posterior<'a>,
    rng: FastRng,
    mu: f64,
    t: f64,
}

impl<'a> Gibbs<'a> {
    pub fn new(posterior: Posterior<'a>, start: &Start, mut rng: FastRng) -> Self {
        let point = posterior.first_point(start, &mut rng);
        Self { posterior, rng, mu: point[0], t: point[1] }
    }

    fn update_location(&mut self) {
        let Posterior { data, location, .. } = self.posterior;
        let rate = (-data.power() * self.t).exp();
        let prior_width = match location {
            LocationPrior::Uniform { lower, upper } => upper - lower,
            LocationPrior::Normal { sd, .. } => 3.0 * sd,
        };
        let width = prior_width.min(3.0 / ((-self.t).exp() * data.size().sqrt()));
        self.mu = slice_step(self.mu, width, &mut self.rng, |mu| location.log_density(mu) - rate * data.total(mu));
    }

    fn update_scale(&mut self) {
        let posterior = self.posterior;
        let deviation = self.posterior.data.total(self.mu);
        self.t = match posterior.scale {
            ScalePrior::InverseGamma { shape, scale } if posterior.data.model == StandardModel::Laplace => {
                ((deviation + scale) / random::gamma(posterior.data.size() + shape, &mut self.rng)).ln()
            }
            prior => {
                let width = prior.support().width().min(3.0 * posterior.log_scale_width());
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
        into.copy_from_slice(&self.posterior.in_data_units([self.mu, self.t]));
    }
}

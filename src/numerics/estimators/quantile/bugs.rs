//! The paper's route through WinBUGS: one raw coefficient at a time by slice sampling, with each row's
//! log-likelihood ℓ smuggled in as the probability of a made-up observation.

use nalgebra::DMatrix;

use super::design::inverse_of_upper;
use super::model::State;
use crate::stats::chain::Chain;
use crate::stats::slice::slice_step;
use crate::stats::vector::total_loss_after;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trick {
    /// 1 ~ Bernoulli(p), with p = exp(ℓ − C).
    Ones,
    /// 0 ~ Poisson(C − ℓ).
    Zeros,
    /// 0 ~ NegBin(1, p).
    NegativeBinomial,
}

impl Trick {
    /// The log probability of the made-up observations, from Σℓ and ΣC over the rows.
    /// All three come to the same number, which is why they mix alike.
    fn log_probability(self, log_likelihood: f64, constant: f64) -> f64 {
        let (log_p, poisson_mean) = (log_likelihood - constant, constant - log_likelihood);
        match self {
            Self::Ones | Self::NegativeBinomial => log_p,
            Self::Zeros => -poisson_mean,
        }
    }
}

pub struct Bugs<'a> {
    state: State<'a>,
    trick: Trick,
    /// Column j is a unit step in δ that changes raw coefficient j alone.
    directions: DMatrix<f64>,
    /// What each of those steps adds to the fitted values.
    effects: DMatrix<f64>,
}

impl<'a> Bugs<'a> {
    pub fn new(state: State<'a>, trick: Trick) -> Self {
        let mut directions = inverse_of_upper(&state.model.basis.matrix);
        directions.column_iter_mut().for_each(|mut direction| _ = direction.normalize_mut());
        Self { effects: &state.model.regression.x * &directions, state, trick, directions }
    }
}

impl Chain for Bugs<'_> {
    fn advance(&mut self) {
        self.state.update_sigma();
        let (model, sigma, n) = (self.state.model, self.state.sigma, self.state.residuals.len());
        let log_peak = (model.tau * (1.0 - model.tau) / sigma).ln();
        // C stays above the largest ℓ that this σ allows, so no probability ever exceeds 1.
        let constant = n as f64 * (log_peak.max(0.0) + 1.0);
        for (direction, effect) in self.directions.column_iter().zip(self.effects.as_slice().chunks_exact(n)) {
            let bend = &model.prior_precision * direction;
            let (slope, curvature) =
                (direction.dot(&model.prior_pull) - bend.dot(&self.state.delta), bend.dot(&direction));
            let step = slice_step(0.0, 3.0, &mut self.state.rng, |step| {
                let log_likelihood =
                    n as f64 * log_peak - total_loss_after(&self.state.residuals, step, effect, model.tau) / sigma;
                step * (slope - 0.5 * curvature * step) + self.trick.log_probability(log_likelihood, constant)
            });
            self.state.delta.axpy(step, &direction, 1.0);
            self.state.refresh();
        }
    }

    fn read(&self, into: &mut [f64]) {
        self.state.read(into);
    }
}

//! Random-walk Metropolis on μ and any log σ, with one normal step for both.

use super::target::{Start, Target};
use crate::stats::chain::Chain;
use crate::stats::random::{self, FastRng};

/// A chain with far to go would tune its step up without end, and be stuck with it on arrival. The step may grow only so
/// many times.
const MOST_GROWTH: f64 = 3.0;

/// The SD of a step in μ, in the data's units. That in log σ is it over the estimated σ.
#[derive(Clone, Copy)]
pub struct Stride {
    pub sd: f64,
    /// For how many iterations it is tuned.
    pub tuning: usize,
}

pub struct Walk<'a> {
    target: Target<'a>,
    rng: FastRng,
    /// In the posterior's standard units, as the step is.
    point: [f64; 2],
    log_density: f64,
    proposal: [f64; 2],
    step: f64,
    longest_step: f64,
    tuning: usize,
    iteration: usize,
}

impl Target<'_> {
    fn unit(&self) -> f64 {
        if let Self::Scaled(posterior) = self { posterior.data.units.sigma } else { 1.0 }
    }

    fn log_density(&self, [mu, t]: [f64; 2]) -> f64 {
        match self {
            Self::Scaled(posterior) => posterior.log_density(mu, t),
            Self::Rate(rate) => rate.log_density(mu),
        }
    }

    fn in_data_units(&self, point: [f64; 2]) -> [f64; 2] {
        if let Self::Scaled(posterior) = self { posterior.in_data_units(point) } else { [point[0], f64::NAN] }
    }

    /// The share of proposals that mixes best (Gelman, Roberts and Gilks 1996).
    fn best_acceptance(&self) -> f64 {
        if let Self::Scaled(_) = self { 0.35 } else { 0.44 }
    }
}

impl<'a> Walk<'a> {
    /// It gives μ and σ, the last proposal for each, and the step.
    pub const READINGS: usize = 5;

    pub fn new(target: Target<'a>, Start { around, scatter }: Start, stride: Stride, mut rng: FastRng) -> Self {
        let point = match target {
            Target::Scaled(posterior) => posterior.place(around, scatter, &mut rng),
            Target::Rate(rate) => [rate.place(around.mu, scatter, &mut rng), 0.0],
        };
        let step = stride.sd / target.unit();
        Self {
            target,
            rng,
            point,
            log_density: target.log_density(point),
            proposal: point,
            step,
            longest_step: MOST_GROWTH * step,
            tuning: stride.tuning,
            iteration: 0,
        }
    }
}

impl Chain for Walk<'_> {
    fn advance(&mut self) {
        self.proposal = self.point.map(|coordinate| coordinate + self.step * random::normal(&mut self.rng));
        let log_density = self.target.log_density(self.proposal);
        let log_ratio = log_density - self.log_density;
        if log_ratio > -random::exponential(&mut self.rng) {
            self.point = self.proposal;
            self.log_density = log_density;
        }
        self.iteration += 1;
        if self.iteration <= self.tuning {
            let chance = if log_ratio < 0.0 { log_ratio.exp() } else { 1.0 };
            let growth = ((chance - self.target.best_acceptance()) / (self.iteration as f64).powf(0.6)).exp();
            self.step = (self.step * growth).min(self.longest_step);
        }
    }

    fn read(&self, into: &mut [f64]) {
        let [mu, sigma] = self.target.in_data_units(self.point);
        let [proposed_mu, proposed_sigma] = self.target.in_data_units(self.proposal);
        into.copy_from_slice(&[mu, sigma, proposed_mu, proposed_sigma, self.step * self.target.unit()]);
    }
}

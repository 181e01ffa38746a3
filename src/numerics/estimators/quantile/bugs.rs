//! The paper's route through WinBUGS: one raw coefficient at a time by slice sampling, with each row's
//! log-likelihood ℓ passed in as the probability of a made-up observation.

use nalgebra::DMatrix;
use wide::f64x4;

use super::design::inverse_of_upper;
use super::model::{QuantileModel, State};
use crate::stats::chain::Chain;
use crate::stats::slice::slice_step;
use crate::stats::vector::{sum_over, update};

/// Below this, exp(ℓ − C) nears underflow. The rest of ℓ − C then goes round the trick.
pub const LEAST_LOG_PROBABILITY: f64 = -600.0;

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
    /// The probability of each made-up observation. Too small a C would put p above 1 or the Poisson mean below 0.
    /// They are cut off there, so a row that is near the line counts for no more by coming nearer.
    #[inline(always)]
    fn probability(self, log_likelihood_less_c: f64x4) -> f64x4 {
        let success = || log_likelihood_less_c.exp().min(f64x4::ONE);
        match self {
            Self::Ones => bernoulli(true, success()),
            Self::Zeros => poisson(0, (-log_likelihood_less_c).max(f64x4::ZERO)),
            Self::NegativeBinomial => geometric(0, success()),
        }
    }
}

#[inline(always)]
fn bernoulli(is_success: bool, p: f64x4) -> f64x4 {
    if is_success { p } else { f64x4::ONE - p }
}

#[inline(always)]
fn poisson(count: u32, mean: f64x4) -> f64x4 {
    (1..=count).fold((-mean).exp(), |probability, k| probability * mean / f64::from(k))
}

/// The negative binomial law of the failures before the first success.
#[inline(always)]
fn geometric(failures: u32, p: f64x4) -> f64x4 {
    (0..failures).fold(p, |probability, _| probability * (f64x4::ONE - p))
}

/// The likelihood as BUGS sees it.
#[derive(Clone, Copy, Debug)]
pub struct TrickLikelihood {
    pub trick: Trick,
    /// C, for ℓ in the data's units.
    pub constant: f64,
}

impl TrickLikelihood {
    /// The largest ℓ that this σ allows, that of a row on the line. C must be no less.
    pub fn least_constant(tau: f64, sigma: f64) -> f64 {
        (tau * (1.0 - tau) / sigma).ln()
    }

    /// The log probability of all the made-up observations, with the residuals moved by `step` times `effect`.
    fn log_probability(self, model: &QuantileModel, sigma: f64, residuals: &[f64], step: f64, effect: &[f64]) -> f64 {
        let peak = Self::least_constant(model.tau, sigma * model.unit) - self.constant;
        let half_rate = 0.5 / sigma;
        let tilt = 2.0 * model.tau - 1.0;
        let of_row = |residual: f64x4| {
            let whole = f64x4::splat(peak) - (residual.abs() + residual * tilt) * half_rate;
            let passed = whole.max(f64x4::splat(LEAST_LOG_PROBABILITY));
            self.trick.probability(passed).ln() + (whole - passed)
        };
        let Some(weights) = model.regression.weights.listed() else {
            return sum_over(residuals, effect, |residual, effect| of_row(residual - effect * step));
        };
        let mut unscaled = residuals.to_vec();
        update(&mut unscaled, effect, weights, |residual, effect, weight| (residual - effect * step) / weight);
        sum_over(&unscaled, weights, |residual, weight| of_row(residual) * weight)
    }
}

pub struct Bugs<'a> {
    state: State<'a>,
    residuals: Vec<f64>,
    trick_likelihood: TrickLikelihood,
    /// Column j is a unit step in δ that changes raw coefficient j alone.
    directions: DMatrix<f64>,
    /// What each of those steps adds to the fitted values.
    effects: DMatrix<f64>,
}

impl<'a> Bugs<'a> {
    pub fn new(state: State<'a>, trick_likelihood: TrickLikelihood) -> Self {
        let mut directions = inverse_of_upper(&state.model.basis.matrix);
        for mut direction in directions.column_iter_mut() {
            direction.normalize_mut();
        }
        let residuals = state.model.regression.residuals(state.delta.as_slice());
        Self { residuals, effects: state.model.regression.x.times(&directions), state, trick_likelihood, directions }
    }

    fn update_sigma(&mut self) {
        let State { model, rng, sigma, .. } = &mut self.state;
        let residuals = &self.residuals;
        let log_density = |t: f64| {
            model.log_prior_of_log_sigma(t)
                + self.trick_likelihood.log_probability(model, t.exp(), residuals, 0.0, residuals)
        };
        *sigma = slice_step(sigma.ln(), 3.0 / model.regression.weights.total().sqrt(), rng, log_density).exp();
    }

    fn update_coefficient(&mut self, index: usize) {
        let State { model, rng, delta, sigma } = &mut self.state;
        let residuals = &mut self.residuals;
        let direction = self.directions.column(index);
        let effect = &self.effects.as_slice()[index * residuals.len()..][..residuals.len()];
        let bend = &model.prior_precision * direction;
        let slope = direction.dot(&model.prior_pull) - bend.dot(delta);
        let curvature = bend.dot(&direction);
        let step = slice_step(0.0, 3.0, rng, |step| {
            step * (slope - 0.5 * curvature * step)
                + self.trick_likelihood.log_probability(model, *sigma, residuals, step, effect)
        });
        delta.axpy(step, &direction, 1.0);
        model.regression.x.write_remainder(&model.regression.y, delta.as_slice(), residuals);
    }
}

impl Chain for Bugs<'_> {
    fn advance(&mut self) {
        if self.state.model.estimates_sigma() {
            self.update_sigma();
        }
        for index in 0..self.directions.ncols() {
            self.update_coefficient(index);
        }
    }

    fn read(&self, into: &mut [f64]) {
        self.state.read(into);
    }
}

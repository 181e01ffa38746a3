//! The blocked Gibbs sampler of Kozumi and Kobayashi (2011). Given inverse Gaussian weights w, the errors are
//! normal with mean θ/w and variance κ²σ/w, where θ = (1 − 2τ)/(τ(1 − τ)) and κ² = 2/(τ(1 − τ)).
//!
//! Of a large table it takes only the rows near the line. Their loss falls short far from the mode,
//! so a step that goes there is put to a Metropolis test, and the draws are those of the whole posterior.

use nalgebra::{Cholesky, DMatrix, DVector};
use wide::f64x4;

use super::band::pooled;
use super::model::{QuantileModel, State};
use super::regression::Regression;
use crate::stats::chain::Chain;
use crate::stats::random::{self, Purpose, Streams};
use crate::stats::vector::{total_loss, update};

/// More near rows than these are pooled. With few rows to a coefficient, the pools' loss would fall too far short.
const MOST_UNPOOLED: usize = 5000;
const MOST_UNPOOLED_A_COEFFICIENT: usize = 500;

pub struct Gibbs<'a> {
    pub(super) state: State<'a>,
    /// The loss of all the rows.
    pub(super) loss: f64,
    rows: &'a Regression,
    /// How much of the loss `rows` leave out.
    shortfall: f64,
    residuals: Vec<f64>,
    weights: Vec<f64>,
    scratch: Vec<f64>,
    /// Scratch space for the loss of other rows than these.
    pub(super) spare: Vec<f64>,
    /// The model's, but for the coefficients of the stored columns, in which the draws are made.
    prior_precision: DMatrix<f64>,
    prior_pull: DVector<f64>,
    precision: DMatrix<f64>,
    previous: DVector<f64>,
}

impl<'a> Gibbs<'a> {
    pub fn new(state: State<'a>) -> Self {
        let model = state.model;
        let near = model.near_rows();
        let most = MOST_UNPOOLED.min(MOST_UNPOOLED_A_COEFFICIENT * model.size());
        let is_many = near.y.len() > most && model.nested_bands().is_some();
        Self::on(if is_many { model.pooled.get_or_init(|| pooled(near, &Self::pilot(model))) } else { near }, state)
    }

    /// Draws that show where the posterior lies. They are the same whatever the scene's seed.
    fn pilot(model: &'a QuantileModel) -> [DVector<f64>; 64] {
        let mut chain = Self::on(model.near_rows(), State::central(model, Streams::default().fast(Purpose::Chain, 0)));
        std::array::from_fn(|_| {
            for _ in 0..3 {
                chain.advance();
            }
            chain.state.delta.clone()
        })
    }

    /// How many rows a step goes over.
    pub fn rows(&self) -> usize {
        self.rows.y.len()
    }

    fn on(rows: &'a Regression, state: State<'a>) -> Self {
        let ones = vec![1.0; rows.y.len()];
        let directions = rows.x.stored_directions();
        let mut gibbs = Self {
            loss: 0.0,
            rows,
            shortfall: 0.0,
            residuals: ones.clone(),
            weights: ones.clone(),
            prior_precision: directions.transpose() * &state.model.prior_precision * &directions,
            prior_pull: directions.tr_mul(&state.model.prior_pull),
            scratch: ones,
            spare: Vec::new(),
            precision: state.model.prior_precision.clone(),
            previous: state.delta.clone(),
            state,
        };
        gibbs.refresh();
        gibbs
    }

    /// Brings the residuals and the loss in line with δ.
    pub(super) fn refresh(&mut self) {
        let State { model, delta, .. } = &self.state;
        self.rows.x.write_remainder(&self.rows.y, delta.as_slice(), &mut self.residuals);
        let near = total_loss(&self.residuals, model.tau);
        let exact = model.rows_at(delta.as_slice());
        self.loss = if std::ptr::eq(exact, self.rows) {
            near
        } else {
            exact.loss(delta.as_slice(), model.tau, &mut self.spare)
        };
        self.shortfall = self.loss - near;
    }

    /// Inverse Gaussian with mean 1/a, a = τ(1 − τ)|r|, and shape 1/(2στ(1 − τ)), in a form that is stable at r = 0.
    /// `rand_distr::InverseGaussian` cancels catastrophically there.
    fn draw_weights(&mut self) {
        let spread = self.state.model.tau * (1.0 - self.state.model.tau);
        let mut rng = self.state.rng.clone();
        // The draws come first, so that the arithmetic after them can use SIMD.
        for (normal, uniform) in self.weights.iter_mut().zip(&mut self.scratch) {
            *normal = random::normal(&mut rng);
            *uniform = random::uniform(&mut rng);
        }
        self.state.rng = rng;
        let scale = self.state.sigma * spread;
        update(&mut self.weights, &self.scratch, &self.residuals, |normal, uniform, residual| {
            let a = residual.abs() * spread;
            let t = normal * normal * scale;
            let root = a + t + (t * (t + a + a)).sqrt();
            let keeps = (uniform * (root + a)).simd_le(root);
            keeps.select(f64x4::ONE, root) / keeps.select(root, a * a)
        });
    }

    pub(super) fn update_coefficients(&mut self) {
        let earlier_shortfall = self.shortfall;
        self.previous.copy_from(&self.state.delta);
        self.draw_weights();
        self.draw_coefficients();
        self.refresh();
        let overrated = (self.shortfall - earlier_shortfall) / self.state.sigma;
        if overrated > 0.0 && overrated > random::exponential(&mut self.state.rng) {
            self.state.delta.copy_from(&self.previous);
            self.refresh();
        }
    }

    fn draw_coefficients(&mut self) {
        let State { model, rng, delta, sigma } = &mut self.state;
        let regression = self.rows;
        let spread = model.tau * (1.0 - model.tau);
        let factor = spread / (2.0 * *sigma);
        let theta = (1.0 - 2.0 * model.tau) / spread;
        regression.x.stored.write_gram(&self.weights, &mut self.scratch, &mut self.precision);
        let entries = self.precision.as_mut_slice().iter_mut().zip(self.prior_precision.as_slice());
        for (entry, prior) in entries {
            *entry = *entry * factor + prior;
        }
        // One overwhelming weight can round the matrix to a singular one. Staying put then leaves the posterior intact.
        let Some(root) = Cholesky::new(std::mem::take(&mut self.precision)) else {
            self.precision = model.prior_precision.clone();
            return;
        };
        self.precision = root.unpack();
        update(&mut self.scratch, &self.weights, &regression.y, |_, weight, y| weight * y - theta);
        regression.x.stored.write_projection(&self.scratch, delta.as_mut_slice());
        for (value, pull) in delta.as_mut_slice().iter_mut().zip(self.prior_pull.as_slice()) {
            *value = pull + factor * *value;
        }
        // With P = LL', L⁻ᵀ(L⁻¹b + z) has mean P⁻¹b and covariance P⁻¹.
        self.precision.solve_lower_triangular_unchecked_mut(delta);
        for value in delta.as_mut_slice().iter_mut() {
            *value += random::normal(rng);
        }
        self.precision.tr_solve_lower_triangular_unchecked_mut(delta);
        regression.x.restore(delta.as_mut_slice());
    }
}

impl Chain for Gibbs<'_> {
    fn advance(&mut self) {
        self.state.update_sigma(self.loss);
        self.update_coefficients();
    }

    fn read(&self, into: &mut [f64]) {
        self.state.read(into);
    }
}

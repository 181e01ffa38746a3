//! The blocked Gibbs sampler of Kozumi and Kobayashi (2011). Given inverse Gaussian weights w, the errors are
//! normal with mean θ/w and variance κ²σ/w, where θ = (1 − 2τ)/(τ(1 − τ)) and κ² = 2/(τ(1 − τ)).

use nalgebra::{Cholesky, DMatrix, DVector};
use wide::f64x4;

use super::model::State;
use crate::stats::chain::Chain;
use crate::stats::random;
use crate::stats::vector::{dot, update};

pub struct Gibbs<'a> {
    pub(super) state: State<'a>,
    weights: Vec<f64>,
    scratch: Vec<f64>,
    /// X'1.
    column_sums: DVector<f64>,
    precision: DMatrix<f64>,
}

impl<'a> Gibbs<'a> {
    pub fn new(state: State<'a>) -> Self {
        let ones = vec![1.0; state.residuals.len()];
        let column_sums = state.model.regression.project(&ones);
        let precision = state.model.prior_precision.clone();
        Self { state, weights: ones.clone(), scratch: ones, column_sums, precision }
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
        update(&mut self.weights, &self.scratch, &self.state.residuals, |normal, uniform, residual| {
            let a = residual.abs() * spread;
            let t = normal * normal * scale;
            let root = a + t + (t * (t + a + a)).sqrt();
            let keeps = (uniform * (root + a)).simd_le(root);
            keeps.select(f64x4::ONE, root) / keeps.select(root, a * a)
        });
    }

    pub(super) fn update_coefficients(&mut self) {
        self.draw_weights();
        let State { model, rng, delta, sigma, .. } = &mut self.state;
        let regression = &model.regression;
        let spread = model.tau * (1.0 - model.tau);
        let factor = spread / (2.0 * *sigma);
        let theta = (1.0 - 2.0 * model.tau) / spread;
        regression.weighted_gram(&self.weights, &mut self.scratch, &mut self.precision);
        let entries = self.precision.as_mut_slice().iter_mut().zip(model.prior_precision.as_slice());
        for (entry, prior) in entries {
            *entry = *entry * factor + prior;
        }
        // One overwhelming weight can round the matrix to a singular one. Staying put then leaves the posterior intact.
        let Some(root) = Cholesky::new(std::mem::take(&mut self.precision)) else {
            self.precision = model.prior_precision.clone();
            return;
        };
        self.precision = root.unpack();
        update(&mut self.scratch, &self.weights, &regression.y, |_, weight, y| weight * y);
        for (j, column) in regression.columns().enumerate() {
            delta[j] = model.prior_pull[j] + factor * (dot(column, &self.scratch) - theta * self.column_sums[j]);
        }
        // With P = LL', L⁻ᵀ(L⁻¹b + z) has mean P⁻¹b and covariance P⁻¹.
        self.precision.solve_lower_triangular_unchecked_mut(delta);
        for value in delta.as_mut_slice().iter_mut() {
            *value += random::normal(rng);
        }
        self.precision.tr_solve_lower_triangular_unchecked_mut(delta);
        self.state.refresh();
    }
}

impl Chain for Gibbs<'_> {
    fn advance(&mut self) {
        self.state.update_sigma();
        self.update_coefficients();
    }

    fn read(&self, into: &mut [f64]) {
        self.state.read(into);
    }
}

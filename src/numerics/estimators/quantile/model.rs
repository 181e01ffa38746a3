//! The posterior at one τ, in coordinates δ in which it is roughly standard normal, and the state of a chain on it.

use std::cell::OnceCell;

use nalgebra::{DMatrix, DVector};

use super::design::{Basis, Covariance, Design, inverse_of_upper};
use super::nested_bands::NestedBands;
use super::prior::CoefficientPrior;
use super::regression::Regression;
use crate::stats::random::{self, FastRng};
use crate::stats::slice::slice_step;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScalePrior {
    Fixed(f64),
    ChiSquared(f64),
    InverseGamma { shape: f64, scale: f64 },
}

impl ScalePrior {
    /// This is about the mean of σ given the `loss` of n observations, both in this `unit`.
    fn expected(self, loss: f64, n: f64, unit: f64) -> f64 {
        match self {
            Self::Fixed(sigma) => sigma / unit,
            Self::InverseGamma { shape, scale } => (loss + scale / unit) / (n + shape),
            Self::ChiSquared(df) => {
                let excess = n - df / 2.0;
                let root = (excess * excess + 2.0 * unit * loss).sqrt();
                if excess > 0.0 { 2.0 * loss / (excess + root) } else { (root - excess) / unit }
            }
        }
    }
}

pub struct QuantileModel {
    pub tau: f64,
    /// The rows are [scaled](Regression::scaled) by their weights. The response is in units of `unit`, and so is σ
    /// wherever a chain holds it.
    pub regression: Regression,
    pub basis: Basis,
    /// The map from δ to the coordinates of the design.
    pub in_design: Basis,
    pub unit: f64,
    scale_prior: ScalePrior,
    /// The log prior is δ'·`prior_pull` − δ'·`prior_precision`·δ/2.
    pub(super) prior_precision: DMatrix<f64>,
    pub(super) prior_pull: DVector<f64>,
    /// The σ that the coordinates were chosen for.
    usual_sigma: f64,
    nested_bands: OnceCell<Option<NestedBands>>,
    /// What every Gibbs chain takes in place of the near rows, where those are many.
    pub(super) pooled: OnceCell<Regression>,
}

impl QuantileModel {
    /// `classical` is the classical fit in the design's basis.
    pub fn new(
        design: &Design,
        tau: f64,
        classical: &DVector<f64>,
        prior: &CoefficientPrior,
        scale_prior: ScalePrior,
    ) -> Self {
        let n = design.regression.weights.total();
        let p = design.regression.x.count();
        let unit = design.unit;
        let loss = design.regression.weighted_loss(&design.regression.residuals(classical.as_slice()), tau);
        let usual_sigma = scale_prior.expected(loss, n, unit);
        // Prior and data as one least-squares problem. QR copes with a prior on a raw intercept that lies 1e9 away,
        // where the sum of their precisions would round the data's part to nothing.
        let (prior_rows, prior_targets) = prior.as_rows(design);
        let information = (n * tau * (1.0 - tau) / (usual_sigma * usual_sigma.max(loss / n))).sqrt();
        let stacked =
            DMatrix::from_fn(
                2 * p,
                p,
                |i, j| if i < p { prior_rows[(i, j)] } else { f64::from(i - p == j) * information },
            );
        let (q, r) = stacked.qr().unpack();
        let q_prior = q.rows(0, p).into_owned();
        let q_data = q.rows(p, p).into_owned();
        let to_design = inverse_of_upper(&r);
        let shift = &to_design * q_prior.tr_mul(&(prior_targets - prior_rows * classical));
        let centre = classical + &shift;
        let scaled = design.regression.scaled();
        Self {
            tau,
            regression: Regression {
                x: scaled.x.in_basis(&to_design),
                y: scaled.residuals(centre.as_slice()),
                weights: scaled.weights.clone(),
            },
            basis: Basis { origin: design.basis.raw(&centre), matrix: &design.basis.matrix * &to_design },
            in_design: Basis { origin: centre, matrix: to_design },
            unit,
            scale_prior,
            prior_precision: q_prior.tr_mul(&q_prior),
            prior_pull: q_data.tr_mul(&shift) * information,
            usual_sigma,
            nested_bands: OnceCell::new(),
            pooled: OnceCell::new(),
        }
    }

    pub(super) fn nested_bands(&self) -> Option<&NestedBands> {
        self.nested_bands.get_or_init(|| NestedBands::at_mode(self)).as_ref()
    }

    /// Rows whose loss is that of them all where most of the posterior lies, and elsewhere no more.
    pub(super) fn near_rows(&self) -> &Regression {
        self.nested_bands().and_then(NestedBands::narrowest).unwrap_or(&self.regression)
    }

    /// Rows whose loss at `delta` is that of them all.
    pub(super) fn rows_at(&self, delta: &[f64]) -> &Regression {
        self.nested_bands().and_then(|nested_bands| nested_bands.exact_at(delta)).unwrap_or(&self.regression)
    }

    pub(super) fn sigma_for(&self, loss: f64) -> f64 {
        self.scale_prior.expected(loss, self.regression.weights.total(), self.unit)
    }

    pub fn size(&self) -> usize {
        self.prior_pull.len()
    }

    pub fn estimates_sigma(&self) -> bool {
        !matches!(self.scale_prior, ScalePrior::Fixed(_))
    }

    pub(super) fn log_prior(&self, delta: &[f64]) -> f64 {
        let rows = self.prior_precision.as_slice().chunks_exact(delta.len()).zip(self.prior_pull.as_slice());
        rows.zip(delta)
            .map(|((row, pull), d)| d * (pull - 0.5 * row.iter().zip(delta).map(|(a, b)| a * b).sum::<f64>()))
            .sum()
    }

    /// The log prior of t = log σ, up to a constant.
    pub(super) fn log_prior_of_log_sigma(&self, t: f64) -> f64 {
        match self.scale_prior {
            ScalePrior::Fixed(_) => 0.0,
            ScalePrior::InverseGamma { shape, scale } => -shape * t - scale / self.unit * (-t).exp(),
            ScalePrior::ChiSquared(df) => df / 2.0 * t - self.unit * t.exp() / 2.0,
        }
    }

    /// A covariance from the data alone, in the design's basis, once the prior's precision is added to its own.
    pub fn with_prior(&self, of_data: &Covariance) -> Covariance {
        let to_delta = inverse_of_upper(&self.in_design.matrix);
        let own = &to_delta * &of_data.matrix * to_delta.transpose();
        // This form needs no inverse of the covariance, which on a tie is singular.
        let matrix = (DMatrix::identity(self.size(), self.size()) + &own * &self.prior_precision).lu().solve(&own);
        Covariance { basis: self.basis.clone(), matrix: matrix.unwrap_or(own) }
    }

    /// This is about the posterior mean of σ, in the data's units.
    pub fn expected_sigma(&self) -> f64 {
        self.usual_sigma * self.unit
    }

    /// Yang, Wang and He's sandwich with the prior's term, Σ(τ(1 − τ)X'X/σ̄² + P₀)Σ, for σ̄ in the data's units.
    pub fn adjusted(&self, posterior: &Covariance, sigma: f64) -> Covariance {
        // The design's own X'X is n times the identity.
        let gram = self.in_design.matrix.tr_mul(&self.in_design.matrix) * self.regression.weights.total();
        let score = gram * (self.tau * (1.0 - self.tau) * (self.unit / sigma).powi(2));
        let matrix = &posterior.matrix * (score + &self.prior_precision) * &posterior.matrix;
        Covariance { matrix, ..posterior.clone() }
    }
}

/// What every sampler keeps.
pub struct State<'a> {
    pub model: &'a QuantileModel,
    pub(super) rng: FastRng,
    pub(super) delta: DVector<f64>,
    pub(super) sigma: f64,
}

impl<'a> State<'a> {
    pub(super) fn central(model: &'a QuantileModel, rng: FastRng) -> Self {
        let delta =
            model.nested_bands().map_or(DVector::zeros(model.size()), |nested_bands| nested_bands.centre.clone());
        Self { model, rng, delta, sigma: model.usual_sigma }
    }

    /// Starts about two posterior SDs from the centre, so that chains which agree have had to move.
    pub fn dispersed(model: &'a QuantileModel, rng: FastRng) -> Self {
        let mut state = Self::central(model, rng);
        let spread = model.nested_bands().map_or(1.0, |nested_bands| nested_bands.spread);
        state.delta += DVector::from_fn(model.size(), |_, _| 2.0 * spread * random::normal(&mut state.rng));
        state
    }

    /// Draws σ | β ∝ prior·σ⁻ⁿ·exp(−Σρ/σ).
    pub(super) fn update_sigma(&mut self, loss: f64) {
        let n = self.model.regression.weights.total();
        let unit = self.model.unit;
        match self.model.scale_prior {
            ScalePrior::Fixed(_) => {}
            ScalePrior::InverseGamma { shape, scale } => {
                self.sigma = (loss + scale / unit) / random::gamma(n + shape, &mut self.rng)
            }
            ScalePrior::ChiSquared(_) => {
                let log_density = |t: f64| self.model.log_prior_of_log_sigma(t) - n * t - loss * (-t).exp();
                self.sigma = slice_step(self.sigma.ln(), 3.0 / n.sqrt(), &mut self.rng, log_density).exp();
            }
        }
    }

    /// δ, and last σ in the data's units.
    pub(super) fn read(&self, into: &mut [f64]) {
        let sigma = self.sigma * self.model.unit;
        for (slot, value) in into.iter_mut().zip(self.delta.as_slice().iter().chain([&sigma])) {
            *slot = *value;
        }
    }
}

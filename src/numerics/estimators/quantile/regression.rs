//! The rows of a regression, and the other rows that are made from them.

use std::borrow::Cow;

use super::columns::sums_of_groups;
use super::predictors::Predictors;
use crate::stats::vector::total_loss;
use crate::stats::weights::Weights;

/// Predictors with the intercept among them, and a response.
#[derive(Clone)]
pub struct Regression {
    pub x: Predictors,
    pub y: Vec<f64>,
    pub weights: Weights,
}

impl Regression {
    /// Each row times its weight. As ρ(w·u) = w·ρ(u), the plain loss of these rows is the weighted loss.
    pub fn scaled(&self) -> Cow<'_, Self> {
        self.weights.listed().map_or(Cow::Borrowed(self), |weights| Cow::Owned(self.scaled_by(weights)))
    }

    /// Each row times its factor.
    pub fn scaled_by(&self, factors: &[f64]) -> Self {
        let y = self.y.iter().zip(factors).map(|(y, factor)| y * factor).collect();
        Self { x: self.x.with_stored(self.x.stored.scaled(factors)), y, weights: self.weights.clone() }
    }

    /// Makes one row, of weight 1, of the sum of each group of rows.
    pub fn summed(&self, groups: &[&[usize]]) -> Self {
        let x = self.x.with_stored(self.x.stored.summed(groups));
        Self { x, y: sums_of_groups(&self.y, groups).collect(), weights: Weights::equal(groups.len()) }
    }

    /// These rows, each of weight 1.
    pub fn select(&self, rows: &[usize]) -> Self {
        self.summed(&rows.chunks(1).collect::<Vec<_>>())
    }

    /// The sum Σw·ρ(r).
    pub fn weighted_loss(&self, residuals: &[f64], tau: f64) -> f64 {
        total_loss(&self.weights.applied_to(residuals), tau)
    }

    /// The sum Σρ(y − X·`coefficients`).
    pub fn loss(&self, coefficients: &[f64], tau: f64, scratch: &mut Vec<f64>) -> f64 {
        self.x.loss(&self.y, coefficients, tau, scratch)
    }

    pub fn residuals(&self, coefficients: &[f64]) -> Vec<f64> {
        self.x.remainder(&self.y, coefficients)
    }
}

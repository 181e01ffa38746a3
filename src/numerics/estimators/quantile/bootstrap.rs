//! The resamples of the classical fit's pairs bootstrap.

use std::borrow::Cow;

use nalgebra::{Cholesky, DVector};
use rand::Rng;

use super::design::Design;
use super::regression::Regression;
use crate::stats::random;
use crate::stats::weights::WeightKind;

/// The dither is a share of the response's robust scale. It parts the copies of a row, among which the simplex method
/// could stall.
pub const LEAST_DITHER: f64 = 1e-8;

/// A level of up to three rows gives each of them more leverage than this.
const LONE_LEVERAGE: f64 = 0.3;

/// The rows that resamples are drawn from. A row of great leverage pulls the line onto itself, so its own residual
/// hides its noise, and in each resample it takes that of a random row instead.
pub struct Source<'a> {
    regression: Cow<'a, Regression>,
    /// Each such row, with its fitted value.
    lone: Vec<(usize, f64)>,
    residuals: Vec<f64>,
}

impl<'a> Source<'a> {
    pub fn new(design: &'a Design, fit: &DVector<f64>) -> Self {
        let regression = &design.regression;
        let residuals = regression.residuals(fit.as_slice());
        let lone = design
            .rows_of_leverage_over(LONE_LEVERAGE)
            .into_iter()
            .map(|row| (row, regression.y[row] - residuals[row]));
        Self { regression: Cow::Borrowed(regression), lone: lone.collect(), residuals }
    }

    pub fn next(&mut self, rng: &mut impl Rng) -> &Regression {
        let donors = self.regression.weights.draw(self.lone.len(), rng);
        for (&(row, fitted), donor) in self.lone.iter().zip(donors) {
            self.regression.to_mut().y[row] = fitted + self.residuals[donor];
        }
        &self.regression
    }
}

/// How many rows to draw: all of a small table, and of a large one enough to fill the tail at τ.
pub fn usual_size(regression: &Regression, tau: f64) -> usize {
    let enough = ((20 * regression.x.count()) as f64 / tau.min(1.0 - tau)).max(2000.0);
    regression.weights.observations().total().min(enough) as usize
}

/// Returns `None` for a draw whose predictors happen to be collinear, which has no unique fit.
pub fn resample(regression: &Regression, size: usize, rng: &mut impl Rng) -> Option<Regression> {
    let rows = regression.weights.draw(size, rng);
    let mut drawn = regression.select(&rows);
    let is_sound = Cholesky::new(drawn.x.gram(&vec![1.0; size]))?.l_dirty().diagonal().min() > 1e-5;
    if regression.weights.kind() == Some(WeightKind::Survey) {
        drawn.weights = regression.weights.select(&rows);
    }
    is_sound.then_some(drawn)
}

/// All the rows, each with a random weight of mean 1 (Jin, Ying and Wei 2001). Unlike a resample, it loses none.
pub fn reweighted(regression: &Regression, rng: &mut impl Rng) -> Regression {
    let counts = regression.weights.observations();
    let drawn = |(weight, count): (f64, f64)| weight / count * random::gamma(count, rng);
    let each = regression.weights.iter().zip(counts.iter()).map(drawn).collect();
    Regression { weights: regression.weights.shared_out(each), ..regression.clone() }
}

/// Adds uniform noise of this width to the response.
pub fn dither(regression: &mut Regression, width: f64, rng: &mut impl Rng) {
    for y in &mut regression.y {
        *y += width * (random::uniform(rng) - 0.5);
    }
}

//! The sandwich covariance of classical fits, for errors that are independent but not identically distributed
//! (Hendricks and Koenker 1992), as R's `summary.rq` and `anova.rq` have it. All is in the design's basis.

use nalgebra::{Cholesky, DMatrix, DVector};
use statrs::function::beta::beta_reg;

use super::design::Design;
use super::regression::Regression;
use super::residuals::ON_LINE;
use crate::stats::normal;

/// How far to each side of τ the quantiles are fitted whose distance gives the density (Hall and Sheather 1988).
pub fn reach(tau: f64, observations: f64) -> f64 {
    let z = normal::quantile(tau);
    let shape = 1.5 * normal::pdf(z).powi(2) / (2.0 * z * z + 1.0);
    let mut reach = (normal::critical(0.95).powi(2) * shape / observations).cbrt();
    while reach >= tau.min(1.0 - tau) {
        reach /= 2.0;
    }
    reach
}

/// The covariance of the scores, but for a factor that τ decides. A row with a count is that many observations.
pub fn score_covariance(regression: &Regression) -> DMatrix<f64> {
    let observations = regression.weights.observations();
    let squares = regression.weights.iter().zip(observations.iter()).map(|(weight, count)| weight * weight / count);
    regression.x.gram(&squares.collect::<Vec<_>>())
}

pub struct Sandwich {
    tau: f64,
    /// The inverse of Σf·xx′, where f is each row's density at its quantile.
    bread: DMatrix<f64>,
    filling: DMatrix<f64>,
}

impl Sandwich {
    /// `rise` is the fit at τ + `reach` less that at τ − `reach`. Returns `None` if those two part on too few rows.
    pub fn new(regression: &Regression, tau: f64, reach: f64, rise: &DVector<f64>) -> Option<Self> {
        let density = |(gap, weight): (&f64, f64)| if *gap > ON_LINE { weight * 2.0 * reach / gap } else { 0.0 };
        let densities: Vec<f64> =
            regression.x.fitted(rise.as_slice()).iter().zip(regression.weights.iter()).map(density).collect();
        let factor = Cholesky::new(regression.x.gram(&densities))?;
        let pivots = factor.l_dirty().diagonal();
        let is_sound = pivots.min() > 1e-6 * pivots.max();
        is_sound.then(|| Self { tau, bread: factor.inverse(), filling: score_covariance(regression) })
    }

    /// The covariance of this fit with the other, which may be itself.
    pub fn covariance_with(&self, other: &Self) -> DMatrix<f64> {
        &self.bread * &self.filling * &other.bread * (self.tau.min(other.tau) - self.tau * other.tau)
    }
}

/// The F statistic and its p-value, for the test that the coefficients with these `indices` are the same in all the fits.
pub fn test_equality(design: &Design, fits: &[(&DVector<f64>, &Sandwich)], indices: &[usize]) -> Option<(f64, f64)> {
    let (picking, each) = (design.basis.matrix.select_rows(indices), indices.len());
    let freedom = each * (fits.len() - 1);
    let (mut changes, mut covariance) = (DVector::zeros(freedom), DMatrix::zeros(freedom, freedom));
    for (row, [(lower_fit, lower), (upper_fit, upper)]) in (0..).step_by(each).zip(fits.array_windows()) {
        changes.rows_mut(row, each).copy_from(&(&picking * (*upper_fit - *lower_fit)));
        let with = |other: &Sandwich| upper.covariance_with(other) - lower.covariance_with(other);
        for (column, [(_, from), (_, to)]) in (0..).step_by(each).zip(fits.array_windows()) {
            let block = &picking * (with(to) - with(from)) * picking.transpose();
            covariance.view_mut((row, column), (each, each)).copy_from(&block);
        }
    }
    let wald = changes.dot(&Cholesky::new(covariance)?.solve(&changes));
    let spare = design.regression.weights.total() * fits.len() as f64 - freedom as f64;
    let share = Some(spare / (spare + wald)).filter(|share| (0.0..=1.0).contains(share))?;
    Some((wald / freedom as f64, beta_reg(spare / 2.0, freedom as f64 / 2.0, share)))
}

//! A predictive check for rows that each have a mean of their own (Gelman, Meng and Stern 1996).

use crate::estimators::bayes::model::StandardModel;
use crate::stats::order::sorted_places;
use crate::stats::random::{self, Rng};

/// How many bands of fitted values the shape is judged in.
const BANDS: usize = 8;

/// A way in which data can depart from a fit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Discrepancy {
    /// The largest standardised residual.
    Outlier,
    /// The mean squared standardised residual, which is about 1 if the counts vary as much as the model says.
    Dispersion,
    /// The same for the residuals' sums in bands of the fitted values, which finds a missed bend.
    Shape,
}

/// The rows under one draw of the parameters.
pub struct Fitted<'a> {
    pub model: StandardModel,
    /// For each row, the mean of one trial or of one unit of exposure.
    pub means: Vec<f64>,
    pub sizes: &'a [f64],
    /// Survey weights move the fit, so it must be judged by them too.
    pub weights: &'a [f64],
    pub sigma: f64,
}

impl Fitted<'_> {
    pub fn replicate(&self, rng: &mut impl Rng) -> Vec<f64> {
        let draw = |(&mean, &size): (&f64, &f64)| match self.model {
            StandardModel::Bernoulli if size > 1.0 => random::binomial(size, mean, rng),
            model => model.law(size * mean, self.sigma).draw(rng),
        };
        self.means.iter().zip(self.sizes).map(draw).collect()
    }

    /// A row's residual and its variance.
    fn departure(&self, row: usize, y: &[f64]) -> (f64, f64) {
        let (mean, size) = (self.means[row], self.sizes[row]);
        let variance = match self.model {
            StandardModel::Normal => self.sigma.powi(2),
            StandardModel::Laplace => 2.0 * self.sigma.powi(2),
            model => size * model.link().stretch(mean),
        };
        (y[row] - size * mean, variance.max(f64::MIN_POSITIVE))
    }

    pub fn residuals(&self, y: &[f64]) -> Vec<f64> {
        (0..y.len()).map(|row| self.departure(row, y)).map(|(residual, variance)| residual / variance.sqrt()).collect()
    }

    /// The rows in bands of about equal size, by their fitted values.
    pub fn bands(&self) -> Vec<Vec<usize>> {
        sorted_places(&self.means).chunks(self.means.len().div_ceil(BANDS)).map(<[usize]>::to_vec).collect()
    }

    pub fn discrepancy(&self, kind: Discrepancy, y: &[f64], bands: &[Vec<usize>]) -> f64 {
        let of_band = |rows: &Vec<usize>| {
            let sums = rows
                .iter()
                .map(|&row| (self.weights[row], self.departure(row, y)))
                .fold((0.0, 0.0), |sum, (weight, (residual, variance))| {
                    (sum.0 + weight * residual, sum.1 + weight * weight * variance)
                });
            sums.0 * sums.0 / sums.1
        };
        match kind {
            Discrepancy::Outlier => self.residuals(y).into_iter().fold(0.0, |most, own| most.max(own.abs())),
            Discrepancy::Dispersion => self.residuals(y).iter().map(|own| own * own).sum::<f64>() / y.len() as f64,
            Discrepancy::Shape => bands.iter().map(of_band).sum::<f64>() / bands.len() as f64,
        }
    }
}

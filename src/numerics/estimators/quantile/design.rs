//! The regression in standard form: orthogonal predictors of mean square 1, and a centred, scaled response.

use nalgebra::{DMatrix, DVector};

use super::predictors::Predictors;
use super::regression::Regression;
use crate::estimators::standardised::Redundant;
use crate::stats::sample::{MeanAndSd, Sample};
use crate::stats::vector::dot;
use crate::stats::weights::Weights;

/// Raw coefficients as `origin + matrix·coordinates`. The matrix is upper triangular.
#[derive(Clone, Debug)]
pub struct Basis {
    pub origin: DVector<f64>,
    pub matrix: DMatrix<f64>,
}

impl Basis {
    pub fn raw(&self, coordinates: &DVector<f64>) -> DVector<f64> {
        &self.origin + &self.matrix * coordinates
    }
}

/// The covariance of coefficients. It stays in a basis: for predictors far from 0, the raw covariance is too near
/// singular to give the spread of a fitted value.
#[derive(Clone, Debug)]
pub struct Covariance {
    pub basis: Basis,
    pub matrix: DMatrix<f64>,
}

impl Covariance {
    /// The SD of row'β, for a row of raw predictors that starts with the intercept's 1.
    pub fn sd(&self, row: &[f64]) -> f64 {
        let local = self.basis.matrix.tr_mul(&DVector::from_column_slice(row));
        local.dot(&(&self.matrix * &local)).sqrt()
    }
}

#[derive(Clone)]
pub struct Design {
    pub regression: Regression,
    pub basis: Basis,
    /// What the response was divided by.
    pub unit: f64,
    /// The mean and SD of each predictor.
    pub spreads: Vec<MeanAndSd>,
    pub least_squares: DVector<f64>,
    /// Whether least squares leaves nothing but rounding error.
    pub is_perfect: bool,
}

impl Design {
    /// There must be more rows than predictors. `sample` is the sorted response.
    pub fn new(predictors: &[&[f64]], response: &[f64], weights: &Weights, sample: &Sample) -> Result<Self, Redundant> {
        let n = weights.total();
        let p = predictors.len() + 1;
        let spreads: Vec<MeanAndSd> = predictors.iter().map(|column| MeanAndSd::weighted(column, weights)).collect();
        if let Some(constant) = spreads.iter().position(|spread| !spread.sd.is_normal()) {
            return Err(Redundant::Constant(constant));
        }
        let standard = |i: usize, j: usize| {
            if j == 0 { 1.0 } else { (predictors[j - 1][i] - spreads[j - 1].mean) / spreads[j - 1].sd }
        };
        let factors = DMatrix::from_fn(response.len(), p, |i, j| weights.of(i).sqrt() * standard(i, j)).qr();
        let r = factors.r() / n.sqrt();
        // A predictor far from 0 carries rounding error that is large beside its spread.
        let resolution =
            spreads.iter().map(|MeanAndSd { mean, sd }| 8.0 * f64::EPSILON * mean.abs() / sd).fold(0.0, f64::max);
        if let Some(column) = (2..p).find(|&j| r[(j, j)].abs() < resolution.max(1e-7)) {
            return Err(Redundant::Collinear(column - 1));
        }

        let centre = sample.quantile(0.5);
        let unit = sample.robust_scale();
        let unstandardise = DMatrix::from_fn(p, p, |i, j| match (i, j) {
            (0, 0) => unit,
            (0, _) => -unit * spreads[j - 1].mean / spreads[j - 1].sd,
            _ => f64::from(i == j) * unit / spreads[i - 1].sd,
        });
        let orthogonalise = inverse_of_upper(&r);
        let basis = Basis {
            origin: DVector::from_fn(p, |i, _| f64::from(i == 0) * centre),
            matrix: unstandardise * &orthogonalise,
        };
        let dense = || Predictors::dense(factors.q().map_with_location(|row, _, q| q * (n / weights.of(row)).sqrt()));
        let regression = Regression {
            x: Predictors::sparse(predictors, &spreads, &orthogonalise).unwrap_or_else(dense),
            y: response.iter().map(|y| (y - centre) / unit).collect(),
            weights: weights.clone(),
        };
        let least_squares = regression.x.project(&weights.applied_to(&regression.y)) / n;
        let rounding = (1e-12 + resolution) * sample.sd / unit + 4.0 * f64::EPSILON * centre.abs() / unit;
        let is_perfect = regression.residuals(least_squares.as_slice()).iter().all(|r| r.abs() <= rounding);
        Ok(Self { regression, basis, unit, spreads, least_squares, is_perfect })
    }

    /// The mean loss, in the data's units, of a fit in this basis.
    pub fn mean_loss(&self, tau: f64, fit: &DVector<f64>) -> f64 {
        let residuals = self.regression.residuals(fit.as_slice());
        self.unit * (self.regression.weighted_loss(&residuals, tau) / self.regression.weights.total())
    }

    /// The SD of what is left of a coefficient's column once the others have explained all that they can.
    pub fn own_spread(&self, coefficient: usize) -> f64 {
        let n = self.regression.weights.total();
        self.unit / self.basis.matrix.row(coefficient).norm() * (n / (n - 1.0)).sqrt()
    }

    /// The rows whose predictors lie so far out that the line must pass near them, whatever the others say.
    pub fn rows_of_extreme_leverage(&self) -> Vec<usize> {
        let Regression { x, weights, .. } = &self.regression;
        self.rows_of_leverage_over((6.0 * x.count() as f64 / weights.observations().total()).max(1.0 / 3.0))
    }

    pub fn rows_of_leverage_over(&self, least: f64) -> Vec<usize> {
        let Regression { x, weights, .. } = &self.regression;
        let observations = weights.observations();
        let share = |row: usize| weights.of(row) / observations.of(row) / weights.total();
        let norms = x.norms();
        (0..norms.len()).filter(|&row| norms[row].powi(2) * share(row) > least).collect()
    }

    /// This is the usual s²(X'X)⁻¹.
    pub fn least_squares_covariance(&self) -> Covariance {
        let residuals = self.regression.residuals(self.least_squares.as_slice());
        let weights = &self.regression.weights;
        let p = self.regression.x.count();
        let variance =
            dot(&weights.applied_to(&residuals), &residuals) / ((weights.total() - p as f64) * weights.total());
        Covariance { basis: self.basis.clone(), matrix: DMatrix::identity(p, p) * variance }
    }
}

pub(super) fn inverse_of_upper(triangle: &DMatrix<f64>) -> DMatrix<f64> {
    let size = triangle.nrows();
    triangle.solve_upper_triangular(&DMatrix::identity(size, size)).unwrap_or_else(|| triangle * f64::NAN)
}

/// The mean and covariance of a stream of vectors (Welford's update).
pub struct Scatter {
    pub count: usize,
    pub mean: DVector<f64>,
    products: DMatrix<f64>,
    offset: DVector<f64>,
}

impl Scatter {
    pub fn new(size: usize) -> Self {
        Self {
            count: 0,
            mean: DVector::zeros(size),
            products: DMatrix::zeros(size, size),
            offset: DVector::zeros(size),
        }
    }

    pub fn add(&mut self, vector: &[f64]) {
        self.count += 1;
        let share = (self.count as f64).recip();
        for ((offset, mean), value) in self.offset.as_mut_slice().iter_mut().zip(self.mean.as_mut_slice()).zip(vector) {
            *offset = value - *mean;
            *mean += share * *offset;
        }
        self.products.ger(1.0 - share, &self.offset, &self.offset, 1.0);
    }

    /// The covariance, and also how far the mean lies from 0.
    pub fn mean_square(&self) -> DMatrix<f64> {
        self.covariance() + &self.mean * self.mean.transpose()
    }

    /// Returns NaN for fewer than two vectors.
    pub fn covariance(&self) -> DMatrix<f64> {
        &self.products / self.count.saturating_sub(1) as f64
    }
}

//! The regression in standard form: orthogonal predictors of mean square 1, and a centred, scaled response.

use std::borrow::Cow;

use nalgebra::{DMatrix, DVector};

use crate::estimators::standardised::Redundant;
use crate::stats::sample::{MeanAndSd, Sample};
use crate::stats::vector::{dot, total_loss, total_loss_after, update};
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

/// Predictors, one to a column with the intercept first, and a response.
#[derive(Clone)]
pub struct Regression {
    pub x: DMatrix<f64>,
    pub y: Vec<f64>,
    pub weights: Weights,
}

impl Regression {
    /// Each row times its weight. As ρ(w·u) = w·ρ(u), the plain loss of these rows is the weighted loss.
    pub fn scaled(&self) -> Cow<'_, Self> {
        let Some(weights) = self.weights.listed() else { return Cow::Borrowed(self) };
        let x = self.x.map_with_location(|row, _, x| x * weights[row]);
        Cow::Owned(Self { x, y: self.weights.applied_to(&self.y).into_owned(), weights: self.weights.clone() })
    }

    /// The sum Σw·ρ(r).
    pub fn weighted_loss(&self, residuals: &[f64], tau: f64) -> f64 {
        total_loss(&self.weights.applied_to(residuals), tau)
    }

    pub fn columns(&self) -> impl Iterator<Item = &[f64]> {
        self.x.as_slice().chunks_exact(self.y.len())
    }

    /// Subtracts X·`coefficients` from `target`.
    pub fn subtract_fit(&self, coefficients: &[f64], target: &mut [f64]) {
        for (column, coefficient) in self.columns().zip(coefficients) {
            update(target, column, column, |value, x, _| value - x * *coefficient);
        }
    }

    /// Writes y − X·`coefficients`, unless there are none.
    pub fn write_residuals(&self, coefficients: &[f64], into: &mut [f64]) {
        let mut terms = self.columns().zip(coefficients);
        if let Some((column, first)) = terms.next() {
            update(into, &self.y, column, |_, y, x| y - x * *first);
        }
        for (column, coefficient) in terms {
            update(into, column, column, |value, x, _| value - x * *coefficient);
        }
    }

    /// Σρ(y − X·`coefficients`). The last column is folded into the sum, which saves a pass.
    pub fn loss(&self, coefficients: &[f64], tau: f64, scratch: &mut Vec<f64>) -> f64 {
        let last = coefficients.len() - 1;
        let n = self.y.len();
        scratch.resize(n, 0.0);
        self.write_residuals(&coefficients[..last], scratch);
        total_loss_after(
            if last == 0 { &self.y } else { scratch },
            coefficients[last],
            &self.x.as_slice()[last * n..],
            tau,
        )
    }

    pub fn residuals(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut residuals = self.y.clone();
        self.subtract_fit(coefficients, &mut residuals);
        residuals
    }

    /// The product X'v.
    pub fn project(&self, vector: &[f64]) -> DVector<f64> {
        DVector::from_iterator(self.x.ncols(), self.columns().map(|column| dot(column, vector)))
    }

    /// The lower triangle of X'·diag(weights)·X.
    pub fn gram(&self, weights: &[f64]) -> DMatrix<f64> {
        let mut gram = DMatrix::zeros(self.x.ncols(), self.x.ncols());
        self.write_gram(weights, &mut vec![0.0; weights.len()], &mut gram);
        gram
    }

    /// Does what [`Self::gram`] does, without allocating.
    pub fn write_gram(&self, weights: &[f64], scratch: &mut [f64], gram: &mut DMatrix<f64>) {
        for (i, column) in self.columns().enumerate() {
            update(scratch, column, weights, |_, x, weight| x * weight);
            for (j, other) in self.columns().take(i + 1).enumerate() {
                gram[(i, j)] = dot(scratch, other);
            }
        }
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
        let (q, r) = DMatrix::from_fn(response.len(), p, |i, j| weights.of(i).sqrt() * standard(i, j)).qr().unpack();
        let r = r / n.sqrt();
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
        let basis = Basis {
            origin: DVector::from_fn(p, |i, _| f64::from(i == 0) * centre),
            matrix: unstandardise * inverse_of_upper(&r),
        };
        let regression = Regression {
            x: q.map_with_location(|row, _, q| q * (n / weights.of(row)).sqrt()),
            y: response.iter().map(|y| (y - centre) / unit).collect(),
            weights: weights.clone(),
        };
        let least_squares = regression.project(&weights.applied_to(&regression.y)) / n;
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
        self.rows_of_leverage_over((6.0 * x.ncols() as f64 / weights.observations().total()).max(1.0 / 3.0))
    }

    pub fn rows_of_leverage_over(&self, least: f64) -> Vec<usize> {
        let Regression { x, weights, .. } = &self.regression;
        let observations = weights.observations();
        let share = |row: usize| weights.of(row) / observations.of(row) / weights.total();
        (0..x.nrows()).filter(|&row| x.row(row).norm_squared() * share(row) > least).collect()
    }

    /// This is the usual s²(X'X)⁻¹.
    pub fn least_squares_covariance(&self) -> Covariance {
        let residuals = self.regression.residuals(self.least_squares.as_slice());
        let weights = &self.regression.weights;
        let p = self.regression.x.ncols();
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

//! The smoothness along the span. log λ is a constant plus a Gaussian process, at the peak of Laplace's approximation
//! to their posterior, which Fisher scoring finds.
//!
//! With V the coefficients' covariance and D the third differences, let A = I − √Λ·DVD′·√Λ and q = √Λ·Dβ. The
//! gradient in log λ is (diag A − q²)/2, and the information A∘A/2.

use std::f64::consts::{FRAC_1_SQRT_2, PI, TAU};
use std::sync::LazyLock;

use nalgebra::{Cholesky, DMatrix, DVector};
use wide::f64x4;

use super::band::log_of_product;
use super::basis::{Row, SIZE};
use super::bins::Bins;
use super::penalised::{DIFFERENCES, Lambdas, Penalised, Smoothness};
use crate::stats::matrix::{columns, combined, projected};

/// The Gaussian process has this SD, and this length as a share of the span.
const SD: f64 = 4.0;
const LENGTH: f64 = 0.12;
/// The constant's prior is centred on a value that suits a hundred observations, and is wide.
const USUAL: f64 = 4.0;
const CONSTANT_SD: f64 = 10.0;
const WAVES: usize = 13;
/// No step is longer than so many of Fisher scoring's own.
const MOST_STRETCH: f64 = 3.0;
/// Beyond these, the penalty or the data would be lost in the other's rounding error.
const LIMITS: [f64; 2] = [-12.0, 24.0];

/// What each of the standard normal parameters adds to log λ: the constant, and then sine waves that are weighted by
/// the process's spectrum (Solin and Särkkä 2020).
static SHAPES: LazyLock<DMatrix<f64>> = LazyLock::new(|| {
    const MARGIN: f64 = 0.25;
    let period = 1.0 + 2.0 * MARGIN;
    let wave = |i: usize, number: usize| {
        let frequency = PI * number as f64 / period;
        let spectrum = SD.powi(2) * TAU.sqrt() * LENGTH * (-0.5 * (frequency * LENGTH).powi(2)).exp();
        let place = MARGIN + i as f64 / (DIFFERENCES - 1) as f64;
        (2.0 * spectrum / period).sqrt() * (frequency * place).sin()
    };
    DMatrix::from_fn(DIFFERENCES, 1 + WAVES, |i, number| if number == 0 { CONSTANT_SD } else { wave(i, number) })
});

#[derive(Clone)]
pub struct Tuned {
    pub smoothness: Smoothness,
    pub fit: Penalised,
    /// The effective number of the coefficients and of the smoothness's own parameters.
    pub freedom: f64,
}

struct Guess {
    parameters: DVector<f64>,
    lambdas: Lambdas,
    fit: Penalised,
    log_posterior: f64,
}

/// The derivatives of the marginal likelihood, in the parameters.
struct Slopes {
    gradient: DVector<f64>,
    information: DMatrix<f64>,
    /// The trace of A.
    trace: f64,
}

impl Guess {
    fn new(bins: &Bins, parameters: DVector<f64>, start: [f64; SIZE]) -> Option<Self> {
        let sums = combined(&SHAPES, parameters.iter().copied());
        let [least, most] = LIMITS.map(f64::exp);
        let lambdas = std::array::from_fn(|i| ((USUAL + sums[i]).exp() + bins.least_lambdas[i]).clamp(least, most));
        let fit = Penalised::new(bins, &lambdas, start)?;
        let log_likelihood = fit.objective + log_of_product(&lambdas) / 2.0 - fit.root.log_determinant();
        Some(Self { log_posterior: log_likelihood - parameters.norm_squared() / 2.0, parameters, lambdas, fit })
    }

    fn slopes(&self, bins: &Bins) -> Slopes {
        // The parameters move only the part of λ that is above its floor.
        let free: Lambdas = std::array::from_fn(|i| (1.0 - bins.least_lambdas[i] / self.lambdas[i]).max(0.0));
        let scaled = |i: usize| {
            let (Row { first, values }, root) = (Row::third_difference(i), self.lambdas[i].sqrt());
            Row { first, values: values.map(|value| value * root) }
        };
        let rows: Vec<Row> = (0..DIFFERENCES).map(scaled).collect();
        let mut gradient = [0.0; DIFFERENCES];
        let mut trace = 0.0;
        // The information is symmetric, so only its lower triangle is taken, with half of its diagonal.
        let mut half = DMatrix::zeros(SHAPES.ncols(), SHAPES.ncols());
        let mut along = DMatrix::zeros(DIFFERENCES, SHAPES.ncols());
        for (four, start) in rows.chunks(4).zip((0..).step_by(4)) {
            let solved = self.fit.root.solve_four(four);
            let mut information = [f64x4::ZERO; DIFFERENCES];
            for (j, row) in rows.iter().enumerate().skip(start) {
                let terms = solved[row.first..].iter().zip(row.values);
                let mut entries = terms.fold(f64x4::ZERO, |sum, (solved, value)| sum - *solved * value).to_array();
                if let Some((own, above)) = entries.get_mut(j - start..).and_then(<[f64]>::split_first_mut) {
                    *own += 1.0;
                    trace += *own;
                    gradient[j] = free[j] * (*own - row.apply(&self.fit.coefficients).powi(2)) / 2.0;
                    *own *= FRAC_1_SQRT_2;
                    above.fill(0.0);
                }
                information[j] = f64x4::from_array(entries) * f64x4::from_array(entries) * (free[j] / 2.0);
            }
            for (shape, along) in columns(&SHAPES).zip(along.as_mut_slice().chunks_exact_mut(DIFFERENCES)) {
                let terms = information[start..].iter().zip(&shape[start..]);
                let sums = terms.fold(f64x4::ZERO, |sum, (entries, value)| sum + *entries * *value).to_array();
                for ((along, sum), free) in along[start..].iter_mut().zip(sums).zip(&free[start..]) {
                    *along = sum * free;
                }
            }
        }
        for (column, along) in half.as_mut_slice().chunks_exact_mut(SHAPES.ncols()).zip(columns(&along)) {
            column.copy_from_slice(&projected(&SHAPES, along));
        }
        Slopes { gradient: projected(&SHAPES, &gradient).into(), information: half.transpose() + half, trace }
    }
}

impl Tuned {
    pub fn new(bins: &Bins) -> Option<Self> {
        let size = SHAPES.ncols();
        let mut first = DVector::zeros(size);
        // From the rough side, since the smooth side may have a peak of its own that misses fine features.
        first[0] = -2.0 / CONSTANT_SD;
        let mut guess = Guess::new(bins, first, bins.rough_fit())?;
        let mut stretch = 1.0;
        for steps_left in (0..40).rev() {
            let Slopes { gradient, information, trace } = guess.slopes(bins);
            let precision = Cholesky::new(&information + DMatrix::identity(size, size))?;
            let gradient = gradient - &guess.parameters;
            let step = precision.solve(&gradient);
            let change = combined(&SHAPES, step.iter().copied()).into_iter().map(f64::abs).fold(0.0, f64::max);
            let length = (3.0 / change).min(stretch);
            let slope = step.dot(&gradient);
            let moved = |halvings: i32| {
                Guess::new(bins, &guess.parameters + &step * (length / 2f64.powi(halvings)), guess.fit.coefficients)
            };
            let tries = if slope > 0.02 && steps_left > 0 { 3 } else { 0 };
            match (0..tries).filter_map(moved).find(|next| next.log_posterior > guess.log_posterior) {
                Some(better) => {
                    // The information overstates the bend where λ grows without limit, and plain steps would crawl. The
                    // next is stretched to where the parabola through this one would have peaked.
                    let taken = (&better.parameters - &guess.parameters).norm() / step.norm();
                    let shortfall = 1.0 - (better.log_posterior - guess.log_posterior) / (taken * slope);
                    stretch = (taken / (2.0 * shortfall.max(0.0))).clamp(1.0, MOST_STRETCH);
                    guess = better;
                }
                None => {
                    let freedom = 3.0 + trace + precision.solve(&information).trace();
                    return Some(Self { smoothness: guess.lambdas.map(f64::ln), fit: guess.fit, freedom });
                }
            }
        }
        None
    }
}

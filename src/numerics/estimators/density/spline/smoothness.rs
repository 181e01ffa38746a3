//! The smoothness along the span. log λ is a constant plus a Gaussian process, at the peak of Laplace's approximation
//! to their posterior, which Fisher scoring finds.
//!
//! With V the coefficients' covariance and D the third differences, let A = I − √Λ·DVD′·√Λ and q = √Λ·Dβ. The
//! gradient in log λ is (diag A − q²)/2, and the information A∘A/2.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use nalgebra::{Cholesky, DMatrix, DVector};

use super::basis::{Row, SIZE};
use super::bins::Bins;
use super::penalised::{DIFFERENCES, Penalised, Smoothness};
use crate::stats::vector::dot;

/// The Gaussian process has this SD, and this length as a share of the span.
const SD: f64 = 4.0;
const LENGTH: f64 = 0.12;
/// The constant's prior is centred on a value that suits a hundred observations, and is wide.
const USUAL: f64 = 4.0;
const CONSTANT_SD: f64 = 10.0;
const WAVES: usize = 13;
/// Beyond these, the penalty or the data would be lost in the other's rounding error.
const LIMITS: [f64; 2] = [-12.0, 24.0];

/// What each of the standard normal parameters adds to log λ: the constant, and then sine waves that are weighted by
/// the process's spectrum (Solin and Särkkä 2020).
static SHAPES: LazyLock<Vec<Smoothness>> = LazyLock::new(|| {
    const MARGIN: f64 = 0.25;
    let period = 1.0 + 2.0 * MARGIN;
    let wave = |number: usize| {
        let frequency = PI * number as f64 / period;
        let spectrum = SD.powi(2) * TAU.sqrt() * LENGTH * (-0.5 * (frequency * LENGTH).powi(2)).exp();
        let place = |i: usize| MARGIN + i as f64 / (DIFFERENCES - 1) as f64;
        std::array::from_fn(|i| (2.0 * spectrum / period).sqrt() * (frequency * place(i)).sin())
    };
    std::iter::once([CONSTANT_SD; DIFFERENCES]).chain((1..=WAVES).map(wave)).collect()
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
    smoothness: Smoothness,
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
        let sum = |i: usize| SHAPES.iter().zip(&parameters).map(|(shape, weight)| shape[i] * weight).sum::<f64>();
        let smoothness =
            std::array::from_fn(|i| ((USUAL + sum(i)).exp() + bins.least_lambdas[i]).ln().clamp(LIMITS[0], LIMITS[1]));
        let fit = Penalised::new(bins, &smoothness, start)?;
        let log_likelihood = fit.objective + smoothness.iter().sum::<f64>() / 2.0 - fit.root.log_determinant();
        Some(Self { log_posterior: log_likelihood - parameters.norm_squared() / 2.0, parameters, smoothness, fit })
    }

    fn slopes(&self, bins: &Bins) -> Slopes {
        // The parameters move only the part of λ that is above its floor.
        let free: Smoothness =
            std::array::from_fn(|i| (1.0 - bins.least_lambdas[i] / self.smoothness[i].exp()).max(0.0));
        let scaled = |i: usize| {
            let Row { first, values } = Row::third_difference(i);
            Row { first, values: values.map(|value| value * (self.smoothness[i] / 2.0).exp()) }
        };
        let rows: Vec<Row> = (0..DIFFERENCES).map(scaled).collect();
        let whitened: Vec<[f64; SIZE]> = rows.iter().map(|row| self.fit.root.whiten(row)).collect();
        let mut gradient = [0.0; DIFFERENCES];
        let mut information = [[0.0; DIFFERENCES]; DIFFERENCES];
        let mut trace = 0.0;
        for (i, row) in rows.iter().enumerate() {
            // The row's is 0 before `first`. Whole chunks of four are quicker to multiply.
            let start = SIZE.saturating_sub((SIZE - row.first).next_multiple_of(4));
            let entry = |j: usize| f64::from(i == j) - dot(&whitened[i][start..], &whitened[j][start..]);
            for j in 0..=i {
                information[i][j] = free[i] * free[j] * entry(j).powi(2) / 2.0;
                information[j][i] = information[i][j];
            }
            gradient[i] = free[i] * (entry(i) - row.apply(&self.fit.coefficients).powi(2)) / 2.0;
            trace += entry(i);
        }
        let along: Vec<Smoothness> =
            SHAPES.iter().map(|shape| information.each_ref().map(|row| dot(row, shape))).collect();
        Slopes {
            gradient: DVector::from_fn(SHAPES.len(), |k, _| dot(&SHAPES[k], &gradient)),
            information: DMatrix::from_fn(SHAPES.len(), SHAPES.len(), |k, l| dot(&SHAPES[k], &along[l])),
            trace,
        }
    }
}

impl Tuned {
    pub fn new(bins: &Bins) -> Option<Self> {
        let size = SHAPES.len();
        let mut first = DVector::zeros(size);
        // From the rough side, since the smooth side may have a peak of its own that misses fine features.
        first[0] = -2.0 / CONSTANT_SD;
        let mut guess = Guess::new(bins, first, [0.0; SIZE])?;
        for steps_left in (0..40).rev() {
            let Slopes { gradient, information, trace } = guess.slopes(bins);
            let precision = Cholesky::new(&information + DMatrix::identity(size, size))?;
            let gradient = gradient - &guess.parameters;
            let step = precision.solve(&gradient);
            let change = |i: usize| SHAPES.iter().zip(&step).map(|(shape, step)| shape[i] * step).sum::<f64>().abs();
            let length = (3.0 / (0..DIFFERENCES).map(change).fold(0.0, f64::max)).min(1.0);
            let moved = |halvings: i32| {
                Guess::new(bins, &guess.parameters + &step * (length / 2f64.powi(halvings)), guess.fit.coefficients)
            };
            let tries = if step.dot(&gradient) > 0.02 && steps_left > 0 { 3 } else { 0 };
            match (0..tries).filter_map(moved).find(|next| next.log_posterior > guess.log_posterior) {
                Some(better) => guess = better,
                None => {
                    let freedom = 3.0 + trace + precision.solve(&information).trace();
                    return Some(Self { smoothness: guess.smoothness, fit: guess.fit, freedom });
                }
            }
        }
        None
    }
}

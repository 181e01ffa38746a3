//! The coefficients at a given smoothness: Poisson regression of the counts, less Σλᵢ(Δ³β)ᵢ²/2, by Newton steps.

use wide::f64x4;

use super::band::{Band, Root};
use super::basis::{Row, SIZE};
use super::bins::{BINS, Bins, ROWS, SQUARES};
use crate::stats::vector::{dot, exp_as_fraction, sum_over, update};

pub const DIFFERENCES: usize = SIZE - 3;
/// The ridge keeps the equations solvable where the bins are too few to fix even a parabola.
const RIDGE: f64 = 1e-6;

/// log λ for each third difference.
pub type Smoothness = [f64; DIFFERENCES];
pub type Lambdas = [f64; DIFFERENCES];

#[derive(Clone)]
pub struct Penalised {
    /// The coefficients of the log density along the span.
    pub coefficients: [f64; SIZE],
    /// The Cholesky root of the posterior's precision.
    pub root: Root,
    /// The penalised log-likelihood.
    pub objective: f64,
}

/// The objective at some coefficients, with each bin's expected count.
struct Point {
    coefficients: [f64; SIZE],
    expected: Vec<f64>,
    objective: f64,
}

impl Point {
    fn new(bins: &Bins, lambdas: &Lambdas, coefficients: [f64; SIZE]) -> Self {
        let mut logs = [0.0; BINS];
        for (log, row) in logs.iter_mut().zip(ROWS.iter()) {
            *log = row.apply(&coefficients);
        }
        let mut expected = vec![0.0; BINS];
        update(&mut expected, &logs, &logs, |_, log, _| {
            let (numerator, denominator) =
                exp_as_fraction(log.fast_max(f64x4::splat(-600.0)).fast_min(f64x4::splat(600.0)));
            numerator * (bins.total / BINS as f64) / denominator
        });
        let of_bins = dot(&bins.observed, &coefficients) - sum_over(&expected, &expected, |own, _| own);
        let mut objective = bins.total - RIDGE / 2.0 * dot(&coefficients, &coefficients) + of_bins;
        for (i, lambda) in lambdas.iter().enumerate() {
            objective -= lambda * Row::third_difference(i).apply(&coefficients).powi(2) / 2.0;
        }
        Self { coefficients, expected, objective }
    }
}

/// Adds Σ expected·row·row′ to the `precision`, a segment at a time.
fn add_information(precision: &mut Band, expected: &[f64]) {
    let mut bins = SQUARES.iter().zip(expected);
    for segment in ROWS.chunk_by(|one, next| one.first == next.first) {
        let mut sum = [f64x4::ZERO; 4];
        for ([a, b, c, d], &weight) in bins.by_ref().take(segment.len()) {
            sum = [sum[0] + *a * weight, sum[1] + *b * weight, sum[2] + *c * weight, sum[3] + *d * weight];
        }
        precision.add_squares(segment[0].first, sum);
    }
}

impl Penalised {
    pub fn new(bins: &Bins, lambdas: &Lambdas, start: [f64; SIZE]) -> Option<Self> {
        let mut penalty = Band::diagonal(RIDGE);
        for (i, &lambda) in lambdas.iter().enumerate() {
            penalty.add(&Row::third_difference(i), lambda);
        }
        let mut point = Point::new(bins, lambdas, start);
        for steps_left in (0..100).rev() {
            let mut precision = Band::diagonal(0.0);
            add_information(&mut precision, &point.expected);
            // The B-splines add up to 1, so the information's rows add up to Σ expected·row.
            let expected = precision.row_sums();
            precision.add_band(&penalty);
            let mut gradient = std::array::from_fn(|j| bins.observed[j] - expected[j] - RIDGE * point.coefficients[j]);
            for (i, lambda) in lambdas.iter().enumerate() {
                let difference = Row::third_difference(i);
                difference.add_to(&mut gradient, -lambda * difference.apply(&point.coefficients));
            }
            let root = precision.root()?;
            let step = root.solve(gradient);
            let moved = |halvings: i32| {
                let coefficients = std::array::from_fn(|j| point.coefficients[j] + step[j] / f64::from(1 << halvings));
                Point::new(bins, lambdas, coefficients)
            };
            let tries = if dot(&step, &gradient) > 1e-4 && steps_left > 0 { 30 } else { 0 };
            match (0..tries).map(moved).find(|next| next.objective > point.objective) {
                Some(better) => point = better,
                None => return Some(Self { coefficients: point.coefficients, root, objective: point.objective }),
            }
        }
        None
    }

    /// The log-likelihood of the data in x.
    pub fn log_likelihood(&self, bins: &Bins) -> f64 {
        dot(&bins.observed, &self.coefficients) - bins.log_widths
    }
}

//! The data's counts in equal bins of a domain.

use std::sync::LazyLock;

use super::band::{Square, square};
use super::basis::{Row, SEGMENTS, SIZE};
use super::domain::Domain;
use super::penalised::{DIFFERENCES, Lambdas};
use crate::stats::numeric::{differences, midpoints};

pub const BINS: usize = 400;
/// A spline whose bandwidth is at least this many rounding steps does not show the steps.
const LEAST_BANDWIDTH: f64 = 0.35;

/// The spline at the middle of each bin.
pub static ROWS: LazyLock<Vec<Row>> =
    LazyLock::new(|| midpoints(0.0, 1.0, BINS).into_iter().map(|u| Row::at(u, 0)).collect());

pub static SQUARES: LazyLock<Vec<Square>> = LazyLock::new(|| ROWS.iter().map(square).collect());

pub struct Bins {
    /// Σ count·row, which is all that the likelihood needs of the counts.
    pub observed: [f64; SIZE],
    pub total: f64,
    /// Σ count·log(the bin's width in x), which makes likelihoods comparable between maps.
    pub log_widths: f64,
    /// The λ below which the rounding would show.
    pub least_lambdas: Lambdas,
}

impl Bins {
    /// `count_below` is asked only of the inner edges, so that values on a cliff are counted.
    pub fn new(domain: &Domain, total: f64, step: f64, count_below: impl Fn(f64) -> f64) -> Self {
        let edges: Vec<f64> = (0..=BINS).map(|edge| domain.x_at(edge as f64 / BINS as f64)).collect();
        let below: Vec<f64> = edges[1..BINS].iter().map(|&x| count_below(x)).chain([total]).collect();
        let counts: Vec<f64> = differences(&below).into_iter().map(|count| count.max(0.0)).collect();
        let log_width = |bin: usize| (edges[bin + 1] - edges[bin]).max(f64::MIN_POSITIVE).ln();
        // The inverse of `Curve::bandwidth`, with the density taken over two steps to each side.
        let least_lambda = |difference: usize| {
            if step == 0.0 {
                return 0.0;
            }
            let x = domain.x_at(difference as f64 / (DIFFERENCES - 1) as f64);
            let share = (step * domain.map.log_slope(x)[0].exp() / domain.span.width()).min(1.0);
            let per_step = (count_below(x + 2.0 * step) - count_below(x - 2.0 * step)) / 4.0;
            LEAST_BANDWIDTH.powi(6) * per_step * (share * SEGMENTS as f64).powi(5)
        };
        let log_widths = (0..BINS).filter(|&bin| counts[bin] > 0.0).map(|bin| counts[bin] * log_width(bin)).sum();
        let mut observed = [0.0; SIZE];
        ROWS.iter().zip(counts).for_each(|(row, count)| row.add_to(&mut observed, count));
        Self { observed, total, log_widths, least_lambdas: std::array::from_fn(least_lambda) }
    }

    /// Coefficients that follow the histogram, to start Newton's method from. Five values are spread over the span, so
    /// that an empty stretch has a finite logarithm.
    pub fn rough_fit(&self) -> [f64; SIZE] {
        let mut if_flat = [0.0; SIZE];
        ROWS.iter().for_each(|row| row.add_to(&mut if_flat, self.total / BINS as f64));
        std::array::from_fn(|j| (self.observed[j] / if_flat[j] + 5.0 / self.total).ln())
    }
}

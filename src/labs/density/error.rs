//! How far an estimate lies from the truth.

use super::keys::{ERROR_POINTS, ERROR_RANGE};
use crate::estimators::density::poly::Estimate;
use crate::fitting::{Context, Dataset};
use crate::plots::density::law_range;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::midpoints;
use crate::stats::sample::Sample;
use crate::text::Outcome;
use crate::{cache_key, note};

const IDEAL_SIZE: usize = 1500;

cache_key!(struct IdealSample {} -> Outcome<Dataset>);

/// Squared bias and variance, each integrated, against the bandwidth.
#[derive(Default)]
pub struct Tradeoff {
    pub bandwidths: Vec<f64>,
    pub squared_bias: Vec<f64>,
    pub variance: Vec<f64>,
}

/// The midpoint rule that errors are integrated by.
#[derive(Clone, PartialEq)]
pub struct ErrorGrid {
    pub law: Law,
    order: usize,
    pub points: Vec<f64>,
    width: f64,
}

impl ErrorGrid {
    pub fn new(cx: &Context, law: &Law, order: usize) -> Outcome<Self> {
        let range = match cx.get(&ERROR_RANGE)[..] {
            [] => law_range(law),
            [from, to] if from < to => Interval::new(from, to),
            _ => return Err(note!("bad-setting.range").beside(&ERROR_RANGE)),
        };
        let count = cx.get(&ERROR_POINTS);
        Ok(Self {
            law: law.clone(),
            order,
            points: midpoints(range.low, range.high, count),
            width: range.width() / count as f64,
        })
    }

    pub fn truth_at(&self, x: f64) -> f64 {
        self.law.derivative(self.order, x)
    }

    pub fn integrate(&self, values: impl Iterator<Item = f64>) -> f64 {
        self.width * values.filter(|value| value.is_finite()).sum::<f64>()
    }

    /// The integrated squared error of a curve on the grid.
    pub fn squared_error(&self, curve: &[f64]) -> f64 {
        self.integrate(self.points.iter().zip(curve).map(|(&x, y)| (y - self.truth_at(x)).powi(2)))
    }

    /// The estimator must be linear in the data. On an ideal sample of the law it then returns its own expectation,
    /// with a standard error that only needs rescaling to n.
    pub fn tradeoff(
        &self,
        data: &Dataset,
        bandwidths: Vec<f64>,
        fit: impl Fn(&Dataset, f64, &[f64]) -> Vec<Estimate>,
    ) -> Tradeoff {
        let quantiles =
            || midpoints(0.0, 1.0, IDEAL_SIZE).into_iter().map(|p| self.law.quantile(p)).collect::<Vec<_>>();
        let ideal = data.memo.get(IdealSample {}, || data.with_sample(Sample::new(&quantiles())));
        let Ok(ideal) = ideal.as_ref() else { return Tradeoff::default() };
        let every = self.points.len().div_ceil(60);
        let points: Vec<f64> = self.points.iter().copied().skip(every / 2).step_by(every).collect();
        let mut tradeoff = Tradeoff::default();
        for &h in &bandwidths {
            let estimates = fit(ideal, h, &points);
            let bias = estimates.iter().zip(&points).map(|(estimate, &x)| (estimate.value - self.truth_at(x)).powi(2));
            let variance =
                estimates.iter().map(|estimate| estimate.se.powi(2) * IDEAL_SIZE as f64 / data.sample().size());
            tradeoff.squared_bias.push(every as f64 * self.integrate(bias));
            tradeoff.variance.push(every as f64 * self.integrate(variance));
        }
        Tradeoff { bandwidths, ..tradeoff }
    }
}

//! How far an estimate lies from the truth.

use super::Smoother;
use crate::estimators::density::poly::Estimate;
use crate::labs::{Context, Dataset, pictures};
use crate::note;
use crate::stats::law::Law;
use crate::stats::numeric::midpoints;
use crate::text::Outcome;

/// Squared bias and variance, each integrated, against the bandwidth.
#[derive(Default)]
pub struct Tradeoff {
    pub bandwidths: Vec<f64>,
    pub squared_bias: Vec<f64>,
    pub variance: Vec<f64>,
}

/// The midpoint rule that errors are integrated by.
pub struct ErrorGrid {
    pub points: Vec<f64>,
    pub width: f64,
}

impl ErrorGrid {
    pub fn new(cx: &Context, law: &Law) -> Outcome<Self> {
        let (from, to) = match cx.settings.numbers("error.range") {
            None => pictures::law_range(law),
            Some(&[from, to]) if from < to => (from, to),
            Some(_) => return Err(note!("bad-setting.range").beside("error.range")),
        };
        let count = cx.settings.count("error.points");
        Ok(Self { points: midpoints(from, to, count), width: (to - from) / count as f64 })
    }

    pub fn integrate(&self, values: impl Iterator<Item = f64>) -> f64 {
        self.width * values.filter(|value| value.is_finite()).sum::<f64>()
    }

    /// The estimate on the grid. Where it is undefined it counts as 0, as it is outside its support.
    pub fn curve(&self, smoother: &dyn Smoother, order: usize) -> Vec<f64> {
        smoother.curve(order, &self.points).into_iter().map(|y| if y.is_nan() { 0.0 } else { y }).collect()
    }

    pub fn squared_error(&self, curve: &[f64], law: &Law, order: usize) -> f64 {
        self.integrate(self.points.iter().zip(curve).map(|(&x, y)| (y - law.derivative(order, x)).powi(2)))
    }

    /// For an estimator that is linear in the data: on an ideal sample of the law it returns its own expectation,
    /// with a standard error that only needs rescaling to n.
    pub fn tradeoff(
        &self,
        cx: &Context,
        law: &Law,
        bandwidths: Vec<f64>,
        fit: impl Fn(&Dataset, f64, &[f64]) -> Vec<Estimate>,
    ) -> Tradeoff {
        const IDEAL_SIZE: usize = 1500;
        let order = cx.settings.count("deriv");
        let ideal = cx.data.memo.get("ideal sample", || {
            Dataset::new(
                vec![midpoints(0.0, 1.0, IDEAL_SIZE).into_iter().map(|p| law.quantile(p)).collect()],
                Vec::new(),
            )
        });
        let Ok(ideal) = ideal.as_ref() else { return Tradeoff::default() };
        let every = self.points.len().div_ceil(60);
        let points: Vec<f64> = self.points.iter().copied().skip(every / 2).step_by(every).collect();
        let risk = |&h: &f64| {
            let estimates = fit(ideal, h, &points);
            let bias =
                estimates.iter().zip(&points).map(|(estimate, &x)| (estimate.value - law.derivative(order, x)).powi(2));
            let variance =
                estimates.iter().map(|estimate| estimate.se.powi(2) * IDEAL_SIZE as f64 / cx.data.sample().size());
            (every as f64 * self.integrate(bias), every as f64 * self.integrate(variance))
        };
        let (squared_bias, variance) = bandwidths.iter().map(risk).unzip();
        Tradeoff { bandwidths, squared_bias, variance }
    }
}

//! One estimator's quantiles, rearranged where they cross (Chernozhukov, Fernández-Val and Galichon 2010).

use super::keys::{Intervals, REARRANGE};
use super::summary::FitAtTau;
use crate::setting::Settings;
use crate::stats::interval::Interval;
use crate::stats::order::sorted;

pub struct Fan<'r> {
    /// The runs are sorted by ascending τ.
    pub runs: Vec<&'r FitAtTau>,
    is_rearranged: bool,
}

#[derive(Clone, Copy)]
pub struct Fitted {
    pub value: f64,
    pub interval: Interval,
}

impl<'r> Fan<'r> {
    /// Makes one fan for each estimator, in their order.
    pub fn all(runs: &'r [FitAtTau], settings: &Settings) -> Vec<Self> {
        let of_estimator = |estimator| Self {
            runs: runs.iter().filter(|run| run.estimator == estimator).collect(),
            is_rearranged: settings.get(&REARRANGE),
        };
        settings.lab.estimators.iter().copied().map(of_estimator).filter(|fan| !fan.runs.is_empty()).collect()
    }

    fn in_order(&self, of_run: impl Fn(&FitAtTau) -> f64) -> Vec<f64> {
        let values: Vec<f64> = self.runs.iter().map(|run| of_run(run)).collect();
        if self.is_rearranged { sorted(&values) } else { values }
    }

    /// Each run's fitted value at this row of the design.
    pub fn values(&self, row: &[f64]) -> Vec<f64> {
        self.in_order(|run| run.at(row))
    }

    /// The limits are sorted like the values, which keeps each value inside its interval.
    pub fn fitted(&self, row: &[f64], kind: Intervals) -> Vec<Fitted> {
        let lows = self.in_order(|run| run.interval(run.spread(kind), row).low);
        let highs = self.in_order(|run| run.interval(run.spread(kind), row).high);
        let fitted =
            |(place, value): (usize, f64)| Fitted { value, interval: Interval::new(lows[place], highs[place]) };
        self.values(row).into_iter().enumerate().map(fitted).collect()
    }

    /// The first neighbours of which the one for the lower τ lies higher, by more than `slack`, at some row of the data
    /// or at one of `rows`.
    pub fn crossing(&self, rows: &[Vec<f64>], slack: f64) -> Option<[&'r FitAtTau; 2]> {
        let cross = |&[lower, upper]: &[&FitAtTau; 2]| {
            lower.residuals.iter().zip(&upper.residuals).any(|(a, b)| b - a > slack)
                || rows.iter().any(|row| lower.at(row) - upper.at(row) > slack)
        };
        self.runs.array_windows().copied().find(cross)
    }
}

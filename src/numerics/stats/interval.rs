//! A closed interval of numbers: a range, a support, or a confidence interval.

use serde::{Deserialize, Serialize};

use super::numeric::linspace;
use super::order::sorted;
use super::sample::quantile;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub const UNBOUNDED: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const UNDEFINED: Self = Self::new(f64::NAN, f64::NAN);
    pub const UNIT: Self = Self::new(0.0, 1.0);

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub fn around(centre: f64, reach: f64) -> Self {
        Self::new(centre - reach, centre + reach)
    }

    /// The interval that holds the share `level` of a law, and leaves equal tails.
    pub fn central(level: f64, quantile: impl Fn(f64) -> f64) -> Self {
        Self::new(quantile((1.0 - level) / 2.0), quantile((1.0 + level) / 2.0))
    }

    /// The same for the law of these draws.
    pub fn of_draws(level: f64, draws: &[f64]) -> Self {
        let draws = sorted(draws);
        Self::central(level, |p| quantile(&draws, p))
    }

    /// Around the numbers from 1 to `count`, with half a step to spare.
    pub fn counting(count: usize) -> Self {
        Self::new(0.5, count as f64 + 0.5)
    }

    pub fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    /// A defined interval may still have infinite ends.
    pub fn is_defined(self) -> bool {
        !self.low.is_nan() && !self.high.is_nan()
    }

    pub fn width(self) -> f64 {
        self.high - self.low
    }

    pub fn ends(self) -> [f64; 2] {
        [self.low, self.high]
    }

    pub fn contains(self, x: f64) -> bool {
        self.low <= x && x <= self.high
    }

    pub fn clamp(self, x: f64) -> f64 {
        x.clamp(self.low, self.high)
    }

    /// Lengthens the interval by this share of its width at each end.
    pub fn padded(self, share: f64) -> Self {
        self.widened(share * self.width())
    }

    pub fn widened(self, margin: f64) -> Self {
        Self::new(self.low - margin, self.high + margin)
    }

    /// The part that lies in `other`. Its width is negative if there is none.
    pub fn within(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub fn including(self, x: f64) -> Self {
        Self::new(self.low.min(x), self.high.max(x))
    }

    /// Evenly spaced, from end to end.
    pub fn points(self, count: usize) -> Vec<f64> {
        linspace(self.low, self.high, count)
    }
}

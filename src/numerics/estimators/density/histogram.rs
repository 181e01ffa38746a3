//! The histogram as an estimate of the density, with equal bins that are closed on the left.
//!
//! The bin at a bound ends there. It takes in what would be left of the next, where that is under half a bin.

use super::bandwidth::Criterion;
use crate::estimators::ON_EDGE;
use crate::stats::interval::Interval;
use crate::stats::numeric::{argmin, logspace};
use crate::stats::sample::Sample;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WidthRule {
    FreedmanDiaconis,
    Scott,
    CrossValidation,
}

#[derive(Clone, Copy)]
pub struct Histogram {
    pub origin: f64,
    pub width: f64,
    pub bounds: Interval,
}

impl Histogram {
    /// Infinite where there is no bound.
    fn outer_bins(&self) -> [f64; 2] {
        let [first, past_last] = self.bounds.ends().map(|bound| ((bound - self.origin) / self.width + ON_EDGE).round());
        [first, first.max(past_last - 1.0)]
    }

    /// A whole number, which a far outlier can make too large for an index.
    fn bin_of(&self, x: f64) -> f64 {
        let [first, last] = self.outer_bins();
        ((x - self.origin) / self.width + ON_EDGE).floor().clamp(first, last)
    }

    pub fn bin_around(&self, x: f64) -> Interval {
        let bin = self.bin_of(x);
        let [first, last] = self.outer_bins();
        let low = self.origin + bin * self.width;
        Interval::new(
            if bin == first { self.bounds.low } else { low },
            if bin == last { self.bounds.high } else { low + self.width },
        )
    }

    /// The count of the bin that holds x.
    pub fn count(&self, sample: &Sample, x: f64) -> f64 {
        let bin = self.bin_of(x);
        sample.count_while(|value| self.bin_of(value) <= bin) - sample.count_while(|value| self.bin_of(value) < bin)
    }

    /// The least value in each bin that has any.
    pub fn occupied<'s>(self, sample: &'s Sample) -> impl Iterator<Item = f64> + 's {
        let next = move |&x: &f64| {
            sample.sorted.get(sample.sorted.partition_point(|&value| self.bin_of(value) <= self.bin_of(x))).copied()
        };
        std::iter::successors(Some(sample.min()), next)
    }

    /// Rudemo's unbiased estimate of the integrated squared error, but for a constant.
    fn risk(self, sample: &Sample) -> f64 {
        let n = sample.size();
        let squares: f64 = self.occupied(sample).map(|x| (self.count(sample, x) / n).powi(2)).sum();
        (2.0 - (n + 1.0) * squares) / ((n - 1.0) * self.width)
    }
}

/// A whole number of rounding steps. Bins that held unequal numbers of the possible values would show a false ripple.
fn in_steps(sample: &Sample, width: f64) -> f64 {
    let step = sample.rounding.step;
    if step > 0.0 { (width / step).round().max(1.0) * step } else { width }
}

/// Halfway between two rounded values, or else 0.
pub fn usual_origin(sample: &Sample) -> f64 {
    if sample.rounding.step > 0.0 { sample.rounding.origin - sample.rounding.step / 2.0 } else { 0.0 }
}

/// Averaged over a few origins, so that no lucky one decides.
pub fn cross_validation(sample: &Sample) -> Criterion {
    let usual = width(sample, WidthRule::FreedmanDiaconis);
    let mut bandwidths: Vec<f64> =
        logspace(usual / 5.0, usual * 4.0, 40).into_iter().map(|width| in_steps(sample, width)).collect();
    bandwidths.dedup();
    let score = |&width: &f64| {
        let shifted = |quarters: u8| Histogram {
            origin: usual_origin(sample) + f64::from(quarters) * width / 4.0,
            width,
            bounds: Interval::UNBOUNDED,
        };
        (0..4).map(|quarters| shifted(quarters).risk(sample)).sum::<f64>() / 4.0
    };
    Criterion { scores: bandwidths.iter().map(score).collect(), bandwidths }
}

pub fn width(sample: &Sample, rule: WidthRule) -> f64 {
    match rule {
        WidthRule::FreedmanDiaconis if sample.iqr() > 0.0 => {
            in_steps(sample, 2.0 * sample.iqr() / sample.size().cbrt())
        }
        WidthRule::FreedmanDiaconis | WidthRule::Scott => in_steps(sample, 3.49 * sample.sd / sample.size().cbrt()),
        WidthRule::CrossValidation => {
            let Criterion { bandwidths, scores } = cross_validation(sample);
            bandwidths[argmin(&scores).unwrap_or(0)]
        }
    }
}

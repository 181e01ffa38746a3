//! A predictive check: one statistic of the data, against its values in data sets drawn from the fitted model.

use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::extent;
use crate::stats::random::{self, Rng};
use crate::stats::sample::{Sample, mean, sd};

/// A replicated data set has at most so many values, and so a check of more data errs on the side of the model.
pub const MOST_VALUES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feature {
    /// The greatest distance from the posterior mean of μ.
    Farthest,
    Least,
    Greatest,
    Mean,
    Sd,
    /// The share of them.
    Zeros,
    /// How often a value differs from the one before.
    Switches,
}

/// What the statistics need of a data set.
pub struct Replica {
    /// At most [`MOST_VALUES`], in their order.
    pub values: Vec<f64>,
    /// Of all its values.
    pub range: Interval,
}

impl Replica {
    /// Of n values, of which only so many are `kept`. The extremes of the rest are drawn directly.
    pub fn draw(law: &Law, kept: usize, n: f64, rng: &mut impl Rng) -> Self {
        let values: Vec<f64> = (0..kept).map(|_| law.draw(rng)).collect();
        let mut range = extent(values.iter().copied()).unwrap_or_default();
        let rest = n - kept as f64;
        if rest >= 1.0 {
            let [below, above] = [(); 2].map(|()| (random::exponential(rng) / rest).clamp(1e-15, 30.0));
            range = range.including(law.quantile(-(-below).exp_m1())).including(law.quantile((-above).exp()));
        }
        Self { values, range }
    }
}

impl Feature {
    pub fn of(self, Replica { values, range }: &Replica, centre: f64) -> f64 {
        match self {
            Self::Farthest => (range.high - centre).max(centre - range.low),
            Self::Least => range.low,
            Self::Greatest => range.high,
            Self::Mean => mean(values),
            Self::Sd => sd(values),
            Self::Zeros => values.iter().filter(|&&value| value == 0.0).count() as f64 / values.len() as f64,
            Self::Switches => values.array_windows().filter(|[before, value]| before != value).count() as f64,
        }
    }

    /// Of the real data: of all of them, unless it grows with their number.
    pub fn observed(self, sample: &Sample, thinned: &Replica, centre: f64) -> f64 {
        match self {
            Self::Mean => sample.mean,
            Self::Sd => sample.sd,
            Self::Zeros => sample.mean_of(|value| f64::from(value == 0.0)),
            _ => self.of(thinned, centre),
        }
    }
}

/// Twice the smaller tail. The real data count as one of the replicas, and ties for both tails.
pub fn two_sided_p(real: f64, replicated: &[f64]) -> f64 {
    let slack = 1e-9 * real.abs();
    let at_most = replicated.iter().filter(|&&value| value <= real + slack).count();
    let at_least = replicated.iter().filter(|&&value| value >= real - slack).count();
    (2.0 * (1 + at_most.min(at_least)) as f64 / (1 + replicated.len()) as f64).min(1.0)
}

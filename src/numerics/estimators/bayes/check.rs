//! A predictive check: one statistic of the data, against its values in data sets as large, drawn from the fitted model.

use std::f64::consts::PI;

use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::extent;
use crate::stats::random::{self, Rng};
use crate::stats::sample::MeanAndSd;
use crate::stats::weights::{WeightKind, Weights};

/// A larger data set is not drawn value by value. Its statistics are drawn from their own laws.
const MOST_VALUES: f64 = 500.0;
/// Counts with a greater SD take too many values to tally, and are near enough to normal.
const MOST_TALLIED_SD: f64 = 20.0;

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

/// The statistics of one data set.
pub struct Summary {
    pub range: Interval,
    moments: MeanAndSd,
    zeros: f64,
    switches: f64,
}

/// The least and the greatest of n values of the law.
fn extremes(law: &Law, n: f64, rng: &mut impl Rng) -> Interval {
    let [below, above] = [(); 2].map(|()| (random::exponential(rng) / n).clamp(1e-15, 30.0));
    Interval::new(law.quantile(-(-below).exp_m1()), law.quantile((-above).exp()))
}

impl Summary {
    /// `values` are in their order.
    pub fn of(values: &[f64], weights: &Weights) -> Self {
        let zeros = values.iter().zip(weights.iter()).filter(|(value, _)| **value == 0.0).map(|(_, weight)| weight);
        Self {
            range: extent(values.iter().copied()).unwrap_or_default(),
            moments: MeanAndSd::weighted(values, weights),
            zeros: zeros.sum::<f64>() / weights.total(),
            switches: values.array_windows().filter(|[before, value]| before != value).count() as f64,
        }
    }

    /// Draws the statistics of data with these `weights`. Survey weights make a mean as unsure as that of fewer values,
    /// but not an extreme.
    pub fn drawn(law: &Law, weights: &Weights, rng: &mut impl Rng) -> Self {
        let n = weights.total().round().max(2.0);
        let observations = weights.observations().total();
        let of_law = law.mean_and_sd();
        let summary = if n <= MOST_VALUES {
            let values: Vec<f64> = (0..n as usize).map(|_| law.draw(rng)).collect();
            Self::of(&values, &Weights::equal(values.len()))
        } else if law.is_discrete() && of_law.sd <= MOST_TALLIED_SD {
            Self::tallied(law, n, rng)
        } else {
            Self::in_the_limit(law, of_law, n, rng)
        };
        let further = (observations >= n + 1.0).then(|| extremes(law, observations - n, rng));
        let range = further.into_iter().flat_map(Interval::ends).fold(summary.range, Interval::including);
        Self { range, ..summary }
    }

    /// From how often each whole number comes up, which is multinomial.
    fn tallied(law: &Law, n: f64, rng: &mut impl Rng) -> Self {
        let [first, last] = law.central(1e-12).ends();
        let (mut values, mut counts) = (Vec::new(), Vec::new());
        let (mut value, mut left, mut chance_left) = (first, n, 1.0);
        while left > 0.0 {
            let chance = law.pdf(value);
            let count =
                if value < last { random::binomial(left, (chance / chance_left).clamp(0.0, 1.0), rng) } else { left };
            if count > 0.0 {
                values.push(value);
                counts.push(count);
            }
            (value, left, chance_left) = (value + 1.0, left - count, chance_left - chance);
        }
        // The switches in a shuffle of them are about normal, with the moments of the runs test.
        let [squares, cubes] = [2, 3].map(|power| counts.iter().map(|count| count.powi(power)).sum::<f64>());
        let variance = (squares * (squares + n * (n + 1.0)) - 2.0 * n * cubes - n.powi(3)) / (n * n * (n - 1.0));
        let switches = (n - squares / n + variance.max(0.0).sqrt() * random::normal(rng)).round();
        Self { switches, ..Self::of(&values, &Weights::new(WeightKind::Counts, &counts)) }
    }

    /// Draws each statistic by itself, from its large-sample law.
    fn in_the_limit(law: &Law, MeanAndSd { mean, sd }: MeanAndSd, n: f64, rng: &mut impl Rng) -> Self {
        let kurtosis = if matches!(law, Law::Ald { .. }) { 6.0 } else { 3.0 };
        let shape = (n - 1.0) / (kurtosis - 1.0);
        let moments = MeanAndSd {
            mean: mean + sd / n.sqrt() * random::normal(rng),
            sd: sd * (random::gamma(shape, rng) / shape).sqrt(),
        };
        let chance_of_tie = if law.is_discrete() { 0.5 / (PI.sqrt() * sd) } else { 0.0 };
        let switches = n - 1.0 - random::binomial(n - 1.0, chance_of_tie, rng);
        Self { range: extremes(law, n, rng), moments, zeros: 0.0, switches }
    }
}

impl Feature {
    pub fn of(self, Summary { range, moments, zeros, switches }: &Summary, centre: f64) -> f64 {
        match self {
            Self::Farthest => (range.high - centre).max(centre - range.low),
            Self::Least => range.low,
            Self::Greatest => range.high,
            Self::Mean => moments.mean,
            Self::Sd => moments.sd,
            Self::Zeros => *zeros,
            Self::Switches => *switches,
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

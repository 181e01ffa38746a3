//! The interval for a quantile that holds whatever the law: from one sorted value to another.

use super::interval::Interval;
use super::numeric::cumulative;
use super::sample::Sample;

/// How many of n values fall below the quantile at `p` is binomial. This gives the least and the greatest count that
/// are outside its two `tail`s.
fn plausible_counts(n: f64, p: f64, tail: f64) -> Interval {
    let reach = 7.0 * (n * p * (1.0 - p)).sqrt() + 7.0;
    let [least, most] = Interval::around(n * p, reach).within(Interval::new(0.0, n)).ends().map(f64::round);
    let step = |count: f64| ((n - count) / (count + 1.0) * p / (1.0 - p)).ln();
    let steps = (0..(most - least) as usize).map(|past| step(least + past as f64));
    let log_chances = cumulative(&std::iter::once(0.0).chain(steps).collect::<Vec<_>>());
    let greatest = log_chances.iter().copied().fold(0.0, f64::max);
    let up_to = cumulative(&log_chances.iter().map(|log_chance| (log_chance - greatest).exp()).collect::<Vec<_>>());
    let count_at = |share: f64| least + up_to.partition_point(|&sum| sum < share * up_to[up_to.len() - 1]) as f64;
    Interval::new(count_at(tail), count_at(1.0 - tail))
}

/// An end is infinite where the whole sample could well lie on one side of the quantile.
pub fn quantile_interval(sample: &Sample, p: f64, level: f64) -> Interval {
    let n = sample.size().round();
    let Interval { low, high } = plausible_counts(n, p, (1.0 - level) / 2.0);
    Interval::new(
        if low == 0.0 { f64::NEG_INFINITY } else { sample.at(low - 1.0) },
        if high == n { f64::INFINITY } else { sample.at(high) },
    )
}

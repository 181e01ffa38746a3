//! From a sample to its shares in equal cells, and from a solution back to a density.

use crate::estimators::ON_EDGE;
use crate::stats::interval::Interval;
use crate::stats::numeric::differences;
use crate::stats::order::sorted;
use crate::stats::sample::Sample;

/// The data's range without far outliers, padded by 10% at an end where they thin out. Where they are dense to
/// the last, the density jumps, and padding past a jump would make the solution ring.
pub fn default_interval(sample: &Sample) -> Interval {
    let Interval { low, high } = sample.bulk();
    let half_step = sample.rounding.step / 2.0;
    let padding = |is_dense: bool| if is_dense { half_step } else { (0.1 * (high - low)).max(half_step) };
    let count = sample.count_inside(Interval::new(low, high));
    let spacings = count.sqrt().max(8.0).min(count / 2.0).floor();
    let is_dense = |distance: f64, at_end: f64| {
        let mean_spacing = (distance + 2.0 * half_step) / at_end;
        count >= 25.0 && mean_spacing < 1.6 * (high - low + 2.0 * half_step) / count
    };
    let inner_low = sample.at(sample.count_below(low) + spacings);
    let inner_high = sample.at(sample.count_up_to(high) - 1.0 - spacings);
    let is_dense_below = is_dense(inner_low - low, sample.count_up_to(inner_low) - sample.count_below(low));
    let is_dense_above = is_dense(high - inner_high, sample.count_up_to(high) - sample.count_below(inner_high));
    Interval::new(low - padding(is_dense_below), high + padding(is_dense_above))
}

/// The step that rounded values are spread over, or 0 where the cells are too wide to show the rounding.
pub fn spreading(sample: &Sample, cell_width: f64) -> f64 {
    if sample.rounding.step >= cell_width / 2.0 { sample.rounding.step } else { 0.0 }
}

/// The share of the sample in each of the equal, right-closed cells. Values outside them count in none.
pub fn shares(sample: &Sample, interval: Interval, cells: usize) -> Vec<f64> {
    let width = interval.width() / cells as f64;
    let position = |x: f64| (x - interval.low) / width;
    let up_to = |edge: f64| sample.count_while(|x| position(x) <= edge);
    let first = up_to(-ON_EDGE);
    let reach = spreading(sample, width) / width / 2.0;
    if reach == 0.0 {
        let counts: Vec<f64> = (1..=cells).map(|edge| up_to(edge as f64 + ON_EDGE) - first).collect();
        return differences(&counts).iter().map(|count| count / sample.size()).collect();
    }
    let mut shares = vec![0.0; cells];
    let covered = Interval::new(0.0, cells as f64).widened(ON_EDGE);
    for tied in sample.ties().filter(|tied| covered.contains(position(tied.value))) {
        let from = (position(tied.value) - reach).max(0.0);
        let to = (position(tied.value) + reach).min(cells as f64);
        for (cell, share) in shares.iter_mut().enumerate().take(to.ceil() as usize).skip(from as usize) {
            let overlap = to.min(cell as f64 + 1.0) - from.max(cell as f64);
            *share += overlap / (to - from) * tied.count / sample.size();
        }
    }
    shares
}

/// Whether the density is far from 0 in the last twentieth of the cells, where the leading vectors vanish.
pub fn is_high_at_upper_end(shares: &[f64], n: f64) -> bool {
    shares[shares.len() * 19 / 20..].iter().sum::<f64>() > (2.5 / n).max(0.008)
}

/// The Euclidean projection onto {w ≥ 0, Σw = 1}.
pub fn project(solution: &[f64]) -> Vec<f64> {
    let mut sum = 0.0;
    let mut shift = 0.0;
    for (value, count) in sorted(solution).into_iter().rev().zip(1..) {
        sum += value;
        if value > (sum - 1.0) / f64::from(count) {
            shift = (sum - 1.0) / f64::from(count);
        }
    }
    solution.iter().map(|value| (value - shift).max(0.0)).collect()
}

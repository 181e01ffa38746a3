//! Where the data themselves show that their density rises or falls (after Dümbgen and Walther 2008).
//!
//! If the density is flat over a window, the mean of the N values in it lies at its middle, give or take
//! width/√(12N). Windows of every length are tested, and the shorter ones, which are many, must pass a higher bar.

use crate::stats::interval::Interval;
use crate::stats::numeric::cumulative;
use crate::stats::order::sorted;
use crate::stats::sample::{Rounding, Sample};
use crate::stats::ties;
use crate::stats::weights::WeightKind;

/// The ends of windows are so many quantiles, and so many values spread evenly over the range, for a far and low hump.
const QUANTILES: usize = 100;
const EVEN_POINTS: usize = 40;
/// By simulation, about 5% of samples then show a false peak or dip, even where the density has a flat shoulder.
const MARGIN: f64 = 1.25;
/// A lone trend needs more, since flat data are far likelier to show one false trend than two.
const MARGIN_ALONE: f64 = 1.9;

#[derive(Clone, Copy, Debug)]
pub struct Trend {
    pub window: Interval,
    pub is_rising: bool,
}

/// Ascending. On rounded data they lie between the steps.
fn window_ends(sample: &Sample) -> Vec<f64> {
    let Rounding { step, origin, .. } = sample.rounding;
    let ranks = Interval::new(0.0, sample.size() - 1.0).points(QUANTILES);
    let even = sample.range().points(EVEN_POINTS).into_iter().map(|x| sample.count_below(x));
    let edges = |value: f64| {
        let centre = if step > 0.0 { origin + ((value - origin) / step).round() * step } else { value };
        Interval::around(centre, step / 2.0).ends()
    };
    let mut ends = sorted(&ranks.into_iter().chain(even).flat_map(|rank| edges(sample.at(rank))).collect::<Vec<_>>());
    ends.dedup_by(|next, last| *next - *last <= step / 2.0);
    ends
}

/// The variance of the weight below each of the `ends`, beyond that of so many counted rows. A few heavy survey weights
/// make their own window far less certain than the effective size of the whole sample tells.
fn excess_variances(sample: &Sample, ends: &[f64]) -> Vec<f64> {
    if sample.weights.kind() != Some(WeightKind::Survey) {
        return vec![0.0; ends.len()];
    }
    let excesses = sample.weights.iter().map(|weight| weight * weight - weight);
    let sums = cumulative(&std::iter::once(0.0).chain(excesses).collect::<Vec<_>>());
    ends.iter().map(|&end| sums[sample.sorted.partition_point(|&value| value < end)]).collect()
}

/// Rises and falls in turn, from the left. Each is the first of its kind to end, which finds the most.
pub fn trends(sample: &Sample) -> Vec<Trend> {
    let ends = window_ends(sample);
    let dispersion = ties::dispersion(sample);
    let below = |&x: &f64| ties::count_below_when_spread(sample, Interval::UNBOUNDED, x) / dispersion;
    let below: Vec<f64> = ends.iter().map(below).collect();
    let excess = excess_variances(sample, &ends);
    let n = sample.size() / dispersion;
    let mut trends: Vec<Trend> = Vec::new();
    let mut greatest_margin: f64 = 0.0;
    let mut first_start = 0;
    for end in 1..ends.len() {
        let mut depths = 0.0;
        for start in (first_start..end).rev() {
            // Between two ends the values are taken as evenly spread, which can only hide a trend.
            depths += (below[start + 1] - below[start]) * (ends[end] - ends[start].midpoint(ends[start + 1]));
            let window = Interval::new(ends[start], ends[end]);
            let count = below[end] - below[start];
            // Light weights earn no credit, since a window's heavy rows may have been missed by chance.
            let variance = count + (excess[end] - excess[start]).max(0.0) / dispersion;
            let z = (count / 2.0 - depths / window.width()) * (12.0 / variance).sqrt();
            let margin = z.abs() - (2.0 * (1.0 + (n / count).ln())).sqrt();
            greatest_margin = greatest_margin.max(margin);
            if margin > MARGIN && trends.last().is_none_or(|last| last.is_rising != (z > 0.0)) {
                trends.push(Trend { window, is_rising: z > 0.0 });
                first_start = start + 1;
                break;
            }
        }
    }
    if trends.len() > 1 || greatest_margin > MARGIN_ALONE { trends } else { Vec::new() }
}

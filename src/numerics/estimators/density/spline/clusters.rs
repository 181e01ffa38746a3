//! Parts of a sample that lie so far apart that one spline could not resolve them all.

use std::ops::Range;

use crate::stats::sample::Sample;

/// A gap parts clusters if it is so many times as wide as the widest of them.
const LEAST_GAP: f64 = 3.0;
/// Values within a cluster are so much closer than the gap by a chance of about (width/gap) each. The odds against all
/// of them being so must be at least this.
const LEAST_ODDS: f64 = 100.0;

/// Each cluster is a range of places among the sorted values.
pub fn clusters(sample: &Sample, places: Range<usize>) -> Vec<Range<usize>> {
    let values = &sample.sorted;
    let width = |part: &Range<usize>| values[part.end - 1] - values[part.start] + sample.rounding.step;
    let gap = |place: usize| values[place] - values[place - 1] - sample.rounding.step;
    let least = width(&places) / 20.0;
    let mut cuts: Vec<usize> = (places.start + 1..places.end).filter(|&place| gap(place) > least).collect();
    cuts.sort_by(|&a, &b| gap(b).total_cmp(&gap(a)));
    for count in 1..=cuts.len() {
        let mut ends = [&[places.start, places.end], &cuts[..count]].concat();
        ends.sort_unstable();
        let parts: Vec<Range<usize>> = ends.windows(2).map(|pair| pair[0]..pair[1]).collect();
        let ratio = gap(cuts[count - 1]) / parts.iter().map(width).fold(0.0, f64::max);
        let followers = sample.weights.observations().within(&places) - parts.len() as f64;
        if ratio > LEAST_GAP && ratio.powf(followers) > LEAST_ODDS {
            return parts.into_iter().flat_map(|part| clusters(sample, part)).collect();
        }
    }
    vec![places]
}

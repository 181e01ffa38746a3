//! The bars of a histogram.

use crate::figure::{Scale, Tile};
use crate::stats::interval::Interval;
use crate::stats::numeric::logspace;
use crate::stats::sample::{Rounding, Sample};
use crate::stats::ties::has_few_levels;

pub struct Histogram {
    /// The number asked for or chosen (Freedman and Diaconis's).
    pub bins: usize,
    pub bars: Vec<Tile>,
}

impl Histogram {
    /// Bins the values in `view`, as shares of `total` values. No bar reaches past `bounds`.
    pub fn new(sample: &Sample, total: f64, view: Scale, bounds: Interval, bins: Option<usize>) -> Self {
        let Some(range) = sample.extent_within(view.range().within(bounds)) else {
            return Self { bins: 1, bars: Vec::new() };
        };
        let is_levels = has_few_levels(sample);
        let usual_width =
            if is_levels { sample.rounding.step } else { 2.7 * sample.robust_scale() / sample.size().cbrt() };
        let least = sample.size().sqrt().clamp(4.0, 20.0);
        let bins = bins.unwrap_or_else(|| (range.width() / usual_width).clamp(least, 80.0).round() as usize);
        let edges = if view.is_log() {
            geometric_edges(range, bins.min(40), sample.rounding)
        } else {
            edges(range, bins, sample.rounding)
        };
        let below = |i: usize| {
            if i + 1 == edges.len() {
                sample.count_up_to(range.high)
            } else {
                sample.count_below(edges[i].max(range.low))
            }
        };
        let bar = |i: usize| {
            let base = Interval::new(edges[i], edges[i + 1]).within(bounds);
            let height = (below(i + 1) - below(i)) / (total * base.width());
            Tile { x: base.padded(if is_levels { -0.08 } else { -0.02 }), y: Interval::new(0.0, height) }
        };
        Self { bins, bars: (0..edges.len() - 1).map(bar).collect() }
    }
}

/// On rounded data, bins that hold unequal numbers of the possible values would show a false ripple.
fn edges(range: Interval, bins: usize, Rounding { step, origin, .. }: Rounding) -> Vec<f64> {
    if step <= range.width() / 2000.0 {
        return range.points(bins + 1);
    }
    let start = origin + (((range.low - origin) / step + 0.4999).floor() - 0.4999) * step;
    let width = (range.width() / bins as f64 / step).round().max(1.0) * step;
    let count = ((range.high - start) / width).ceil();
    Interval::new(start, start + count * width).points(count as usize + 1)
}

/// Equal on a logarithmic axis, but never narrower than a rounding step.
fn geometric_edges(range: Interval, bins: usize, Rounding { step, origin, .. }: Rounding) -> Vec<f64> {
    let mut edges = logspace(range.low, range.high + step, bins + 1);
    if step > 0.0 && range.low > step / 2.0 {
        for edge in &mut edges {
            *edge = origin + (((*edge - origin) / step + 1e-6).floor() - 0.4999) * step;
        }
        edges.dedup();
    }
    edges
}

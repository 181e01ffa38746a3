//! Where a bandwidth rule lets the local polynomial estimate be drawn, and how wide its window is there.
//!
//! Across a void between clusters, a fit would only extrapolate from one side, and dive or soar. So each cluster
//! is a stretch of its own, and a window is widened within its stretch.

use std::ops::Range;

use super::poly_bandwidth::Design;
use super::tree::Tree;
use crate::stats::interval::Interval;
use crate::stats::numeric::{bisect, linspace, midpoints};

#[derive(Clone, Debug)]
pub struct Stretch {
    pub from: f64,
    pub to: f64,
    /// The stretch's place among the tree's distinct values.
    values: Range<usize>,
    least_window: f64,
}

#[derive(Clone, Debug)]
pub struct Reach {
    design: Design,
    pub stretches: Vec<Stretch>,
}

impl Stretch {
    fn new(tree: &Tree, design: Design, values: Range<usize>) -> Self {
        let size = tree.count(&values);
        let usual = (21 + design.degree) as f64;
        let least_window = if size >= usual { usual } else { (size / 2.0).max(design.least_sample()) };
        Self { from: tree.values[values.start], to: tree.values[values.end - 1], values, least_window }
    }

    /// Widens a window at x until it holds enough observations, and p + 2 distinct values.
    fn widen(&self, tree: &Tree, degree: usize, x: f64, h: f64) -> f64 {
        let values = &tree.values[self.values.clone()];
        let counts = &tree.counts[self.values.clone()];
        let mut right = values.partition_point(|&value| value < x);
        let mut left = right;
        let mut held = 0.0;
        let mut farthest = 0.0;
        while (held < self.least_window || right - left < degree + 2) && right - left < values.len() {
            let to_left = if left > 0 { x - values[left - 1] } else { f64::INFINITY };
            let to_right = values.get(right).map_or(f64::INFINITY, |value| value - x);
            if to_left < to_right {
                left -= 1;
                held += counts[left];
            } else {
                held += counts[right];
                right += 1;
            }
            farthest = to_left.min(to_right);
        }
        // A little further, so that the last value has some weight.
        h.max(1.02 * farthest)
    }
}

impl Reach {
    /// A void is a gap that the window at one of its ends does not span. A cluster too small to fit is left out.
    pub fn new(tree: &Tree, design: Design, h: f64) -> Self {
        let whole = Stretch::new(tree, design, 0..tree.values.len());
        let mut stretches = Vec::new();
        let mut start = 0;
        let mut last = 0;
        while last + 1 < tree.values.len() {
            let here = tree.values[last];
            let next = tree.values[last + 1];
            let spans = |x: f64| whole.widen(tree, design.degree, x, h) >= next - here;
            if next - here > h && !(spans(here) && spans(next)) {
                stretches.push(Stretch::new(tree, design, start..last + 1));
                start = last + 1;
            }
            last = (tree.values.partition_point(|value| value - here <= h) - 1).max(last + 1);
        }
        stretches.push(Stretch::new(tree, design, start..tree.values.len()));
        stretches.retain(|stretch| {
            stretch.values.len() >= design.degree + 2 && tree.count(&stretch.values) >= design.least_sample()
        });
        Self { design, stretches: if stretches.is_empty() { vec![whole] } else { stretches } }
    }

    /// The rule's `h`, widened as x needs. `None` outside the stretches.
    pub fn window(&self, tree: &Tree, x: f64, h: f64) -> Option<f64> {
        let stretch = self.stretches.iter().find(|stretch| (stretch.from..=stretch.to).contains(&x))?;
        Some(stretch.widen(tree, self.design.degree, x, h))
    }

    fn pieces(&self, range: Interval) -> Vec<Range<f64>> {
        let pieces = self.stretches.iter().map(|stretch| stretch.from.max(range.low)..stretch.to.min(range.high));
        pieces.filter(|piece| piece.start < piece.end).collect()
    }

    /// The total length of the stretches within `range`.
    pub fn length(&self, range: Interval) -> f64 {
        self.pieces(range).iter().map(|piece| piece.end - piece.start).sum()
    }

    /// Evenly spaced over the stretches within `range`.
    pub fn points(&self, range: Interval, count: usize) -> Vec<f64> {
        let pieces = self.pieces(range);
        let place = |mut along: f64| {
            for piece in &pieces {
                if along <= piece.end - piece.start {
                    return piece.start + along;
                }
                along -= piece.end - piece.start;
            }
            range.high
        };
        midpoints(0.0, self.length(range), count).into_iter().map(place).collect()
    }

    /// Carries the outermost stretches on to `support`, where they hold the least or the greatest value.
    pub fn extend_to(&mut self, tree: &Tree, support: Interval) {
        for stretch in &mut self.stretches {
            if stretch.values.start == 0 {
                stretch.from = support.low;
            }
            if stretch.values.end == tree.values.len() {
                stretch.to = support.high;
            }
        }
    }

    /// Ends each stretch inside the last place near its edge where the density is negative. What lies beyond rests
    /// on a few values, and is noise.
    pub fn trim(&mut self, tree: &Tree, bandwidth: impl Fn(f64) -> f64) {
        let density = Design { order: 0, ..self.design };
        for stretch in &mut self.stretches {
            let window = |x: f64| stretch.widen(tree, density.degree, x, bandwidth(x));
            let is_negative = |x: f64| density.estimate(tree, x, window(x)).value < 0.0;
            let end = |edge: f64, inwards: f64| {
                let depth = (0.8 * window(edge)).min(0.45 * (stretch.to - stretch.from));
                let points = linspace(edge + inwards * depth, edge, 25);
                let Some(first) = points.iter().position(|&x| is_negative(x)) else { return edge };
                let inside = if first == 0 { stretch.from.midpoint(stretch.to) } else { points[first - 1] };
                bisect(inside, points[first], 14, |x| !is_negative(x)) + inwards * (inside - points[first]).abs() / 1e4
            };
            let from = end(stretch.from, 1.0);
            let to = end(stretch.to, -1.0);
            // A fit to a handful of values can be negative all the way to the middle, and is then shown as it is.
            if from < to {
                stretch.from = from;
                stretch.to = to;
            }
        }
    }
}

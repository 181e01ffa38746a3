//! The critical value of a uniform confidence band for the local polynomial estimate: a quantile of the
//! simulated maximum of Σⱼ(gⱼ(x) − ḡ(x))·ξⱼ over x, standardised, with independent normal multipliers ξ.

use rand::Rng;

use super::poly::{Weighting, Window};
use super::tree::Tree;
use crate::stats::sample::{quantile, sorted};
use crate::stats::vector::dot;
use crate::stats::{normal, random};

/// The standardised influence of each group of observations on the estimate at one point.
struct Loadings {
    first: usize,
    loadings: Vec<f64>,
    centring: f64,
}

pub struct MaximumSimulator {
    root_counts: Vec<f64>,
    rows: Vec<Loadings>,
    maxima: Vec<f64>,
}

impl MaximumSimulator {
    /// `window` gives the bandwidth at a point, if the estimate is defined there.
    pub fn new(
        tree: &Tree,
        weighting: Weighting,
        degree: usize,
        order: usize,
        points: &[f64],
        window: impl Fn(f64) -> Option<f64>,
    ) -> Self {
        let narrowest = points.iter().filter_map(|&x| window(x)).fold(f64::INFINITY, f64::min);
        let coarse = coarsen(tree, narrowest / 24.0);
        let root_counts: Vec<f64> = coarse.counts.iter().map(|count| count.sqrt()).collect();
        let row = |&x: &f64| {
            let window = Window::new(&coarse, weighting, x, window(x)?, degree)?;
            let fit = window.fit(degree)?;
            let (first, influence) = fit.influence(order);
            let estimate = fit.estimate(order);
            let spread = estimate.se * coarse.total;
            let loadings = influence.iter().zip(&root_counts[first..]).map(|(g, root)| g * root / spread).collect();
            (spread > 0.0).then_some(Loadings { first, loadings, centring: estimate.value / spread })
        };
        Self { rows: points.iter().filter_map(row).collect(), root_counts, maxima: Vec::new() }
    }

    pub fn simulate(&mut self, rng: &mut impl Rng) {
        let multipliers: Vec<f64> = self.root_counts.iter().map(|_| random::normal(rng)).collect();
        let total = dot(&multipliers, &self.root_counts);
        let score = |row: &Loadings| (dot(&row.loadings, &multipliers[row.first..]) - row.centring * total).abs();
        self.maxima.push(self.rows.iter().map(score).fold(0.0, f64::max));
    }

    pub fn critical_value(&self, level: f64) -> f64 {
        quantile(&sorted(&self.maxima), level).max(normal::critical(level))
    }
}

/// Merges runs of values narrower than `width`. Correlations barely change, and the cost stops growing with n.
fn coarsen(tree: &Tree, width: f64) -> Tree {
    let (mut values, mut counts): (Vec<f64>, Vec<f64>) = Default::default();
    let mut start = 0;
    while start < tree.values.len() {
        let run = tree.values[start..].partition_point(|value| value - tree.values[start] <= width);
        values.push(tree.values[start + run / 2]);
        counts.push(tree.counts[start..start + run].iter().sum());
        start += run;
    }
    Tree::weighted(values, counts)
}

//! The critical value of a uniform confidence band for an estimate that is a mean of terms g: a quantile of the
//! simulated maximum of Σⱼ(gⱼ(x) − ḡ(x))·ξⱼ over x, standardised, with independent normal multipliers ξ.

use rand::Rng;

use super::tree::Tree;
use crate::stats::order::sorted;
use crate::stats::sample::quantile;
use crate::stats::vector::dot;
use crate::stats::{normal, random};

/// The terms g at one point, for a run of a tree's distinct values. The others have 0.
pub struct Terms {
    pub first: usize,
    pub terms: Vec<f64>,
}

impl Terms {
    fn mean(&self, tree: &Tree) -> f64 {
        dot(&self.terms, &tree.counts[self.first..]) / tree.total
    }

    /// The spread √Σ(g − ḡ)².
    pub fn spread(&self, tree: &Tree) -> f64 {
        let squares: Vec<f64> = self.terms.iter().map(|term| term * term).collect();
        (dot(&squares, &tree.counts[self.first..]) - tree.total * self.mean(tree).powi(2)).max(0.0).sqrt()
    }
}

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
    pub fn new(tree: &Tree, at_points: impl Iterator<Item = Terms>) -> Self {
        let mut root_counts: Vec<f64> = tree.counts.iter().map(|count| count.sqrt()).collect();
        // The values in point masses, whose terms are all 0.
        root_counts
            .extend(Some(tree.total - tree.counts.iter().sum::<f64>()).filter(|&rest| rest > 0.5).map(f64::sqrt));
        let row = |own: Terms| {
            let spread = Some(own.spread(tree)).filter(|&spread| spread > 0.0)?;
            let loadings = own.terms.iter().zip(&root_counts[own.first..]).map(|(g, root)| g * root / spread).collect();
            Some(Loadings { first: own.first, loadings, centring: own.mean(tree) / spread })
        };
        Self { rows: at_points.filter_map(row).collect(), root_counts, maxima: Vec::new() }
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

/// Merges runs of values much narrower than the bandwidth. Correlations barely change, and the cost stops growing with n.
pub fn coarsen(tree: &Tree, bandwidth: f64) -> Tree {
    let width = bandwidth / 24.0;
    let (mut values, mut counts): (Vec<f64>, Vec<f64>) = Default::default();
    let mut start = 0;
    while start < tree.values.len() {
        let run = tree.values[start..].partition_point(|value| value - tree.values[start] <= width);
        values.push(tree.values[start + run / 2]);
        counts.push(tree.counts[start..start + run].iter().sum());
        start += run;
    }
    Tree::weighted(values, counts).out_of(tree.total)
}

//! Bandwidth rules for the local polynomial estimate: minimise estimated bias² + variance.
//!
//! At each bandwidth, the bias is the estimate minus a pilot fit two degrees higher on the same window. That
//! difference is noisy, so only the share of it that chance does not explain counts. The search climbs from a
//! bandwidth that the kernel plug-in rule shows to be safe, and stops once the error has clearly turned up:
//! far beyond that, the pilot misses the same features as the estimate and the bias would seem to fall again.

use super::poly::{Estimate, Weighting, Window};
use super::tree::Tree;
use crate::stats::numeric::{argmin, interpolate, midpoints};

/// Between neighbouring candidates.
const RATIO: f64 = 1.15;
const POINTS: usize = 30;
/// Misfit up to this is put down to chance.
const CHANCE_MISFIT: f64 = 1.5;
/// Misfit past this means that the window already spans a feature of the density.
const PLAIN_MISFIT: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Design {
    pub weighting: Weighting,
    pub degree: usize,
    pub order: usize,
}

impl Design {
    pub fn estimate(&self, tree: &Tree, x: f64, h: f64) -> Estimate {
        let window = Window::new(tree, self.weighting, x, h, self.degree);
        window.and_then(|window| Some(window.fit(self.degree)?.estimate(self.order))).unwrap_or(Estimate::GAP)
    }

    /// The fewest observations that a rule leaves in a window: 21 + p or, in a sample too small for that, half.
    fn least_window(&self, n: f64) -> f64 {
        let usual = (21 + self.degree) as f64;
        if n >= usual { usual } else { (n / 2.0).max(2.0 * (self.degree + 2) as f64) }
    }

    /// Widens a rule's window at x until it holds enough observations, and p + 2 distinct values.
    pub fn widen(&self, tree: &Tree, x: f64, h: f64) -> f64 {
        let mut right = tree.values.partition_point(|&value| value < x);
        let (mut left, mut held, mut farthest) = (right, 0.0, 0.0);
        while (held < self.least_window(tree.total) || right - left < self.degree + 2)
            && right - left < tree.values.len()
        {
            let to_left = if left > 0 { x - tree.values[left - 1] } else { f64::INFINITY };
            let to_right = tree.values.get(right).map_or(f64::INFINITY, |value| value - x);
            if to_left < to_right {
                left -= 1;
                held += tree.counts[left];
            } else {
                held += tree.counts[right];
                right += 1;
            }
            farthest = to_left.min(to_right);
        }
        // A little further, so that the last value has some weight.
        h.max(1.02 * farthest)
    }

    fn risk(&self, tree: &Tree, x: f64, h: f64) -> Option<Risk> {
        let window = Window::new(tree, self.weighting, x, h, self.degree + 2)?;
        let (fit, pilot) = (window.fit(self.degree)?, window.fit(self.degree + 2)?);
        let (weights, mut difference) = (fit.weights(self.order), pilot.weights(self.order));
        difference.iter_mut().zip(&weights).for_each(|(pilot, own)| *pilot -= own);
        let (bias, variance) = (pilot.apply(&difference), fit.apply(&weights).se.powi(2));
        Some(Risk { bias: bias.value.powi(2), noise: bias.se.powi(2), variance })
    }
}

#[derive(Clone, Copy, Default)]
struct Risk {
    /// The squared difference from the pilot, and how much of that chance alone would give.
    bias: f64,
    noise: f64,
    variance: f64,
}

/// Risks averaged over points. NaN where no point has a fit.
struct Pooled {
    error: f64,
    /// The mean squared z-score of the difference from the pilot: about 1 where there is no bias.
    misfit: f64,
}

fn pooled(risks: &[Option<Risk>], weight: impl Fn(usize) -> f64) -> Pooled {
    let known = || (0..risks.len()).filter_map(|i| Some((weight(i), risks[i].filter(|risk| risk.noise > 0.0)?)));
    let total: f64 = known().map(|(weight, _)| weight).sum();
    let mean = |part: fn(Risk) -> f64| known().map(|(weight, risk)| weight * part(risk)).sum::<f64>() / total;
    let misfit = mean(|risk| risk.bias / risk.noise);
    let real_share = (1.0 - CHANCE_MISFIT / misfit).max(0.0);
    Pooled { error: real_share * mean(|risk| risk.bias) + mean(|risk| risk.variance), misfit }
}

/// The estimated integrated error at any bandwidths, also those that the search does not visit.
pub fn integrated_errors(tree: &Tree, design: Design, range: (f64, f64), bandwidths: &[f64]) -> Vec<f64> {
    let risks = |h: f64| {
        midpoints(range.0, range.1, POINTS)
            .into_iter()
            .map(|x| design.risk(tree, x, design.widen(tree, x, h)))
            .collect::<Vec<_>>()
    };
    bandwidths.iter().map(|&h| pooled(&risks(h), |_| 1.0).error * (range.1 - range.0)).collect()
}

/// The estimated error at a grid of points for a ladder of bandwidths.
pub struct Search {
    points: Vec<f64>,
    bandwidths: Vec<f64>,
    /// Integrated over the range, for each bandwidth.
    errors: Vec<f64>,
    risks: Vec<Vec<Option<Risk>>>,
}

impl Search {
    /// `plugin` is the Gaussian kernel's plug-in bandwidth for the same derivative.
    pub fn new(tree: &Tree, design: Design, range: (f64, f64), plugin: f64) -> Self {
        let (points, width) = (midpoints(range.0, range.1, POINTS), range.1 - range.0);
        let narrowest: Vec<f64> = points.iter().map(|&x| design.widen(tree, x, 0.0)).collect();
        let mut search = Self { points, bandwidths: Vec::new(), errors: Vec::new(), risks: Vec::new() };
        // About the window that smooths as much as the Gaussian kernel does.
        let mut h = plugin * (2.4 + 0.4 * design.order as f64);
        loop {
            let risk = |(&x, &least): (&f64, &f64)| design.risk(tree, x, h.max(least));
            let risks: Vec<_> = search.points.iter().zip(&narrowest).map(risk).collect();
            let overall = pooled(&risks, |_| 1.0);
            let error = overall.error * width;
            let turned = overall.misfit > PLAIN_MISFIT || search.errors.iter().any(|earlier| error > 2.0 * earlier);
            search.bandwidths.push(h);
            search.errors.push(error);
            search.risks.push(risks);
            h *= RATIO;
            if turned || h > width || search.bandwidths.len() == 40 {
                return search;
            }
        }
    }

    /// One bandwidth for the whole curve.
    pub fn integrated(&self) -> f64 {
        self.bandwidths[argmin(&self.errors).unwrap_or(0)]
    }

    /// A bandwidth for each x. Errors are pooled over neighbouring points, since one point's bias is mostly noise.
    pub fn by_point(&self) -> impl Fn(f64) -> f64 + use<> {
        let nearness = |i: usize, j: usize, reach: f64| (-0.5 * (i.abs_diff(j) as f64 / reach).powi(2)).exp();
        let best = |i: usize| {
            let errors: Vec<f64> =
                self.risks.iter().map(|risks| pooled(risks, |j| nearness(i, j, 2.0)).error).collect();
            self.bandwidths[argmin(&errors).unwrap_or(0)].ln()
        };
        let rough: Vec<f64> = (0..POINTS).map(best).collect();
        let smoothed = |i: usize| {
            let weights = (0..POINTS).map(|j| nearness(i, j, 1.5));
            weights.clone().zip(&rough).map(|(weight, log_h)| weight * log_h).sum::<f64>() / weights.sum::<f64>()
        };
        let (points, log_bandwidths) = (self.points.clone(), (0..POINTS).map(smoothed).collect::<Vec<_>>());
        move |x| interpolate(&points, &log_bandwidths, x).exp()
    }
}

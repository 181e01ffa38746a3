//! Bandwidth rules for the local polynomial estimate: minimise estimated bias² + variance.
//!
//! At each bandwidth, the bias is the estimate minus a pilot fit two degrees higher on the same window. That
//! difference is noisy, so only the share of it that chance does not explain counts. The search climbs from a
//! bandwidth that the kernel plug-in rule shows to be safe, and stops once the error has clearly turned up:
//! far beyond that, the pilot misses the same features as the estimate and the bias would seem to fall again.

use super::poly::{Estimate, Weighting, Window};
use super::poly_reach::Reach;
use super::tree::Tree;
use crate::stats::numeric::{argmin, interpolate};
use crate::stats::sample::Sample;

/// The ratio between neighbouring candidates.
const RATIO: f64 = 1.15;
const POINTS: usize = 30;
/// Misfit up to this is put down to chance.
const CHANCE_MISFIT: f64 = 1.5;
/// Misfit past this means that the window already spans a feature of the density.
const PLAIN_MISFIT: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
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

    /// The fewest observations that are worth a fit.
    pub(super) fn least_sample(&self) -> f64 {
        2.0 * (self.degree + 2) as f64
    }

    fn risk(&self, tree: &Tree, x: f64, h: f64) -> Option<Risk> {
        let window = Window::new(tree, self.weighting, x, h, self.degree + 2)?;
        let fit = window.fit(self.degree)?;
        let pilot = window.fit(self.degree + 2)?;
        let weights = fit.weights(self.order);
        let mut difference = pilot.weights(self.order);
        for (pilot, own) in difference.iter_mut().zip(&weights) {
            *pilot -= own;
        }
        let bias = pilot.apply(&difference);
        let variance = fit.apply(&weights).se.powi(2);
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

/// The estimated error at a grid of points for a ladder of bandwidths.
pub struct Search {
    design: Design,
    points: Vec<f64>,
    /// What the points stand for.
    length: f64,
    /// The narrowest window that each point allows.
    least_windows: Vec<f64>,
    bandwidths: Vec<f64>,
    /// Integrated over the range, for each bandwidth.
    errors: Vec<f64>,
    risks: Vec<Vec<Option<Risk>>>,
}

impl Search {
    /// `plugin` is the Gaussian kernel's plug-in bandwidth for the same derivative.
    pub fn new(sample: &Sample, tree: &Tree, design: Design, plugin: f64) -> Self {
        // About the window that smooths as much as the Gaussian kernel does.
        let mut h = plugin * (2.4 + 0.4 * design.order as f64);
        if sample.rounding.is_heaped {
            h = h.max((design.degree + 2) as f64 * sample.rounding.step / 2.0);
        }
        let reach = Reach::new(tree, design, h);
        // The plug-in takes the distance between far clusters for their spread.
        if reach.stretches.len() > 1 {
            h = h.min(reach.stretches.iter().map(|stretch| stretch.to - stretch.from).fold(0.0, f64::max) / 5.0);
        }
        let points = reach.points(sample.bulk(), POINTS);
        let length = reach.length(sample.bulk());
        let least_windows = points.iter().map(|&x| reach.window(tree, x, 0.0).unwrap_or_default()).collect();
        let mut search = Self {
            design,
            points,
            length,
            least_windows,
            bandwidths: Vec::new(),
            errors: Vec::new(),
            risks: Vec::new(),
        };
        loop {
            let risks = search.risks_at(tree, h);
            let overall = pooled(&risks, |_| 1.0);
            let error = overall.error * length;
            let turned = overall.misfit > PLAIN_MISFIT || search.errors.iter().any(|earlier| error > 2.0 * earlier);
            search.bandwidths.push(h);
            search.errors.push(error);
            search.risks.push(risks);
            h *= RATIO;
            if turned || h > length || search.bandwidths.len() == 40 {
                return search;
            }
        }
    }

    fn risks_at(&self, tree: &Tree, h: f64) -> Vec<Option<Risk>> {
        self.points
            .iter()
            .zip(&self.least_windows)
            .map(|(&x, &least)| self.design.risk(tree, x, h.max(least)))
            .collect()
    }

    /// The estimated integrated error at any bandwidth, also one that the search does not visit.
    pub fn error_at(&self, tree: &Tree, h: f64) -> f64 {
        pooled(&self.risks_at(tree, h), |_| 1.0).error * self.length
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
        let points = self.points.clone();
        let log_bandwidths = (0..POINTS).map(smoothed).collect::<Vec<_>>();
        move |x| interpolate(&points, &log_bandwidths, x).exp()
    }
}

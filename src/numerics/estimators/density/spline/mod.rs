//! An adaptive log-spline (ours): positive, of area 1, smooth where the data are sparse and sharp where they are not.
//!
//! The log density is a penalised spline on each of a few maps of x, with each choice of tails and cliffs as its ends.
//! The best fit decides the ends, and the maps are averaged by how well they predict. Of fits that predict about as
//! well the smoother one wins, since a steep tail that mimics a jump puts a needle into every derivative.

mod band;
mod basis;
mod bins;
mod clusters;
mod curve;
mod domain;
mod map;
mod penalised;
mod smoothness;

use std::f64::consts::SQRT_2;

use super::poly::Estimate;
use crate::stats::interval::Interval;
use crate::stats::order::sorted;
use crate::stats::sample::Sample;
use crate::stats::{normal, ties};
use bins::Bins;
use clusters::clusters;
pub use curve::Curve;
pub use domain::Domain;
use domain::{End, Ends};
pub use map::Map;
use penalised::Penalised;
use smoothness::Tuned;

/// The penalty is in units of the log-likelihood.
const PRICE_OF_CLIFF: f64 = 4.0;
/// What a fit pays for each unit of log ∫f″², where the density is wanted and where a derivative is.
const PRICE_OF_ROUGHNESS: f64 = 0.25;
const PRICE_OF_ROUGHNESS_IN_DERIVATIVE: f64 = 3.0;
/// Each order of derivative multiplies every λ by this, as it widens a kernel's best bandwidth.
pub const SMOOTHING_AN_ORDER: f64 = 3.0;
/// Fewer observations than this say nothing of a shape.
const LEAST_SIZE: f64 = 5.0;
/// Maps with a smaller share of the average are dropped.
const LEAST_WEIGHT: f64 = 0.01;

/// One way to fit one cluster.
pub struct Candidate {
    cluster: usize,
    /// The cluster's count. Its bins hold less where ties show that the values are not independent.
    count: f64,
    /// The cluster's, which makes its roughness free of units.
    scale: f64,
    ends: [End; 2],
    domain: Domain,
    bins: Bins,
}

/// A candidate at its own best smoothness.
pub struct Scored {
    candidate: Candidate,
    tuned: Tuned,
    /// The log-likelihood, less the prices of its parameters and cliffs.
    fit: f64,
    log_roughness: f64,
}

/// The candidates that make up the estimate, each with its share of the whole, the best of a cluster first.
pub struct Chosen<'a>(Vec<(f64, &'a Scored)>);

pub struct Cluster {
    pub share: f64,
    pub curve: Curve,
    cluster: usize,
}

pub struct Spline {
    pub parts: Vec<Cluster>,
}

/// Only half a step of a positive variable rounds to 0. Spread over a whole one, those values would make a false dip.
fn has_half_step_at_zero(sample: &Sample) -> bool {
    let step = sample.rounding.step;
    let [zeros, next] = [0.0, step].map(|value| sample.count_inside(Interval::around(value, step / 4.0)));
    sample.min() == 0.0 && zeros * SQRT_2 < next && !ties::has_few_levels(sample)
}

#[inline(never)]
pub fn candidates(sample: &Sample, bounds: Interval) -> Vec<Candidate> {
    let bounds = if has_half_step_at_zero(sample) { Interval::new(bounds.low.max(0.0), bounds.high) } else { bounds };
    let parts = clusters(sample, 0..sample.sorted.len());
    let owned: Vec<Sample> =
        if parts.len() > 1 { parts.into_iter().map(|places| sample.part(places)).collect() } else { Vec::new() };
    let samples: Vec<&Sample> = if owned.is_empty() { vec![sample] } else { owned.iter().collect() };
    let has_shape = |own: &Sample| own.weights.observations().total() >= LEAST_SIZE && own.size() > 1.5 && own.sd > 0.0;
    let largest = samples.iter().filter(|sample| sample.sd > 0.0).max_by(|a, b| a.size().total_cmp(&b.size()));
    let least_sd = largest.map_or(0.0, |largest| 0.5 * largest.robust_scale()).max(0.3 * sample.rounding.step);
    let of_cluster = |(cluster, own): (usize, &&Sample)| match has_shape(own) {
        true => shapes(cluster, own, bounds),
        false => hump(cluster, own, own.sd.max(least_sd).max(1e-9 * own.mean.abs()), bounds).into_iter().collect(),
    };
    samples.iter().enumerate().flat_map(of_cluster).collect()
}

fn shapes(cluster: usize, sample: &Sample, bounds: Interval) -> Vec<Candidate> {
    let known = Ends::of(sample, bounds);
    let count = sample.size();
    let scale = sample.robust_scale();
    let dispersion = ties::dispersion(sample);
    let mut candidates = Vec::new();
    for map in Map::all_for(sample) {
        for ends in known.choices() {
            let Some(domain) = Domain::new(map, &known, ends) else { continue };
            let bins = Bins::new(&domain, count / dispersion, sample.rounding.step, |x| {
                ties::count_below_when_spread(sample, known.bounds, x) / dispersion
            });
            candidates.push(Candidate { cluster, count, scale, ends, domain, bins });
        }
    }
    candidates
}

/// A normal hump over a few values.
fn hump(cluster: usize, sample: &Sample, sd: f64, bounds: Interval) -> Option<Candidate> {
    let range = Interval::around(sample.mean, 4.0 * sd).within(bounds);
    let known = Ends { bounds, range, padding: 0.0, possible_cliffs: [None; 2] };
    let ends = [End::Tail; 2];
    let domain = Domain::new(Map::Linear { centre: sample.mean, scale: sd }, &known, ends)?;

    let below = |x: f64| normal::cdf((x - sample.mean) / sd) - normal::cdf((range.low - sample.mean) / sd);
    let count = sample.size();
    let bins = Bins::new(&domain, count, 0.0, |x| count * below(x) / below(range.high));
    Some(Candidate { cluster, count, scale: sd, ends, domain, bins })
}

impl Candidate {
    /// This is the slow step, of about a millisecond. Inlined, it would be compiled for size like its caller.
    #[inline(never)]
    pub fn scored(self) -> Option<Scored> {
        let tuned = Tuned::new(&self.bins)?;
        let cliffs = self.ends.iter().filter(|&&end| end != End::Tail).count();
        let fit = tuned.fit.log_likelihood(&self.bins) - tuned.freedom - PRICE_OF_CLIFF * cliffs as f64;
        let curve = Curve::new(self.domain, tuned.smoothness, tuned.fit.clone(), self.bins.total);
        // The 1 keeps fits that are all but straight from competing to be the straightest.
        let log_roughness = curve.roughness(self.scale).ln_1p();
        (fit - log_roughness).is_finite().then_some(Scored { candidate: self, tuned, fit, log_roughness })
    }
}

impl<'a> Chosen<'a> {
    /// Chooses for the derivative of this `order`. The density will have this `area`.
    pub fn new(all: &'a [Scored], order: usize, area: f64) -> Self {
        let price = if order == 0 { PRICE_OF_ROUGHNESS } else { PRICE_OF_ROUGHNESS_IN_DERIVATIVE };
        let score = |scored: &Scored| scored.fit - price * scored.log_roughness;
        let mut chosen = Vec::new();
        for cluster in all.chunk_by(|a, b| a.candidate.cluster == b.candidate.cluster) {
            let mut ranked: Vec<&Scored> = cluster.iter().collect();
            ranked.sort_by(|a, b| score(b).total_cmp(&score(a)));
            let best = ranked[0];
            let mut kept: Vec<(f64, &Scored)> =
                ranked.into_iter().map(|scored| ((score(scored) - score(best)).exp(), scored)).collect();
            kept.retain(|(weight, scored)| *weight > LEAST_WEIGHT && scored.candidate.ends == best.candidate.ends);
            let sum: f64 = kept.iter().map(|(weight, _)| weight).sum();
            chosen.extend(kept.into_iter().map(|(weight, scored)| (weight / sum * best.candidate.count, scored)));
        }
        let total: f64 = chosen.iter().map(|(count, _)| count).sum();
        for (share, _) in &mut chosen {
            *share *= area / total;
        }
        Self(chosen)
    }

    /// The fit with every λ multiplied by `factor`.
    pub fn spline(&self, factor: f64) -> Spline {
        let part = |&(share, Scored { candidate, tuned, .. }): &(f64, &Scored)| {
            let smoothness = tuned.smoothness.map(|own| (own + factor.ln()).min(26.0));
            let fit = Penalised::new(&candidate.bins, &smoothness.map(f64::exp), tuned.fit.coefficients)
                .unwrap_or_else(|| tuned.fit.clone());
            let curve = Curve::new(candidate.domain, smoothness, fit, candidate.bins.total);
            Cluster { share, curve, cluster: candidate.cluster }
        };
        Spline { parts: self.0.iter().map(part).collect() }
    }
}

impl Spline {
    pub fn derivative(&self, order: usize, x: f64) -> f64 {
        self.parts.iter().map(|part| part.share * part.curve.derivative(order, x)).sum()
    }

    /// The area to the left of x.
    pub fn area_below(&self, x: f64) -> f64 {
        self.parts.iter().map(|part| part.share * part.curve.area_below(x)).sum()
    }

    /// The error takes in how much the maps disagree.
    pub fn estimate(&self, order: usize, x: f64) -> Estimate {
        let mut value = 0.0;
        let mut variance = 0.0;
        for cluster in self.parts.chunk_by(|a, b| a.cluster == b.cluster) {
            let share: f64 = cluster.iter().map(|part| part.share).sum();
            let own: Vec<f64> = cluster.iter().map(|part| part.curve.derivative(order, x)).collect();
            let mean = cluster.iter().zip(&own).map(|(part, own)| part.share * own).sum::<f64>() / share;
            let spread =
                |(part, own): (&Cluster, &f64)| part.share * (part.curve.variance(order, x) + (own - mean).powi(2));
            value += share * mean;
            variance += share * cluster.iter().zip(&own).map(spread).sum::<f64>();
        }
        Estimate { value, se: variance.sqrt() }
    }

    /// The parts' local bandwidths, averaged by what each adds to the density at x.
    pub fn bandwidth(&self, x: f64) -> f64 {
        let weighted = |part: &Cluster| Some(part.share * part.curve.derivative(0, x) * part.curve.bandwidth(x)?.ln());
        (self.parts.iter().filter_map(weighted).sum::<f64>() / self.derivative(0, x)).exp()
    }

    /// Ascending points that follow every part, with one just outside each cliff.
    pub fn grid(&self) -> Vec<f64> {
        let mut points = Vec::new();
        for (place, Cluster { curve, cluster, .. }) in self.parts.iter().enumerate() {
            let is_best = place == 0 || self.parts[place - 1].cluster != *cluster;
            let shares = curve.reach().points(if is_best { 400 } else { 70 });
            // Mapped back, the ends could round to either side of a cliff.
            points.extend(shares[1..shares.len() - 1].iter().map(|&share| curve.domain.x_at(share)));
            let Interval { low, high } = curve.domain.support;
            points.extend([low.next_down(), low, high, high.next_up()]);
        }
        let mut points = sorted(&points);
        points.dedup();
        points
    }
}

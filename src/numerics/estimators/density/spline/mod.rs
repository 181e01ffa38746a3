//! An adaptive log-spline (ours): positive, of area 1, smooth where the data are sparse and sharp where they are not.
//!
//! The log density is a penalised spline on each of a few maps of x, with each choice of tails and cliffs as its ends.
//! The best fit decides the ends, and the maps are averaged by how well they predict.

mod band;
mod basis;
mod bins;
mod clusters;
mod curve;
mod domain;
mod map;
mod penalised;
mod smoothness;

use super::poly::Estimate;
use crate::stats::interval::Interval;
use crate::stats::order::sorted;
use crate::stats::sample::Sample;
use crate::stats::{normal, ties};
use bins::Bins;
use clusters::{LEAST_SIZE, clusters};
pub use curve::Curve;
pub use domain::Domain;
use domain::{End, Ends};
pub use map::Map;
use penalised::Penalised;
use smoothness::Tuned;

/// In units of the log-likelihood.
const PRICE_OF_CLIFF: f64 = 4.0;
/// Maps with a smaller share of the average are dropped.
const LEAST_WEIGHT: f64 = 0.01;

/// One way to fit one cluster.
pub struct Candidate {
    cluster: usize,
    /// Of the cluster. Its bins hold less where ties show that the values are not independent.
    count: f64,
    ends: [End; 2],
    domain: Domain,
    bins: Bins,
}

/// A candidate at its own best smoothness.
pub struct Scored {
    candidate: Candidate,
    tuned: Tuned,
    score: f64,
}

/// The candidates that make up the estimate, each with its share of the whole, the best of a cluster first.
pub struct Chosen(Vec<(f64, Scored)>);

pub struct Part {
    pub share: f64,
    pub curve: Curve,
    cluster: usize,
}

pub struct Spline {
    pub parts: Vec<Part>,
}

#[inline(never)]
pub fn candidates(sample: &Sample, bounds: Interval) -> Vec<Candidate> {
    let parts = clusters(sample, 0..sample.sorted.len());
    let owned: Vec<Sample> =
        if parts.len() > 1 { parts.into_iter().map(|places| sample.part(places)).collect() } else { Vec::new() };
    let samples: Vec<&Sample> = if owned.is_empty() { vec![sample] } else { owned.iter().collect() };
    let has_shape = |own: &Sample| own.weights.observations().total() >= LEAST_SIZE && own.size() > 1.5 && own.sd > 0.0;
    let largest = samples.iter().filter(|own| has_shape(own)).max_by(|a, b| a.size().total_cmp(&b.size()));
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
    let dispersion = ties::dispersion(sample);
    let mut candidates = Vec::new();
    for map in Map::all_for(sample) {
        for ends in known.choices() {
            let Some(domain) = Domain::new(map, &known, ends) else { continue };
            let bins = Bins::new(&domain, count / dispersion, sample.rounding.step, |x| {
                ties::count_below_when_spread(sample, known.bounds, x) / dispersion
            });
            candidates.push(Candidate { cluster, count, ends, domain, bins });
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
    Some(Candidate { cluster, count, ends, domain, bins })
}

impl Candidate {
    /// This is the slow step, of about a millisecond. Inlined, it would be compiled for size like its caller.
    #[inline(never)]
    pub fn scored(self) -> Option<Scored> {
        let tuned = Tuned::new(&self.bins)?;
        let cliffs = self.ends.iter().filter(|&&end| end != End::Tail).count();
        let score = tuned.fit.log_likelihood(&self.bins) - tuned.freedom - PRICE_OF_CLIFF * cliffs as f64;
        Some(Scored { candidate: self, tuned, score }).filter(|_| score.is_finite())
    }
}

impl Chosen {
    /// The density will have this `area`.
    pub fn new(mut all: Vec<Scored>, area: f64) -> Self {
        all.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut chosen = Vec::new();
        while let Some(best) = all.first() {
            let Candidate { cluster, count, ends, .. } = best.candidate;
            let top = best.score;
            let own = all.extract_if(.., |scored| scored.candidate.cluster == cluster);
            let mut kept: Vec<(f64, Scored)> = own.map(|scored| ((scored.score - top).exp(), scored)).collect();
            kept.retain(|(weight, scored)| *weight > LEAST_WEIGHT && scored.candidate.ends == ends);
            let sum: f64 = kept.iter().map(|(weight, _)| weight).sum();
            chosen.extend(kept.into_iter().map(|(weight, scored)| (weight / sum * count, scored)));
        }
        let total: f64 = chosen.iter().map(|(count, _)| count).sum();
        for (share, _) in &mut chosen {
            *share *= area / total;
        }
        Self(chosen)
    }

    /// With every λ multiplied by `factor`.
    pub fn spline(&self, factor: f64) -> Spline {
        let part = |(share, Scored { candidate, tuned, .. }): &(f64, Scored)| {
            let smoothness = tuned.smoothness.map(|own| (own + factor.ln()).min(26.0));
            let fit = Penalised::new(&candidate.bins, &smoothness, tuned.fit.coefficients)
                .unwrap_or_else(|| tuned.fit.clone());
            let curve = Curve::new(candidate.domain, smoothness, fit, candidate.bins.total);
            Part { share: *share, curve, cluster: candidate.cluster }
        };
        Spline { parts: self.0.iter().map(part).collect() }
    }
}

impl Spline {
    pub fn derivative(&self, order: usize, x: f64) -> f64 {
        self.parts.iter().map(|part| part.share * part.curve.derivative(order, x)).sum()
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
                |(part, own): (&Part, &f64)| part.share * (part.curve.variance(order, x) + (own - mean).powi(2));
            value += share * mean;
            variance += share * cluster.iter().zip(&own).map(spread).sum::<f64>();
        }
        Estimate { value, se: variance.sqrt() }
    }

    /// The parts' local bandwidths, averaged by what each adds to the density at x.
    pub fn bandwidth(&self, x: f64) -> f64 {
        let weighted = |part: &Part| Some(part.share * part.curve.derivative(0, x) * part.curve.bandwidth(x)?.ln());
        (self.parts.iter().filter_map(weighted).sum::<f64>() / self.derivative(0, x)).exp()
    }

    /// Ascending points that follow every part, with one just outside each cliff.
    pub fn grid(&self) -> Vec<f64> {
        let mut points = Vec::new();
        for (place, Part { curve, cluster, .. }) in self.parts.iter().enumerate() {
            let is_best = place == 0 || self.parts[place - 1].cluster != *cluster;
            let shares = curve.reach().points(if is_best { 300 } else { 50 });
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

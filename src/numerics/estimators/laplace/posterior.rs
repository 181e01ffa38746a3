//! The joint posterior ∝ prior(μ)·prior(σ)·σ⁻ⁿ·exp(−A(μ)/σ), with A(μ) = Σ|x − μ|.
//! It works in standard units, in which the maximum likelihood estimate is (0, 1), and with t = log σ.

use super::Estimate;
use super::simple::maximum_likelihood;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::{bisect, cumulative};
use crate::stats::sample::Sample;
use crate::stats::weights::Weights;

/// The data in standard units, with the prefix sums that give A in O(log n).
pub struct Deviations {
    pub mle: Estimate,
    pub(super) sorted: Vec<f64>,
    pub(super) weights: Weights,
    /// The weighted sum of the first k values, for k = 0…n.
    sums: Vec<f64>,
}

impl Deviations {
    pub fn new(sample: &Sample) -> Self {
        let mle = maximum_likelihood(sample);
        let sorted: Vec<f64> = sample.sorted.iter().map(|x| (x - mle.mu) / mle.sigma).collect();
        let sums = [&[0.0], &cumulative(&sample.weights.applied_to(&sorted))[..]].concat();
        Self { mle, sorted, weights: sample.weights.clone(), sums }
    }

    pub fn size(&self) -> f64 {
        self.weights.total()
    }

    pub fn total(&self, mu: f64) -> f64 {
        let below = self.sorted.partition_point(|&x| x < mu);
        (2.0 * self.weights.before(below) - self.size()) * mu + self.sums[self.sorted.len()] - 2.0 * self.sums[below]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum LocationPrior {
    Uniform { lower: f64, upper: f64 },
    Normal { mean: f64, sd: f64 },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ScalePrior {
    /// The limits of t.
    Uniform {
        lower: f64,
        upper: f64,
    },
    InverseGamma {
        shape: f64,
        scale: f64,
    },
}

impl LocationPrior {
    pub fn support(self) -> Interval {
        if let Self::Uniform { lower, upper } = self { Interval::new(lower, upper) } else { Interval::UNBOUNDED }
    }

    pub fn log_density(self, mu: f64) -> f64 {
        match self {
            Self::Uniform { lower, upper } if mu < lower || mu > upper => f64::NEG_INFINITY,
            Self::Uniform { .. } => 0.0,
            Self::Normal { mean, sd } => -0.5 * ((mu - mean) / sd).powi(2),
        }
    }
}

impl ScalePrior {
    pub fn support(self) -> Interval {
        if let Self::Uniform { lower, upper } = self { Interval::new(lower, upper) } else { Interval::UNBOUNDED }
    }

    /// On its support, the prior of t is exp(−shape·t − scale·e⁻ᵗ).
    fn shape(self) -> f64 {
        if let Self::InverseGamma { shape, .. } = self { shape } else { -1.0 }
    }

    fn scale(self) -> f64 {
        if let Self::InverseGamma { scale, .. } = self { scale } else { 0.0 }
    }
}

#[derive(Clone, Copy)]
pub struct Posterior<'a> {
    pub data: &'a Deviations,
    pub(super) location: LocationPrior,
    pub(super) scale: ScalePrior,
}

impl<'a> Posterior<'a> {
    /// `None` for a prior so narrow and so far from the data that floating point cannot hold both.
    pub fn new(data: &'a Deviations, mu: &Law, sigma: &Law) -> Option<Self> {
        let Estimate { mu: centre, sigma: unit, .. } = data.mle;
        let (location, middle, width) = match *mu {
            Law::Uniform { lower, upper } => {
                let lower = (lower - centre) / unit;
                let upper = (upper - centre) / unit;
                (LocationPrior::Uniform { lower, upper }, 0f64.clamp(lower, upper), upper - lower)
            }
            Law::Normal { mean, sd } => {
                let mean = (mean - centre) / unit;
                let sd = sd / unit;
                (LocationPrior::Normal { mean, sd }, mean, sd)
            }
            _ => return None,
        };
        let (scale, largest) = match *sigma {
            Law::Uniform { lower, upper } => (
                ScalePrior::Uniform { lower: (lower / unit).ln().max(-200.0), upper: (upper / unit).ln() },
                upper / unit,
            ),
            Law::InverseGamma { shape, scale } => {
                (ScalePrior::InverseGamma { shape, scale: scale / unit }, f64::INFINITY)
            }
            _ => return None,
        };
        let is_resolved = width > 1e-9 * middle.abs().max(1.0) && largest > 1e-11 * data.total(middle);
        is_resolved.then_some(Self { data, location, scale })
    }

    /// The terms of the log density that involve t, given A(μ).
    pub(super) fn log_scale_part(&self, t: f64, deviation: f64) -> f64 {
        let Interval { low: lower, high: upper } = self.scale.support();
        let shape = self.scale.shape();
        let scale = self.scale.scale();
        if t < lower || t > upper {
            f64::NEG_INFINITY
        } else {
            -(self.data.size() + shape) * t - (deviation + scale) * (-t).exp()
        }
    }

    /// Of (μ, t), up to a constant.
    pub fn log_density(&self, mu: f64, t: f64) -> f64 {
        self.location.log_density(mu) + self.log_scale_part(t, self.data.total(mu))
    }

    /// The most probable μ, given t.
    pub fn best_location(&self, t: f64) -> f64 {
        let (mean, sd) = match self.location {
            LocationPrior::Uniform { lower, upper } => return 0f64.clamp(lower, upper),
            LocationPrior::Normal { mean, sd } => (mean, sd),
        };
        // With k values below μ, the log density's slope vanishes at `level(k)`, which falls as k grows.
        let values = &self.data.sorted;
        let pull = sd * sd * (-t).exp();
        let level = |k: usize| mean + pull * (self.data.size() - 2.0 * self.data.weights.before(k));
        let mut below = 0;
        let mut above = values.len();
        while below < above {
            let k = below.midpoint(above);
            if level(k) > values[k] { below = k + 1 } else { above = k }
        }
        below.checked_sub(1).map_or(level(0), |last| level(below).max(values[last]))
    }

    /// The most probable t, given μ.
    pub(super) fn best_log_scale(&self, mu: f64) -> f64 {
        let Interval { low: lower, high: upper } = self.scale.support();
        let shape = self.scale.shape();
        let scale = self.scale.scale();
        ((self.data.total(mu) + scale) / (self.data.size() + shape)).ln().clamp(lower, upper)
    }

    /// The log density along the ridge of best locations.
    pub fn profile(&self, t: f64) -> f64 {
        self.log_density(self.best_location(t), t)
    }

    /// About the posterior SD of t where no limit of the prior cuts it.
    pub(super) fn log_scale_width(&self) -> f64 {
        (self.data.size() + self.scale.shape() + 1.0).sqrt().recip()
    }

    /// The interval of μ in which the log density at this t is above `level`, if there is one.
    pub fn locations_above(&self, level: f64, t: f64) -> Option<Interval> {
        let best = self.best_location(t);
        let holds = |mu: f64| self.log_density(mu, t) >= level;
        let step = t.exp() / self.data.size();
        holds(best).then(|| Interval::new(edge(best, -step, holds), edge(best, step, holds)))
    }
}

/// Where `holds` ends, going from `start` in the direction of `step`, to a ten-thousandth of the distance.
pub(super) fn edge(start: f64, mut step: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..200 {
        if holds(start + step) { step *= 2.0 } else { break }
    }
    for _ in 0..50 {
        if holds(start + step / 2.0) { break } else { step /= 2.0 }
    }
    bisect(start + step / 2.0, start + step, 12, holds)
}

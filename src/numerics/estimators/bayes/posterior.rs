//! The joint posterior ∝ prior(μ)·prior(σ)·σ⁻ⁿ·exp(−A(μ)/σᵏ). For the Laplace law k = 1 and A(μ) = Σ|x − μ|; for the
//! normal law k = 2 and A(μ) = Σ(x − μ)²/2.
//! It works in standard units, in which the maximum likelihood estimate is (0, 1), and with t = log σ.

use super::Estimate;
use super::exact::Exact;
use super::gibbs::Gibbs;
use super::model::StandardModel;
use super::target::{PosteriorSummary, Start, Target};
use crate::stats::chain::Chain;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::{bisect, cumulative};
use crate::stats::random::{self, FastRng};
use crate::stats::sample::Sample;
use crate::stats::weights::Weights;

/// The data in standard units, with the sums that give A quickly.
pub struct Deviations {
    pub model: StandardModel,
    /// What 0 and 1 stand for. It is the maximum likelihood estimate, as far as the data give one.
    pub units: Estimate,
    n: f64,
    /// The values at which A has a kink, which the normal law's has nowhere.
    pub(super) sorted: Vec<f64>,
    pub(super) weights: Weights,
    /// The weighted sum of the first k of them, for k = 0…n.
    sums: Vec<f64>,
    /// The normal law's A(0).
    least: f64,
}

impl Deviations {
    pub fn new(model: StandardModel, sample: &Sample) -> Self {
        Self::of_any(model, Some(sample), Estimate::UNDEFINED)
    }

    /// This also takes no values, or equal ones. The `usual` units then stand in.
    pub fn of_any(model: StandardModel, sample: Option<&Sample>, usual: Estimate) -> Self {
        let mle = sample.map_or(usual, |sample| model.maximum_likelihood(sample));
        let units = if mle.sigma > 0.0 { mle } else { Estimate { mu: mle.mu, ..usual } };
        let n = sample.map_or(0.0, Sample::size);
        let kinked = if model == StandardModel::Laplace { sample } else { None };
        let sorted: Vec<f64> =
            kinked.iter().flat_map(|sample| &sample.sorted).map(|x| (x - units.mu) / units.sigma).collect();
        let weights = kinked.map_or(Weights::equal(0), |sample| sample.weights.clone());
        let sums = [&[0.0], &cumulative(&weights.applied_to(&sorted))[..]].concat();
        Self { model, units, n, sorted, weights, sums, least: if mle.sigma > 0.0 { n / 2.0 } else { 0.0 } }
    }

    pub fn size(&self) -> f64 {
        self.n
    }

    /// The power k to which the deviations are raised.
    pub fn power(&self) -> f64 {
        if self.model == StandardModel::Normal { 2.0 } else { 1.0 }
    }

    /// The total deviation A(μ).
    pub fn total(&self, mu: f64) -> f64 {
        if self.model == StandardModel::Normal {
            return self.least + self.n * mu * mu / 2.0;
        }
        let below = self.sorted.partition_point(|&x| x < mu);
        (2.0 * self.weights.before(below) - self.n) * mu + self.sums[self.sorted.len()] - 2.0 * self.sums[below]
    }

    /// A′(μ), where so many of the sorted values lie below μ.
    pub(super) fn slope(&self, mu: f64, below: usize) -> f64 {
        if self.model == StandardModel::Normal { self.n * mu } else { 2.0 * self.weights.before(below) - self.n }
    }

    /// The likelihood of μ at its best σ, over its maximum. In the data's units.
    pub fn location_likelihood(&self, mu: f64) -> f64 {
        (self.total((mu - self.units.mu) / self.units.sigma) / self.total(0.0)).powf(-self.n / self.power())
    }

    /// The likelihood of σ as a share of its maximum, with μ at its best.
    pub fn scale_likelihood(&self, sigma: f64) -> f64 {
        let ratio = self.units.sigma / sigma;
        (self.n * (ratio.ln() + (1.0 - ratio.powf(self.power())) / self.power())).exp()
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
    /// For a σ that is measured in this `unit`. `None` for a law that is no prior for σ.
    pub fn new(sigma: &Law, unit: f64) -> Option<Self> {
        match *sigma {
            Law::Uniform { lower, upper } => {
                Some(Self::Uniform { lower: (lower / unit).ln().max(-200.0), upper: (upper / unit).ln() })
            }
            Law::InverseGamma { shape, scale } => Some(Self::InverseGamma { shape, scale: scale / unit }),
            _ => None,
        }
    }

    /// The log density of t, up to a constant.
    pub fn log_density(self, t: f64) -> f64 {
        if self.support().contains(t) { -self.shape() * t - self.scale() * (-t).exp() } else { f64::NEG_INFINITY }
    }

    pub fn slope(self, t: f64) -> f64 {
        self.scale() * (-t).exp() - self.shape()
    }

    pub fn support(self) -> Interval {
        if let Self::Uniform { lower, upper } = self { Interval::new(lower, upper) } else { Interval::UNBOUNDED }
    }

    /// On its support, the prior of t is exp(−shape·t − scale·e⁻ᵗ).
    pub fn shape(self) -> f64 {
        if let Self::InverseGamma { shape, .. } = self { shape } else { -1.0 }
    }

    pub fn scale(self) -> f64 {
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
    /// Returns `None` for a prior so narrow and so far from the data that floating point cannot hold both.
    pub fn new(data: &'a Deviations, mu: &Law, sigma: &Law) -> Option<Self> {
        let Estimate { mu: centre, sigma: unit, .. } = data.units;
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
        let scale = ScalePrior::new(sigma, unit)?;
        let largest = scale.support().high.exp();
        let is_resolved =
            width > 1e-9 * middle.abs().max(1.0) && largest.powf(data.power()) > 1e-11 * data.total(middle);
        is_resolved.then_some(Self { data, location, scale })
    }

    /// Converts a point to μ and σ.
    pub(super) fn in_data_units(&self, [mu, t]: [f64; 2]) -> [f64; 2] {
        let units = self.data.units;
        [units.mu + units.sigma * mu, units.sigma * t.exp()]
    }

    /// The terms of the log density that involve t, given A(μ).
    pub(super) fn log_scale_part(&self, t: f64, deviation: f64) -> f64 {
        let Interval { low: lower, high: upper } = self.scale.support();
        let shape = self.scale.shape();
        let scale = self.scale.scale();
        if t < lower || t > upper {
            f64::NEG_INFINITY
        } else {
            let rate = (-t).exp();
            let misfit = if self.data.model == StandardModel::Normal { deviation * rate } else { deviation };
            -(self.data.size() + shape) * t - (misfit + scale) * rate
        }
    }

    /// The log density of (μ, t), up to a constant.
    pub fn log_density(&self, mu: f64, t: f64) -> f64 {
        self.location.log_density(mu) + self.log_scale_part(t, self.data.total(mu))
    }

    /// The most probable μ, given t.
    pub fn best_location(&self, t: f64) -> f64 {
        let (mean, sd) = match self.location {
            LocationPrior::Uniform { lower, upper } => return 0f64.clamp(lower, upper),
            LocationPrior::Normal { mean, sd } => (mean, sd),
        };
        if self.data.model == StandardModel::Normal {
            return mean / (1.0 + self.data.size() * (sd * (-t).exp()).powi(2));
        }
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
        let deviation = self.data.total(mu);
        let count = self.data.size() + shape;
        let sigma = match self.data.model {
            // Under a uniform prior, one value or none leave the greatest σ the most probable.
            _ if count <= 0.0 => f64::INFINITY,
            StandardModel::Normal => (scale + (scale * scale + 8.0 * count * deviation).sqrt()) / (2.0 * count),
            _ => (deviation + scale) / count,
        };
        sigma.ln().clamp(lower, upper)
    }

    /// The log density along the ridge of best locations.
    pub fn profile(&self, t: f64) -> f64 {
        self.log_density(self.best_location(t), t)
    }

    /// This is about the posterior SD of t where no limit of the prior cuts it.
    pub(super) fn log_scale_width(&self) -> f64 {
        (self.data.power() * self.data.size() + self.scale.shape() + 1.0).max(1.0).sqrt().recip()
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

/// The coordinates are μ in the data's standard units, and t.
impl<'a> Target<'a> for Posterior<'a> {
    fn dimension(&self) -> usize {
        2
    }

    fn log_density(&self, point: &[f64]) -> f64 {
        self.log_density(point[0], point[1])
    }

    fn gradient(&self, point: &[f64], into: &mut [f64]) -> f64 {
        let (mu, t, data) = (point[0], point[1], self.data);
        let of_prior =
            if let LocationPrior::Normal { mean, sd } = self.location { (mean - mu) / (sd * sd) } else { 0.0 };
        let rate = (-data.power() * t).exp();
        into[0] = of_prior - rate * data.slope(mu, data.sorted.partition_point(|&x| x < mu));
        into[1] = self.scale.slope(t) - data.size() + data.power() * rate * data.total(mu);
        self.log_density(mu, t)
    }

    fn support(&self, coordinate: usize) -> Interval {
        if coordinate == 0 { self.location.support() } else { self.scale.support() }
    }

    fn point_of(&self, parameters: &[f64]) -> Vec<f64> {
        let units = self.data.units;
        vec![(parameters[0] - units.mu) / units.sigma, (parameters[1] / units.sigma).ln()]
    }

    fn write_parameters(&self, point: &[f64], into: &mut [f64]) {
        into.copy_from_slice(&self.in_data_units([point[0], point[1]]));
    }

    fn unit(&self) -> f64 {
        self.data.units.sigma
    }

    fn first_point(&self, start: &Start, rng: &mut FastRng) -> Vec<f64> {
        let error = start.scatter / self.data.size().max(1.0).sqrt();
        let centre = self.point_of(&start.around).into_iter();
        let supports = [self.location.support(), self.scale.support()];
        centre.zip(supports).map(|(value, support)| support.clamp(value + error * random::normal(rng))).collect()
    }

    fn gibbs(&self, start: &Start, rng: FastRng) -> Box<dyn Chain + '_> {
        Box::new(Gibbs::new(*self, start, rng))
    }

    fn summary(&self, _: &Start) -> Box<dyn PosteriorSummary + 'a> {
        Box::new(Exact::new(*self))
    }
}

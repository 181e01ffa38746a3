//! A posterior of any number of parameters: as the samplers see it, and summed up.

use super::general::{CoordinateSlices, Sampled};
use super::marginal::Marginal;
use crate::stats::chain::Chain;
use crate::stats::interval::Interval;
use crate::stats::random::FastRng;
use crate::stats::sample::MeanAndSd;

/// Where a chain begins: so many standard errors around these values of the parameters, and inside the priors.
#[derive(Clone)]
pub struct Start {
    pub around: Vec<f64>,
    pub scatter: f64,
}

/// A log density over points, whose coordinates stand for the parameters on scales that suit a sampler.
pub trait Target<'a> {
    fn dimension(&self) -> usize;

    /// This is exact up to a constant.
    fn log_density(&self, point: &[f64]) -> f64;

    /// Writes the gradient, and gives the log density too. A model overrides these central differences where it can.
    fn gradient(&self, point: &[f64], into: &mut [f64]) -> f64 {
        const STEP: f64 = 1e-6;
        let mut moved = point.to_vec();
        for (place, slope) in into.iter_mut().enumerate() {
            let [above, below, _] = [STEP, -STEP, 0.0].map(|step| {
                moved[place] = point[place] + step;
                self.log_density(&moved)
            });
            *slope = (above - below) / (2.0 * STEP);
        }
        self.log_density(point)
    }

    /// Outside this range of a coordinate the density is 0.
    fn support(&self, _coordinate: usize) -> Interval {
        Interval::UNBOUNDED
    }

    fn point_of(&self, parameters: &[f64]) -> Vec<f64>;

    fn write_parameters(&self, point: &[f64], into: &mut [f64]);

    fn parameters_at(&self, point: &[f64]) -> Vec<f64> {
        let mut parameters = vec![0.0; point.len()];
        self.write_parameters(point, &mut parameters);
        parameters
    }

    /// How far the first parameter moves when its coordinate moves by 1.
    fn unit(&self) -> f64;

    fn first_point(&self, start: &Start, rng: &mut FastRng) -> Vec<f64>;

    /// A model overrides this where it knows its conditional laws.
    fn gibbs(&self, start: &Start, rng: FastRng) -> Box<dyn Chain + '_> {
        Box::new(CoordinateSlices::new(self, start, 0.5, rng))
    }

    /// A model overrides this where it has an exact posterior.
    fn summary(&self, start: &Start) -> Box<dyn PosteriorSummary + 'a> {
        Box::new(Sampled::new(self, start))
    }
}

pub trait PosteriorSummary {
    /// There is one pair for each parameter.
    fn means_and_sds(&self) -> Vec<MeanAndSd>;

    /// Returns `None` for a posterior too narrow for floating point.
    fn marginal(&self, parameter: usize) -> Option<Marginal>;

    /// The posterior probability that a parameter lies below this value, or NaN where floating point cannot tell.
    fn share_below(&self, parameter: usize, value: f64) -> f64 {
        let below = Interval::new(f64::NEG_INFINITY, value);
        self.marginal(parameter).map_or(f64::NAN, |marginal| marginal.probability(below))
    }

    /// Values of the parameters that lie evenly through the posterior, in the order of the `first` parameter.
    fn typical_values(&self, first: &Marginal, count: usize) -> Vec<Vec<f64>>;
}

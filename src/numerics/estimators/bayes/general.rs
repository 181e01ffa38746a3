//! What serves a model that has no closed forms: a posterior made of its law and its priors, a sampler, and a summary.

use super::marginal::{Link, Marginal};
use super::target::{PosteriorSummary, Start, Target};
use crate::stats::chain::Chain;
use crate::stats::law::Law;
use crate::stats::normal;
use crate::stats::numeric::{extent, thin};
use crate::stats::random::{self, FastRng, Purpose, Streams};
use crate::stats::sample::{MeanAndSd, Sample};
use crate::stats::slice::slice_step;
use crate::stats::weights::Weights;

const WARMUP: usize = 200;
const DRAWS: usize = 3000;

/// One parameter. Its coordinate is its linked value over `unit`.
pub struct Coordinate {
    pub prior: Law,
    pub link: Link,
    /// On the linked scale, about what one observation leaves uncertain.
    pub unit: f64,
}

pub struct GeneralPosterior<'a> {
    pub coordinates: Vec<Coordinate>,
    /// The law of one observation, given the parameters.
    pub law: &'a dyn Fn(&[f64]) -> Law,
    /// This is `None` before the first observation.
    pub sample: Option<&'a Sample>,
}

pub fn log_likelihood(law: &Law, sample: &Sample) -> f64 {
    sample.size() * sample.mean_of(|x| law.pdf(x).max(f64::MIN_POSITIVE).ln())
}

impl<'a> Target<'a> for GeneralPosterior<'a> {
    fn dimension(&self) -> usize {
        self.coordinates.len()
    }

    fn log_density(&self, point: &[f64]) -> f64 {
        let mut parameters = vec![0.0; point.len()];
        self.write_parameters(point, &mut parameters);
        let of_prior = |(own, &value): (&Coordinate, &f64)| (own.prior.pdf(value) * own.link.stretch(value)).ln();
        let log_prior: f64 = self.coordinates.iter().zip(&parameters).map(of_prior).sum();
        if !log_prior.is_finite() {
            return f64::NEG_INFINITY;
        }
        log_prior + self.sample.map_or(0.0, |sample| log_likelihood(&(self.law)(&parameters), sample))
    }

    fn point_of(&self, parameters: &[f64]) -> Vec<f64> {
        self.coordinates.iter().zip(parameters).map(|(own, &value)| own.link.forward(value) / own.unit).collect()
    }

    fn write_parameters(&self, point: &[f64], into: &mut [f64]) {
        for ((own, coordinate), parameter) in self.coordinates.iter().zip(point).zip(into) {
            *parameter = own.link.backward(coordinate * own.unit);
        }
    }

    fn unit(&self) -> f64 {
        self.coordinates[0].unit
    }

    fn first_point(&self, start: &Start, rng: &mut FastRng) -> Vec<f64> {
        let error = start.scatter / self.sample.map_or(1.0, Sample::size).sqrt();
        let scattered = |(own, &value): (&Coordinate, &f64)| {
            let value = own.link.backward(own.link.forward(value) + error * own.unit * random::normal(rng));
            own.prior.central(1e-6).clamp(value)
        };
        self.point_of(&self.coordinates.iter().zip(&start.around).map(scattered).collect::<Vec<_>>())
    }
}

/// Gibbs sampling with one slice step for each coordinate.
pub struct CoordinateSlices<'t, T: ?Sized> {
    target: &'t T,
    point: Vec<f64>,
    rng: FastRng,
    /// A guess at the spread of a coordinate.
    width: f64,
}

impl<'t, 'a, T: Target<'a> + ?Sized> CoordinateSlices<'t, T> {
    pub fn new(target: &'t T, start: &Start, width: f64, mut rng: FastRng) -> Self {
        Self { target, point: target.first_point(start, &mut rng), rng, width }
    }
}

impl<'a, T: Target<'a> + ?Sized> Chain for CoordinateSlices<'_, T> {
    fn advance(&mut self) {
        for place in 0..self.point.len() {
            self.point[place] = slice_step(self.point[place], self.width, &mut self.rng, |coordinate| {
                self.point[place] = coordinate;
                self.target.log_density(&self.point)
            });
        }
    }

    fn read(&self, into: &mut [f64]) {
        self.target.write_parameters(&self.point, into);
    }
}

/// A posterior summed up by a chain of its own, which is the same whatever the scene's seed.
pub struct Sampled {
    /// The draws are in the order of the first parameter.
    draws: Vec<Vec<f64>>,
}

impl Sampled {
    pub fn new<'a>(target: &(impl Target<'a> + ?Sized), start: &Start) -> Self {
        let mut chain = target.gibbs(start, Streams::default().fast(Purpose::Chain, 0));
        let next = |_| {
            let mut parameters = vec![0.0; target.dimension()];
            chain.advance();
            chain.read(&mut parameters);
            parameters
        };
        let mut draws = (0..WARMUP + DRAWS).map(next).collect::<Vec<_>>().split_off(WARMUP);
        draws.sort_by(|one, other| one[0].total_cmp(&other[0]));
        Self { draws }
    }

    fn draws_of(&self, parameter: usize) -> Vec<f64> {
        self.draws.iter().map(|draw| draw[parameter]).collect()
    }
}

impl PosteriorSummary for Sampled {
    fn means_and_sds(&self) -> Vec<MeanAndSd> {
        let of = |parameter: usize| MeanAndSd::weighted(&self.draws_of(parameter), &Weights::equal(DRAWS));
        (0..self.draws[0].len()).map(of).collect()
    }

    /// A kernel estimate with the normal rule's bandwidth.
    fn marginal(&self, parameter: usize) -> Option<Marginal> {
        let draws = self.draws_of(parameter);
        let h = 1.06 * Sample::new(&draws).robust_scale() * (DRAWS as f64).powf(-0.2);
        let points = extent(draws.iter().copied())?.widened(3.0 * h).points(200);
        Marginal::new(Link::Identity, points, |x| draws.iter().map(|draw| normal::pdf((x - draw) / h)).sum())
    }

    fn typical_values(&self, _: &Marginal, count: usize) -> Vec<Vec<f64>> {
        thin(&(0..DRAWS).collect::<Vec<_>>(), count).into_iter().map(|place| self.draws[place].clone()).collect()
    }
}

//! The posterior of a Bernoulli chance or a Poisson mean. Under a beta, gamma or uniform prior it is a beta or a gamma
//! law, cut off where a uniform prior ends.

use super::marginal::{Link, Marginal, crowded_points};
use super::model::StandardModel;
use super::posterior::edge;
use super::target::{PosteriorSummary, Start, Target};
use crate::stats::chain::Chain;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::{area, midpoints};
use crate::stats::random::{self, FastRng, Rng};
use crate::stats::sample::MeanAndSd;
use crate::stats::slice::slice_step;

/// How many log units under its peak the posterior is followed.
const DEPTH: f64 = 25.0;

/// ∝ μ^(a−1)·(1 − μ)^(b−1) or μ^(a−1)·e^(−bμ), on its support.
#[derive(Clone, Copy)]
pub struct Rate {
    pub model: StandardModel,
    a: f64,
    b: f64,
    support: Interval,
    is_conjugate: bool,
}

impl Rate {
    /// The posterior after n values with this sum, or `None` for a prior that does not suit the model.
    pub fn new(model: StandardModel, prior: &Law, n: f64, sum: f64) -> Option<Self> {
        let (a, b) = match (model, prior) {
            (StandardModel::Bernoulli, &Law::Beta { a, b })
            | (StandardModel::Poisson, &Law::Gamma { shape: a, rate: b }) => (a, b),
            (StandardModel::Bernoulli, Law::Uniform { .. }) => (1.0, 1.0),
            (StandardModel::Poisson, Law::Uniform { .. }) => (1.0, 0.0),
            _ => return None,
        };
        let support = prior.support();
        let b = b + if model == StandardModel::Bernoulli { (n - sum).max(0.0) } else { n };
        let is_conjugate = !matches!(prior, Law::Uniform { .. });
        (support.within(model.range()) == support).then_some(Self { model, a: a + sum, b, support, is_conjugate })
    }

    fn link(&self) -> Link {
        self.model.link()
    }

    fn linked_support(&self) -> Interval {
        Interval::new(self.link().forward(self.support.low), self.link().forward(self.support.high))
    }

    fn linked_mode(&self) -> f64 {
        self.linked_support().clamp((self.a / self.b).ln())
    }

    /// This is about the SD of the linked μ.
    fn linked_width(&self) -> f64 {
        let variance = 1.0 / self.a + if self.model == StandardModel::Bernoulli { 1.0 / self.b } else { 0.0 };
        variance.sqrt().min(self.linked_support().width())
    }

    /// The log density of the linked μ, in which it is concave. It is 0 at the mode, so that large counts lose no
    /// digits.
    fn linked_log_density(&self, u: f64) -> f64 {
        let mode = self.linked_mode();
        let log_one_plus_exp = |u: f64| u.max(0.0) + (-u.abs()).exp().ln_1p();
        match self.model {
            _ if !self.linked_support().contains(u) => f64::NEG_INFINITY,
            StandardModel::Bernoulli => {
                self.a * (u - mode) - (self.a + self.b) * (log_one_plus_exp(u) - log_one_plus_exp(mode))
            }
            _ => self.a * (u - mode) - self.b * mode.exp() * (u - mode).exp_m1(),
        }
    }

    /// The log density of μ itself, up to a constant.
    pub fn log_density(&self, mu: f64) -> f64 {
        let link = self.link();
        if link.stretch(mu) > 0.0 {
            self.linked_log_density(link.forward(mu)) - link.stretch(mu).ln()
        } else {
            f64::NEG_INFINITY
        }
    }

    fn points(&self) -> Vec<f64> {
        let mode = self.linked_mode();
        let is_high = |u: f64| self.linked_log_density(u) >= -DEPTH;
        let support = self.linked_support();
        let end =
            |limit: f64, step: f64| if limit.is_finite() && is_high(limit) { limit } else { edge(mode, step, is_high) };
        let range = Interval::new(end(support.low, -self.linked_width()), end(support.high, self.linked_width()));
        crowded_points(mode, self.linked_width().min(range.width()).min(1.0), range, 1501)
    }

    fn mean_and_sd(&self) -> MeanAndSd {
        let Self { a, b, .. } = *self;
        let law =
            if self.model == StandardModel::Bernoulli { Law::Beta { a, b } } else { Law::Gamma { shape: a, rate: b } };
        if self.is_conjugate { law.mean_and_sd() } else { self.integrated_moments() }
    }

    fn integrated_moments(&self) -> MeanAndSd {
        let points = self.points();
        let integral = |term: &dyn Fn(f64) -> f64| {
            let heights: Vec<f64> =
                points.iter().map(|&u| term(self.link().backward(u)) * self.linked_log_density(u).exp()).collect();
            area(&points, &heights)
        };
        let total = integral(&|_| 1.0);
        let mean = integral(&|mu| mu) / total;
        MeanAndSd { mean, sd: (integral(&|mu| (mu - mean).powi(2)) / total).sqrt() }
    }

    /// A μ that lies `scatter` SDs around `start`, well inside the prior.
    fn place(&self, start: f64, scatter: f64, rng: &mut impl Rng) -> f64 {
        let linked =
            self.link().forward(start).clamp(-30.0, if self.model == StandardModel::Bernoulli { 30.0 } else { 100.0 });
        let scattered = linked + scatter * self.linked_width().min(1.0) * random::normal(rng);
        let support = self.linked_support();
        self.link().backward(support.widened(-1e-6 * support.width().min(1.0)).clamp(scattered))
    }
}

/// The one coordinate is μ itself.
impl<'a> Target<'a> for Rate {
    fn dimension(&self) -> usize {
        1
    }

    fn log_density(&self, point: &[f64]) -> f64 {
        self.log_density(point[0])
    }

    fn gradient(&self, point: &[f64], into: &mut [f64]) -> f64 {
        let of_failures =
            if self.model == StandardModel::Bernoulli { (self.b - 1.0) / (1.0 - point[0]) } else { self.b };
        into[0] = (self.a - 1.0) / point[0] - of_failures;
        self.log_density(point[0])
    }

    fn support(&self, _: usize) -> Interval {
        self.support
    }

    fn point_of(&self, parameters: &[f64]) -> Vec<f64> {
        parameters.to_vec()
    }

    fn write_parameters(&self, point: &[f64], into: &mut [f64]) {
        into.copy_from_slice(point);
    }

    fn unit(&self) -> f64 {
        1.0
    }

    fn first_point(&self, start: &Start, rng: &mut FastRng) -> Vec<f64> {
        vec![self.place(start.around[0], start.scatter, rng)]
    }

    fn gibbs(&self, start: &Start, rng: FastRng) -> Box<dyn Chain + '_> {
        Box::new(Slices::new(*self, start.around[0], start.scatter, rng))
    }

    fn summary(&self, _: &Start) -> Box<dyn PosteriorSummary + 'a> {
        Box::new(*self)
    }
}

impl PosteriorSummary for Rate {
    fn means_and_sds(&self) -> Vec<MeanAndSd> {
        vec![self.mean_and_sd()]
    }

    fn marginal(&self, _: usize) -> Option<Marginal> {
        Marginal::new(self.link(), self.points(), |u| self.linked_log_density(u).exp())
    }

    fn typical_values(&self, first: &Marginal, count: usize) -> Vec<Vec<f64>> {
        midpoints(0.0, 1.0, count).into_iter().map(|share| vec![first.quantile(share)]).collect()
    }
}

/// With one parameter, Gibbs sampling is one slice step.
struct Slices {
    posterior: Rate,
    rng: FastRng,
    linked: f64,
}

impl Slices {
    fn new(posterior: Rate, start: f64, scatter: f64, mut rng: FastRng) -> Self {
        Self { linked: posterior.link().forward(posterior.place(start, scatter, &mut rng)), posterior, rng }
    }
}

impl Chain for Slices {
    fn advance(&mut self) {
        let posterior = &self.posterior;
        self.linked =
            slice_step(self.linked, 3.0 * posterior.linked_width(), &mut self.rng, |u| posterior.linked_log_density(u));
    }

    fn read(&self, into: &mut [f64]) {
        into[0] = self.posterior.link().backward(self.linked);
    }
}

//! Rules for a kernel estimate's bandwidth. The optimum for derivative r is
//! h = [(2r + 1)·R(K⁽ʳ⁾)/(μ₂²·|ψ₂ᵣ₊₄|·n)]^(1/(2r+5)), with ψₘ = ∫f⁽ᵐ⁾f; rules differ in how they estimate ψ.
//! Everything is worked in units of the sample's robust scale.

mod cross_validation;
mod pairs;

use std::f64::consts::PI;

use self::pairs::{Pairs, REACH};
use super::kernel::Shape;
use crate::stats::normal;
use crate::stats::numeric::{factorial, logspace};
use crate::stats::sample::Sample;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    Plugin,
    Normal,
    Silverman,
    Ucv,
    Bcv,
    Scv,
}

impl Rule {
    /// Whether it searches over many bandwidths, which takes a while.
    pub fn is_slow(self) -> bool {
        matches!(self, Self::Ucv | Self::Bcv | Self::Scv)
    }
}

/// What a rule minimises, against the bandwidth.
#[derive(Clone, Debug, Default)]
pub struct Criterion {
    pub bandwidths: Vec<f64>,
    pub scores: Vec<f64>,
}

impl Criterion {
    fn scaled(&self, across: f64, down: f64) -> Self {
        Self {
            bandwidths: self.bandwidths.iter().map(|h| h * across).collect(),
            scores: self.scores.iter().map(|score| score / down).collect(),
        }
    }
}

/// What a rule makes of a sample, for the Gaussian kernel.
#[derive(Clone, Debug)]
pub struct Choice {
    rule: Rule,
    order: usize,
    gaussian: f64,
    /// The least kernel SD that does not resolve the rounding of the data.
    floor: f64,
    /// This is empty for Silverman's rule.
    criterion: Criterion,
}

impl Choice {
    pub fn new(sample: &Sample, rule: Rule, order: usize) -> Self {
        let scale = sample.robust_scale();
        let n = sample.size();
        let (h, criterion) = match rule {
            Rule::Normal => minimise_amise(normal_psi(2 * order + 4), order, n),
            Rule::Plugin => minimise_amise(plugin_psi(sample, order), order, n),
            Rule::Silverman => (0.9 * sample.scale_by(1.34) / scale * n.powf(-0.2), Criterion::default()),
            Rule::Ucv => cross_validation::unbiased(sample, order),
            Rule::Bcv => widened_for(order, n, cross_validation::biased(sample)),
            Rule::Scv => widened_for(order, n, cross_validation::smoothed(sample)),
        };
        let floor = (0.5 + 0.15 * order as f64) * sample.rounding.step;
        Self {
            rule,
            order,
            gaussian: h * scale,
            floor,
            criterion: criterion.scaled(scale, scale.powi(2 * order as i32 + 1)),
        }
    }

    fn conversion(&self, shape: Shape) -> f64 {
        match self.rule {
            Rule::Silverman => shape.variance().sqrt().recip(),
            _ => optimum(shape, self.order, 1.0, 1.0) / optimum(Shape::Gaussian, self.order, 1.0, 1.0),
        }
    }

    fn floor(&self, shape: Shape) -> f64 {
        self.floor / shape.variance().sqrt()
    }

    pub fn bandwidth(&self, shape: Shape) -> f64 {
        (self.gaussian * self.conversion(shape)).max(self.floor(shape))
    }

    pub fn is_floored(&self, shape: Shape) -> bool {
        self.gaussian * self.conversion(shape) < self.floor(shape)
    }

    pub fn criterion(&self, shape: Shape) -> Criterion {
        self.criterion.scaled(self.conversion(shape), 1.0)
    }
}

fn optimum(shape: Shape, order: usize, psi: f64, n: f64) -> f64 {
    let power = (2 * order + 1) as f64;
    (power * shape.roughness(order) / (shape.variance().powi(2) * psi.abs() * n)).powf(1.0 / (power + 4.0))
}

fn minimise_amise(psi: f64, order: usize, n: f64) -> (f64, Criterion) {
    let best = optimum(Shape::Gaussian, order, psi, n);
    let roughness = Shape::Gaussian.roughness(order);
    let amise = |h: &f64| h.powi(4) * psi.abs() / 4.0 + roughness / (n * h.powi(2 * order as i32 + 1));
    let bandwidths = logspace(best / 4.0, best * 4.0, 61);
    (best, Criterion { scores: bandwidths.iter().map(amise).collect(), bandwidths })
}

fn normal_psi(m: usize) -> f64 {
    (-1f64).powi(m as i32 / 2) * factorial(m) / (2f64.powi(m as i32 + 1) * factorial(m / 2) * PI.sqrt())
}

/// The two-stage plug-in estimate of ψ₂ᵣ₊₄, as in R's `ks`.
fn plugin_psi(sample: &Sample, order: usize) -> f64 {
    [2 * order + 6, 2 * order + 4]
        .into_iter()
        .fold(normal_psi(2 * order + 8), |higher, m| refined_psi(sample, m, higher))
}

fn estimated_psi(sample: &Sample, m: usize, pilot: f64) -> f64 {
    Pairs::new(sample, pilot / 40.0, REACH * pilot).sum(m, pilot) / sample.size().powi(2)
}

/// ψₘ, with the pilot bandwidth that is best if ψₘ₊₂ is `higher`.
fn refined_psi(sample: &Sample, m: usize, higher: f64) -> f64 {
    let pilot = (2.0 * normal::derivative(m, 0.0) / (higher * sample.size())).abs().powf(1.0 / (m as f64 + 3.0));
    estimated_psi(sample, m, pilot)
}

/// A rule that is only for the density serves a derivative once it is widened as the normal rule would be.
fn widened_for(order: usize, n: f64, (h, criterion): (f64, Criterion)) -> (f64, Criterion) {
    let normal = |order: usize| optimum(Shape::Gaussian, order, normal_psi(2 * order + 4), n);
    let factor = normal(order) / normal(0);
    (h * factor, criterion.scaled(factor, 1.0))
}

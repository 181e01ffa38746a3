//! Rules for a kernel estimate's bandwidth. The optimum for derivative r is
//! h = [(2r + 1)·R(K⁽ʳ⁾)/(μ₂²·|ψ₂ᵣ₊₄|·n)]^(1/(2r+5)), with ψₘ = ∫f⁽ᵐ⁾f; rules differ in how they estimate ψ.
//! Everything is worked in units of the sample's robust scale.

use std::f64::consts::{PI, SQRT_2};

use super::kernel::Shape;
use crate::stats::normal;
use crate::stats::numeric::{argmin, factorial, logspace};
use crate::stats::sample::Sample;
use crate::stats::vector::dot;

/// This many kernel SDs are enough for the twelfth derivative of φ, the highest in use.
const REACH: f64 = 8.0;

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
            Rule::Ucv => cross_validate(sample, order),
            Rule::Bcv => widened_for(order, n, cross_validate_biased(sample)),
            Rule::Scv => widened_for(order, n, cross_validate_smoothed(sample)),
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

/// Unbiased cross-validation. Its largest local minimum is taken, because the smaller ones chase noise and ties.
fn cross_validate(sample: &Sample, order: usize) -> (f64, Criterion) {
    let n = sample.size();
    let m = 2 * order;
    let reference = optimum(Shape::Gaussian, order, normal_psi(m + 4), n);
    let grid = logspace(reference / 12.0, reference * 2.5, 70);
    let pairs = Pairs::new(sample, grid[0] / 6.0, REACH * SQRT_2 * grid[grid.len() - 1]);
    let score = |h: f64| {
        let others = pairs.sum(m, h) - n * normal::derivative(m, 0.0) / h.powi(m as i32 + 1);
        (-1f64).powi(order as i32) * (pairs.sum(m, SQRT_2 * h) / (n * n) - 2.0 * others / (n * (n - 1.0)))
    };
    let scores: Vec<f64> = grid.iter().map(|&h| score(h)).collect();
    let dip = (1..grid.len() - 1).rev().find(|&i| scores[i] < scores[i - 1] && scores[i] <= scores[i + 1]);
    let best = dip.map_or_else(|| grid[argmin(&scores).unwrap_or(0)], |dip| refined(&grid, dip, score));
    (best, Criterion { bandwidths: grid, scores })
}

/// The least score between the neighbours of this place on the grid.
fn refined(grid: &[f64], place: usize, score: impl Fn(f64) -> f64) -> f64 {
    let fine = logspace(grid[place.saturating_sub(1)], grid[(place + 1).min(grid.len() - 1)], 41);
    fine[argmin(&fine.iter().map(|&h| score(h)).collect::<Vec<_>>()).unwrap_or(20)]
}

fn minimise_between(least: f64, most: f64, score: &dyn Fn(f64) -> f64) -> (f64, Criterion) {
    let bandwidths = logspace(least, most, 40);
    let scores: Vec<f64> = bandwidths.iter().map(|&h| score(h)).collect();
    (refined(&bandwidths, argmin(&scores).unwrap_or(0), score), Criterion { bandwidths, scores })
}

/// A rule that is only for the density serves a derivative once it is widened as the normal rule would be.
fn widened_for(order: usize, n: f64, (h, criterion): (f64, Criterion)) -> (f64, Criterion) {
    let normal = |order: usize| optimum(Shape::Gaussian, order, normal_psi(2 * order + 4), n);
    let factor = normal(order) / normal(0);
    (h * factor, criterion.scaled(factor, 1.0))
}

/// Biased cross-validation (Scott and Terrell 1987), over the same range as R's `bw.bcv`.
fn cross_validate_biased(sample: &Sample) -> (f64, Criterion) {
    let n = sample.size();
    let oversmoothed = 1.144 * sample.sd / sample.robust_scale() * n.powf(-0.2);
    let pairs = Pairs::new(sample, oversmoothed / 100.0, REACH * SQRT_2 * oversmoothed);
    let score = |h: f64| {
        let others = pairs.sum(4, SQRT_2 * h) - n * normal::derivative(4, 0.0) / (SQRT_2 * h).powi(5);
        Shape::Gaussian.roughness(0) / (n * h) + h.powi(4) / 4.0 * others / (n * n)
    };
    minimise_between(oversmoothed / 10.0, oversmoothed, &score)
}

/// Smoothed cross-validation, with the pilot of Jones, Marron and Park (1991), as R's `ks::hscv`.
fn cross_validate_smoothed(sample: &Sample) -> (f64, Criterion) {
    let (n, sd) = (sample.size(), sample.sd / sample.robust_scale());
    let [psi4, psi8] = [4, 8].map(|m| {
        let first = (2.0 / ((m + 3) as f64 * n)).powf(1.0 / (m + 5) as f64) * SQRT_2 * sd;
        refined_psi(sample, m, estimated_psi(sample, m + 2, first))
    });
    let constant =
        (441.0 / (64.0 * PI)).powf(1.0 / 18.0) * (4.0 * PI).powf(-0.2) * psi4.powf(-0.4) * psi8.powf(-1.0 / 9.0);
    let pilot = |h: f64| constant * n.powf(-23.0 / 45.0) / (h * h);
    let reference = sd * optimum(Shape::Gaussian, 0, normal_psi(4), n);
    let (least, most) = (reference / 10.0, 2.0 * reference);
    let pairs = Pairs::new(sample, reference / 60.0, REACH * SQRT_2 * pilot(least).hypot(most));
    let score = |h: f64| {
        let overlap = |kernels: f64| pairs.sum(0, (kernels * h * h + 2.0 * pilot(h).powi(2)).sqrt()) / (n * n);
        Shape::Gaussian.roughness(0) / (n * h) + (overlap(2.0) - 2.0 * overlap(1.0) + overlap(0.0)).max(0.0)
    };
    minimise_between(least, most, &score)
}

/// How many ordered pairs of observations lie each distance apart, after linear binning.
/// Only occupied bins are kept, so a far outlier costs neither time nor resolution.
struct Pairs {
    step: f64,
    by_lag: Vec<f64>,
}

impl Pairs {
    fn new(sample: &Sample, step: f64, reach: f64) -> Self {
        let width = step * sample.robust_scale();
        let lags = (reach / step) as usize + 1;
        let mut by_lag = vec![0.0; lags];
        let mut weights = sample.weights.iter();
        for cluster in sample.sorted.chunk_by(|a, b| b - a <= lags as f64 * width) {
            let bins = occupied_bins(cluster, &mut weights, width);
            let span = bins.last().map_or(0, |bin| bin.0 + 1);
            if span < 4 * bins.len() {
                let mut dense = vec![0.0; span];
                for &(bin, weight) in bins.iter() {
                    dense[bin] = weight;
                }
                for (sum, lag) in by_lag.iter_mut().zip(0..span) {
                    *sum += dot(&dense, &dense[lag..]);
                }
                continue;
            }
            for (i, (bin, weight)) in bins.iter().enumerate() {
                for (other, other_weight) in bins[i..].iter().take_while(|other| other.0 - bin < lags) {
                    by_lag[other - bin] += weight * other_weight;
                }
            }
        }
        for count in &mut by_lag[1..] {
            *count *= 2.0;
        }
        Self { step, by_lag }
    }

    /// ΣᵢΣⱼφ⁽ᵐ⁾((Xᵢ − Xⱼ)/g)/gᵐ⁺¹ for even m, with i = j included.
    fn sum(&self, m: usize, g: f64) -> f64 {
        let near = self.by_lag.iter().enumerate().take((REACH * g / self.step) as usize + 1);
        let term = |(lag, count): (usize, &f64)| count * normal::derivative(m, lag as f64 * self.step / g);
        near.filter(|pair| *pair.1 > 0.0).map(term).sum::<f64>() / g.powi(m as i32 + 1)
    }
}

fn occupied_bins(sorted: &[f64], weights: impl Iterator<Item = f64>, width: f64) -> Vec<(usize, f64)> {
    let mut bins: Vec<(usize, f64)> = Vec::new();
    let per_unit: f64 = width.recip();
    for (value, weight) in sorted.iter().zip(weights) {
        let position = (value - sorted[0]) * per_unit;
        let bin = position as usize;
        let next_free = bins.last().map_or(0, |last| last.0 + 1);
        bins.extend((bin.max(next_free)..bin + 2).map(|bin| (bin, 0.0)));
        if let [.., (_, left), (_, right)] = &mut bins[..] {
            *left += weight * (1.0 - (position - bin as f64));
            *right += weight * (position - bin as f64);
        }
    }
    bins
}

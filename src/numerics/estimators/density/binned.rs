//! Local polynomial regression on a fine histogram, as R's `KernSmooth::locpoly`: the heights of equal,
//! left-closed bins are regressed on powers of (t − x)/h with Gaussian weights, and the estimate is r!·bᵣ/hʳ.

use nalgebra::{Cholesky, DMatrix, DVector};

use super::poly::Estimate;
use crate::estimators::ON_EDGE;
use crate::stats::interval::Interval;
use crate::stats::numeric::{differentiate, factorial, horner};
use crate::stats::sample::Sample;

const BINS: f64 = 400.0;
/// The reach is in bandwidths.
pub const REACH: f64 = 6.0;

/// The methods must be given the sample that the bins were made from.
pub struct Binned {
    /// What the bins' counts are shares of.
    total: f64,
    support: Interval,
    h: f64,
    degree: usize,
    /// A float, since a far outlier can ask for more bins than an index holds. Only those near x are visited.
    bins: f64,
    /// All the heights, where they are few enough to count once.
    heights: Vec<f64>,
}

/// One bin near x.
struct Neighbour {
    u: f64,
    weight: f64,
    height: f64,
}

impl Binned {
    pub fn new(sample: &Sample, total: f64, support: Interval, h: f64, degree: usize) -> Self {
        let bins = BINS.max((4.0 * support.width() / h).ceil());
        let mut binned = Self { total, support, h, degree, bins, heights: Vec::new() };
        if bins <= 10.0 * BINS {
            binned.heights = (0..bins as usize).map(|bin| binned.count_height(sample, bin as f64)).collect();
        }
        binned
    }

    fn width(&self) -> f64 {
        self.support.width() / self.bins
    }

    fn count_height(&self, sample: &Sample, bin: f64) -> f64 {
        let below = |edge: f64| match edge >= self.bins {
            true => sample.size(),
            false => sample.count_while(|x| (x - self.support.low) / self.width() < edge - ON_EDGE),
        };
        (below(bin + 1.0) - below(bin)) / (self.total * self.width())
    }

    fn neighbours(&self, sample: &Sample, x: f64) -> Vec<Neighbour> {
        let position = (x - self.support.low) / self.width();
        let reach = REACH * self.h / self.width();
        let first = (position - reach).floor().max(0.0);
        let end = (position + reach).ceil().min(self.bins);
        let neighbour = |bin: f64| {
            let u = (bin + 0.5 - position) * self.width() / self.unit();
            let height = self.heights.get(bin as usize).copied().unwrap_or_else(|| self.count_height(sample, bin));
            Neighbour { u, weight: (-0.5 * (u * self.unit() / self.h).powi(2)).exp(), height }
        };
        (0..((end - first) as usize).min(BINS as usize + 2)).map(|offset| neighbour(first + offset as f64)).collect()
    }

    /// The unit of the regressors: h, unless that dwarfs the support and would make their powers vanish.
    fn unit(&self) -> f64 {
        self.h.min(self.support.width())
    }

    /// The bins near x and the inverse of their weighted Gram matrix.
    fn design(&self, sample: &Sample, x: f64) -> Option<(Vec<Neighbour>, DMatrix<f64>)> {
        if x < self.support.low || x > self.support.high {
            return None;
        }
        let neighbours = self.neighbours(sample, x);
        let moments = power_sums(&neighbours, 2 * self.degree + 1, |bin| bin.weight);
        let gram = DMatrix::from_fn(self.degree + 1, self.degree + 1, |i, j| moments[i + j]);
        Some((neighbours, Cholesky::new(gram)?.inverse()))
    }

    /// The standard error treats the bin counts as multinomial.
    pub fn estimate(&self, sample: &Sample, order: usize, x: f64) -> Estimate {
        let Some((neighbours, inverse)) = self.design(sample, x) else { return Estimate::GAP };
        let row = inverse.column(order) * (factorial(order) / self.unit().powi(order as i32));
        let (value, second_moment) = neighbours.iter().fold((0.0, 0.0), |(value, second), bin| {
            let weight = bin.weight * horner(row.as_slice(), bin.u);
            (value + weight * bin.height, second + weight * weight * bin.height / self.width())
        });
        Estimate { value, se: ((second_moment - value * value).max(0.0) / self.total).sqrt() }
    }

    /// The derivative of this order of the polynomial fitted at x, at `points`.
    pub fn local_fit(&self, sample: &Sample, order: usize, x: f64, points: &[f64]) -> Option<Vec<f64>> {
        let (neighbours, inverse) = self.design(sample, x)?;
        let fitted = inverse * DVector::from_vec(power_sums(&neighbours, self.degree + 1, |b| b.weight * b.height));
        let derivative = differentiate(fitted.as_slice(), order);
        Some(
            points
                .iter()
                .map(|t| horner(&derivative, (t - x) / self.unit()) / self.unit().powi(order as i32))
                .collect(),
        )
    }
}

fn power_sums(neighbours: &[Neighbour], powers: usize, factor: impl Fn(&Neighbour) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; powers];
    for bin in neighbours {
        sums.iter_mut().fold(factor(bin), |term, sum| {
            *sum += term;
            term * bin.u
        });
    }
    sums
}

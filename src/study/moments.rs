//! Running means, and errors split into squared bias and variance, each with its Monte Carlo error.

use crate::setting::Statistic;
use crate::stats::interval::Interval;
use crate::stats::sample::sd;

/// Monte Carlo errors of variances and squared biases come from leaving out each of this many groups in turn.
const GROUPS: usize = 20;

/// What [`Errors`] can be split into.
pub const PARTS: [Statistic; 3] = [Statistic::SquaredBias, Statistic::Variance, Statistic::Mse];

/// A mean with its Monte Carlo standard error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measured {
    pub value: f64,
    pub error: f64,
    /// Only the replications that gave a value are counted.
    pub replications: usize,
}

impl Measured {
    pub const UNDEFINED: Self = Self { value: f64::NAN, error: f64::NAN, replications: 0 };

    /// The mean of independent ones.
    pub fn mean(parts: &[Self]) -> Self {
        let count = parts.len() as f64;
        let total: f64 = parts.iter().map(|part| part.value).sum();
        let variance: f64 = parts.iter().map(|part| part.error.powi(2)).sum();
        let replications = parts.iter().map(|part| part.replications).sum();
        Self { value: total / count, error: variance.sqrt() / count, replications }
    }

    pub fn two_errors(self) -> Interval {
        Interval::around(self.value, 2.0 * self.error)
    }
}

/// A mean and a variance, kept by Welford's updates.
#[derive(Clone, Copy, Default)]
pub struct RunningMean {
    count: f64,
    mean: f64,
    squares: f64,
}

impl RunningMean {
    pub fn add(&mut self, value: f64) {
        let offset = value - self.mean;
        self.count += 1.0;
        self.mean += offset / self.count;
        self.squares += offset * (value - self.mean);
    }

    pub fn measured(self) -> Measured {
        let error = (self.squares / (self.count - 1.0) / self.count).sqrt();
        Measured { value: self.mean, error, replications: self.count as usize }
    }
}

/// The sums over some replications of the errors at each point, and of their squares.
#[derive(Clone)]
struct Sums {
    count: f64,
    errors: Vec<f64>,
    squares: Vec<f64>,
}

impl Sums {
    fn new(points: usize) -> Self {
        Self { count: 0.0, errors: vec![0.0; points], squares: vec![0.0; points] }
    }

    fn plus(mut self, sign: f64, other: &Self) -> Self {
        self.count += sign * other.count;
        for point in 0..self.errors.len() {
            self.errors[point] += sign * other.errors[point];
            self.squares[point] += sign * other.squares[point];
        }
        self
    }

    fn variance_at(&self, point: usize) -> f64 {
        let mean = self.errors[point] / self.count;
        (self.squares[point] - self.count * mean * mean) / (self.count - 1.0)
    }

    /// What the variance alone would give is taken off, which makes the estimate unbiased.
    fn squared_bias_at(&self, point: usize) -> f64 {
        (self.errors[point] / self.count).powi(2) - self.variance_at(point) / self.count
    }
}

/// The errors of an estimate at one point, or along a curve.
pub struct Errors {
    /// The distance between the points.
    spacing: f64,
    groups: Vec<Sums>,
    added: usize,
    squared: RunningMean,
    /// Without a truth, errors are measured from the first estimate, and only their variance means anything.
    stand_in: Option<Vec<f64>>,
}

impl Errors {
    pub fn new(spacing: f64) -> Self {
        Self { spacing, groups: Vec::new(), added: 0, squared: RunningMean::default(), stand_in: None }
    }

    pub fn add(&mut self, estimate: &[f64], truth: Option<&[f64]>) {
        let target = truth.unwrap_or_else(|| self.stand_in.get_or_insert_with(|| estimate.to_vec()));
        if self.groups.len() < GROUPS {
            self.groups.push(Sums::new(estimate.len()));
        }
        let group = &mut self.groups[self.added % GROUPS];
        let mut squared = 0.0;
        for point in 0..group.errors.len().min(estimate.len()).min(target.len()) {
            let error = estimate[point] - target[point];
            // A true density can have a pole on the grid.
            if error.is_finite() {
                group.errors[point] += error;
                group.squares[point] += error * error;
                squared += error * error;
            }
        }
        group.count += 1.0;
        self.squared.add(self.spacing * squared);
        self.added += 1;
    }

    /// One of [`PARTS`]. The squared bias and the variance add up to the mean squared error.
    pub fn measured(&self, part: Statistic) -> Option<Measured> {
        let has_truth = self.stand_in.is_none();
        match part {
            _ if self.added < 2 => None,
            Statistic::Variance => Some(self.jackknife(Sums::variance_at)),
            Statistic::SquaredBias if has_truth => Some(self.jackknife(Sums::squared_bias_at)),
            Statistic::Mse if has_truth => Some(self.squared.measured()),
            _ => None,
        }
    }

    fn jackknife(&self, at: fn(&Sums, usize) -> f64) -> Measured {
        let points = self.groups[0].errors.len();
        let integral = |sums: &Sums| self.spacing * (0..points).map(|point| at(sums, point)).sum::<f64>();
        let total = self.groups.iter().fold(Sums::new(points), |total, group| total.plus(1.0, group));
        let left_out: Vec<f64> = self.groups.iter().map(|group| integral(&total.clone().plus(-1.0, group))).collect();
        let count = left_out.len() as f64;
        let error = sd(&left_out) * (count - 1.0) / count.sqrt();
        Measured { value: integral(&total).max(0.0), error, replications: self.added }
    }
}

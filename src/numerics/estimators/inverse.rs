//! Density estimation as the inverse problem Kw = F, where K is the lower triangle of ones (Wu and Liu).
//!
//! K's SVD has a closed form. With N = 2M + 1 and θᵢ = (2i − 1)π/N for i, j = 1…M:
//! sᵢ = 1/(2·sin(θᵢ/2)), uᵢ(j) = 2·sin(jθᵢ)/√N and vᵢ(j) = 2·cos((j − ½)θᵢ)/√N. Indices in code count from 0.

use std::f64::consts::PI;
use std::sync::Arc;

use rustfft::algorithm::{BluesteinsAlgorithm, Radix4};
use rustfft::num_complex::Complex64;
use rustfft::{Fft, FftDirection};

use crate::stats::numeric::{argmin, cumulative, differences, logspace};
use crate::stats::sample::{Sample, sorted};

pub struct Svd {
    pub singular_values: Vec<f64>,
    fft: BluesteinsAlgorithm<f64>,
}

impl Svd {
    pub fn new(cells: usize) -> Self {
        let size = 2 * cells + 1;
        let inner = Arc::new(Radix4::new((2 * size).next_power_of_two(), FftDirection::Forward));
        let singular_values = (0..cells).map(|i| 0.5 / ((2 * i + 1) as f64 * PI / (2 * size) as f64).sin()).collect();
        Self { singular_values, fft: BluesteinsAlgorithm::new(size, inner) }
    }

    pub fn cells(&self) -> usize {
        self.singular_values.len()
    }

    pub fn right_vector(&self, i: usize) -> Vec<f64> {
        let size = (2 * self.cells() + 1) as f64;
        (0..self.cells())
            .map(|j| 2.0 * ((j as f64 + 0.5) * (2 * i + 1) as f64 * PI / size).cos() / size.sqrt())
            .collect()
    }

    /// Multiplies by V. As V is symmetric and orthogonal, this turns a solution into its coefficients and back.
    pub fn rotate(&self, vector: &[f64]) -> Vec<f64> {
        let size = 2 * self.cells() + 1;
        let turn = |index: f64| Complex64::cis(-PI * index / size as f64);
        let mut signal: Vec<Complex64> = vector.iter().zip(0..).map(|(x, j)| x * turn(f64::from(j))).collect();
        signal.resize(size, Complex64::ZERO);
        self.fft.process(&mut signal);
        (0..self.cells()).map(|i| 2.0 * (signal[i] * turn(i as f64 + 0.5)).re / (size as f64).sqrt()).collect()
    }
}

/// The share of the sample in each of the equal, right-closed cells. Values below them count in none.
pub fn cell_shares(sample: &Sample, (lower, upper): (f64, f64), cells: usize) -> Vec<f64> {
    const ON_EDGE: f64 = 1e-9;
    let width = (upper - lower) / cells as f64;
    let up_to = |position: f64| sample.sorted.partition_point(|x| (x - lower) / width <= position) as f64;
    let counts: Vec<f64> = (1..=cells).map(|edge| up_to(edge as f64 + ON_EDGE) - up_to(-ON_EDGE)).collect();
    differences(&counts).iter().map(|count| count / sample.size()).collect()
}

/// The Euclidean projection onto {w ≥ 0, Σw = 1}.
pub fn project(solution: &[f64]) -> Vec<f64> {
    let (mut sum, mut shift) = (0.0, 0.0);
    for (value, count) in sorted(solution).into_iter().rev().zip(1..) {
        sum += value;
        if value > (sum - 1.0) / f64::from(count) {
            shift = (sum - 1.0) / f64::from(count);
        }
    }
    solution.iter().map(|value| (value - shift).max(0.0)).collect()
}

/// One right-hand side, with what is known of its error.
pub struct System<'a> {
    pub svd: &'a Svd,
    /// F, noise included.
    pub observed: Vec<f64>,
    /// cᵢ = uᵢ'F/sᵢ.
    pub coefficients: Vec<f64>,
    shares: Vec<f64>,
    n: f64,
    noise: f64,
}

impl<'a> System<'a> {
    /// `noise` is a variance, and `standard_noise` holds a standard normal draw for each cell.
    pub fn new(svd: &'a Svd, shares: Vec<f64>, n: f64, noise: f64, standard_noise: &[f64]) -> Self {
        let observed: Vec<f64> =
            cumulative(&shares).iter().zip(standard_noise).map(|(f, z)| f + noise.sqrt() * z).collect();
        Self { svd, coefficients: svd.rotate(&differences(&observed)), observed, shares, n, noise }
    }

    pub fn added_noise(&self) -> Vec<f64> {
        self.observed.iter().zip(cumulative(&self.shares)).map(|(observed, clean)| observed - clean).collect()
    }

    /// The share of the data in the last twentieth of the cells, where the leading vectors are near 0.
    pub fn share_at_upper_end(&self) -> f64 {
        self.shares[self.shares.len() * 19 / 20..].iter().sum()
    }

    pub fn plain(&self) -> Vec<f64> {
        differences(&self.observed)
    }

    pub fn truncated(&self, k: usize) -> Vec<f64> {
        self.svd.rotate(&self.coefficients[..k])
    }

    pub fn tikhonov(&self, lambda: f64) -> Vec<f64> {
        let damped = self.coefficients.iter().zip(&self.svd.singular_values).map(|(c, &s)| c * damping(s, lambda));
        self.svd.rotate(&damped.collect::<Vec<_>>())
    }

    /// The solutions after 1, 2, … steps of K⁺ linearised Bregman iteration.
    pub fn bregman(&self, alpha: f64, mu: f64) -> impl Iterator<Item = Vec<f64>> + use<> {
        // Keeps K⁺g in place of g: K⁺(g + F − Kw) = K⁺g + K⁺F − w.
        let plain = self.plain();
        let mut state = vec![(0.0, 0.0); plain.len()];
        std::iter::repeat_with(move || {
            for ((sum, w), target) in state.iter_mut().zip(&plain) {
                *sum += target - *w;
                *w = alpha * f64::signum(*sum) * (sum.abs() - mu).max(0.0);
            }
            state.iter().map(|entry| entry.1).collect()
        })
    }

    /// The variance of cᵢ, from sampling and from the added noise.
    fn variance(&self, i: usize) -> f64 {
        let add = |(first, second): (f64, f64), (v, p): (f64, &f64)| (first + p * v, second + p * v * v);
        let (first, second) = self.svd.right_vector(i).into_iter().zip(&self.shares).fold((0.0, 0.0), add);
        (second - first * first) / (self.n - 1.0) + self.noise / self.svd.singular_values[i].powi(2)
    }

    /// Σ_{i≤k}(3·varᵢ − cᵢ²) for k = 1, 2, … up to `most`. It ends ten past its minimum, since on rounded data
    /// it falls again much later, where the solution is a comb.
    pub fn risks(&self, most: usize) -> Vec<f64> {
        let (mut risks, mut best): (Vec<f64>, usize) = (Vec::new(), 0);
        while risks.len() < most.clamp(1, self.svd.cells()) && risks.len() <= best + 10 {
            let i = risks.len();
            risks.push(risks.last().unwrap_or(&0.0) + 3.0 * self.variance(i) - self.coefficients[i].powi(2));
            best = if risks[i] < risks[best] { i } else { best };
        }
        risks
    }

    /// The λ of least estimated error, taking the first `k` coefficients to hold all the signal.
    pub fn default_lambda(&self, k: usize) -> f64 {
        let values = &self.svd.singular_values;
        let part = |i: usize| match i < k {
            true => ((self.coefficients[i].powi(2) - self.variance(i)).max(0.0), self.variance(i)),
            // A vector that oscillates fast has mean square 1/M under any density.
            false => (0.0, 1.0 / (values.len() as f64 * (self.n - 1.0)) + self.noise / values[i].powi(2)),
        };
        let parts: Vec<(f64, f64)> = (0..values.len()).map(part).collect();
        let error = |&lambda: &f64| {
            let kept = values.iter().map(|&s| damping(s, lambda));
            kept.zip(&parts)
                .map(|(kept, (signal, variance))| (1.0 - kept).powi(2) * signal + kept * kept * variance)
                .sum()
        };
        let candidates = logspace(values[values.len() - 1] / 2.0, values[0], 60);
        candidates[argmin(&candidates.iter().map(error).collect::<Vec<f64>>()).unwrap_or(0)]
    }

    /// ‖F − Kw‖² and ‖w‖² of the truncated solution, for k = 1…M.
    pub fn l_curve(&self) -> (Vec<f64>, Vec<f64>) {
        let left_out =
            self.coefficients.iter().zip(&self.svd.singular_values).skip(1).rev().map(|(c, s)| (c * s).powi(2));
        let mut residuals = cumulative(&std::iter::once(0.0).chain(left_out).collect::<Vec<_>>());
        residuals.reverse();
        (residuals, cumulative(&self.coefficients.iter().map(|c| c * c).collect::<Vec<_>>()))
    }

    /// Among the first half: towards k = M the score is a ratio of two vanishing numbers.
    pub fn cross_validated_k(&self) -> usize {
        let residuals = self.l_curve().0;
        let scores: Vec<f64> =
            (1..=residuals.len() / 2).map(|k| residuals[k - 1] / ((residuals.len() - k) as f64).powi(2)).collect();
        argmin(&scores).unwrap_or(0) + 1
    }

    /// The first k whose residual is no larger than the expected error in F.
    pub fn discrepancy_k(&self) -> usize {
        let expected: f64 =
            cumulative(&self.shares).iter().map(|f| (f * (1.0 - f)).max(0.0) / self.n + self.noise).sum();
        self.l_curve().0.iter().position(|&residual| residual <= expected).unwrap_or(0) + 1
    }

    /// The point of the log–log L-curve farthest below the chord, if it bends that way anywhere. The last tenth is
    /// left out: with a square K the residual plunges to 0 there, whatever the data.
    pub fn corner_k(&self) -> Option<usize> {
        let (residuals, norms) = self.l_curve();
        let last = residuals.len() * 9 / 10 - 1;
        let points: Vec<(f64, f64)> = (0..=last).map(|i| (residuals[i].ln(), norms[i].ln())).collect();
        let heights = |from: usize| {
            let offset = |i: usize| (points[i].0 - points[from].0, points[i].1 - points[from].1);
            (from..=last).map(|i| offset(i).0 * offset(last).1 - offset(i).1 * offset(last).0).collect::<Vec<_>>()
        };
        let corner = |from: usize| argmin(&heights(from)).map(|i| from + i).filter(|&i| from < i && i < last);
        // While the first vectors bring in the signal, the curve bulges the other way, and can hide a later corner.
        let shoulder = || argmin(&heights(0).iter().map(|height| -height).collect::<Vec<_>>());
        corner(0).or_else(|| corner(shoulder()?)).map(|i| i + 1)
    }

    /// ‖w − truth‖² of the truncated solution, for k = 1…M.
    pub fn squared_errors(&self, truth: &[f64]) -> Vec<f64> {
        let target = self.svd.rotate(truth);
        let all_left_out: f64 = target.iter().map(|t| t * t).sum();
        let gains: Vec<f64> = self.coefficients.iter().zip(&target).map(|(c, t)| (c - t).powi(2) - t * t).collect();
        cumulative(&gains).iter().map(|gain| (all_left_out + gain).max(0.0)).collect()
    }
}

/// Tikhonov's filter factor.
fn damping(singular_value: f64, lambda: f64) -> f64 {
    1.0 / (1.0 + (lambda / singular_value).powi(2))
}

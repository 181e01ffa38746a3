//! Linearised Bregman iteration with K′/s₁² in place of K⁺, which would magnify the noise. It has Nesterov's momentum
//! (Huang, Ma and Goldfarb 2013), without which spikes take ten thousand steps to stand out.

use super::dense::Dense;
use super::expansion::Expansion;
use crate::stats::matrix::{combined, projected};
use crate::stats::vector::dot;

pub struct Iterate {
    pub solution: Vec<f64>,
    /// The length ‖b − Kx‖.
    pub residual: f64,
}

impl Dense {
    /// The threshold, for a `sparsity` that is its ratio to the first step's greatest entry.
    pub fn bregman_threshold(&self, sparsity: f64) -> f64 {
        sparsity * self.pull(self.data()).iter().map(|entry| entry.abs()).fold(0.0, f64::max)
    }

    fn pull(&self, residual: &[f64]) -> Vec<f64> {
        projected(&self.parts.matrix, residual)
            .iter()
            .map(|entry| entry / self.parts.triplets.values[0].powi(2))
            .collect()
    }

    /// The iterates up to the first step whose residual the noise could explain, which may never come.
    pub fn bregman(&self, threshold: f64) -> impl Iterator<Item = Iterate> {
        let enough = self.noise.allowance(self.data().len()).sqrt();
        let mut sums = vec![0.0; self.parts.matrix.ncols()];
        let mut ahead = sums.clone();
        let mut has_arrived = false;
        (0..).map_while(move |done| {
            if has_arrived {
                return None;
            }
            let solution: Vec<f64> =
                ahead.iter().map(|&sum: &f64| sum.signum() * (sum.abs() - threshold).max(0.0)).collect();
            let fitted = combined(&self.parts.matrix, solution.iter().copied());
            let residual: Vec<f64> = self.data().iter().zip(fitted).map(|(b, fitted)| b - fitted).collect();
            let momentum = f64::from(done) / f64::from(done + 3);
            for ((sum, ahead), pull) in sums.iter_mut().zip(&mut ahead).zip(self.pull(&residual)) {
                let next = *ahead + pull;
                *ahead = next + momentum * (next - *sum);
                *sum = next;
            }
            let residual = dot(&residual, &residual).sqrt();
            has_arrived = residual <= enough;
            Some(Iterate { solution, residual })
        })
    }
}

//! The mean μ, and any scale σ, of four laws: first Laplace's, f(x) = exp(−|x − μ|/σ)/(2σ) (Yang and Wang 2024), and
//! then the normal, Bernoulli and Poisson ones.

pub mod check;
pub mod choice;
mod conditional;
pub mod exact;
pub mod fit_test;
pub mod general;
pub mod gibbs;
pub mod hamiltonian;
pub mod linear;
pub mod marginal;
pub mod model;
pub mod posterior;
pub mod predictive;
pub mod rate;
pub mod regression;
pub mod simple;
pub mod target;
pub mod walk;

use crate::stats::sample::MeanAndSd;

/// An estimate of μ and any σ, with its uncertainty. NaN where there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mu: f64,
    pub sigma: f64,
    pub mu_sd: f64,
    pub sigma_sd: f64,
}

impl Estimate {
    pub const UNDEFINED: Self = Self { mu: f64::NAN, sigma: f64::NAN, mu_sd: f64::NAN, sigma_sd: f64::NAN };

    /// The estimates of μ and of σ, or of μ alone if `count` is 1.
    pub fn parts(self, count: usize) -> Vec<MeanAndSd> {
        [MeanAndSd { mean: self.mu, sd: self.mu_sd }, MeanAndSd { mean: self.sigma, sd: self.sigma_sd }][..count]
            .to_vec()
    }
}

//! Location μ and scale σ of the Laplace law, f(x) = exp(−|x − μ|/σ)/(2σ) (Yang and Wang 2024).

pub mod exact;
pub mod fit_test;
pub mod gibbs;
pub mod linear;
pub mod posterior;
pub mod simple;

/// An estimate of each parameter, with its uncertainty. NaN where there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mu: f64,
    pub sigma: f64,
    pub mu_sd: f64,
    pub sigma_sd: f64,
}

impl Estimate {
    pub const UNDEFINED: Self = Self { mu: f64::NAN, sigma: f64::NAN, mu_sd: f64::NAN, sigma_sd: f64::NAN };
}

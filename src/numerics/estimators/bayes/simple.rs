//! Two more estimators for the Laplace law that use no stated prior.

use super::Estimate;
use crate::stats::normal;
use crate::stats::sample::Sample;

/// The method of moments, with large-sample standard errors.
pub fn moments(sample: &Sample) -> Estimate {
    let n = sample.size();
    let sigma = sample.sd * ((n - 1.0) / (2.0 * n)).sqrt();
    Estimate { mu: sample.mean, sigma, mu_sd: sigma * (2.0 / n).sqrt(), sigma_sd: sigma * (1.25 / n).sqrt() }
}

/// Empirical Bayes for the μ behind one observation x, with σ known, from `past` observations that each had
/// their own. With d = Xⱼ − x, the posterior has E(μ − x) = mean[sign(d)·e^(−|d|/σ)]/f(x) and
/// E(μ − x)² = mean[(2|d| − σ)·e^(−|d|/σ)]/f(x), where f is estimated by a Gaussian kernel of SD `h`.
///
/// From few past observations that variance can come out at or below 0, and the estimate is itself noisy. So the
/// uncertainty takes it as no less than 0, and adds the estimate's own sampling variance.
pub fn empirical_bayes(x: f64, sigma: f64, past: &Sample, h: f64) -> Estimate {
    let mean_of = |term: &dyn Fn(f64) -> f64| past.mean_of(|other| term(other - x));
    let decay = |d: f64| (-d.abs() / sigma).exp();
    let pull = |d: f64| (f64::from(d > 0.0) - f64::from(d < 0.0)) * decay(d);
    let kernel = |d: f64| normal::pdf(d / h) / h;
    // No mixture of Laplace laws can lie below mean[e^(−|d|/σ)]/(2σ) by much, whereas a kernel's tails can.
    let floor = (mean_of(&decay) / (4.0 * sigma)).max(f64::MIN_POSITIVE);
    let density = mean_of(&kernel).max(floor);
    let shift = mean_of(&pull) / density;
    let posterior_variance = mean_of(&|d| (2.0 * d.abs() - sigma) * decay(d)) / density - shift * shift;
    let sampling_variance = mean_of(&|d| ((pull(d) - shift * kernel(d)) / density).powi(2)) / past.size();
    Estimate { mu: x + shift, mu_sd: (posterior_variance.max(0.0) + sampling_variance).sqrt(), ..Estimate::UNDEFINED }
}

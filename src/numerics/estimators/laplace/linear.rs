//! The linear Bayes estimate of θ = (μ, σ²) from T = (x̄, S²/2): θ̂ = T − W(W + C)⁻¹(T − Eθ), where C = Cov θ
//! and W = diag(2Eσ²/n, (5n − 3)Eσ⁴/(n(n − 1))) is the prior mean of T's sampling covariance.

use nalgebra::{Matrix2, Vector2};

use super::Estimate;
use crate::stats::law::Law;
use crate::stats::sample::{Sample, mean};

/// All that the estimator needs of a prior.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PriorMoments {
    pub mean: Vector2<f64>,
    pub covariance: Matrix2<f64>,
}

impl PriorMoments {
    /// Both are of (μ, σ²).
    pub fn independent(mean: Vector2<f64>, variance: Vector2<f64>) -> Self {
        Self { mean, covariance: Matrix2::from_diagonal(&variance) }
    }

    /// `None` where σ has no fourth moment.
    pub fn of_laws(mu: &Law, sigma: &Law) -> Option<Self> {
        let (mu_mean, mu_variance) = match *mu {
            Law::Uniform { lower, upper } => (lower.midpoint(upper), (upper - lower).powi(2) / 12.0),
            Law::Normal { mean, sd } => (mean, sd * sd),
            _ => return None,
        };
        let (square_mean, square_variance) = match *sigma {
            Law::Uniform { lower, upper } => {
                let middle = lower.midpoint(upper).powi(2);
                let radius = ((upper - lower) / 2.0).powi(2);
                (middle + radius / 3.0, 4.0 * radius * (middle / 3.0 + radius / 45.0))
            }
            Law::InverseGamma { shape: a, scale } if a > 4.0 => {
                let mean = scale * scale / ((a - 1.0) * (a - 2.0));
                (mean, mean * mean * (4.0 * a - 10.0) / ((a - 3.0) * (a - 4.0)))
            }
            _ => return None,
        };
        Some(Self::independent(Vector2::new(mu_mean, square_mean), Vector2::new(mu_variance, square_variance)))
    }

    /// From draws of μ and σ, such as bootstrap estimates.
    pub fn of_draws(mu: &[f64], sigma: &[f64]) -> Self {
        let squares: Vec<f64> = sigma.iter().map(|sigma| sigma * sigma).collect();
        let centre = Vector2::new(mean(mu), mean(&squares));
        let offsets = mu.iter().zip(&squares).map(|(&mu, &square)| Vector2::new(mu, square) - centre);
        let scatter: Matrix2<f64> = offsets.map(|offset| offset * offset.transpose()).sum();
        Self { mean: centre, covariance: scatter / (mu.len() - 1) as f64 }
    }

    /// W, the mean squared error matrix of T itself.
    pub fn sampling_covariance(&self, n: f64) -> Matrix2<f64> {
        let fourth = self.covariance.m22 + self.mean.y.powi(2);
        Matrix2::new(2.0 * self.mean.y / n, 0.0, 0.0, (5.0 * n - 3.0) * fourth / (n * (n - 1.0)))
    }

    /// W(W + C)⁻¹, the weight that the prior mean gets.
    pub fn shrinkage(&self, n: f64) -> Matrix2<f64> {
        let w = self.sampling_covariance(n);
        w * (w + self.covariance).try_inverse().unwrap_or(Matrix2::repeat(f64::NAN))
    }

    /// W − W(W + C)⁻¹W, written so that nothing cancels.
    pub fn mean_squared_error(&self, n: f64) -> Matrix2<f64> {
        self.shrinkage(n) * self.covariance
    }
}

pub struct LinearBayes {
    pub statistic: Vector2<f64>,
    pub theta: Vector2<f64>,
    /// The uncertainties are root mean squared errors, σ's by the delta method.
    pub estimate: Estimate,
}

impl LinearBayes {
    pub fn new(sample: &Sample, prior: &PriorMoments) -> Self {
        let n = sample.size();
        let statistic = Vector2::new(sample.mean, sample.sd.powi(2) / 2.0);
        let theta = statistic - prior.shrinkage(n) * (statistic - prior.mean);
        let sigma = theta.y.sqrt();
        let error = prior.mean_squared_error(n);
        let estimate =
            Estimate { mu: theta.x, sigma, mu_sd: error.m11.sqrt(), sigma_sd: error.m22.sqrt() / (2.0 * sigma) };
        Self { statistic, theta, estimate }
    }
}

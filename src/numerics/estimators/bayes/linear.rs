//! The linear Bayes estimate θ̂ = T − W(W + C)⁻¹(T − Eθ), where C = Cov θ and W is the prior mean of T's sampling
//! covariance.
//!
//! For the Laplace law θ = (μ, σ²), T = (x̄, S²/2) and W = diag(2Eσ²/n, (5n − 3)Eσ⁴/(n(n − 1))). For the normal law
//! T = (x̄, S²) and W = diag(Eσ²/n, 2Eσ⁴/(n − 1)). Without σ, T = x̄ and W = E var(X | μ)/n.

use nalgebra::{Matrix2, Vector2};

use super::Estimate;
use super::model::StandardModel;
use crate::stats::law::Law;
use crate::stats::sample::{Sample, mean};

/// All that the estimator needs of a prior.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PriorMoments {
    pub mean: Vector2<f64>,
    pub covariance: Matrix2<f64>,
}

impl PriorMoments {
    /// The mean and the variance are those of (μ, σ²).
    pub fn independent(mean: Vector2<f64>, variance: Vector2<f64>) -> Self {
        Self { mean, covariance: Matrix2::from_diagonal(&variance) }
    }

    /// Returns `None` where σ has no fourth moment. Without a σ, its moments are 0.
    pub fn of_laws(mu: &Law, sigma: Option<&Law>) -> Option<Self> {
        let mu = mu.mean_and_sd();
        let (square_mean, square_variance) = match sigma {
            None => (0.0, 0.0),
            Some(&Law::Uniform { lower, upper }) => {
                let middle = lower.midpoint(upper).powi(2);
                let radius = ((upper - lower) / 2.0).powi(2);
                (middle + radius / 3.0, 4.0 * radius * (middle / 3.0 + radius / 45.0))
            }
            Some(&Law::InverseGamma { shape: a, scale }) if a > 4.0 => {
                let mean = scale * scale / ((a - 1.0) * (a - 2.0));
                (mean, mean * mean * (4.0 * a - 10.0) / ((a - 3.0) * (a - 4.0)))
            }
            _ => return None,
        };
        Some(Self::independent(Vector2::new(mu.mean, square_mean), Vector2::new(mu.sd * mu.sd, square_variance)))
    }

    /// The moments of draws of μ and σ, such as bootstrap estimates.
    pub fn of_draws(mu: &[f64], sigma: &[f64]) -> Self {
        let squares: Vec<f64> = sigma.iter().map(|sigma| sigma * sigma).collect();
        let centre = Vector2::new(mean(mu), mean(&squares));
        let offsets = mu.iter().zip(&squares).map(|(&mu, &square)| Vector2::new(mu, square) - centre);
        let scatter: Matrix2<f64> = offsets.map(|offset| offset * offset.transpose()).sum();
        Self { mean: centre, covariance: scatter / (mu.len() - 1) as f64 }
    }

    /// W⁻¹, which is 0 for a statistic that so few values do not give.
    fn sampling_precision(&self, model: StandardModel, n: f64) -> Matrix2<f64> {
        let fourth = self.covariance.m22 + self.mean.y.powi(2);
        let pairs = (n - 1.0).max(0.0);
        let (variance, of_square) = match model {
            StandardModel::Laplace => (2.0 * self.mean.y, n * pairs / ((5.0 * n - 3.0) * fourth)),
            StandardModel::Normal => (self.mean.y, pairs / (2.0 * fourth)),
            StandardModel::Bernoulli => (self.mean.x * (1.0 - self.mean.x) - self.covariance.m11, 0.0),
            StandardModel::Poisson => (self.mean.x, 0.0),
        };
        // Typed moments may be ones that no prior has.
        Matrix2::new(n / variance.max(1e-100), 0.0, 0.0, of_square)
    }

    /// W(W + C)⁻¹, the weight that the prior mean gets.
    pub fn shrinkage(&self, model: StandardModel, n: f64) -> Matrix2<f64> {
        let inverse = Matrix2::identity() + self.covariance * self.sampling_precision(model, n);
        inverse.try_inverse().unwrap_or(Matrix2::repeat(f64::NAN))
    }

    /// W − W(W + C)⁻¹W, written so that nothing cancels.
    pub fn mean_squared_error(&self, model: StandardModel, n: f64) -> Matrix2<f64> {
        self.shrinkage(model, n) * self.covariance
    }
}

pub struct LinearBayes {
    pub statistic: Vector2<f64>,
    pub theta: Vector2<f64>,
    /// The uncertainties are root mean squared errors, σ's by the delta method.
    pub estimate: Estimate,
}

impl LinearBayes {
    /// Where the data give no statistic, the prior mean stands in.
    pub fn new(model: StandardModel, sample: Option<&Sample>, prior: &PriorMoments) -> Self {
        let n = sample.map_or(0.0, Sample::size);
        let variance = if n > 1.0 && model.has_scale() { sample.map(|sample| sample.sd.powi(2)) } else { None };
        let square = variance.map(|variance| if model == StandardModel::Laplace { variance / 2.0 } else { variance });
        let statistic = Vector2::new(sample.map_or(prior.mean.x, |sample| sample.mean), square.unwrap_or(prior.mean.y));
        let theta = statistic - prior.shrinkage(model, n) * (statistic - prior.mean);
        let sigma = if model.has_scale() { theta.y.sqrt() } else { f64::NAN };
        let error = prior.mean_squared_error(model, n);
        let estimate =
            Estimate { mu: theta.x, sigma, mu_sd: error.m11.sqrt(), sigma_sd: error.m22.sqrt() / (2.0 * sigma) };
        Self { statistic, theta, estimate }
    }
}

//! Probability laws, as sources of data, as the truth behind them, and as priors.

use std::f64::consts::{LN_2, PI};

use rand::Rng;
use statrs::function::beta::beta_reg;
use statrs::function::gamma::{gamma_lr, gamma_ur, ln_gamma};

use super::interval::Interval;
use super::numeric::{bisect, factorial, falling};
use super::{normal, random};

#[derive(Clone, Debug, PartialEq)]
pub enum Law {
    Uniform {
        lower: f64,
        upper: f64,
    },
    Normal {
        mean: f64,
        sd: f64,
    },
    ChiSquared {
        df: f64,
    },
    /// The asymmetric Laplace law, τ(1 − τ)/σ·exp(−ρ(x − μ)/σ).
    Ald {
        location: f64,
        scale: f64,
        tau: f64,
    },
    Student {
        df: f64,
    },
    /// ∝ x^(−shape−1)·exp(−scale/x).
    InverseGamma {
        shape: f64,
        scale: f64,
    },
    Mixture(Vec<Component>),
}

/// One normal law of a mixture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Component {
    pub weight: f64,
    pub mean: f64,
    pub sd: f64,
}

/// The check loss ρ(u) = u·(τ − 1{u < 0}).
pub fn check_loss(u: f64, tau: f64) -> f64 {
    0.5 * u.abs() + (tau - 0.5) * u
}

impl Law {
    /// exp(−|x − μ|/σ)/(2σ).
    pub fn laplace(location: f64, scale: f64) -> Self {
        Self::Ald { location, scale: scale / 2.0, tau: 0.5 }
    }

    /// The order of draws is part of the link format.
    pub fn draw(&self, rng: &mut impl Rng) -> f64 {
        match *self {
            Self::Uniform { lower, upper } => lower + (upper - lower) * random::uniform(rng),
            Self::Normal { mean, sd } => mean + sd * random::normal(rng),
            Self::ChiSquared { df } => 2.0 * random::gamma(df / 2.0, rng),
            Self::Ald { location, scale, tau } => {
                location + scale * (random::exponential(rng) / tau - random::exponential(rng) / (1.0 - tau))
            }
            Self::Student { df } => random::normal(rng) / (2.0 * random::gamma(df / 2.0, rng) / df).sqrt(),
            Self::InverseGamma { shape, scale } => scale / random::gamma(shape, rng),
            Self::Mixture(ref parts) => {
                let mut left = random::uniform(rng);
                let chosen = parts.iter().find(|part| {
                    left -= part.weight;
                    left < 0.0
                });
                let Component { mean, sd, .. } = chosen.unwrap_or(&parts[0]);
                mean + sd * random::normal(rng)
            }
        }
    }

    pub fn support(&self) -> Interval {
        match *self {
            Self::Uniform { lower, upper } => Interval::new(lower, upper),
            Self::ChiSquared { .. } | Self::InverseGamma { .. } => Interval::new(0.0, f64::INFINITY),
            _ => Interval::UNBOUNDED,
        }
    }

    pub fn pdf(&self, x: f64) -> f64 {
        self.derivative(0, x)
    }

    /// The density's derivative of this order, piecewise: jumps and kinks add nothing.
    pub fn derivative(&self, order: usize, x: f64) -> f64 {
        let Interval { low: lower, high: upper } = self.support();
        if x < lower || x > upper {
            return 0.0;
        }
        let of_normal = |mean: f64, sd: f64| normal::derivative(order, (x - mean) / sd) / sd.powi(order as i32 + 1);
        match *self {
            Self::Uniform { .. } => f64::from(order == 0) / (upper - lower),
            Self::Normal { mean, sd } => of_normal(mean, sd),
            Self::Mixture(ref parts) => parts.iter().map(|part| part.weight * of_normal(part.mean, part.sd)).sum(),
            Self::Ald { location, scale, tau } => {
                let rate = (f64::from(x < location) - tau) / scale;
                tau * (1.0 - tau) / scale * (rate * (x - location)).exp() * rate.powi(order as i32)
            }
            Self::ChiSquared { df } => chi_squared_derivative(df, order, x),
            Self::Student { df } => student_derivative(df, order, x),
            Self::InverseGamma { shape, scale } if order == 0 => match x {
                0.0 => 0.0,
                _ => (shape * (scale / x).ln() - scale / x - ln_gamma(shape)).exp() / x,
            },
            // Only ever a prior, whose derivatives nothing draws.
            Self::InverseGamma { .. } => f64::NAN,
        }
    }

    pub fn cdf(&self, x: f64) -> f64 {
        let Interval { low: lower, high: upper } = self.support();
        if x <= lower || x >= upper {
            return f64::from(x >= upper);
        }
        match *self {
            Self::Uniform { .. } => (x - lower) / (upper - lower),
            Self::Normal { mean, sd } => normal::cdf((x - mean) / sd),
            Self::Mixture(ref parts) => {
                parts.iter().map(|part| part.weight * normal::cdf((x - part.mean) / part.sd)).sum()
            }
            Self::Ald { location, scale, tau } => {
                let tail = (-check_loss(x - location, tau) / scale).exp();
                if x < location { tau * tail } else { 1.0 - (1.0 - tau) * tail }
            }
            Self::ChiSquared { df } => gamma_lr(df / 2.0, x / 2.0),
            Self::Student { df } => {
                // Each form loses its digits where the other's argument is small.
                let tail = match x * x < df {
                    true => 0.5 - 0.5 * beta_reg(0.5, df / 2.0, x * x / (df + x * x)),
                    false => 0.5 * beta_reg(df / 2.0, 0.5, df / (df + x * x)),
                };
                if x < 0.0 { tail } else { 1.0 - tail }
            }
            Self::InverseGamma { shape, scale } => gamma_ur(shape, (scale / x).clamp(f64::MIN_POSITIVE, f64::MAX)),
        }
    }

    pub fn quantile(&self, p: f64) -> f64 {
        let below = |x: f64| self.cdf(x) < p;
        match *self {
            Self::Uniform { lower, upper } => lower + p * (upper - lower),
            Self::Normal { mean, sd } => mean + sd * normal::quantile(p),
            Self::Ald { location, scale, tau } if p < tau => location + scale * (p / tau).ln() / (1.0 - tau),
            Self::Ald { location, scale, tau } => location - scale * ((1.0 - p) / (1.0 - tau)).ln() / tau,
            // Searching on a logarithmic scale reaches heavy tails and tiny values alike.
            Self::ChiSquared { .. } | Self::InverseGamma { .. } => bisect(-200.0, 200.0, 52, |t| below(t.exp())).exp(),
            Self::Student { .. } | Self::Mixture(_) => bisect(-60.0, 60.0, 52, |t| below(t.sinh())).sinh(),
        }
    }

    /// The interval that leaves the share `tail` out on each side, or reaches the support's end where it has one.
    pub fn central(&self, tail: f64) -> Interval {
        match *self {
            Self::Uniform { lower, upper } => Interval::new(lower, upper),
            Self::ChiSquared { .. } => Interval::new(0.0, self.quantile(1.0 - tail)),
            _ => Interval::new(self.quantile(tail), self.quantile(1.0 - tail)),
        }
    }
}

/// Leibniz's rule on xᵃ·exp(−x/2).
fn chi_squared_derivative(df: f64, order: usize, x: f64) -> f64 {
    let power = df / 2.0 - 1.0;
    let log_constant = -df / 2.0 * LN_2 - ln_gamma(df / 2.0);
    let term = |k: usize| {
        let factor = falling(order as f64, k) / factorial(k) * falling(power, k) * (-0.5f64).powi((order - k) as i32);
        let log_power = if power == k as f64 { 0.0 } else { (power - k as f64) * x.ln() };
        if factor == 0.0 { 0.0 } else { factor * (log_power - x / 2.0 + log_constant).exp() }
    };
    (0..=order).map(term).sum()
}

/// From differentiating (ν + x²)f′ = −(ν + 1)·x·f again and again.
fn student_derivative(df: f64, order: usize, x: f64) -> f64 {
    let log_constant = ln_gamma((df + 1.0) / 2.0) - ln_gamma(df / 2.0) - 0.5 * (df * PI).ln();
    let mut previous = 0.0;
    let mut current = (log_constant - (df + 1.0) / 2.0 * (x * x / df).ln_1p()).exp();
    for k in (0..order).map(|k| k as f64) {
        let next = -((df + 1.0 + 2.0 * k) * x * current + k * (df + k) * previous) / (df + x * x);
        previous = current;
        current = next;
    }
    current
}

//! Probability laws, as sources of data, as the truth behind them, and as priors.

use std::f64::consts::PI;

use rand::Rng;
use statrs::function::beta::{beta_reg, ln_beta};
use statrs::function::gamma::{gamma_lr, gamma_ur, ln_gamma};

use super::interval::Interval;
use super::numeric::{bisect, factorial, falling, through_log};
use super::sample::MeanAndSd;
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
    /// The density is proportional to x^(−shape−1)·exp(−scale/x).
    InverseGamma {
        shape: f64,
        scale: f64,
    },
    Gamma {
        shape: f64,
        rate: f64,
    },
    Beta {
        a: f64,
        b: f64,
    },
    /// The parameters are the mean and the SD of the logarithm.
    LogNormal {
        mean: f64,
        sd: f64,
    },
    Mixture(Vec<Component>),
    /// This and the next are laws of whole numbers, whose density is the mass of the nearest one.
    Bernoulli {
        chance: f64,
    },
    Poisson {
        mean: f64,
    },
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
    /// The density is exp(−|x − μ|/σ)/(2σ).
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
            Self::Gamma { shape, rate } => random::gamma(shape, rng) / rate,
            Self::Beta { a, b } => {
                let [own, other] = [a, b].map(|shape| random::gamma(shape, rng));
                own / (own + other)
            }
            Self::LogNormal { mean, sd } => (mean + sd * random::normal(rng)).exp(),
            Self::Bernoulli { chance } => f64::from(random::uniform(rng) < chance),
            Self::Poisson { mean } => random::poisson(mean, rng),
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

    pub fn is_discrete(&self) -> bool {
        matches!(self, Self::Bernoulli { .. } | Self::Poisson { .. })
    }

    /// A moment that does not exist is not finite.
    pub fn mean_and_sd(&self) -> MeanAndSd {
        let (mean, sd) = match *self {
            Self::Uniform { lower, upper } => (lower.midpoint(upper), (upper - lower) / 12f64.sqrt()),
            Self::Normal { mean, sd } => (mean, sd),
            Self::Gamma { shape, rate } => (shape / rate, shape.sqrt() / rate),
            Self::Beta { a, b } => (a / (a + b), (a * b / (a + b + 1.0)).sqrt() / (a + b)),
            Self::Ald { location, scale, tau } => {
                let (above, below) = (scale / tau, scale / (1.0 - tau));
                (location + (above - below), above.hypot(below))
            }
            Self::ChiSquared { df } => (df, (2.0 * df).sqrt()),
            Self::Student { df } => (if df > 1.0 { 0.0 } else { f64::NAN }, (df / (df - 2.0).max(0.0)).sqrt()),
            Self::LogNormal { mean, sd } => {
                let mean = (mean + sd * sd / 2.0).exp();
                (mean, mean * (sd * sd).exp_m1().sqrt())
            }
            Self::Mixture(ref parts) => {
                let mean: f64 = parts.iter().map(|part| part.weight * part.mean).sum();
                let variance: f64 =
                    parts.iter().map(|part| part.weight * (part.sd.powi(2) + (part.mean - mean).powi(2))).sum();
                (mean, variance.sqrt())
            }
            Self::Bernoulli { chance } => (chance, (chance * (1.0 - chance)).sqrt()),
            Self::Poisson { mean } => (mean, mean.sqrt()),
            Self::InverseGamma { shape, scale } => {
                let mean = scale / (shape - 1.0).max(0.0);
                (mean, mean / (shape - 2.0).max(0.0).sqrt())
            }
        };
        MeanAndSd { mean, sd }
    }

    pub fn support(&self) -> Interval {
        match *self {
            Self::Uniform { lower, upper } => Interval::new(lower, upper),
            Self::ChiSquared { .. } | Self::InverseGamma { .. } | Self::Gamma { .. } | Self::LogNormal { .. } => {
                Interval::new(0.0, f64::INFINITY)
            }
            Self::Beta { .. } => Interval::UNIT,
            Self::Bernoulli { .. } => Interval::new(-0.5, 1.5),
            Self::Poisson { .. } => Interval::new(-0.5, f64::INFINITY),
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
            Self::ChiSquared { df } => gamma_derivative(df / 2.0, 0.5, order, x),
            Self::Gamma { shape, rate } => gamma_derivative(shape, rate, order, x),
            Self::Beta { a, b } => beta_derivative(a, b, order, x),
            Self::LogNormal { mean, sd } => {
                through_log(order, x, |order, t| Self::Normal { mean, sd }.derivative(order, t))
            }
            Self::Student { df } => student_derivative(df, order, x),
            Self::InverseGamma { shape, scale } if order == 0 => match x {
                0.0 => 0.0,
                _ => (shape * (scale / x).ln() - scale / x - ln_gamma(shape)).exp() / x,
            },
            Self::Bernoulli { chance } if order == 0 => {
                if x < 0.5 {
                    1.0 - chance
                } else {
                    chance
                }
            }
            Self::Poisson { mean } if order == 0 => {
                let count = x.round().max(0.0);
                (log_power(mean, count) - mean - ln_gamma(count + 1.0)).exp()
            }
            // Nothing draws their derivatives.
            Self::InverseGamma { .. } | Self::Bernoulli { .. } | Self::Poisson { .. } => f64::NAN,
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
            Self::Gamma { shape, rate } => gamma_lr(shape, (rate * x).clamp(f64::MIN_POSITIVE, f64::MAX)),
            Self::Beta { a, b } => beta_reg(a, b, x),
            Self::Bernoulli { .. } | Self::Poisson { .. } if x < 0.0 => 0.0,
            Self::Bernoulli { chance } => {
                if x < 1.0 {
                    1.0 - chance
                } else {
                    1.0
                }
            }
            // The series takes about √mean terms, and by here the normal law is as good.
            Self::Poisson { mean } if mean > 1e4 => normal::cdf((x.floor() + 0.5 - mean) / mean.sqrt()),
            Self::Poisson { mean } => gamma_ur(x.floor() + 1.0, mean.max(f64::MIN_POSITIVE)),
            Self::LogNormal { mean, sd } => normal::cdf((x.ln() - mean) / sd),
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
            Self::LogNormal { mean, sd } => (mean + sd * normal::quantile(p)).exp(),
            Self::Beta { .. } => bisect(0.0, 1.0, 52, below),
            Self::Bernoulli { chance } => f64::from(p > 1.0 - chance),
            Self::Poisson { mean } => {
                let reach = 9.0 * mean.sqrt() + 20.0;
                whole_quantile(Interval::around(mean, reach), below)
            }
            // Searching on a logarithmic scale reaches heavy tails and tiny values alike.
            Self::ChiSquared { .. } | Self::InverseGamma { .. } | Self::Gamma { .. } => {
                bisect(-200.0, 200.0, 52, |t| below(t.exp())).exp()
            }
            Self::Student { .. } | Self::Mixture(_) => bisect(-60.0, 60.0, 52, |t| below(t.sinh())).sinh(),
        }
    }

    /// The interval that leaves the share `tail` out on each side. A uniform law's is all of it, and χ²'s starts at 0.
    pub fn central(&self, tail: f64) -> Interval {
        match *self {
            Self::Uniform { lower, upper } => Interval::new(lower, upper),
            Self::ChiSquared { .. } => Interval::new(0.0, self.quantile(1.0 - tail)),
            _ => Interval::new(self.quantile(tail), self.quantile(1.0 - tail)),
        }
    }
}

/// The least whole number in `range` that is not `below`.
pub fn whole_quantile(range: Interval, below: impl Fn(f64) -> bool) -> f64 {
    let halvings = (range.width() + 2.0).log2() as usize + 3;
    bisect(range.low - 1.0, range.high + 1.0, halvings, |x| below(x.floor())).round()
}

/// A derivative of a product, by Leibniz's rule. `term` has k derivatives on the first factor, as a multiple and a
/// logarithm.
fn leibniz(order: usize, term: impl Fn(usize) -> (f64, f64)) -> f64 {
    let whole = |k: usize| match term(k) {
        (0.0, _) => 0.0,
        (multiple, logarithm) => falling(order as f64, k) / factorial(k) * multiple * logarithm.exp(),
    };
    (0..=order).map(whole).sum()
}

/// log xᵖ, with 0⁰ = 1.
fn log_power(x: f64, power: f64) -> f64 {
    if power == 0.0 { 0.0 } else { power * x.ln() }
}

fn gamma_derivative(shape: f64, rate: f64, order: usize, x: f64) -> f64 {
    let log_constant = shape * rate.ln() - ln_gamma(shape);
    leibniz(order, |k| {
        let multiple = falling(shape - 1.0, k) * (-rate).powi((order - k) as i32);
        (multiple, log_power(x, shape - 1.0 - k as f64) - rate * x + log_constant)
    })
}

fn beta_derivative(a: f64, b: f64, order: usize, x: f64) -> f64 {
    leibniz(order, |k| {
        let rest = order - k;
        let multiple = falling(a - 1.0, k) * falling(b - 1.0, rest) * (-1f64).powi(rest as i32);
        (multiple, log_power(x, a - 1.0 - k as f64) + log_power(1.0 - x, b - 1.0 - rest as f64) - ln_beta(a, b))
    })
}

/// The recurrence comes from differentiating (ν + x²)f′ = −(ν + 1)·x·f again and again.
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

//! The standard normal law and its derivatives, φ⁽ᵏ⁾(z) = (−1)ᵏ Heₖ(z) φ(z).

use std::f64::consts::SQRT_2;

use statrs::function::erf::{erfc, erfc_inv};

use super::interval::Interval;

pub const PEAK: f64 = 0.398_942_280_401_432_7;

pub fn pdf(z: f64) -> f64 {
    PEAK * (-0.5 * z * z).exp()
}

pub fn cdf(z: f64) -> f64 {
    0.5 * erfc(-z / SQRT_2)
}

pub fn quantile(p: f64) -> f64 {
    -SQRT_2 * erfc_inv(2.0 * p)
}

/// The z for which ±z holds the share `level` of the law.
pub fn critical(level: f64) -> f64 {
    quantile(0.5 + level / 2.0)
}

/// φ(z), φ′(z), φ″(z), … without end.
pub fn derivatives(z: f64) -> impl Iterator<Item = f64> {
    let mut previous = 0.0;
    let mut current = pdf(z);
    let mut order = 0.0;
    std::iter::repeat_with(move || {
        (previous, current) = (current, -z * current - order * previous);
        order += 1.0;
        previous
    })
}

pub fn derivative(order: usize, z: f64) -> f64 {
    derivatives(z).nth(order).unwrap_or_default()
}

/// The chances that lie within `z` of their own standard errors of this share of n values (Wilson 1927).
pub fn wilson(share: f64, n: f64, z: f64) -> Interval {
    let pull = z * z / n;
    let reach = (pull * (share * (1.0 - share) + pull / 4.0)).sqrt();
    Interval::around((share + pull / 2.0) / (1.0 + pull), reach / (1.0 + pull)).within(Interval::UNIT)
}

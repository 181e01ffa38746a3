//! Quartic B-splines on equal segments of [0, 1], so that a third derivative is still continuous.

use crate::stats::numeric::falling;

pub const SIZE: usize = 60;
/// How many are not 0 at a point.
pub const WIDTH: usize = 5;
pub const SEGMENTS: usize = SIZE - WIDTH + 1;

/// Each of a segment's B-splines as a polynomial in the way along it, times 24.
const POLYNOMIALS: [[f64; WIDTH]; WIDTH] = [
    [1.0, -4.0, 6.0, -4.0, 1.0],
    [11.0, -12.0, -6.0, 12.0, -4.0],
    [11.0, 12.0, -6.0, -12.0, 6.0],
    [1.0, 4.0, 6.0, 4.0, -4.0],
    [0.0, 0.0, 0.0, 0.0, 1.0],
];

/// A linear function of a few neighbouring coefficients.
#[derive(Clone, Copy)]
pub struct Row {
    pub first: usize,
    pub values: [f64; WIDTH],
}

impl Row {
    /// The spline's derivative of this order at u.
    pub fn at(u: f64, order: usize) -> Self {
        let first = ((u * SEGMENTS as f64) as usize).min(SEGMENTS - 1);
        let along = u * SEGMENTS as f64 - first as f64;
        let scale = (SEGMENTS as f64).powi(order as i32) / 24.0;
        let derivative = |polynomial: [f64; WIDTH]| {
            scale * (order..WIDTH).rev().fold(0.0, |sum, k| sum * along + polynomial[k] * falling(k as f64, order))
        };
        Self { first, values: POLYNOMIALS.map(derivative) }
    }

    /// The third difference that begins at this coefficient.
    pub fn third_difference(start: usize) -> Self {
        match start {
            0 => Self { first: 0, values: [-1.0, 3.0, -3.0, 1.0, 0.0] },
            _ => Self { first: start - 1, values: [0.0, -1.0, 3.0, -3.0, 1.0] },
        }
    }

    #[inline(always)]
    pub fn apply(&self, coefficients: &[f64]) -> f64 {
        let [a, b, c, d, e] = self.values;
        let own = &coefficients[self.first..self.first + WIDTH];
        a * own[0] + b * own[1] + c * own[2] + d * own[3] + e * own[4]
    }

    #[inline(always)]
    pub fn add_to(&self, vector: &mut [f64], factor: f64) {
        for (sum, value) in vector[self.first..].iter_mut().zip(self.values) {
            *sum += factor * value;
        }
    }
}

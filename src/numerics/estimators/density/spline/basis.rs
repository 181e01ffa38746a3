//! Quartic B-splines on equal segments of [0, 1], so that a third derivative is still continuous.

use crate::stats::vector::short_dot;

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
    /// The spline's derivative at u, of an order up to 3.
    pub fn at(u: f64, order: usize) -> Self {
        let first = ((u * SEGMENTS as f64) as usize).min(SEGMENTS - 1);
        let along = u * SEGMENTS as f64 - first as f64;
        let scale = [1, SEGMENTS, SEGMENTS.pow(2), SEGMENTS.pow(3)][order] as f64 / 24.0;
        let square = along * along;
        // The derivatives of 1, t, t², t³ and t⁴.
        let powers = match order {
            0 => [1.0, along, square, square * along, square * square],
            1 => [0.0, 1.0, 2.0 * along, 3.0 * square, 4.0 * square * along],
            2 => [0.0, 0.0, 2.0, 6.0 * along, 12.0 * square],
            _ => [0.0, 0.0, 0.0, 6.0, 24.0 * along],
        };
        let mut values = [0.0; WIDTH];
        for (value, polynomial) in values.iter_mut().zip(&POLYNOMIALS) {
            *value = scale * short_dot(polynomial, &powers);
        }
        Self { first, values }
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

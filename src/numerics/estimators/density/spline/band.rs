//! Symmetric matrices that are 0 away from the diagonal, as those of B-splines are.

use wide::f64x4;

use super::basis::{Row, SIZE, WIDTH};
use crate::stats::matrix::add_multiple;

/// Entry `[i][k]` lies k places to the right of the diagonal.
pub struct Band([[f64; WIDTH]; SIZE]);

/// The upper triangle R of a band's R′R.
#[derive(Clone)]
pub struct Root([[f64; WIDTH]; SIZE]);

/// The 15 entries of row·row′ on and above its diagonal, laid out for SIMD.
pub type Square = [f64x4; 4];

pub fn square(row: &Row) -> Square {
    let products: Vec<f64> = (0..WIDTH).flat_map(|i| (i..WIDTH).map(move |j| row.values[i] * row.values[j])).collect();
    std::array::from_fn(|at| {
        f64x4::from_array(std::array::from_fn(|lane| *products.get(4 * at + lane).unwrap_or(&0.0)))
    })
}

impl Band {
    pub fn diagonal(value: f64) -> Self {
        Self([std::array::from_fn(|k| if k == 0 { value } else { 0.0 }); SIZE])
    }

    /// Adds `weight`·row·row′.
    #[inline(always)]
    pub fn add(&mut self, row: &Row, weight: f64) {
        for (i, entries) in self.0[row.first..row.first + WIDTH].iter_mut().enumerate() {
            let factor = weight * row.values[i];
            for (entry, value) in entries.iter_mut().zip(&row.values[i..]) {
                *entry += factor * value;
            }
        }
    }

    /// Adds a sum of the [`square`]s of rows that all begin at `first`.
    #[inline(always)]
    pub fn add_squares(&mut self, first: usize, sum: Square) {
        let sum = sum.map(f64x4::to_array);
        let mut products = sum.as_flattened().iter();
        for (i, entries) in self.0[first..first + WIDTH].iter_mut().enumerate() {
            for (entry, product) in entries[..WIDTH - i].iter_mut().zip(&mut products) {
                *entry += product;
            }
        }
    }

    pub fn add_band(&mut self, other: &Self) {
        add_multiple(self.0.as_flattened_mut(), 1.0, other.0.as_flattened());
    }

    pub fn row_sums(&self) -> [f64; SIZE] {
        let mut pending = [0.0; WIDTH - 1];
        self.0.each_ref().map(|&[own, a, b, c, d]| {
            let sum = pending[0] + own + a + b + c + d;
            pending = [pending[1] + a, pending[2] + b, pending[3] + c, d];
            sum
        })
    }

    /// Factorises by Cholesky's method. Returns `None` unless the matrix is positive definite.
    pub fn root(self) -> Option<Root> {
        let Self(mut rows) = self;
        for i in 0..SIZE {
            let pivot = Some(rows[i][0]).filter(|&pivot| pivot > 0.0)?.sqrt();
            let per_pivot = pivot.recip();
            let own = rows[i].map(|entry| entry * per_pivot);
            rows[i] = own;
            for (k, below) in rows[i + 1..].iter_mut().take(WIDTH - 1).enumerate() {
                for (entry, value) in below.iter_mut().zip(&own[k + 1..]) {
                    *entry -= own[k + 1] * value;
                }
            }
        }
        Some(Root(rows))
    }
}

impl Root {
    pub fn log_determinant(&self) -> f64 {
        log_of_product(&self.0.each_ref().map(|row| row[0]))
    }

    /// R′⁻¹v, for a vector that is 0 before `start`. Its squared length is v′(R′R)⁻¹v.
    fn forward(&self, mut vector: [f64; SIZE], start: usize) -> [f64; SIZE] {
        for i in start..SIZE {
            let value = vector[i] / self.0[i][0];
            vector[i] = value;
            for (entry, factor) in vector[i + 1..].iter_mut().zip(&self.0[i][1..]) {
                *entry -= factor * value;
            }
        }
        vector
    }

    /// R′⁻¹·row. The product of two is their covariance, where R′R is the precision.
    pub fn whiten(&self, row: &Row) -> [f64; SIZE] {
        let mut vector = [0.0; SIZE];
        row.add_to(&mut vector, 1.0);
        self.forward(vector, row.first)
    }

    /// Solves for four rows side by side, the first of which begins soonest. Only the entries from there on are right.
    pub fn solve_four(&self, rows: &[Row]) -> [f64x4; SIZE] {
        let mut lanes = [[0.0; 4]; SIZE];
        for (lane, row) in rows.iter().enumerate() {
            lanes[row.first..].iter_mut().zip(row.values).for_each(|(entry, value)| entry[lane] = value);
        }
        let mut vector = lanes.map(f64x4::from_array);
        let mut pending = [f64x4::ZERO; WIDTH - 1];
        for (entry, &[pivot, a, b, c, d]) in vector.iter_mut().zip(&self.0).skip(rows[0].first) {
            let value = (*entry - pending[0]) * pivot.recip();
            pending = [pending[1] + value * a, pending[2] + value * b, pending[3] + value * c, value * d];
            *entry = value;
        }
        let mut later = [f64x4::ZERO; WIDTH - 1];
        for (entry, &[pivot, a, b, c, d]) in vector[rows[0].first..].iter_mut().zip(&self.0[rows[0].first..]).rev() {
            *entry = (*entry - later[3] * d - later[2] * c - later[1] * b - later[0] * a) * pivot.recip();
            later = [*entry, later[0], later[1], later[2]];
        }
        vector
    }

    /// Gives (R′R)⁻¹v.
    pub fn solve(&self, vector: [f64; SIZE]) -> [f64; SIZE] {
        let mut vector = self.forward(vector, 0);
        for i in (0..SIZE).rev() {
            let known: f64 = vector[i + 1..].iter().zip(&self.0[i][1..]).map(|(value, factor)| value * factor).sum();
            vector[i] = (vector[i] - known) / self.0[i][0];
        }
        vector
    }
}

/// Logarithms are slow, and a product of ten of these factors cannot overflow.
pub fn log_of_product(factors: &[f64]) -> f64 {
    factors.chunks(10).map(|ten| ten.iter().product::<f64>().ln()).sum()
}

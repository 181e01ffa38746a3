//! Symmetric matrices that are 0 away from the diagonal, as those of B-splines are.

use std::ops::{Add, Mul, Sub};

use wide::f64x4;

use super::basis::{Row, SIZE, WIDTH};
use crate::stats::matrix::add_multiple;

/// Entry `[i][k]` lies k places to the right of the diagonal.
pub struct Band([[f64; WIDTH]; SIZE]);

/// The upper triangle R of a band's R′R. Its diagonal is kept as reciprocals, since each solve divides by it.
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
            let per_pivot = Some(rows[i][0]).filter(|&pivot| pivot > 0.0)?.sqrt().recip();
            let mut own = rows[i].map(|entry| entry * per_pivot);
            own[0] = per_pivot;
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

/// One number, or several side by side.
trait Lanes: Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self> {}

impl Lanes for f64 {}
impl Lanes for f64x4 {}

impl Root {
    pub fn log_determinant(&self) -> f64 {
        -log_of_product(&self.0.each_ref().map(|row| row[0]))
    }

    /// Turns v into R′⁻¹v, where v is 0 before `start`. Its squared length is then v′(R′R)⁻¹v.
    #[inline(always)]
    fn forward<T: Lanes>(&self, vector: &mut [T; SIZE], start: usize) {
        let mut pending = [T::default(); WIDTH - 1];
        for (entry, &[per_pivot, a, b, c, d]) in vector[start..].iter_mut().zip(&self.0[start..]) {
            let value = (*entry - pending[0]) * per_pivot;
            pending = [pending[1] + value * a, pending[2] + value * b, pending[3] + value * c, value * d];
            *entry = value;
        }
    }

    /// Gives (R′R)⁻¹v from `start` on, where v is 0 before it.
    #[inline(always)]
    fn solve_from<T: Lanes>(&self, mut vector: [T; SIZE], start: usize) -> [T; SIZE] {
        self.forward(&mut vector, start);
        let mut later = [T::default(); WIDTH - 1];
        for (entry, &[per_pivot, a, b, c, d]) in vector[start..].iter_mut().zip(&self.0[start..]).rev() {
            *entry = (*entry - later[3] * d - later[2] * c - later[1] * b - later[0] * a) * per_pivot;
            later = [*entry, later[0], later[1], later[2]];
        }
        vector
    }

    /// R′⁻¹·row. The product of two is their covariance, where R′R is the precision.
    pub fn whiten(&self, row: &Row) -> [f64; SIZE] {
        let mut vector = [0.0; SIZE];
        row.add_to(&mut vector, 1.0);
        self.forward(&mut vector, row.first);
        vector
    }

    /// Gives (R′R)⁻¹v.
    pub fn solve(&self, vector: [f64; SIZE]) -> [f64; SIZE] {
        self.solve_from(vector, 0)
    }

    /// Solves for up to four rows side by side. Only the entries from where the first one begins are worked out.
    pub fn solve_four(&self, rows: &[Row]) -> [f64x4; SIZE] {
        let mut vector = [f64x4::ZERO; SIZE];
        for (lane, row) in rows.iter().enumerate() {
            vector[row.first..]
                .iter_mut()
                .zip(row.values)
                .for_each(|(entry, value)| entry.as_mut_array()[lane] = value);
        }
        self.solve_from(vector, rows[0].first)
    }
}

/// Logarithms are slow, and a product of ten of these factors cannot overflow.
pub fn log_of_product(factors: &[f64]) -> f64 {
    factors.chunks(10).map(|ten| ten.iter().product::<f64>().ln()).sum()
}

//! Symmetric matrices that are 0 away from the diagonal, as those of B-splines are.

use super::basis::{Row, SIZE, WIDTH};

/// Entry `[i][k]` lies k places to the right of the diagonal.
#[derive(Clone)]
pub struct Band([[f64; WIDTH]; SIZE]);

/// The upper triangle R of a band's R′R.
#[derive(Clone)]
pub struct Root([[f64; WIDTH]; SIZE]);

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

    /// Factorises by Cholesky's method. Returns `None` unless the matrix is positive definite.
    pub fn root(self) -> Option<Root> {
        let Self(mut rows) = self;
        for i in 0..SIZE {
            let pivot = Some(rows[i][0]).filter(|&pivot| pivot > 0.0)?.sqrt();
            let own = rows[i].map(|entry| entry / pivot);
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
        self.0.iter().map(|row| row[0].ln()).sum()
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

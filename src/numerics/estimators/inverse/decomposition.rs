//! The SVD of a matrix, or the one that solves Tikhonov's problem with a penalty on differences.
//!
//! With the penalty ‖Lx‖, write x as L⁺y plus a polynomial that L does not see. Fitting that polynomial freely leaves an
//! ordinary problem in y (Eldén 1982), whose singular vectors are carried back to x.

use nalgebra::{DMatrix, SVD};

pub struct Decomposition {
    pub matrix: DMatrix<f64>,
    /// Descending.
    pub values: Vec<f64>,
    /// One to a column. The right ones are orthonormal only for order 0.
    pub(super) left: DMatrix<f64>,
    pub(super) right: DMatrix<f64>,
    /// The polynomial is `free_right`·`free_left`'b. They have as many columns as the order.
    pub(super) free_left: DMatrix<f64>,
    pub(super) free_right: DMatrix<f64>,
    /// A singular value below this is lost in rounding.
    pub floor: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// The matrix is blind to a polynomial that the penalty is blind to as well, or has no more unknowns than that.
    Undetermined,
    NoConvergence,
}

fn svd(matrix: DMatrix<f64>) -> Option<(DMatrix<f64>, Vec<f64>, DMatrix<f64>)> {
    let most_sweeps = 100 * matrix.ncols();
    let SVD { u, singular_values, v_t } = SVD::try_new(matrix, true, true, f64::EPSILON, most_sweeps)?;
    singular_values.iter().all(|value| value.is_finite()).then_some((u?, singular_values.data.into(), v_t?.transpose()))
}

impl Decomposition {
    /// For differences of `order` 0, 1 or 2.
    pub fn new(matrix: DMatrix<f64>, order: usize) -> Result<Self, Failure> {
        let (rows, unknowns) = matrix.shape();
        let mut free_left = DMatrix::zeros(rows, 0);
        let mut free_right = DMatrix::zeros(unknowns, 0);
        let mut lift = None;
        if order > 0 {
            if rows.min(unknowns) <= order {
                return Err(Failure::Undetermined);
            }
            let polynomials =
                DMatrix::from_fn(unknowns, order, |i, power| (i as f64 / unknowns as f64 - 0.5).powi(power as i32));
            let (q, r) = (&matrix * &polynomials).qr().unpack();
            if r.diagonal().amin() <= 1e-12 * matrix.norm() {
                return Err(Failure::Undetermined);
            }
            free_right = polynomials
                * r.solve_upper_triangular(&DMatrix::identity(order, order)).ok_or(Failure::Undetermined)?;
            free_left = q;
            let sums = DMatrix::from_fn(unknowns, unknowns - order, |i, j| match order {
                1 => f64::from(i > j),
                _ => i.saturating_sub(j + 1) as f64,
            });
            lift = Some(&sums - &free_right * (free_left.tr_mul(&matrix) * &sums));
        }
        let standard = lift.as_ref().map_or_else(|| matrix.clone(), |lift| &matrix * lift);
        let (left, values, right) = svd(standard).ok_or(Failure::NoConvergence)?;
        let right = lift.map(|lift| lift * &right).unwrap_or(right);
        let floor = values[0] * f64::EPSILON * rows.max(unknowns) as f64;
        Ok(Self { matrix, values, left, right, free_left, free_right, floor })
    }

    pub fn rank(&self) -> usize {
        self.values.partition_point(|&value| value > self.floor)
    }

    /// Infinite where the least singular value is lost in rounding.
    pub fn condition(&self) -> f64 {
        if self.rank() == self.values.len() {
            self.values[0] / self.values[self.values.len() - 1]
        } else {
            f64::INFINITY
        }
    }
}

//! The SVD of a matrix, or the one that solves Tikhonov's problem with a penalty on differences.
//!
//! With the penalty ‖Lx‖, write x as L⁺y plus a polynomial that L does not see. Fitting that polynomial freely leaves an
//! ordinary problem in y (Eldén 1982), whose singular vectors are carried back to x.

use nalgebra::DMatrix;

use super::convolution::Edges;
use super::operator::Operator;
use super::triplets::Triplets;

pub struct Decomposition {
    pub matrix: DMatrix<f64>,
    /// The right vectors are orthonormal only for order 0.
    pub triplets: Triplets,
    /// The polynomial is `free_right`·`free_left`'b. They have as many columns as the order.
    pub(super) free_left: DMatrix<f64>,
    pub(super) free_right: DMatrix<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    /// The matrix is blind to a polynomial that the penalty is blind to as well, or has no more unknowns than that.
    Undetermined,
    NoConvergence,
}

impl Decomposition {
    fn unpenalised(matrix: DMatrix<f64>, triplets: Triplets) -> Self {
        let (rows, unknowns) = matrix.shape();
        Self { matrix, triplets, free_left: DMatrix::zeros(rows, 0), free_right: DMatrix::zeros(unknowns, 0) }
    }

    /// Decomposes in closed form where there is one.
    pub fn of_operator(operator: &Operator, cells: usize, order: usize) -> Result<Self, Failure> {
        match operator {
            Operator::Convolution { smear, edges: Edges::Mirror } if order == 0 => {
                Ok(Self::unpenalised(operator.matrix(cells), smear.mirrored_triplets(cells)))
            }
            _ => Self::new(operator.matrix(cells), order),
        }
    }

    /// Decomposes for differences of `order` 0, 1 or 2.
    pub fn new(matrix: DMatrix<f64>, order: usize) -> Result<Self, Failure> {
        let (rows, unknowns) = matrix.shape();
        if order == 0 {
            let triplets = Triplets::of(&matrix).ok_or(Failure::NoConvergence)?;
            return Ok(Self::unpenalised(matrix, triplets));
        } else if rows.min(unknowns) <= order {
            return Err(Failure::Undetermined);
        }
        let polynomials =
            DMatrix::from_fn(unknowns, order, |i, power| (i as f64 / unknowns as f64 - 0.5).powi(power as i32));
        let (free_left, r) = (&matrix * &polynomials).qr().unpack();
        if r.diagonal().amin() <= 1e-12 * matrix.norm() {
            return Err(Failure::Undetermined);
        }
        let free_right =
            polynomials * r.solve_upper_triangular(&DMatrix::identity(order, order)).ok_or(Failure::Undetermined)?;
        let sums = DMatrix::from_fn(unknowns, unknowns - order, |i, j| match order {
            1 => f64::from(i > j),
            _ => i.saturating_sub(j + 1) as f64,
        });
        let lift = &sums - &free_right * (free_left.tr_mul(&matrix) * &sums);
        let standard = Triplets::of(&(&matrix * &lift)).ok_or(Failure::NoConvergence)?;
        Ok(Self { matrix, triplets: Triplets { right: lift * &standard.right, ..standard }, free_left, free_right })
    }
}

//! A regression's matrix X, in the basis that a computation needs. A change of basis would fill sparse columns in, so
//! there X is kept as the product of the stored columns and a small square matrix.

use std::borrow::Cow;
use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use super::columns::Columns;
use crate::stats::matrix::{columns, combined, projected};
use crate::stats::sample::MeanAndSd;
use crate::stats::vector::{total_loss, total_loss_after, update};

/// A column is sparse if no more than this share of it is filled.
const MOST_FILLED: f64 = 1.0 / 6.0;
/// With fewer sparse columns than this, SIMD over all the entries is as quick.
const LEAST_SPARSE: usize = 8;
/// Past this condition number, sums of squares of the stored columns would lose too many digits.
const MOST_CONDITION: f64 = 1e5;

/// It takes coefficients of X to those of the stored columns, and back.
struct Map {
    to_stored: DMatrix<f64>,
    from_stored: DMatrix<f64>,
}

#[derive(Clone)]
pub struct Predictors {
    pub stored: Columns,
    map: Option<Rc<Map>>,
}

impl Predictors {
    pub fn dense(matrix: DMatrix<f64>) -> Self {
        Self { stored: Columns::new(matrix, &[]), map: None }
    }

    /// A column of ones and the standardised `columns`, times `basis`. Returns `None` if they are better kept dense.
    pub fn sparse(columns: &[&[f64]], spreads: &[MeanAndSd], basis: &DMatrix<f64>) -> Option<Self> {
        let rows = columns.first().filter(|_| columns.len() >= LEAST_SPARSE)?.len();
        let filled = |j: usize| columns[j].iter().filter(|value| **value != 0.0).count() as f64 / rows as f64;
        let (sparse, dense): (Vec<usize>, Vec<usize>) = (0..columns.len()).partition(|&j| filled(j) <= MOST_FILLED);
        if sparse.len() < LEAST_SPARSE {
            return None;
        }
        let standard = |row: usize, j: usize| (columns[j][row] - spreads[j].mean) / spreads[j].sd;
        let stored = Columns::new(
            DMatrix::from_fn(rows, 1 + dense.len(), |row, j| if j == 0 { 1.0 } else { standard(row, dense[j - 1]) }),
            &sparse.iter().map(|&j| (columns[j], spreads[j].sd.recip())).collect::<Vec<_>>(),
        );
        // Sparse columns are stored uncentred, so the column of ones takes their means off.
        let mut to_stored = DMatrix::zeros(stored.count(), stored.count());
        to_stored[(0, 0)] = 1.0;
        for (&j, place) in dense.iter().chain(&sparse).zip(1..) {
            to_stored[(place, j + 1)] = 1.0;
            to_stored[(0, j + 1)] = if place > dense.len() { -spreads[j].mean / spreads[j].sd } else { 0.0 };
        }
        Self::mapped(stored, to_stored * basis)
    }

    fn mapped(stored: Columns, to_stored: DMatrix<f64>) -> Option<Self> {
        let from_stored = to_stored.clone().lu().solve(&DMatrix::identity(stored.count(), stored.count()))?;
        let is_sound = to_stored.norm() * from_stored.norm() < MOST_CONDITION;
        is_sound.then(|| Self { stored, map: Some(Rc::new(Map { to_stored, from_stored })) })
    }

    /// The product X·`basis`.
    pub fn in_basis(&self, basis: &DMatrix<f64>) -> Self {
        let still_sparse = self.map.as_ref().and_then(|map| Self::mapped(self.stored.clone(), &map.to_stored * basis));
        still_sparse.unwrap_or_else(|| Self::dense(self.times(basis)))
    }

    /// The product X·`matrix`, written out.
    pub fn times(&self, matrix: &DMatrix<f64>) -> DMatrix<f64> {
        let mut product = DMatrix::zeros(self.rows(), matrix.ncols());
        let zeros = vec![0.0; self.rows()];
        for (into, column) in product.as_mut_slice().chunks_exact_mut(self.rows()).zip(columns(&-matrix)) {
            self.write_remainder(&zeros, column, into);
        }
        product
    }

    /// Other rows, in the same basis.
    pub fn with_stored(&self, stored: Columns) -> Self {
        Self { stored, map: self.map.clone() }
    }

    pub fn rows(&self) -> usize {
        self.stored.rows()
    }

    pub fn count(&self) -> usize {
        self.stored.count()
    }

    /// Column j holds the coefficients of X that give stored column j.
    pub fn stored_directions(&self) -> DMatrix<f64> {
        self.map.as_ref().map_or_else(|| DMatrix::identity(self.count(), self.count()), |map| map.from_stored.clone())
    }

    fn stored_coefficients<'a>(&self, coefficients: &'a [f64]) -> Cow<'a, [f64]> {
        match &self.map {
            Some(map) => combined(&map.to_stored, coefficients.iter().copied()).into(),
            None => coefficients.into(),
        }
    }

    /// Turns coefficients of the stored columns into those of X.
    pub fn restore(&self, coefficients: &mut [f64]) {
        if let Some(map) = &self.map {
            coefficients.copy_from_slice(&combined(&map.from_stored, coefficients.iter().copied()));
        }
    }

    /// Turns a value for each stored column into one for each column of X.
    fn across_columns(&self, of_stored: Vec<f64>) -> DVector<f64> {
        self.map.as_ref().map(|map| projected(&map.to_stored, &of_stored)).unwrap_or(of_stored).into()
    }

    pub fn row(&self, row: usize) -> DVector<f64> {
        self.across_columns(self.stored.row(row))
    }

    /// The length of each row.
    pub fn norms(&self) -> Vec<f64> {
        let mut squares = vec![0.0; self.rows()];
        let mut add = |column: &[f64]| update(&mut squares, column, column, |sum, x, _| sum + x * x);
        match self.stored.as_dense() {
            Some(matrix) => columns(matrix).for_each(add),
            None => columns(&DMatrix::identity(self.count(), self.count())).for_each(|unit| add(&self.fitted(unit))),
        }
        squares.into_iter().map(f64::sqrt).collect()
    }

    /// The product X·`coefficients`.
    pub fn fitted(&self, coefficients: &[f64]) -> Vec<f64> {
        self.times(&DMatrix::from_column_slice(self.count(), 1, coefficients)).data.into()
    }

    /// Writes `from` − X·`coefficients`.
    pub fn write_remainder(&self, from: &[f64], coefficients: &[f64], into: &mut [f64]) {
        self.stored.write_remainder(from, &self.stored_coefficients(coefficients), into);
    }

    pub fn remainder(&self, from: &[f64], coefficients: &[f64]) -> Vec<f64> {
        let mut remainder = vec![0.0; from.len()];
        self.write_remainder(from, coefficients, &mut remainder);
        remainder
    }

    /// Σρ(y − X·`coefficients`). The last of dense columns is folded into the sum, which saves a pass.
    pub fn loss(&self, y: &[f64], coefficients: &[f64], tau: f64, scratch: &mut Vec<f64>) -> f64 {
        scratch.resize(y.len(), 0.0);
        let (Some(matrix), [others @ .., last]) = (self.stored.as_dense(), coefficients) else {
            self.write_remainder(y, coefficients, scratch);
            return total_loss(scratch, tau);
        };
        self.stored.write_remainder(y, others, scratch);
        let column = &matrix.as_slice()[others.len() * y.len()..];
        total_loss_after(if others.is_empty() { y } else { scratch }, *last, column, tau)
    }

    /// The product X'v.
    pub fn project(&self, vector: &[f64]) -> DVector<f64> {
        let mut sums = vec![0.0; self.count()];
        self.stored.write_projection(vector, &mut sums);
        self.across_columns(sums)
    }

    /// The product X'·diag(weights)·X.
    pub fn gram(&self, weights: &[f64]) -> DMatrix<f64> {
        let mut gram = DMatrix::zeros(self.count(), self.count());
        self.stored.write_gram(weights, &mut vec![0.0; weights.len()], &mut gram);
        gram.fill_upper_triangle_with_lower_triangle();
        self.map.as_ref().map(|map| map.to_stored.transpose() * &gram * &map.to_stored).unwrap_or(gram)
    }
}

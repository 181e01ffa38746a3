//! Products of a matrix and a vector, column by column. Unlike nalgebra's, these use SIMD in wasm.

use nalgebra::DMatrix;

use super::vector::{dot, update};

pub fn columns(matrix: &DMatrix<f64>) -> impl Iterator<Item = &[f64]> {
    matrix.as_slice().chunks_exact(matrix.nrows())
}

/// The sum of the columns times these weights.
pub fn combined(matrix: &DMatrix<f64>, weights: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut sum = vec![0.0; matrix.nrows()];
    for (column, weight) in columns(matrix).zip(weights).filter(|(_, weight)| *weight != 0.0) {
        add_multiple(&mut sum, weight, column);
    }
    sum
}

/// The dot product of each column with `vector`.
pub fn projected(matrix: &DMatrix<f64>, vector: &[f64]) -> Vec<f64> {
    columns(matrix).map(|column| dot(column, vector)).collect()
}

/// Adds the product `column`·`row`′ to the matrix.
pub fn add_outer_product(matrix: &mut DMatrix<f64>, column: &[f64], row: &[f64]) {
    for (own, &factor) in matrix.as_mut_slice().chunks_exact_mut(column.len()).zip(row) {
        add_multiple(own, factor, column);
    }
}

#[inline(always)]
pub fn add_multiple(sums: &mut [f64], factor: f64, terms: &[f64]) {
    update(sums, terms, terms, |sum, term, _| sum + term * factor);
}

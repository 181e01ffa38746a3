//! The columns of a regression as they are stored. Those of a category with many levels are nearly all 0, and only their
//! other entries are kept, so that a pass over the rows costs about the same for sixty levels as for two.

use nalgebra::DMatrix;

use crate::stats::matrix::{add_multiple, columns};
use crate::stats::vector::{dot, update};

#[derive(Clone, Copy)]
struct Entry {
    row: u32,
    /// The dense columns are counted first.
    column: u32,
    value: f64,
}

#[derive(Clone)]
pub struct Columns {
    dense: DMatrix<f64>,
    /// How many more columns follow the dense ones.
    sparse: usize,
    /// The entries of those, by row and then by column.
    entries: Vec<Entry>,
}

impl Columns {
    /// Each of the `sparse` columns comes with a factor for its values.
    pub fn new(dense: DMatrix<f64>, sparse: &[(&[f64], f64)]) -> Self {
        let mut entries = Vec::new();
        for row in (0..dense.nrows()).take_while(|_| !sparse.is_empty()) {
            let values = sparse.iter().map(|(values, factor)| values[row] * factor).zip(dense.ncols() as u32..);
            let filled = values.filter(|(value, _)| *value != 0.0);
            entries.extend(filled.map(|(value, column)| Entry { row: row as u32, column, value }));
        }
        Self { dense, sparse: sparse.len(), entries }
    }

    pub fn rows(&self) -> usize {
        self.dense.nrows()
    }

    pub fn count(&self) -> usize {
        self.dense.ncols() + self.sparse
    }

    /// How many numbers a pass goes over.
    pub fn numbers(&self) -> usize {
        self.dense.len() + self.entries.len()
    }

    /// The columns as a matrix, unless some are sparse.
    pub fn as_dense(&self) -> Option<&DMatrix<f64>> {
        (self.sparse == 0).then_some(&self.dense)
    }

    fn entries_of(&self, row: usize) -> impl Iterator<Item = &Entry> {
        let first = self.entries.partition_point(|entry| (entry.row as usize) < row);
        self.entries[first..].iter().take_while(move |entry| entry.row as usize == row)
    }

    pub fn row(&self, row: usize) -> Vec<f64> {
        let mut values: Vec<f64> = columns(&self.dense).map(|column| column[row]).collect();
        values.resize(self.count(), 0.0);
        self.entries_of(row).for_each(|entry| values[entry.column as usize] = entry.value);
        values
    }

    /// Multiplies each row by its factor.
    pub fn scaled(&self, factors: &[f64]) -> Self {
        let scaled = |entry: &Entry| Entry { value: entry.value * factors[entry.row as usize], ..*entry };
        let dense = self.dense.map_with_location(|row, _, value| value * factors[row]);
        Self { dense, sparse: self.sparse, entries: self.entries.iter().map(scaled).collect() }
    }

    /// Makes one row of the sum of each group of rows.
    pub fn summed(&self, groups: &[&[usize]]) -> Self {
        let sums = columns(&self.dense).flat_map(|column| sums_of_groups(column, groups)).collect();
        let mut entries = Vec::new();
        let mut sums_of_row = vec![0.0; self.count()];
        for (group, row) in groups.iter().zip(0..).take_while(|_| self.sparse > 0) {
            let members = group.iter().flat_map(|&member| self.entries_of(member));
            if group.len() == 1 {
                entries.extend(members.map(|entry| Entry { row, ..*entry }));
                continue;
            }
            members.for_each(|entry| sums_of_row[entry.column as usize] += entry.value);
            let filled = sums_of_row.iter_mut().zip(0..).filter(|(sum, _)| **sum != 0.0);
            entries.extend(filled.map(|(sum, column)| Entry { row, column, value: std::mem::take(sum) }));
        }
        Self { dense: DMatrix::from_vec(groups.len(), self.dense.ncols(), sums), sparse: self.sparse, entries }
    }

    /// Writes `from` − X·`coefficients`. There is at least one, and any that are missing at the end count as 0.
    pub fn write_remainder(&self, from: &[f64], coefficients: &[f64], into: &mut [f64]) {
        let mut terms = columns(&self.dense).zip(coefficients);
        if let Some((column, first)) = terms.next() {
            update(into, from, column, |_, from, x| from - x * *first);
        }
        for (column, coefficient) in terms {
            add_multiple(into, -coefficient, column);
        }
        for entry in &self.entries {
            into[entry.row as usize] -= entry.value * coefficients[entry.column as usize];
        }
    }

    /// Writes the product X'v.
    pub fn write_projection(&self, vector: &[f64], into: &mut [f64]) {
        for (sum, column) in into.iter_mut().zip(columns(&self.dense)) {
            *sum = dot(column, vector);
        }
        if self.sparse > 0 {
            into[self.dense.ncols()..].fill(0.0);
        }
        for entry in &self.entries {
            into[entry.column as usize] += entry.value * vector[entry.row as usize];
        }
    }

    /// Writes the lower triangle of X'·diag(weights)·X.
    pub fn write_gram(&self, weights: &[f64], scratch: &mut [f64], gram: &mut DMatrix<f64>) {
        let (size, gram) = (self.count(), gram.as_mut_slice());
        if self.sparse > 0 {
            gram.fill(0.0);
        }
        for ((j, column), sums) in columns(&self.dense).enumerate().zip(gram.chunks_exact_mut(size)) {
            update(scratch, column, weights, |_, x, weight| x * weight);
            for (sum, other) in sums.iter_mut().zip(columns(&self.dense)).skip(j) {
                *sum = dot(scratch, other);
            }
            for entry in &self.entries {
                sums[entry.column as usize] += entry.value * scratch[entry.row as usize];
            }
        }
        for (place, entry) in self.entries.iter().enumerate() {
            let weighted = entry.value * weights[entry.row as usize];
            let sums = &mut gram[entry.column as usize * size..][..size];
            for other in self.entries[place..].iter().take_while(|other| other.row == entry.row) {
                sums[other.column as usize] += weighted * other.value;
            }
        }
    }
}

pub fn sums_of_groups<'a>(column: &'a [f64], groups: &'a [&[usize]]) -> impl Iterator<Item = f64> + 'a {
    groups.iter().map(|group| group.iter().map(|&row| column[row]).sum())
}

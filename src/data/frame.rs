//! The columns that a lab works on, each in its role, and the rows of the table that they came from.

use crate::stats::weights::{WeightKind, Weights};
use crate::text::Notation;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub name: String,
    /// The values of a category are indices into its levels.
    pub values: Vec<f64>,
    /// This is empty unless the column is a category.
    pub levels: Vec<String>,
    pub notation: Notation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Weight {
    /// Every weight is positive.
    pub column: Column,
    pub kind: WeightKind,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// In a regression this is the response.
    pub variable: Column,
    pub predictors: Vec<Column>,
    pub weight: Option<Weight>,
    /// The trials that each value counts the successes of, or the exposure that it was counted over.
    pub exposure: Option<Column>,
    /// Each row's place in the table's body, from 0. `None` for one that was generated or added.
    pub source_rows: Vec<Option<u32>>,
}

impl Column {
    pub fn new(name: &str, values: Vec<f64>) -> Self {
        Self { name: name.to_owned(), values, ..Self::default() }
    }

    pub fn is_category(&self) -> bool {
        !self.levels.is_empty()
    }

    /// The level that a value stands for, if this is a category.
    pub fn level(&self, value: f64) -> Option<&str> {
        self.levels.get(value as usize).map(String::as_str)
    }
}

impl Frame {
    /// Makes a frame of rows that come from no table.
    pub fn new(variable: Column, predictors: Vec<Column>) -> Self {
        Self { source_rows: vec![None; variable.values.len()], variable, predictors, weight: None, exposure: None }
    }

    pub fn rows(&self) -> usize {
        self.source_rows.len()
    }

    pub fn weights(&self) -> Weights {
        let given = |weight: &Weight| Weights::new(weight.kind, &weight.column.values);
        self.weight.as_ref().map_or(Weights::equal(self.rows()), given)
    }

    /// Any weight and exposure, the predictors and then the variable, as a point's coordinates and an exported table have them.
    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.weight
            .iter()
            .map(|weight| &weight.column)
            .chain(&self.exposure)
            .chain(&self.predictors)
            .chain([&self.variable])
    }

    pub(super) fn columns_mut(&mut self) -> impl Iterator<Item = &mut Column> {
        self.weight
            .iter_mut()
            .map(|weight| &mut weight.column)
            .chain(&mut self.exposure)
            .chain(&mut self.predictors)
            .chain([&mut self.variable])
    }

    /// A frame of these rows, in this order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let of = |column: &Column| Column {
            name: column.name.clone(),
            values: rows.iter().map(|&row| column.values[row]).collect(),
            levels: column.levels.clone(),
            notation: column.notation,
        };
        Self {
            variable: of(&self.variable),
            predictors: self.predictors.iter().map(of).collect(),
            weight: self.weight.as_ref().map(|weight| Weight { column: of(&weight.column), kind: weight.kind }),
            exposure: self.exposure.as_ref().map(of),
            source_rows: rows.iter().map(|&row| self.source_rows[row]).collect(),
        }
    }

    /// With these counts in place of any weights, and without the rows that are counted 0 times.
    pub fn recounted(&self, counts: Vec<f64>) -> Self {
        let kept: Vec<usize> = (0..self.rows()).filter(|&row| counts[row] > 0.0).collect();
        let name = self.weight.as_ref().map_or("count", |weight| &weight.column.name);
        let weight = Weight { column: Column::new(name, counts), kind: WeightKind::Counts };
        Self { weight: Some(weight), ..self.clone() }.select(&kept)
    }

    /// Adds the rows of a frame with the same columns.
    pub fn append(&mut self, other: &Self) {
        self.source_rows.extend(&other.source_rows);
        for (own, other) in self.columns_mut().zip(other.columns()) {
            own.values.extend(&other.values);
        }
    }

    pub(super) fn remove(&mut self, row: usize) {
        self.source_rows.remove(row);
        for column in self.columns_mut() {
            column.values.remove(row);
        }
    }
}

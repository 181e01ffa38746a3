//! The columns that a lab works on, each in its role, and the rows of the table that they came from.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub name: String,
    pub values: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    /// In a regression, the response.
    pub variable: Column,
    pub terms: Vec<Column>,
    /// Each row's place in the table's body, from 0. `None` for one that was generated or added.
    pub source_rows: Vec<Option<u32>>,
}

impl Column {
    pub fn new(name: &str, values: Vec<f64>) -> Self {
        Self { name: name.to_owned(), values }
    }
}

impl Frame {
    /// Of rows that come from no table.
    pub fn new(variable: Column, terms: Vec<Column>) -> Self {
        Self { source_rows: vec![None; variable.values.len()], variable, terms }
    }

    pub fn rows(&self) -> usize {
        self.source_rows.len()
    }

    /// The terms and then the variable, as a point's coordinates and an exported table have them.
    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.terms.iter().chain([&self.variable])
    }

    pub(super) fn columns_mut(&mut self) -> impl Iterator<Item = &mut Column> {
        self.terms.iter_mut().chain([&mut self.variable])
    }

    /// These rows, in this order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let of = |column: &Column| Column::new(&column.name, rows.iter().map(|&row| column.values[row]).collect());
        Self {
            variable: of(&self.variable),
            terms: self.terms.iter().map(of).collect(),
            source_rows: rows.iter().map(|&row| self.source_rows[row]).collect(),
        }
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

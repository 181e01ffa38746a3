//! The columns of a table as it was read, and what its variable comes to, so that a misreading shows.

use serde::{Deserialize, Serialize};

use crate::data::keys::SHEET;
use crate::data::{Formula, Selection, Table};
use crate::setting::Roles;
use crate::stats::sample::{MeanAndSd, Sample, five_numbers};
use crate::stats::weights::Weights;
use crate::text::Change;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub sheets: Vec<String>,
    pub sheet: String,
    pub has_header: bool,
    pub names: Vec<String>,
    pub numeric: Vec<usize>,
    /// The columns of yes and no.
    pub answers: Vec<usize>,
    pub selection: Option<Selection>,
    pub formula: Formula,
    pub rows: usize,
    pub used: usize,
    /// The levels of each column. A column that has too many to list gets none.
    pub levels: Vec<Vec<String>>,
    /// The levels that the rows are split into.
    pub groups: Vec<String>,
    pub statistics: Option<Statistics>,
    /// The columns and rows of a photograph, which is not read as a table.
    pub photograph: Option<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statistics {
    pub n: u64,
    pub mean: f64,
    pub sd: f64,
    /// The least value, the quartiles and the greatest.
    pub five_numbers: [f64; 5],
}

impl Statistics {
    pub fn of(values: &[f64], weights: &Weights) -> Self {
        let MeanAndSd { mean, sd } = MeanAndSd::weighted(values, weights);
        let five_numbers = if weights.kind().is_none() {
            five_numbers(values)
        } else {
            let sample = Sample::weighted(values, weights);
            [sample.min(), sample.quantile(0.25), sample.median(), sample.quantile(0.75), sample.max()]
        };
        Self { n: weights.observations().total() as u64, mean, sd, five_numbers }
    }
}

impl Preview {
    /// The preview of a regression that comes from no table.
    pub fn of_pair(predictor: &str, response: &str) -> Self {
        Self {
            names: vec![predictor.to_owned(), response.to_owned()],
            numeric: vec![0, 1],
            levels: vec![Vec::new(); 2],
            selection: Some(Selection { predictors: vec![0], ..Selection::of_variable(1) }),
            formula: Formula::of_lines([predictor]),
            ..Self::default()
        }
    }

    pub fn levels_of(&self, column: &str) -> &[String] {
        self.names.iter().position(|name| name == column).map_or(&[], |place| &self.levels[place])
    }

    pub fn is_numeric(&self, column: &str) -> bool {
        self.numeric.iter().any(|&place| self.names[place] == column)
    }

    pub fn show(&mut self, table: &Table) {
        self.names.clone_from(&table.names);
        self.numeric.clone_from(&table.numeric);
        self.answers = table.answer_columns();
        self.levels = table.levels().to_vec();
        self.has_header = table.header.is_some();
        self.rows = table.rows();
    }

    /// The sheet and the columns in use, whether the link names them or left them to the lab.
    pub fn in_use(&self, roles: Roles) -> Vec<Change> {
        let mut changes = vec![SHEET.to(self.sheet.clone())];
        if let Some(selection) = &self.selection {
            changes.extend(roles.naming(&self.names[selection.variable], &self.formula));
        }
        changes
    }
}

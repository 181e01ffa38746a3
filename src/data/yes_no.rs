//! Columns of answers, such as yes and no.

use tables::cell;
use tables::yes_no::value;

use super::Table;

impl Table {
    /// Whether more than this share of a column's first filled cells pass the test.
    fn mostly(&self, column: usize, share: f64, test: impl Fn(&str) -> bool) -> bool {
        let filled = || self.cells(column).filter(|text| !cell::is_missing(text)).take(200);
        filled().filter(|text| test(text)).count() as f64 > share * filled().count() as f64
    }

    fn has_answers_in_words(&self, column: usize) -> bool {
        !self.numeric.contains(&column) && self.mostly(column, 0.5, |text| value(text).is_some())
    }

    /// The columns of text that hold answers.
    pub fn answer_columns(&self) -> Vec<usize> {
        (0..self.names.len()).filter(|&column| self.has_answers_in_words(column)).collect()
    }

    /// The first column of answers, in words or as 0 and 1.
    pub(super) fn first_answers(&self) -> Option<usize> {
        let has_digits = |column| self.mostly(column, 0.95, |text| ["0", "1"].contains(&text));
        (0..self.names.len()).find(|&column| self.has_answers_in_words(column) || has_digits(column))
    }
}

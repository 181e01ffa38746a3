//! A table with the values of one column side by side, as coefficients are printed: terms down and τ across.

use super::{Table, TableCell, TableColumn, TableRow};
use crate::msg;
use crate::stats::numeric::distinct;

impl Table {
    /// Rows that agree in their words become one block, with a line for each column of numbers. A table that has
    /// nothing to set across stays as it is.
    pub fn pivoted(&self) -> Self {
        let Some(across) = self.columns.iter().position(|column| Some(column) == self.across.as_ref()) else {
            return self.clone();
        };
        let others = (0..self.columns.len()).filter(|&place| place != across);
        let (of_numbers, of_words): (Vec<usize>, Vec<usize>) = others.partition(|&place| self.holds_numbers(place));
        let words_of = |row: &TableRow| of_words.iter().map(|&place| row.cells[place].clone()).collect::<Vec<_>>();
        let levels = distinct(self.rows.iter().map(|row| &row.cells[across]));
        let mut rows = Vec::new();
        for words in distinct(self.rows.iter().map(words_of)) {
            let is_in_block = |row: &&TableRow| of_words.iter().map(|&place| &row.cells[place]).eq(&words);
            let block: Vec<&TableRow> = self.rows.iter().filter(is_in_block).collect();
            let mut names = words.clone();
            for &place in of_numbers.iter().filter(|&&place| block.iter().any(|row| row.cells[place].is_some())) {
                let at = |&level: &&Option<TableCell>| {
                    block.iter().find(|row| row.cells[across] == *level)?.cells[place].clone()
                };
                let mut cells = std::mem::replace(&mut names, vec![None; words.len()]);
                cells.push(TableCell::words(self.columns[place].heading.clone()));
                cells.extend(levels.iter().map(at));
                rows.push(TableRow { style: block[0].style, cells });
            }
        }
        let TableColumn { heading, meaning, .. } = &self.columns[across];
        let column_for = |level: &&Option<TableCell>| match level {
            Some(value) => TableColumn::new(msg!("series.level", heading.clone(), value.clone()), meaning.clone()),
            None => TableColumn::named("mean"),
        };
        let mut columns: Vec<TableColumn> = of_words.iter().map(|&place| self.columns[place].clone()).collect();
        columns.push(TableColumn::named("statistic"));
        columns.extend(levels.iter().map(column_for));
        Self { columns, rows, id: self.id.clone(), title: self.title.clone(), is_of_study: false, across: None }
    }
}

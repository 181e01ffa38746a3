//! A column for each group, as students lay out their samples, turned into a column of values and one of groups.

use std::cell::OnceCell;

use tables::Grid;
use tables::cell;

use super::escape::{split, unescaped};
use super::keys::{BY, STACK};
use super::{Answers, MOST_GROUPS, MOST_ROWS, Table, too_many_rows};
use crate::setting::Roles;
use crate::stats::interval::Interval;
use crate::stats::numeric::extent;
use crate::text::{Change, Note, Outcome};
use crate::{msg, note};

const VALUE: &str = "value";
const GROUP: &str = "group";

pub(super) fn names_in(list: &str) -> Vec<String> {
    split(list, ",").into_iter().map(unescaped).filter(|name| !name.is_empty()).collect()
}

pub(super) fn stacking(names: &[String]) -> Change {
    STACK.to(names.iter().map(|name| name.replace('\\', "\\\\").replace(',', "\\,")).collect::<Vec<_>>().join(","))
}

impl Table {
    /// The other columns come along. An empty cell only marks the end of a shorter sample.
    pub fn stacked(&self, list: &str, answers: &Answers, roles: Roles) -> Outcome<Self> {
        if let Some(doubt) = &self.doubt {
            return Err(doubt.question.clone());
        }
        let stacked = names_in(list).iter().map(|name| self.column_named(name, &STACK)).collect::<Outcome<Vec<_>>>()?;
        if stacked.len() * self.rows() > MOST_ROWS {
            return Err(too_many_rows());
        }
        let others: Vec<usize> = (0..self.names.len()).filter(|column| !stacked.contains(column)).collect();
        let codes: Vec<_> = stacked.iter().map(|&column| answers.codes_of(&self.names[column])).collect();
        let mut grid = Grid::default();
        for row in 0..self.rows() {
            if self.is_misaligned(self.body[row]) {
                return Err(note!("bad-cell.stack", self.line(row)).resetting(&STACK));
            }
            for (&column, codes) in
                stacked.iter().zip(&codes).filter(|&(&column, _)| !self.cell(row, column).is_empty())
            {
                let text = self.cell(row, column);
                let own = [if codes.include(text, cell::value(text)) { "NA" } else { text }, &self.names[column]];
                grid.push_row(own.into_iter().chain(others.iter().map(|&other| self.cell(row, other))), self.line(row));
            }
        }
        let names: Vec<&str> =
            [VALUE, GROUP].into_iter().chain(others.iter().map(|&other| self.names[other].as_str())).collect();
        let numeric = (2..).zip(&others).filter(|(_, other)| self.numeric.contains(other)).map(|(place, _)| place);
        let undo = [vec![STACK.reset(), BY.reset()], roles.resetting()].concat();
        let notice = note!("stacked", stacked.len()).offer(msg!("ui.undo"), undo);
        Ok(Self {
            body: (0..grid.len()).collect(),
            grid,
            header: None,
            doubt: None,
            has_row_labels: false,
            hidden_columns: Vec::new(),
            names: tables::distinct_names(&names),
            numeric: std::iter::once(0).chain(numeric).collect(),
            notices: self.notices.iter().cloned().chain([notice]).collect(),
            levels: OnceCell::new(),
            ..*self
        })
    }

    /// Offers to stack a table that has nothing but named measurements over much the same range.
    pub fn offer_stack(&self, roles: Roles) -> Option<Note> {
        let is_bare = self.header.is_some() && self.numeric.len() == self.names.len() && !roles.is_regression;
        if !is_bare {
            return None;
        }
        let columns = self.measured_columns();
        if !(2..=MOST_GROUPS).contains(&columns.len()) {
            return None;
        }
        let ranges = columns.iter().map(|&column| extent(self.cells(column).take(200).filter_map(cell::value)));
        let ranges = ranges.collect::<Option<Vec<Interval>>>()?;
        let is_like_first = |own: &Interval| {
            let [own, first] = [own, &ranges[0]];
            own.low < first.high && first.low < own.high && (0.25..4.0).contains(&(own.width() / first.width()))
        };
        let names: Vec<String> = columns.iter().map(|&column| self.names[column].clone()).collect();
        let changes = [stacking(&names), roles.variable.to(VALUE.to_owned()), BY.to(GROUP.to_owned())];
        ranges
            .iter()
            .all(is_like_first)
            .then(|| note!("side-by-side", names.join(", ")).offer(msg!("fix.stack"), changes))
    }
}

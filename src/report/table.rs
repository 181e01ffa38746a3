//! A table of results.

use serde::{Deserialize, Serialize};

use crate::figure::Pen;
use crate::msg;
use crate::stats::interval::Interval;
use crate::text::{Arg, Message};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub id: String,
    pub title: Message,
    pub header: Vec<Message>,
    pub rows: Vec<TableRow>,
    /// Whether it shows a part of the study's CSV, which is then what it saves.
    pub is_of_study: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableRow {
    pub pen: Pen,
    pub cells: Vec<Arg>,
}

/// A cell's two numbers, if it is an interval or a mean with its error.
pub(super) fn pair_in(cell: &Arg) -> Option<&Message> {
    let Arg::Message(message) = cell else { return None };
    ["interval", "plus-minus"].contains(&message.key.as_str()).then_some(message)
}

impl Table {
    /// `id` names the title in the catalogue, and `columns` the headings.
    pub fn new(id: &str, columns: &[&str]) -> Self {
        Self {
            id: id.to_owned(),
            title: msg!(format!("table.{id}")),
            header: columns.iter().map(|column| msg!(format!("column.{column}"))).collect(),
            rows: Vec::new(),
            is_of_study: false,
        }
    }

    pub fn add(&mut self, pen: Pen, name: Message, cells: impl IntoIterator<Item = Arg>) {
        self.rows.push(TableRow { pen, cells: std::iter::once(name.into()).chain(cells).collect() });
    }

    /// A cell with the digits that `uncertainty` makes worth showing.
    pub fn interval(interval: Interval, uncertainty: f64) -> Arg {
        let [low, high] = interval.ends().map(|end| Arg::Measured(end, uncertainty));
        if interval.is_finite() { msg!("interval", low, high).into() } else { f64::NAN.into() }
    }

    /// Numbers, intervals or means with their errors, rather than names.
    pub fn holds_numbers(&self, column: usize) -> bool {
        let is_name = |cell: &Arg| matches!(cell, Arg::Message(_)) && pair_in(cell).is_none();
        !self.rows.iter().any(|row| is_name(&row.cells[column]))
    }

    /// Drops the columns that hold no defined value, such as errors where the truth is unknown.
    pub fn compact(mut self) -> Self {
        let is_blank = |cell: &Arg| matches!(cell, Arg::Number(number) | Arg::Measured(number, _) if number.is_nan());
        for column in (0..self.header.len()).rev() {
            if !self.rows.is_empty() && self.rows.iter().all(|row| is_blank(&row.cells[column])) {
                self.header.remove(column);
                for row in &mut self.rows {
                    row.cells.remove(column);
                }
            }
        }
        self
    }
}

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

/// Whether a result or a column of this name measures the distance from the truth.
pub fn is_error_from_truth(name: &str) -> bool {
    [".ise", ".l1", ".l2", ".linf", ".distance"].iter().any(|ending| name.ends_with(ending))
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

    /// Without the truth, and without the errors that would give it away.
    pub fn without_truth(&self) -> Self {
        fn is_telling(name: &Message) -> bool {
            let has_telling_part = name.args.iter().any(|part| matches!(part, Arg::Message(part) if is_telling(part)));
            name.key == "column.truth" || is_error_from_truth(&name.key) || has_telling_part
        }
        let is_kept = |place: usize| self.header.get(place).is_some_and(|name| !is_telling(name));
        fn kept<T: Clone>(items: &[T], is_kept: impl Fn(usize) -> bool) -> Vec<T> {
            items.iter().enumerate().filter(|&(place, _)| is_kept(place)).map(|(_, item)| item.clone()).collect()
        }
        let rows = self.rows.iter().filter(|row| !row.pen.is_truth());
        let rows = rows.map(|row| TableRow { pen: row.pen, cells: kept(&row.cells, is_kept) }).collect();
        Self { header: kept(&self.header, is_kept), rows, ..self.clone() }
    }

    /// The catalogue's key for what a heading means. Those that need no explaining have no entry.
    pub fn meaning(heading: &Message) -> String {
        match (heading.key.split_once('.'), heading.args.last()) {
            (Some(("measure", "of") | ("of-derivative", _)), Some(Arg::Message(statistic))) => Self::meaning(statistic),
            (Some(("setting", key)), _) => format!("help.{key}"),
            (Some(("parameter", _)), _) => "meaning.factor".to_owned(),
            (
                Some(("measure", "mu" | "sigma" | "coefficient" | "predicted" | "versus" | "probability" | "quantile")),
                _,
            ) => "meaning.estimate".to_owned(),
            _ => format!("meaning.{}", heading.key),
        }
    }

    /// A cell with the digits that `uncertainty` makes worth showing.
    pub fn interval(interval: Interval, uncertainty: f64) -> Arg {
        let shown = |end: f64| match end {
            f64::INFINITY => Arg::from("∞"),
            f64::NEG_INFINITY => Arg::from("−∞"),
            _ => Arg::Measured(end, uncertainty),
        };
        let [low, high] = interval.ends().map(shown);
        if interval.is_defined() { msg!("interval", low, high).into() } else { f64::NAN.into() }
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

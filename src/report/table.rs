//! A table of results. Each row names the columns that it has a value for, and leaves the others empty.

use serde::{Deserialize, Serialize};

use crate::figure::{Role, Style};
use crate::msg;
use crate::setting::{Measure, Parameter, Statistic, Words};
use crate::stats::interval::Interval;
use crate::text::{Arg, Message, rounded, show_infinite};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub id: String,
    pub title: Message,
    pub columns: Vec<TableColumn>,
    pub rows: Vec<TableRow>,
    /// Whether it shows a part of the study's CSV, which is then what it saves.
    pub is_of_study: bool,
    /// The column whose values the page sets side by side. Files keep a row for each.
    pub across: Option<TableColumn>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableColumn {
    pub heading: Message,
    /// The catalogue's key for what the heading means. Those that need no explaining have no entry.
    pub meaning: String,
    /// Whether it holds the truth, or an error that would give the truth away.
    pub reveals_truth: bool,
    /// This tells apart columns with one heading, such as the intervals of μ and of σ.
    parameter: Option<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TableRow {
    pub style: Style,
    /// There is one cell for each column.
    pub cells: Vec<Option<TableCell>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TableCell {
    Words(Message),
    Number(Arg),
    Interval { low: Arg, high: Arg },
    MeanWithError { mean: Arg, error: Arg },
}

/// Fills in the last row of a table, from left to right.
pub struct RowWriter<'a> {
    table: &'a mut Table,
    next_place: usize,
}

impl TableColumn {
    pub fn new(heading: Message, meaning: String) -> Self {
        Self { heading, meaning, reveals_truth: false, parameter: None }
    }

    /// The catalogue's entry for the heading has its meaning under `meaning.` and the same key.
    pub fn headed(heading: Message) -> Self {
        let meaning = format!("meaning.{}", heading.key.rsplit(':').next().unwrap_or_default());
        Self::new(heading, meaning)
    }

    pub fn named(name: &str) -> Self {
        Self::headed(msg!(format!("column.{name}")))
    }

    pub fn of(statistic: Statistic) -> Self {
        Self { reveals_truth: statistic.is_error_from_truth(), ..Self::named(statistic.word()) }
    }

    /// In a study, which averages the measure over its replications.
    pub fn of_measure(measure: Measure, wording: &str) -> Self {
        let meaning = match (measure.statistic(), measure.parameter()) {
            (Some(statistic), _) => format!("meaning.measure.{statistic}"),
            (None, Some(Parameter::Change)) => "meaning.measure.change".to_owned(),
            (None, _) => "meaning.estimate".to_owned(),
        };
        Self { reveals_truth: measure.is_error_from_truth(), ..Self::new(measure.name(wording), meaning) }
    }

    /// `level` is a share, such as 0.95.
    pub fn interval(level: f64) -> Self {
        Self::headed(msg!("column.interval", 100.0 * level))
    }

    pub fn truth() -> Self {
        Self { reveals_truth: true, ..Self::named("truth") }
    }

    pub fn about(self, parameter: Parameter) -> Self {
        Self { parameter: Some(parameter), ..self }
    }

    /// The density itself is the derivative of order 0.
    pub fn of_derivative(self, order: usize) -> Self {
        if order == 0 { self } else { Self { heading: msg!(format!("of-derivative.{order}"), self.heading), ..self } }
    }
}

/// Each gives `None` for a value that is undefined.
impl TableCell {
    pub fn words(words: Message) -> Option<Self> {
        Some(Self::Words(words))
    }

    pub fn number(number: f64) -> Option<Self> {
        (!number.is_nan()).then(|| Self::Number(number.into()))
    }

    pub fn count(count: impl Into<Arg>) -> Option<Self> {
        Some(Self::Number(count.into()))
    }

    /// A number with the digits that `uncertainty` makes worth showing.
    pub fn measured(number: f64, uncertainty: f64) -> Option<Self> {
        (!number.is_nan()).then_some(Self::Number(Arg::Measured(number, uncertainty)))
    }

    pub fn interval(interval: Interval, uncertainty: f64) -> Option<Self> {
        let shown = |end: f64| show_infinite(end).map_or(Arg::Measured(end, uncertainty), Arg::from);
        interval.is_defined().then(|| Self::Interval { low: shown(interval.low), high: shown(interval.high) })
    }

    pub fn mean_with_error(mean: f64, error: f64) -> Option<Self> {
        if error > 0.0 {
            Some(Self::MeanWithError { mean: Arg::Rounded(mean, error / 10.0), error: rounded(error, 2).into() })
        } else {
            Self::number(mean)
        }
    }
}

impl From<TableCell> for Arg {
    fn from(cell: TableCell) -> Self {
        match cell {
            TableCell::Words(words) => words.into(),
            TableCell::Number(number) => number,
            TableCell::Interval { low, high } => msg!("interval", low, high).into(),
            TableCell::MeanWithError { mean, error } => msg!("plus-minus", mean, error).into(),
        }
    }
}

impl RowWriter<'_> {
    /// A column that is new to the table goes after the one that this row set last.
    pub fn set(&mut self, column: TableColumn, cell: Option<TableCell>) -> &mut Self {
        let Table { columns, rows, .. } = &mut *self.table;
        let place = columns.iter().position(|known| *known == column).unwrap_or_else(|| {
            columns.insert(self.next_place, column);
            rows.iter_mut().for_each(|row| row.cells.insert(self.next_place, None));
            self.next_place
        });
        rows.last_mut().expect("the writer's row is the last").cells[place] = cell;
        self.next_place = place + 1;
        self
    }
}

impl Table {
    /// `id` names the title in the catalogue.
    pub fn new(id: &str) -> Self {
        let title = msg!(format!("table.{id}"));
        Self { id: id.to_owned(), title, columns: Vec::new(), rows: Vec::new(), is_of_study: false, across: None }
    }

    /// Begins a row with its `name`, in the column that says what `kind` of thing the rows are.
    pub fn add_row(&mut self, style: Style, kind: &str, name: Message) -> RowWriter<'_> {
        self.rows.push(TableRow { style, cells: vec![None; self.columns.len()] });
        let mut row = RowWriter { table: self, next_place: 0 };
        row.set(TableColumn::named(kind), TableCell::words(name));
        row
    }

    pub fn add_estimator(&mut self, style: Style, name: Message) -> RowWriter<'_> {
        self.add_row(style, "estimator", name)
    }

    pub fn add_truth(&mut self) -> RowWriter<'_> {
        self.add_estimator(Style::TRUTH, msg!("series.truth"))
    }

    fn remove_columns(&mut self, is_removed: impl Fn(&Self, usize) -> bool) {
        for place in (0..self.columns.len()).rev() {
            if is_removed(self, place) {
                self.columns.remove(place);
                self.rows.iter_mut().for_each(|row| _ = row.cells.remove(place));
            }
        }
    }

    pub fn cells_in(&self, column: usize) -> impl Iterator<Item = &TableCell> {
        self.rows.iter().filter_map(move |row| row.cells[column].as_ref())
    }

    pub(super) fn without_empty_columns(mut self) -> Self {
        self.remove_columns(|table, place| table.cells_in(place).next().is_none());
        self
    }

    pub fn without_truth(&self) -> Self {
        let mut table = self.clone();
        table.rows.retain(|row| row.style.role != Role::Truth);
        table.remove_columns(|table, place| table.columns[place].reveals_truth);
        table
    }

    pub fn holds_numbers(&self, column: usize) -> bool {
        !self.cells_in(column).any(|cell| matches!(cell, TableCell::Words(_)))
    }
}

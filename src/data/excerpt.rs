//! A few rows of a sheet, with what the reader made of each cell, for the user to look through.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tables::cell::{self, DecimalMark};

use super::corrections::{Address, shortened};
use super::{Answers, Filter, MOST_COLUMNS, Table, missing};

crate::words! {
    #[derive(Serialize, Deserialize)]
    pub enum Standing {
        Plain = "plain",
        Header = "header",
        Missing = "missing",
        /// Unreadable, or the subject of a question.
        Doubtful = "doubtful",
        LeftOut = "left-out",
        /// Left out by the filter.
        Filtered = "filtered",
    }
}

/// In the grid, which also has the header and the rows that are left out. Both count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub rows: Range<usize>,
    pub cursor: Position,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SheetCell {
    pub text: String,
    /// The cell's number, read with its column's decimal mark.
    pub value: Option<f64>,
    pub address: Address,
    pub standing: Standing,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub names: Vec<String>,
    /// The number of rows in the whole sheet.
    pub height: usize,
    /// The row that `rows` begin with.
    pub top: usize,
    pub rows: Vec<Vec<SheetCell>>,
    /// The cell under the cursor, which may have been scrolled out of `rows`.
    pub current: Option<(Position, SheetCell)>,
    /// The places that can be jumped to: how many, and the nearest before and after the cursor.
    pub stops: usize,
    pub previous: Option<Position>,
    pub next: Option<Position>,
}

/// The standing of every row and cell of a table.
pub struct TableStanding {
    rows: Vec<Standing>,
    /// One list for each column, indexed by the grid's rows.
    cells: Vec<Vec<Standing>>,
    /// The decimal mark of each column of numbers, where it is settled.
    marks: Vec<Option<DecimalMark>>,
    /// Marked cells, and the first cell of each marked row, in order.
    stops: Vec<Position>,
    /// The number of columns, counting any cells that lie beyond the table's own.
    width: usize,
}

impl TableStanding {
    fn standing(&self, Position { row, column }: Position) -> Standing {
        match self.rows[row] {
            Standing::Plain => {
                self.cells.get(column).and_then(|cells| cells.get(row)).map_or(Standing::Plain, |&own| own)
            }
            whole_row => whole_row,
        }
    }

    fn value(&self, text: &str, column: usize) -> Option<f64> {
        match self.marks.get(column).copied().flatten() {
            Some(mark) => cell::parse(text, mark).map(|number| number.value),
            None => cell::value(text),
        }
    }

    fn find_stops(&self) -> Vec<Position> {
        let is_stop = |&at: &Position| {
            let is_marked = matches!(self.standing(at), Standing::Missing | Standing::Doubtful | Standing::LeftOut);
            is_marked && (at.column == 0 || self.rows[at.row] == Standing::Plain)
        };
        let all =
            (0..self.rows.len()).flat_map(|row| (0..self.cells.len()).map(move |column| Position { row, column }));
        all.filter(is_stop).collect()
    }
}

impl Table {
    /// The standing of this column's cell in each row of the body.
    fn survey_column(&self, column: usize, answers: &Answers) -> Vec<Standing> {
        let Ok(mut read) = self.read_cells(column, &vec![true; self.rows()], answers) else {
            // The decimal mark is in question.
            let of = |text: &str| match (cell::parse(text, DecimalMark::Dot), cell::parse(text, DecimalMark::Comma)) {
                _ if cell::is_missing(text) => Standing::Missing,
                (Some(dot), Some(comma)) if dot != comma => Standing::Doubtful,
                (None, None) => Standing::Doubtful,
                _ => Standing::Plain,
            };
            return self.cells(column).map(of).collect();
        };
        let values = &mut read.column.values;
        let is_settled = self.clear_codes(&self.names[column], values, answers).is_ok();
        let suspects = if is_settled { Vec::new() } else { missing::suspects(values) };
        let of = |value: &f64| match value {
            _ if value.is_nan() => Standing::Missing,
            _ if suspects.contains(value) => Standing::Doubtful,
            _ => Standing::Plain,
        };
        let mut standings: Vec<Standing> = values.iter().map(of).collect();
        for &row in &read.faults.rows {
            standings[row] = Standing::Doubtful;
        }
        standings
    }

    /// A column that is mostly empty holds remarks, and lacks nothing.
    fn survey_levels(&self, column: usize, answers: &Answers) -> Vec<Standing> {
        let has_remarks = 2 * self.cells(column).filter(|text| text.is_empty()).count() > self.rows();
        let codes = answers.codes_of(&self.names[column]);
        let of = |text| if has_remarks || codes.allow_level(text) { Standing::Plain } else { Standing::Missing };
        self.cells(column).map(of).collect()
    }

    fn survey_rows(&self, filter: &Filter, answers: &Answers) -> Vec<Standing> {
        let mut rows = vec![Standing::LeftOut; self.grid.len()];
        let passing = self.passing(filter, answers).unwrap_or_else(|_| vec![true; self.rows()]);
        for (&row, passes) in self.body.iter().zip(passing) {
            rows[row] = match passes {
                _ if self.is_misaligned(row) => Standing::Doubtful,
                true => Standing::Plain,
                false => Standing::Filtered,
            };
        }
        for &row in self.doubt.iter().flat_map(|doubt| &doubt.rows) {
            rows[row] = Standing::Doubtful;
        }
        if let Some(header) = self.header {
            rows[header] = Standing::Header;
        }
        rows
    }

    pub fn survey(&self, filter: &Filter, answers: &Answers) -> TableStanding {
        let mut cells = vec![vec![Standing::Plain; self.grid.len()]; self.names.len()];
        for (column, cells) in cells.iter_mut().enumerate() {
            let standings = if self.numeric.contains(&column) {
                self.survey_column(column, answers)
            } else {
                self.survey_levels(column, answers)
            };
            for (&row, standing) in self.body.iter().zip(standings) {
                cells[row] = standing;
            }
        }
        let widest = self.body.iter().map(|&row| self.grid.filled_width(row)).max().unwrap_or(0);
        let width = widest.clamp(self.names.len(), MOST_COLUMNS);
        let mark =
            |column: usize| if self.numeric.contains(&column) { self.decimal_mark(column, answers).ok() } else { None };
        let marks = (0..self.names.len()).map(mark).collect();
        let survey = TableStanding { rows: self.survey_rows(filter, answers), cells, marks, stops: Vec::new(), width };
        TableStanding { stops: survey.find_stops(), ..survey }
    }

    pub fn excerpt(&self, survey: &TableStanding, window: &Window) -> Excerpt {
        let height = self.grid.len();
        let cell = |at: Position| SheetCell {
            text: shortened(self.grid.cell(at.row, at.column)),
            value: survey.value(self.grid.cell(at.row, at.column), at.column),
            address: Address::of(&self.grid, at.row, at.column),
            standing: survey.standing(at),
        };
        let row = |row: usize| (0..survey.width).map(|column| cell(Position { row, column })).collect();
        let top = window.rows.start.min(height.saturating_sub(window.rows.len()));
        let cursor =
            Position { row: window.cursor.row.min(height - 1), column: window.cursor.column.min(survey.width - 1) };
        let mut names = self.names.clone();
        names.resize(survey.width, String::new());
        let stops = &survey.stops;
        Excerpt {
            names,
            height,
            top,
            rows: (top..height).take(window.rows.len()).map(row).collect(),
            current: Some((cursor, cell(cursor))),
            stops: stops.len(),
            previous: stops[..stops.partition_point(|&stop| stop < cursor)].last().or(stops.last()).copied(),
            next: stops.get(stops.partition_point(|&stop| stop <= cursor)).or(stops.first()).copied(),
        }
    }
}

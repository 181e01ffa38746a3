//! Cells that the user has corrected, laid over the text so that the original is kept.
//!
//! In a link they read `7:2:l2.5:12.5;9:1:old:new`: the line, the cell's place on it, and its text before and after.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tables::Grid;
use tables::accents;

use super::escape::{escaped, split, unescaped};
use super::keys::CORRECTIONS;
use super::{Position, Table};
use crate::note;
use crate::text::{Change, Outcome};

/// Only so many characters of a cell are shown and compared.
const LONGEST: usize = 200;
/// Corrections live in the link, which has room for only so many.
const MOST_TYPED: usize = 500;

/// Where a cell is in the source. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub line: usize,
    pub place: usize,
}

/// What is typed or pasted into the sheet: rows of cells, the first of them at this position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Typing {
    pub at: Position,
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Correction {
    pub at: Address,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Corrections(pub(super) Vec<Correction>);

pub(super) fn shortened(text: &str) -> String {
    text.chars().take(LONGEST).collect::<String>().trim_end().to_owned()
}

impl Address {
    /// The values of a list share their lines, and have a row each.
    pub(super) fn of(grid: &Grid, row: usize, column: usize) -> Self {
        let line = grid.line(row);
        Self { line, place: 1 + column + row - grid.row_from(line) }
    }

    pub(super) fn find(self, grid: &Grid) -> Option<(usize, usize)> {
        let rows = grid.row_from(self.line)..grid.row_from(self.line.checked_add(1)?);
        let offset = self.place.checked_sub(1)?;
        let (row, column) = if rows.len() > 1 { (rows.start.checked_add(offset)?, 0) } else { (rows.start, offset) };
        (rows.contains(&row) && column < super::MOST_COLUMNS).then_some((row, column))
    }
}

impl Typing {
    /// Reads a block of cells as a spreadsheet copies it. An empty line is an empty cell.
    pub fn pasted(at: Position, text: &str) -> Self {
        let cells = |line: &str| line.split('\t').map(|cell| cell.trim().to_owned()).collect();
        Self { at, rows: text.lines().map(cells).collect() }
    }
}

impl Correction {
    fn parse(text: &str) -> Option<Self> {
        let [line, place, before, after] = split(text, ":")[..] else { return None };
        let at = Address { line: line.parse().ok()?, place: place.parse().ok()? };
        Some(Self { at, before: unescaped(before), after: unescaped(after) })
    }

    fn written(&self) -> String {
        format!("{}:{}:{}:{}", self.at.line, self.at.place, escaped(&self.before), escaped(&self.after))
    }
}

impl Corrections {
    pub fn parse(text: &str) -> Outcome<Self> {
        let read =
            |text| Correction::parse(text).ok_or_else(|| note!("bad-setting.edit", text).resetting(&CORRECTIONS));
        split(text, ";").into_iter().filter(|part| !part.is_empty()).map(read).collect::<Outcome<_>>().map(Self)
    }

    /// What the source holds, if this cell has been corrected.
    pub fn original(&self, at: Address) -> Option<&str> {
        Some(&self.0.iter().find(|correction| correction.at == at)?.before)
    }

    /// Adds a correction, so that the cell which now reads `shown` reads `after`.
    pub fn with(mut self, at: Address, shown: &str, after: &str) -> Self {
        let before = self.original(at).unwrap_or(shown).to_owned();
        self.0.retain(|correction| correction.at != at);
        if before != after {
            self.0.push(Correction { at, before, after: after.to_owned() });
        }
        self
    }

    /// `table` was read with these corrections.
    pub fn with_typing(mut self, table: &Table, Typing { at, rows }: &Typing) -> Outcome<Self> {
        let grid = &table.grid;
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if rows.len() * width > MOST_TYPED {
            return Err(note!("too-large.typing", MOST_TYPED));
        } else if at.row + rows.len() > grid.len() || at.column + width > table.names.len().max(grid.width(at.row)) {
            return Err(note!("too-large.past-table", rows.len(), width));
        }
        for (row, cells) in (at.row..).zip(rows) {
            for (column, text) in (at.column..).zip(cells) {
                self = self.with(Address::of(grid, row, column), &shortened(grid.cell(row, column)), text);
            }
        }
        Ok(self)
    }

    pub fn written(&self) -> Change {
        CORRECTIONS.to(self.0.iter().map(Correction::written).collect::<Vec<_>>().join(";"))
    }

    /// A correction that finds another text than it expects was made for other data, and is refused.
    pub(super) fn apply(&self, grid: Grid) -> Outcome<Grid> {
        if self.0.is_empty() {
            return Ok(grid);
        }
        let mut placed = BTreeMap::new();
        for Correction { at, before, after } in &self.0 {
            let found =
                at.find(&grid).filter(|&(row, column)| accents::look_alike(&shortened(grid.cell(row, column)), before));
            let refusal = || note!("bad-setting.correction", at.line, before.as_str()).resetting(&CORRECTIONS);
            // A row of nothing but empty cells would vanish.
            placed.insert(found.ok_or_else(refusal)?, if after.is_empty() { "NA" } else { after });
        }
        let mut corrected = Grid::default();
        for row in 0..grid.len() {
            let mut cells: Vec<&str> = grid.cells(row).collect();
            for (&(_, column), &text) in placed.range((row, 0)..(row + 1, 0)) {
                cells.resize(cells.len().max(column + 1), "");
                cells[column] = text;
            }
            corrected.push_row(cells, grid.line(row));
        }
        Ok(corrected)
    }
}

//! Cells that the user has corrected, laid over the text so that the original is kept.
//!
//! In a link they read `7:2:l2.5:12.5;9:1:old:new`: the line, the cell's place on it, and its text before and after.

use serde::{Deserialize, Serialize};

use super::escape::{escaped, split, unescaped};
use super::grid::Grid;
use super::keys::CORRECTIONS;
use crate::note;
use crate::text::{Change, Outcome};

/// Of a cell, as much as is shown and compared.
const LONGEST: usize = 200;

/// Where a cell is in the source. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub line: usize,
    pub place: usize,
}

#[derive(Clone, Debug, PartialEq)]
struct Correction {
    at: Address,
    before: String,
    after: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Corrections(Vec<Correction>);

pub(super) fn shortened(text: &str) -> String {
    text.chars().take(LONGEST).collect::<String>().trim_end().to_owned()
}

impl Address {
    /// The values of a list share their lines, and have a row each.
    pub(super) fn of(grid: &Grid, row: usize, column: usize) -> Self {
        let line = grid.line(row);
        Self { line, place: 1 + column + row - grid.row_from(line) }
    }

    fn find(self, grid: &Grid) -> Option<(usize, usize)> {
        let rows = grid.row_from(self.line)..grid.row_from(self.line.checked_add(1)?);
        let offset = self.place.checked_sub(1)?;
        let (row, column) = if rows.len() > 1 { (rows.start.checked_add(offset)?, 0) } else { (rows.start, offset) };
        (rows.contains(&row) && column < super::MOST_COLUMNS).then_some((row, column))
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

    /// The change that makes a cell, which now reads `shown`, read `after`.
    pub fn with(mut self, at: Address, shown: &str, after: &str) -> Change {
        let before = self.original(at).unwrap_or(shown).to_owned();
        self.0.retain(|correction| correction.at != at);
        if before != after {
            self.0.push(Correction { at, before, after: after.to_owned() });
        }
        CORRECTIONS.to(self.0.iter().map(Correction::written).collect::<Vec<_>>().join(";"))
    }

    /// A correction that finds another text than it expects was made for other data, and is refused.
    pub(super) fn apply(&self, grid: Grid) -> Outcome<Grid> {
        if self.0.is_empty() {
            return Ok(grid);
        }
        let mut placed = Vec::new();
        for Correction { at, before, after } in &self.0 {
            let found = at.find(&grid).filter(|&(row, column)| shortened(grid.cell(row, column)) == *before);
            let refusal = || note!("bad-setting.correction", at.line, before.as_str()).resetting(&CORRECTIONS);
            // A row of nothing but empty cells would vanish.
            placed.push((found.ok_or_else(refusal)?, if after.is_empty() { "NA" } else { after }));
        }
        let mut corrected = Grid::default();
        for row in 0..grid.len() {
            let mut cells: Vec<&str> = grid.cells(row).collect();
            for &((_, column), text) in placed.iter().filter(|((own, _), _)| *own == row) {
                cells.resize(cells.len().max(column + 1), "");
                cells[column] = text;
            }
            corrected.push_row(cells, grid.line(row));
        }
        Ok(corrected)
    }
}

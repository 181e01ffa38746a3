//! A table's columns as categories, which split the rows, filter them, and serve as predictors.

use std::collections::{BTreeMap, BTreeSet};

use tables::cell;

use super::filter::{Condition, Filter, Test, limit};
use super::keys::{BY, WHERE};
use super::table::lacking;
use super::{Answers, Column, Frame, MOST_SLOPES, Table};
use crate::note;
use crate::setting::{Setting, plain};
use crate::text::{Note, Outcome};

/// With more, or with longer names, a column's levels are not offered as a list.
const MOST_LEVELS: usize = 60;
pub const MOST_GROUPS: usize = 12;
const LONGEST_LEVEL: usize = 200;

/// Sorts levels as R's `factor` does: numbers by value, and words by the alphabet whatever their case.
fn in_order(levels: BTreeSet<&str>) -> Vec<String> {
    let mut levels: Vec<String> = levels.into_iter().map(str::to_owned).collect();
    let are_numbers = levels.iter().all(|level| cell::value(level).is_some());
    levels.sort_by(|one, other| match (cell::value(one), cell::value(other)) {
        (Some(one), Some(other)) if are_numbers => one.total_cmp(&other),
        _ => one.to_lowercase().cmp(&other.to_lowercase()),
    });
    levels
}

/// Names two levels that look like one typed in two ways. They stay apart, since Aa and aa may well differ.
pub fn mention_alike<'a>(column: &str, levels: impl IntoIterator<Item = &'a String>) -> Option<Note> {
    let mut seen = BTreeMap::new();
    levels.into_iter().find_map(|level| {
        let bare: String = plain(level).to_lowercase().split_whitespace().collect();
        let earlier = seen.insert(bare.trim_end_matches('.').to_owned(), level)?;
        Some(note!("alike-levels", column, earlier.as_str(), level.as_str()))
    })
}

impl Table {
    fn levels_of(&self, column: usize) -> Vec<String> {
        let mut levels = BTreeSet::new();
        // A word such as None may well be a level, so only an empty cell has none.
        for text in self.cells(column).filter(|text| !text.is_empty()) {
            if levels.insert(text) && (levels.len() > MOST_LEVELS || text.len() > LONGEST_LEVEL) {
                return Vec::new();
            }
        }
        in_order(levels)
    }

    /// The levels of each column. A column that has too many gets an empty list.
    pub fn levels(&self) -> &[Vec<String>] {
        self.levels.get_or_init(|| (0..self.names.len()).map(|column| self.levels_of(column)).collect())
    }

    /// A predictor's levels in the `wanted` rows. `None` if they are more than a regression can have.
    pub(super) fn category(&self, column: usize, wanted: &[bool], answers: &Answers) -> Option<Column> {
        let cells = || self.cells(column).zip(wanted);
        let codes = answers.codes_of(&self.names[column]);
        let mut found = BTreeSet::new();
        for (text, _) in cells().filter(|(_, is_wanted)| **is_wanted) {
            if !found.contains(text) && codes.allow_level(text) && found.insert(text) && found.len() > MOST_SLOPES + 1 {
                return None;
            }
        }
        let levels = in_order(found);
        let mut places = BTreeMap::new();
        places.extend(levels.iter().map(String::as_str).zip(0usize..));
        let values = cells().map(|(text, &is_wanted)| match places.get(text) {
            Some(&place) if is_wanted => place as f64,
            _ => f64::NAN,
        });
        let numbered = Column::new(&self.names[column], values.collect());
        Some(Column { levels, ..numbered })
    }

    /// Tells for each row, whether it meets every condition. Ranges come last, so that a bad cell in their columns
    /// matters only in rows of the chosen levels.
    pub(super) fn passing(&self, filter: &Filter, answers: &Answers) -> Outcome<Vec<bool>> {
        let (ranges, choices): (Vec<&Condition>, Vec<&Condition>) =
            filter.conditions.iter().partition(|condition| matches!(condition.test, Test::Between(_)));
        let mut passes = vec![true; self.rows()];
        for Condition { column: name, test } in choices.into_iter().chain(ranges) {
            let column = self.column_named(name, &WHERE)?;
            let meets: Vec<bool> = match test {
                Test::Among(levels) => {
                    if let Some(level) = levels.iter().find(|&level| self.cells(column).all(|text| text != level)) {
                        return Err(note!("bad-setting.level", name.as_str(), level.as_str()).resetting(&WHERE));
                    }
                    self.cells(column).map(|text| levels.iter().any(|level| level == text)).collect()
                }
                Test::Between(_) if !self.numeric.contains(&column) => {
                    return Err(note!("no-numbers.column", name.as_str()).resetting(&WHERE));
                }
                Test::Between([least, greatest]) => {
                    let range = limit(least, f64::NEG_INFINITY)?..=limit(greatest, f64::INFINITY)?;
                    self.numbers(column, &passes, answers)?.iter().map(|value| range.contains(value)).collect()
                }
            };
            passes.iter_mut().zip(meets).for_each(|(passes, meets)| *passes &= meets);
        }
        match passes.iter().filter(|&&passes| passes).count() {
            kept @ 0..2 if kept < self.rows() => Err(note!("too-few-values.filtered", kept).resetting(&WHERE)),
            _ => Ok(passes),
        }
    }

    /// The frame's rows for each level of the column `by`. Rows in which that is missing are in none.
    pub fn split(&self, frame: &Frame, by: &str, answers: &Answers) -> Outcome<Vec<(String, Frame)>> {
        let column = self.column_named(by, &BY)?;
        let codes = answers.codes_of(by);
        let mut rows_of: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (row, source) in frame.source_rows.iter().enumerate() {
            let level = source.map_or("", |source| self.cell(source as usize, column));
            if let Some(rows) = rows_of.get_mut(level) {
                rows.push(row);
            } else if codes.allow_level(level) {
                rows_of.insert(level, vec![row]);
            }
            if rows_of.len() > MOST_GROUPS {
                return Err(note!("bad-setting.groups", by, MOST_GROUPS).resetting(&BY));
            }
        }
        if rows_of.is_empty() {
            return Err(note!("too-few-values.split", by).resetting(&BY));
        }
        let part = |level: String| {
            let rows = frame.select(&rows_of[level.as_str()]);
            (level, rows)
        };
        Ok(in_order(rows_of.keys().copied().collect()).into_iter().map(part).collect())
    }

    pub(super) fn column_named(&self, name: &str, setting: &Setting) -> Outcome<usize> {
        self.names.iter().position(|other| other == name).ok_or_else(|| lacking(&self.names, name).resetting(setting))
    }
}

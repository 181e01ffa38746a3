//! A user's data as text. Its JSON form is what links, scene files and the browser's store hold.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::{MOST_COLUMNS, check_size};
use text::Outcome;

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Sheet {
    pub name: String,
    pub text: String,
    #[serde(default)]
    pub hidden: Hidden,
}

/// What a workbook's sheet hides or filters out. Both count from 1, in ascending order.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Hidden {
    pub rows: Vec<usize>,
    pub columns: Vec<usize>,
}

impl Hidden {
    /// Columns must be hidden from left to right.
    pub fn hide_columns(&mut self, columns: RangeInclusive<usize>) {
        let first = self.columns.last().map_or(1, |last| last + 1).max(*columns.start());
        self.columns.extend(first..=MOST_COLUMNS.min(*columns.end()));
    }

    pub fn transposed(&self) -> Self {
        Self { rows: self.columns.clone(), columns: self.rows.clone() }
    }
}

/// A workbook's sheets, or one unnamed sheet for anything else.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Document {
    pub sheets: Vec<Sheet>,
}

impl Document {
    pub fn from_text(text: String) -> Outcome<Self> {
        check_size(text.len())?;
        Ok(Self { sheets: vec![Sheet { text, ..Sheet::default() }] })
    }

    /// The sheet of this name. For no name, the first that has digits on several lines, which passes over a cover.
    pub fn sheet(&self, name: &str) -> Option<&Sheet> {
        if !name.is_empty() {
            let named = self.sheets.iter().find(|sheet| sheet.name == name);
            return named.or_else(|| self.sheets.iter().find(|sheet| sheet.name.trim() == name.trim()));
        }
        let has_number = |line: &&str| line.split('\t').any(crate::cell::is_number);
        let has_data = |sheet: &&Sheet| sheet.text.lines().take(200).filter(has_number).count() > 2;
        self.sheets.iter().find(has_data).or(self.sheets.first())
    }

    /// With only that sheet, since the others are not to be passed on.
    pub fn of_sheet(&self, name: &str) -> Option<Self> {
        Some(Self { sheets: vec![self.sheet(name)?.clone()] })
    }

    fn pieces(&self) -> Vec<&str> {
        let pieces = self.sheets.iter().flat_map(|sheet| sheet.text.split([' ', '\t', '\n', '\r', ',', ';']));
        pieces.filter(|piece| !piece.is_empty()).collect()
    }

    /// Whether most of `earlier` is still in its place, as after mending some cells and adding or removing one stretch.
    /// Places matter, since two sets of ratings share all their values.
    pub fn is_correction_of(&self, earlier: &Self) -> bool {
        let (own, earlier) = (self.pieces(), earlier.pieces());
        let shared = own.len().min(earlier.len());
        let from_start = |at: usize| usize::from(own[at] == earlier[at]);
        let from_end = |at: usize| usize::from(own[own.len() - shared + at] == earlier[earlier.len() - shared + at]);
        let mut in_place: usize = (0..shared).map(from_end).sum();
        let mut most = in_place;
        for stretch in 0..shared {
            in_place = in_place + from_start(stretch) - from_end(stretch);
            most = most.max(in_place);
        }
        4 * most >= 3 * earlier.len()
    }

    /// The text's first words, which name data that have no file name.
    pub fn nickname(&self) -> String {
        let words = self.sheets.iter().flat_map(|sheet| sheet.text.split_whitespace());
        let words: Vec<&str> = words.skip_while(|word| word.starts_with("sep=")).take(6).collect();
        words.join(" ").chars().take(28).chain(['…']).collect()
    }
}

//! A user's data as text. Its JSON form is what links, scene files and the browser's store hold.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::keys::SHEET;
use super::{MOST_COLUMNS, check_size, packing};
use crate::note;
use crate::text::Outcome;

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
    /// They must come from left to right.
    pub fn hide_columns(&mut self, columns: RangeInclusive<usize>) {
        let first = self.columns.last().map_or(1, |last| last + 1).max(*columns.start());
        self.columns.extend(first..=MOST_COLUMNS.min(*columns.end()));
    }

    pub(super) fn transposed(&self) -> Self {
        Self { rows: self.columns.clone(), columns: self.rows.clone() }
    }
}

/// A workbook's sheets, or one unnamed sheet for anything else.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Document {
    pub sheets: Vec<Sheet>,
}

/// The user's data, under an id that changes when they do.
#[derive(Clone)]
pub struct Supplied {
    pub id: String,
    pub document: Rc<Document>,
}

impl Supplied {
    /// The id is a hash, so the same data brought twice are stored once.
    pub fn new(document: Document) -> Self {
        let mut hasher = DefaultHasher::new();
        document.hash(&mut hasher);
        Self { id: format!("{:016x}", hasher.finish()), document: Rc::new(document) }
    }
}

impl Document {
    pub fn from_text(text: String) -> Outcome<Self> {
        check_size(text.len())?;
        Ok(Self { sheets: vec![Sheet { text, ..Sheet::default() }] })
    }

    /// The sheet of this name. For no name, the first that has digits on several lines, which passes over a cover.
    pub fn sheet(&self, name: &str) -> Outcome<&Sheet> {
        if !name.is_empty() {
            let named = self.sheets.iter().find(|sheet| sheet.name == name);
            let named = named.or_else(|| self.sheets.iter().find(|sheet| sheet.name.trim() == name.trim()));
            return named.ok_or_else(|| note!("bad-setting.sheet", name).resetting(&SHEET));
        }
        let has_number = |line: &&str| line.split('\t').any(super::cell::is_number);
        let has_data = |sheet: &&Sheet| sheet.text.lines().take(200).filter(has_number).count() > 2;
        self.sheets.iter().find(has_data).or(self.sheets.first()).ok_or_else(|| note!("no-numbers"))
    }

    /// With only that sheet, since the others are not to be passed on.
    pub fn of_sheet(&self, name: &str) -> Option<Self> {
        Some(Self { sheets: vec![self.sheet(name).ok()?.clone()] })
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

    /// Its first words, for data that have no file name.
    pub fn nickname(&self) -> String {
        let words = self.sheets.iter().flat_map(|sheet| sheet.text.split_whitespace());
        let words: Vec<&str> = words.skip_while(|word| word.starts_with("sep=")).take(6).collect();
        words.join(" ").chars().take(28).chain(['…']).collect()
    }

    pub fn pack(&self) -> String {
        packing::pack(&serde_json::to_string(self).expect("strings always serialise"))
    }

    pub fn unpack(packed: &str) -> Outcome<Self> {
        serde_json::from_str(&packing::unpack(packed)?).map_err(|_| note!("damaged-link"))
    }
}

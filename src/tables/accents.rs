//! An accented letter can be stored as one character, or as a letter and an accent. The two look the same.

use std::collections::{BTreeMap, BTreeSet};

use icu_normalizer::ComposingNormalizerBorrowed;

use crate::grid::Grid;

/// With one spelling for each text that is there in several. A text with only one keeps it, as links name it by that.
pub fn with_one_spelling(grid: Grid) -> Grid {
    let composer = ComposingNormalizerBorrowed::new_nfc();
    if grid.all_text().is_ascii() || composer.is_normalized(grid.all_text()) {
        return grid;
    }
    let mut spellings: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for cell in (0..grid.len()).flat_map(|row| grid.cells(row)).filter(|cell| !cell.is_ascii()) {
        spellings.entry(composer.normalize(cell).into_owned()).or_default().insert(cell);
    }
    let mixed = spellings.iter().filter(|(_, all)| all.len() > 1);
    let composed: BTreeMap<&str, &str> =
        mixed.flat_map(|(composed, all)| all.iter().map(move |&spelling| (spelling, composed.as_str()))).collect();
    let mut unified = Grid::default();
    for row in 0..grid.len() {
        unified.push_row(grid.cells(row).map(|cell| composed.get(cell).copied().unwrap_or(cell)), grid.line(row));
    }
    unified
}

pub fn look_alike(one: &str, other: &str) -> bool {
    let composer = ComposingNormalizerBorrowed::new_nfc();
    composer.normalize(one) == composer.normalize(other)
}

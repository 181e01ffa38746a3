//! An accented letter can be stored as one character, or as a letter and an accent. The two look the same.

use std::collections::{BTreeMap, BTreeSet};

use crate::grid::Grid;

/// Unicode's form NFC. A browser has the tables for it, which would otherwise add 30 KB to a link.
fn composed(text: &str) -> String {
    #[cfg(target_arch = "wasm32")]
    return js_sys::JsString::from(text).normalize("NFC").into();
    #[cfg(not(target_arch = "wasm32"))]
    return icu_normalizer::ComposingNormalizerBorrowed::new_nfc().normalize(text).into_owned();
}

/// Gives one spelling to each text that is there in several. A text with only one keeps it, as links name it by that.
pub fn with_one_spelling(grid: Grid) -> Grid {
    if grid.all_text().is_ascii() || composed(grid.all_text()) == grid.all_text() {
        return grid;
    }
    let mut spellings: BTreeSet<&str> = BTreeSet::new();
    spellings.extend((0..grid.len()).flat_map(|row| grid.cells(row)).filter(|cell| !cell.is_ascii()));
    let mut alike: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for spelling in spellings {
        alike.entry(composed(spelling)).or_default().push(spelling);
    }
    let mut usual: BTreeMap<&str, &str> = BTreeMap::new();
    for (composed, spellings) in alike.iter().filter(|(_, spellings)| spellings.len() > 1) {
        usual.extend(spellings.iter().map(|&spelling| (spelling, composed.as_str())));
    }
    let mut unified = Grid::default();
    for row in 0..grid.len() {
        unified.push_row(grid.cells(row).map(|cell| usual.get(cell).copied().unwrap_or(cell)), grid.line(row));
    }
    unified
}

pub fn look_alike(one: &str, other: &str) -> bool {
    composed(one) == composed(other)
}

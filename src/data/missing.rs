//! Numbers that stand for missing values, such as −999: those that the user declares, and those that look like it.

use super::cell::{self, DecimalMark};
use super::keys::MISSING;
use crate::stats::numeric::extent;
use crate::text::{Change, write_number};

/// What the setting `missing` declares.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Codes {
    /// That there are none, so that nothing need be asked.
    pub are_denied: bool,
    texts: Vec<String>,
    values: Vec<f64>,
}

impl Codes {
    pub fn parse(list: &str) -> Self {
        if list.trim() == "none" {
            return Self { are_denied: true, ..Self::default() };
        }
        let texts: Vec<String> = list.split([',', '，']).map(|code| code.trim().to_owned()).collect();
        let numbers = texts.iter().filter_map(|code| cell::parse(code, DecimalMark::Dot));
        Self { are_denied: false, values: numbers.map(|number| number.value).collect(), texts }
    }

    /// The change that declares this cell's text a code as well.
    pub fn with(&self, text: &str, value: Option<f64>) -> Change {
        // A comma separates the codes, so a number is written with a point.
        let code = value.map_or(text.to_owned(), write_number);
        let codes = self.texts.iter().filter(|other| !other.is_empty() && **other != code);
        MISSING.to(codes.chain([&code]).map(String::as_str).collect::<Vec<_>>().join(","))
    }

    /// Whether a category's cell names a level. The word None may well be one.
    pub fn allow_level(&self, text: &str) -> bool {
        let value = if self.values.is_empty() { None } else { cell::value(text) };
        (!cell::is_missing(text) || text.eq_ignore_ascii_case("none")) && !self.include(text, value)
    }

    pub fn include(&self, text: &str, value: Option<f64>) -> bool {
        match value {
            Some(value) => self.values.contains(&value),
            None => self.texts.iter().any(|code| code == text),
        }
    }
}

/// All nines, as in 99, −9, −999 and 999.9, or the least 16-bit integer. A plain 9 is too common a value.
fn is_usual_code(value: f64) -> bool {
    let is_all_nines = || value.abs().to_string().bytes().all(|byte| b"9.".contains(&byte));
    let may_be = (value <= -9.0 || value >= 99.0) && value.abs().trunc() % 10.0 == 9.0;
    (may_be && is_all_nines()) || value == -32768.0
}

/// The usual codes among `values` that are out of keeping with the rest: farther off than the rest are wide, or
/// negative where nothing else is.
pub fn suspects(values: &[f64]) -> Vec<f64> {
    let (mut codes, rest): (Vec<f64>, Vec<f64>) =
        values.iter().filter(|value| !value.is_nan()).partition(|&&value| is_usual_code(value));
    let Some(rest) = extent(rest) else { return Vec::new() };
    codes.sort_by(f64::total_cmp);
    codes.dedup();
    codes.retain(|&code| (code < 0.0 && rest.low >= 0.0) || (rest.low - code).max(code - rest.high) > rest.width());
    codes
}

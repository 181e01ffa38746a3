//! Numbers that stand for missing values, such as −999: those that the user declares, and those that look like it.

use tables::cell::{self, DecimalMark};

use super::escape::{escaped, split, unescaped};
use super::keys::MISSING_IN;
use crate::stats::numeric::{distinct, extent};
use crate::text::{Change, write_number};

/// What is declared to stand for a missing value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Codes {
    /// The user has said that there are no other codes, so nothing need be asked.
    pub are_denied: bool,
    texts: Vec<String>,
    values: Vec<f64>,
}

/// What the setting `missing.in` declares: columns by name, each with one code.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColumnCodes(pub Vec<(String, String)>);

impl ColumnCodes {
    pub fn parse(lines: &str) -> Self {
        let entry = |line: &str| match split(line, ":")[..] {
            [column, code] => Some((unescaped(column), unescaped(code))),
            _ => None,
        };
        Self(lines.lines().filter_map(entry).collect())
    }

    pub fn written(&self) -> Change {
        let lines = self.0.iter().map(|(column, code)| format!("{}:{}", escaped(column), escaped(code)));
        MISSING_IN.to(lines.collect::<Vec<_>>().join("\n"))
    }

    /// The change that declares a cell's text a code of its column as well. A number is written with a point.
    pub fn with(mut self, column: &str, text: &str, value: Option<f64>) -> Change {
        self.0.push((column.to_owned(), value.map_or(text.to_owned(), write_number)));
        self.written()
    }
}

impl Codes {
    /// Reads the codes that the setting `missing` declares for every column.
    pub fn parse(list: &str) -> Self {
        if list.trim() == "none" {
            return Self { are_denied: true, ..Self::default() };
        }
        list.split([',', '，']).map(str::trim).fold(Self::default(), Self::and)
    }

    pub fn and(mut self, code: &str) -> Self {
        self.values.extend(cell::parse(code, DecimalMark::Dot).map(|number| number.value));
        self.texts.push(code.to_owned());
        self
    }

    /// Whether a category's cell names a level. The word None may well be one, and so is NA if there are said to be no codes.
    pub fn allow_level(&self, text: &str) -> bool {
        let value = if self.values.is_empty() { None } else { cell::value(text) };
        (!cell::is_missing(text) || text.eq_ignore_ascii_case("none") || (self.are_denied && text == "NA"))
            && !self.include(text, value)
    }

    pub fn include(&self, text: &str, value: Option<f64>) -> bool {
        match value {
            Some(value) => self.values.contains(&value),
            None => self.texts.iter().any(|code| code == text),
        }
    }
}

/// All nines, as in 99, −9, −999 and 999.9, or the least 16-bit integer. A plain 9 is too common a value.
pub fn is_usual_code(value: f64) -> bool {
    let is_all_nines = || value.abs().to_string().bytes().all(|byte| b"9.".contains(&byte));
    let may_be = (value <= -9.0 || value >= 99.0) && value.abs().trunc() % 10.0 == 9.0;
    (may_be && is_all_nines()) || value == -32768.0
}

/// The usual codes among `values` that are out of keeping with the rest: farther off than the rest are wide, or
/// negative where nothing else is.
pub fn suspects(values: &[f64]) -> Vec<f64> {
    let (codes, rest): (Vec<f64>, Vec<f64>) =
        values.iter().filter(|value| !value.is_nan()).partition(|&&value| is_usual_code(value));
    let Some(rest) = extent(rest) else { return Vec::new() };
    let mut codes = distinct(codes);
    codes.retain(|&code| (code < 0.0 && rest.low >= 0.0) || (rest.low - code).max(code - rest.high) > rest.width());
    codes
}

//! What the user has answered about single columns. An answer holds for its own column and no other.

use super::DecimalMark;
use super::keys::{SKIP_BAD, SKIP_BAD_IN, WITH_COMMA, WITH_DOT};
use crate::setting::{Key, Settings};
use crate::text::Change;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    with_dot: String,
    with_comma: String,
    skipping: String,
    /// Whether rows with a bad cell are left out whatever the column.
    pub skips_all: bool,
}

fn lists(names: &str, column: &str) -> bool {
    names.lines().any(|name| name == column)
}

fn extended(key: &Key<String>, names: &str, columns: &[&str]) -> Change {
    key.to(names.lines().chain(columns.iter().copied()).collect::<Vec<_>>().join("\n"))
}

impl Answers {
    pub fn of(settings: &Settings) -> Self {
        Self {
            with_dot: settings.get(&WITH_DOT),
            with_comma: settings.get(&WITH_COMMA),
            skipping: settings.get(&SKIP_BAD_IN),
            skips_all: settings.get(&SKIP_BAD),
        }
    }

    pub(super) fn decimal_mark(&self, column: &str) -> Option<DecimalMark> {
        if lists(&self.with_comma, column) {
            Some(DecimalMark::Comma)
        } else {
            lists(&self.with_dot, column).then_some(DecimalMark::Dot)
        }
    }

    pub(super) fn skips_bad_cells(&self, column: &str) -> bool {
        self.skips_all || lists(&self.skipping, column)
    }

    pub(super) fn with_mark(&self, column: &str, mark: DecimalMark) -> Change {
        match mark {
            DecimalMark::Dot => extended(&WITH_DOT, &self.with_dot, &[column]),
            DecimalMark::Comma => extended(&WITH_COMMA, &self.with_comma, &[column]),
        }
    }

    pub(super) fn with_skipped(&self, columns: &[&str]) -> Change {
        extended(&SKIP_BAD_IN, &self.skipping, columns)
    }
}

//! What the user has answered about single columns. An answer holds for its own column and no other.

use tables::moment::{DateOrder, TimeUnit};

use super::Order;
use super::keys::{CODES_ARE_DATA, CODES_ARE_MISSING, MISSING, MISSING_IN, ORDER, SKIP_BAD, SKIP_BAD_IN};
use super::keys::{DATES, TIMES, WEIGHT_KIND, WITH_BOTH_MARKS, WITH_COMMA, WITH_DOT};
use super::missing::{Codes, ColumnCodes};
use crate::setting::{Key, Settings};
use crate::stats::weights::WeightKind;
use crate::text::Change;

/// Each lists the columns for which its answer was given.
pub(super) static LISTS: [&Key<String>; 6] =
    [&WITH_DOT, &WITH_COMMA, &WITH_BOTH_MARKS, &SKIP_BAD_IN, &CODES_ARE_MISSING, &CODES_ARE_DATA];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Answers {
    /// A list's key, and a column in that list.
    given: Vec<(&'static str, String)>,
    /// Whether rows with a bad cell are left out whatever the column.
    skips_all: bool,
    codes: Codes,
    column_codes: ColumnCodes,
    pub(super) order: Option<Order>,
    pub(super) dates: Option<DateOrder>,
    pub(super) times: Option<TimeUnit>,
    pub(super) weight_kind: WeightKind,
}

impl Answers {
    pub fn of(settings: &Settings) -> Self {
        let mut given = Vec::new();
        for list in LISTS {
            given.extend(settings.get(list).lines().map(|column| (list.key, column.to_owned())));
        }
        let mut codes = Codes::parse(&settings.get(&MISSING));
        // A matrix has no gaps, and −9 is as good an entry as any.
        codes.are_denied |= settings.data_kind().is_whole_table();
        Self {
            given,
            skips_all: settings.get(&SKIP_BAD),
            codes,
            column_codes: ColumnCodes::parse(&settings.get(&MISSING_IN)),
            order: settings.get(&ORDER),
            dates: settings.get(&DATES),
            times: settings.get(&TIMES),
            weight_kind: settings.get(&WEIGHT_KIND),
        }
    }

    /// The missing-value codes that are declared for every column, and for this one alone.
    pub(super) fn codes_of(&self, column: &str) -> Codes {
        let own = self.column_codes.0.iter().filter(|(name, _)| name == column);
        own.fold(self.codes.clone(), |codes, (_, code)| codes.and(code))
    }

    fn columns(&self, list: &Key<String>) -> impl Iterator<Item = &str> {
        self.given.iter().filter(|(key, _)| *key == list.key).map(|(_, column)| column.as_str())
    }

    pub(super) fn has(&self, list: &Key<String>, column: &str) -> bool {
        self.columns(list).any(|listed| listed == column)
    }

    /// The change that gives this answer for these columns as well.
    pub(super) fn adding(&self, list: &Key<String>, columns: &[&str]) -> Change {
        list.to(self.columns(list).chain(columns.iter().copied()).collect::<Vec<_>>().join("\n"))
    }

    pub(super) fn skips_bad_cells(&self, column: &str) -> bool {
        self.skips_all || self.has(&SKIP_BAD_IN, column)
    }
}

//! The rows to keep, as the link writes them: `region:North|West;age:30..50`.

use super::escape::{escaped, split, unescaped};
use super::keys::WHERE;
use crate::note;
use crate::setting::read_number;
use crate::text::{Change, Outcome};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    pub column: String,
    pub test: Test,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Among(Vec<String>),
    /// The least and the greatest value as they were typed, or nothing for an open end.
    Between([String; 2]),
}

impl Condition {
    fn parse(text: &str) -> Option<Self> {
        let [column, test] = split(text, ":")[..] else { return None };
        let test = match split(test, "..")[..] {
            [least, greatest] => Test::Between([least, greatest].map(unescaped)),
            _ => Test::Among(split(test, "|").into_iter().map(unescaped).filter(|level| !level.is_empty()).collect()),
        };
        Some(Self { column: unescaped(column), test })
    }

    fn written(&self) -> String {
        let test = match &self.test {
            Test::Among(levels) => levels.iter().map(|level| escaped(level)).collect::<Vec<_>>().join("|"),
            Test::Between([least, greatest]) => format!("{}..{}", escaped(least), escaped(greatest)),
        };
        format!("{}:{test}", escaped(&self.column))
    }
}

/// One end of a range, which is `open` if nothing was typed.
pub(super) fn limit(typed: &str, open: f64) -> Outcome<f64> {
    let number = if typed.is_empty() {
        Some(open)
    } else {
        read_number(typed).filter(|number| number.is_finite()).or(tables::moment::typed(typed))
    };
    number.ok_or_else(|| note!("bad-setting.limit", typed).beside(&WHERE))
}

impl Filter {
    pub fn parse(text: &str) -> Outcome<Self> {
        let condition = |text| Condition::parse(text).ok_or_else(|| note!("bad-setting.where", text).resetting(&WHERE));
        let parts = split(text, ";").into_iter().filter(|part| !part.trim().is_empty());
        Ok(Self { conditions: parts.map(condition).collect::<Outcome<_>>()? })
    }

    pub fn test_of(&self, column: &str) -> Option<&Test> {
        Some(&self.conditions.iter().find(|condition| condition.column == column)?.test)
    }

    /// The change that gives a column this test, or none.
    pub fn with(mut self, column: &str, test: Option<Test>) -> Change {
        let place = self.conditions.iter().position(|condition| condition.column == column);
        self.conditions.retain(|condition| condition.column != column);
        if let Some(test) = test {
            self.conditions
                .insert(place.unwrap_or(self.conditions.len()), Condition { column: column.to_owned(), test });
        }
        self.written()
    }

    pub(super) fn written(&self) -> Change {
        WHERE.to(self.conditions.iter().map(Condition::written).collect::<Vec<_>>().join(";"))
    }
}

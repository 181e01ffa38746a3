//! Values of the predictors to predict at, as the link writes them: `age:40;region:West`.

use std::fmt;

use super::escape::{escaped, split, unescaped};
use super::keys::{PREDICT, VERSUS};
use crate::text::{Note, Outcome};
use crate::{msg, note};

/// Columns by name, each with its value as it was typed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario(pub Vec<(String, String)>);

impl Scenario {
    pub fn parse(text: &str) -> Outcome<Self> {
        let entry = |text: &str| match split(text, ":")[..] {
            [column, value] => Ok((unescaped(column), unescaped(value))),
            _ => Err(Self::refusal(note!("bad-setting.scenario", text))),
        };
        split(text, ";").into_iter().filter(|part| !part.trim().is_empty()).map(entry).collect::<Outcome<_>>().map(Self)
    }

    pub fn refusal(error: Note) -> Note {
        error.beside(&PREDICT).offer(msg!("fix.reset"), [PREDICT.reset(), VERSUS.reset()])
    }

    pub fn value(&self, column: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == column).map(|(_, value)| value.as_str())
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.0.retain(|(column, _)| keeps(column));
    }

    /// An empty value takes the column out.
    pub fn with(mut self, column: &str, value: &str) -> Self {
        match self.0.iter_mut().find(|(own, _)| own == column) {
            Some((_, own)) => value.clone_into(own),
            None => self.0.push((column.to_owned(), value.to_owned())),
        }
        self.0.retain(|(_, value)| !value.is_empty());
        self
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let entries = self.0.iter().map(|(column, value)| format!("{}:{}", escaped(column), escaped(value)));
        out.write_str(&entries.collect::<Vec<_>>().join(";"))
    }
}

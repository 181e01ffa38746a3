//! Rows named by their lines in the source, as `rows` and `skip` state them and as messages give them.

use std::collections::BTreeSet;

use super::keys::{ROWS, SKIP};
use crate::note;
use crate::text::{Change, Outcome};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lines {
    pub first: Option<usize>,
    pub last: Option<usize>,
    pub skipped: BTreeSet<usize>,
}

fn line(text: &str) -> Option<usize> {
    text.trim().parse().ok().filter(|&line| line > 0)
}

fn range(text: &str) -> Option<(Option<usize>, Option<usize>)> {
    let end = |text: &str| if text.trim().is_empty() { Some(None) } else { line(text).map(Some) };
    let (first, last) =
        if text.is_empty() { ("", "") } else { text.split_once("..").or(text.split_once(['-', '–']))? };
    Some((end(first)?, end(last)?)).filter(|&(first, last)| last.is_none() || first <= last)
}

impl Lines {
    pub fn parse(rows: &str, skip: &str) -> Outcome<Self> {
        let (first, last) = range(rows).ok_or_else(|| note!("bad-setting.rows", rows).resetting(&ROWS))?;
        let skipped = skip.split([',', '，', ' ']).filter(|text| !text.is_empty());
        let skipped = skipped.map(|text| line(text).ok_or_else(|| note!("bad-setting.skip", text).resetting(&SKIP)));
        Ok(Self { first, last, skipped: skipped.collect::<Outcome<_>>()? })
    }

    pub fn has_range(&self) -> bool {
        self.first.is_some() || self.last.is_some()
    }

    /// The change that leaves these lines out as well.
    pub fn skipping(&self, lines: &[usize]) -> Change {
        let all: BTreeSet<&usize> = self.skipped.iter().chain(lines).collect();
        SKIP.to(all.iter().map(|line| line.to_string()).collect::<Vec<_>>().join(","))
    }
}

/// For a message, which has room for only so many.
pub fn listed(lines: &[usize]) -> String {
    const MOST: usize = 20;
    let shown: Vec<String> = lines.iter().take(MOST).map(usize::to_string).collect();
    shown.join(", ") + if lines.len() > MOST { ", …" } else { "" }
}

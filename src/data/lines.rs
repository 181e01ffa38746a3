//! Rows named by their lines in the source, as `rows` and `skip` state them and as messages give them.

use std::collections::BTreeSet;

use super::keys::{HEADER, HEADER_ROW, ROWS, SKIP};
use crate::note;
use crate::setting::Settings;
use crate::stats::numeric::set_of;
use crate::text::{Change, Outcome};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lines {
    pub header: Option<usize>,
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
    pub fn of(settings: &Settings) -> Outcome<Self> {
        let [header, rows, skip] = [&HEADER_ROW, &ROWS, &SKIP].map(|key| settings.get(key));
        let not_a_line = || note!("bad-setting.skip", header.as_str()).resetting(&HEADER_ROW);
        let header = if header.is_empty() { None } else { Some(line(&header).ok_or_else(not_a_line)?) };
        let (first, last) = range(&rows).ok_or_else(|| note!("bad-setting.rows", rows.as_str()).resetting(&ROWS))?;
        let skipped = skip.split([',', '，', ' ']).filter(|text| !text.is_empty());
        let skipped = skipped.map(|text| line(text).ok_or_else(|| note!("bad-setting.skip", text).resetting(&SKIP)));
        Ok(Self { header, first, last, skipped: set_of(skipped.collect::<Outcome<Vec<_>>>()?) })
    }

    pub(super) fn written(&self) -> [Change; 3] {
        let header = HEADER_ROW.to(self.header.map(|line| line.to_string()).unwrap_or_default());
        [header, ranging(self.first, self.last), self.skipping(&[])]
    }

    pub fn has_range(&self) -> bool {
        self.first.is_some() || self.last.is_some()
    }

    /// The change that leaves these lines out as well.
    pub fn skipping(&self, lines: &[usize]) -> Change {
        skipping_only(self.skipped.iter().chain(lines))
    }

    /// The change that takes back the leaving out of this line.
    pub fn restoring(&self, line: usize) -> Change {
        skipping_only(self.skipped.iter().filter(|&&other| other != line))
    }

    /// The changes that make this line the header. Like those below, they let go of whatever they contradict.
    pub fn headed_by(&self, line: usize) -> Vec<Change> {
        let below = |end: Option<usize>| end.filter(|&end| end > line);
        vec![HEADER.reset(), HEADER_ROW.to(line.to_string()), ranging(below(self.first), below(self.last))]
    }

    pub fn starting_at(&self, line: usize) -> Vec<Change> {
        let header = self.header.filter(|&header| header >= line).map(|_| HEADER_ROW.reset());
        let range = ranging(Some(line), self.last.filter(|&last| last >= line));
        [range, self.restoring(line)].into_iter().chain(header).collect()
    }

    pub fn ending_at(&self, line: usize) -> Vec<Change> {
        vec![ranging(self.first.filter(|&first| first <= line), Some(line)), self.restoring(line)]
    }
}

fn skipping_only<'a>(lines: impl Iterator<Item = &'a usize>) -> Change {
    SKIP.to(set_of(lines.copied()).iter().map(|line| line.to_string()).collect::<Vec<_>>().join(","))
}

pub fn ranging(first: Option<usize>, last: Option<usize>) -> Change {
    let written = |end: Option<usize>| end.map(|line| line.to_string()).unwrap_or_default();
    if first.or(last).is_some() { ROWS.to(format!("{}..{}", written(first), written(last))) } else { ROWS.reset() }
}

/// Lists the lines for a message, which has room for only a few.
pub fn listed(lines: &[usize]) -> String {
    const MOST: usize = 20;
    let shown: Vec<String> = lines.iter().take(MOST).map(usize::to_string).collect();
    shown.join(", ") + if lines.len() > MOST { ", …" } else { "" }
}

//! The sentences that answer a lab's question.

use serde::{Deserialize, Serialize};

use super::Report;
use crate::msg;
use crate::stats::interval::Interval;
use crate::text::{Arg, Message, rounded};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub sentence: Message,
    pub reveals_truth: bool,
    /// How groups say it together. A finding without this is left out of their answer.
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// A sentence that still lacks its last argument, which is the list of the groups' values.
    pub frame: Message,
    pub value: Message,
}

impl Finding {
    pub fn compared(&mut self, frame: Message, value: Message) -> &mut Self {
        self.comparison = Some(Comparison { frame, value });
        self
    }

    pub fn revealing_truth(&mut self, reveals_truth: bool) {
        self.reveals_truth = reveals_truth;
    }
}

impl Report {
    /// Adds a sentence to the answer.
    pub fn find(&mut self, sentence: Message) -> &mut Finding {
        self.findings.push_mut(Finding { sentence, reveals_truth: false, comparison: None })
    }

    /// The sentences as one message, or `None` if there are none.
    pub fn answer(&self, hides_truth: bool) -> Option<Message> {
        let said = self.findings.iter().filter(|finding| !(hides_truth && finding.reveals_truth));
        let whole =
            said.map(|finding| finding.sentence.clone()).reduce(|earlier, next| msg!("sentences", earlier, next))?;
        Some(self.scale.iter().fold(whole, |whole, scale| msg!("answer.on-scale", scale.clone(), whole)))
    }
}

/// The last digit worth saying of an estimate with this interval lies near a sixth of its width.
pub fn step_for(interval: Interval) -> f64 {
    interval.width() / 6.0
}

pub fn stressed_percent(share: f64) -> Message {
    Message::stressed(Arg::Percent(share))
}

/// "median" or "90th percentile". The keys are named after the Unicode locale data's classes of ordinals.
pub fn percentile(share: f64) -> Message {
    let percent = rounded(100.0 * share, 8);
    let is_teen = (11.0..=13.0).contains(&percent);
    match percent % 10.0 {
        _ if percent == 50.0 => msg!("percentile.median"),
        1.0 if !is_teen => msg!("percentile.one", percent),
        2.0 if !is_teen => msg!("percentile.two", percent),
        3.0 if !is_teen => msg!("percentile.few", percent),
        _ => msg!("percentile.other", percent),
    }
}

/// The first few of many items, and how many more there are.
pub fn series_of_some(mut items: Vec<Message>, most: usize) -> Message {
    if items.len() > most {
        let more = items.split_off(most - 1).len();
        items.push(msg!("answer.more", more));
    }
    Message::series(items)
}

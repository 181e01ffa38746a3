//! A student's answers to one lesson, as the browser keeps them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::plain_name;
use crate::msg;
use crate::text::{Message, rounded};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Homework {
    pub name: String,
    /// The name that their own sample was drawn for, if they have changed it since they began to answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sample: Option<String>,
    /// The key is the step's number, counted from 1.
    pub answers: BTreeMap<usize, Answer>,
    /// When it was begun, which tells two students of one name apart, and last changed. In milliseconds since 1970.
    pub begun: u64,
    pub changed: u64,
    /// The work of the other students who have used this browser, the latest last.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<Homework>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// What was typed, the number of the option, or where the slider stood.
    pub text: String,
    /// The scene on the screen at the time.
    pub link: String,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Right,
    Wrong,
    /// The verdict on a slider that was set by eye.
    Near {
        error: f64,
        best: f64,
        least: f64,
    },
}

impl Verdict {
    pub(super) fn of(is_right: bool) -> Self {
        if is_right { Self::Right } else { Self::Wrong }
    }

    /// A score runs from 0 to 1. A slider set by eye earns the least error over its own.
    pub fn score(self) -> f64 {
        match self {
            Self::Wrong => 0.0,
            Self::Near { error, least, .. } if error > 1.05 * least => (100.0 * least / error).round() / 100.0,
            _ => 1.0,
        }
    }
}

impl Answer {
    pub fn judgement(&self) -> Option<Message> {
        let given = self.text.as_str();
        Some(match self.verdict? {
            Verdict::Right => msg!("ui.verdict.right"),
            Verdict::Wrong => msg!("ui.verdict.wrong"),
            near @ Verdict::Near { best, .. } if near.score() == 1.0 => msg!("ui.verdict.best", given, best),
            Verdict::Near { error, best, least } => msg!("ui.verdict.near", given, best, rounded(error / least, 3)),
        })
    }
}

/// As "Ann Lee" completes "Ann" or "Lee", and a Chinese name its surname. "Li Nan" is not "Li Na".
fn completes(whole: &str, part: &str) -> bool {
    let [whole, part] = [whole, part].map(str::to_lowercase);
    let words: Vec<&str> = whole.split([' ', ',']).collect();
    let is_surname = part.chars().count() == 1 && !part.is_ascii() && whole.starts_with(&part);
    is_surname || (!part.is_empty() && part.split_whitespace().all(|word| words.contains(&word)))
}

impl Homework {
    /// The name that decides the student's own sample.
    pub fn sample_name(&self) -> &str {
        self.sample.as_ref().unwrap_or(&self.name)
    }

    /// Takes a name that was typed. It completes the present one, or it is another student's.
    pub fn sign(&mut self, name: String) {
        let is_back = self.set_aside.iter().any(|other| plain_name(&other.name) == plain_name(&name));
        let is_unsigned = self.name.is_empty() && !self.answers.is_empty();
        let is_known = [&self.name, self.sample_name()].map(plain_name).contains(&plain_name(&name));
        if !is_back && (is_unsigned || is_known || completes(&name, &self.name)) {
            self.rename(name);
        } else {
            self.hand_over(name);
        }
    }

    /// The answers were given on a sample, which therefore stays.
    fn rename(&mut self, name: String) {
        let drawn_for = self.sample_name().to_owned();
        let is_bound = !self.answers.is_empty() && !drawn_for.is_empty() && plain_name(&drawn_for) != plain_name(&name);
        self.sample = is_bound.then_some(drawn_for);
        self.name = name;
    }

    /// Sets the answers aside, and takes out those of this student if there are any.
    pub fn hand_over(&mut self, name: String) {
        let mut aside = std::mem::take(&mut self.set_aside);
        let place = aside.iter().position(|other| plain_name(&other.name) == plain_name(&name));
        let next = place.map(|place| aside.remove(place)).unwrap_or_default();
        let earlier = std::mem::replace(self, next);
        if !earlier.answers.is_empty() {
            aside.push(earlier);
        }
        self.set_aside = aside;
        self.rename(name);
    }

    /// The student who was set aside last, as long as the new name may only mend a slip in theirs.
    pub fn claimable(&self) -> Option<&str> {
        let is_fresh = self.answers.is_empty() && !self.name.is_empty();
        if is_fresh { Some(&self.set_aside.last()?.name) } else { None }
    }

    /// Takes that student's answers under the present name.
    pub fn claim(&mut self) {
        if let Some(earlier) = self.claimable().map(str::to_owned) {
            let name = self.name.clone();
            self.hand_over(earlier);
            self.rename(name);
        }
    }

    /// Deletes this student's name and answers, and nobody else's.
    pub fn clear(&mut self) {
        *self = Self { set_aside: std::mem::take(&mut self.set_aside), ..Self::default() };
    }
}

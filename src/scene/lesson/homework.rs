//! A student's answers to one lesson, as the browser keeps them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::personal_seed;
use crate::msg;
use crate::text::{Message, rounded};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Homework {
    pub name: String,
    /// By step, from 1.
    pub answers: BTreeMap<usize, Answer>,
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
    /// Of a slider set by eye.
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
}

impl Answer {
    pub fn judgement(&self) -> Option<Message> {
        let given = self.text.as_str();
        Some(match self.verdict? {
            Verdict::Right => msg!("ui.verdict.right"),
            Verdict::Wrong => msg!("ui.verdict.wrong"),
            Verdict::Near { error, best, least } if error <= 1.05 * least => msg!("ui.verdict.best", given, best),
            Verdict::Near { error, best, least } => msg!("ui.verdict.near", given, best, rounded(error / least, 3)),
        })
    }
}

impl Homework {
    /// Where the name decides the sample, the answers keep their words, but have to be judged on the new one.
    pub fn rename(&mut self, name: String, decides_sample: bool) {
        if decides_sample && personal_seed(&name) != personal_seed(&self.name) {
            for answer in self.answers.values_mut() {
                *answer = Answer { text: std::mem::take(&mut answer.text), ..Answer::default() };
            }
        }
        self.name = name;
    }
}

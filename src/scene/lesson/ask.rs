//! What a step asks of the student, and how the answer is judged.

use serde::{Deserialize, Serialize};

use super::{Verdict, Wording};
use crate::report::Report;
use crate::scene::Scene;
use crate::setting::{Lab, Setting, read_number};
use crate::text::Outcome;
use crate::{note, words};

words! {
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum AskKind {
        Text = "text",
        Choice = "choice",
        Number = "number",
        /// The student sets a slider by eye.
        Eye = "eye",
    }
}

impl AskKind {
    /// Whether it is answered with a number, typed or set on a slider.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::Eye)
    }
}

/// A question has every kind's fields, so that trying another kind loses nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ask {
    pub kind: AskKind,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<Wording>,
    /// The number of the right option, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub right: Option<usize>,
    /// The name of a result: the number to be given, or the error to be made least.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub value: String,
    /// The share of the number by which an answer may miss it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<f64>,
    /// The key of the slider.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub setting: String,
    /// The settings that the question names, as in a link. The answer is checked at these, wherever the controls stand.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub at: String,
}

impl Ask {
    pub fn of_kind(kind: AskKind) -> Self {
        let [value, setting, at] = Default::default();
        Self { kind, options: Vec::new(), right: None, value, within: None, setting, at }
    }

    pub fn turn_into(&mut self, kind: AskKind) {
        self.kind = kind;
        if kind == AskKind::Choice && self.options.is_empty() {
            self.options = vec![Wording::default(); 2];
        }
    }

    /// The right one stays the right one.
    pub fn remove_option(&mut self, number: usize) {
        self.options.remove(number - 1);
        self.right = self.right.filter(|&right| right != number).map(|right| right - usize::from(right > number));
    }

    /// An empty value leaves the setting to the student.
    pub fn name_setting(&mut self, setting: &Setting, value: &str) {
        let mut named = Scene::parse(&self.at);
        named.set(setting.written_as(setting.tidied(value)));
        named.retain(|key| key != setting.key || !value.is_empty());
        self.at = named.link();
    }

    /// The one that an answer names by its number.
    pub fn option(&self, answer: &str) -> Option<&Wording> {
        self.options.get(answer.parse::<usize>().ok()?.checked_sub(1)?)
    }

    pub fn tolerance(&self) -> f64 {
        self.within.unwrap_or(0.02)
    }

    /// Whether it has all that its kind needs.
    pub fn check(&self, lab: &Lab) -> Outcome<()> {
        let has_right_option = self.right.is_none_or(|right| (1..=self.options.len()).contains(&right));
        let has_options = self.options.len() >= 2 && !self.options.iter().any(Wording::is_empty);
        match self.kind {
            AskKind::Choice if !has_options || !has_right_option => Err(note!("damaged-file.options")),
            AskKind::Number | AskKind::Eye if self.value.is_empty() => Err(note!("damaged-file.value")),
            AskKind::Number if self.tolerance() < 0.0 => Err(note!("damaged-file.within")),
            AskKind::Eye if lab.setting(&self.setting).is_none_or(|setting| setting.quantity().is_none()) => {
                Err(note!("damaged-file.slider"))
            }
            _ => Ok(()),
        }
    }

    pub fn value_in(&self, report: &Report) -> Outcome<f64> {
        let value = report.values.get(&self.value).copied().filter(|value| value.is_finite());
        value.ok_or_else(|| note!("bad-setting.no-value", self.value.as_str()))
    }

    /// Returns `None` where no option is the right one.
    pub fn judge_choice(&self, chosen: usize) -> Option<Verdict> {
        self.right.map(|right| Verdict::of(right == chosen))
    }

    pub fn judge_number(&self, typed: &str, value: f64) -> Outcome<Verdict> {
        let given = read_number(typed).filter(|number| number.is_finite());
        let given = given.ok_or_else(|| note!("bad-setting.answer", typed))?;
        Ok(Verdict::of((given - value).abs() <= self.tolerance() * value.abs() + 1e-12))
    }
}

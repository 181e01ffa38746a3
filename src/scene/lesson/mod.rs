//! Lessons. They hold no code: each step is a link that a user could have made.

mod ask;
mod file;
mod handed_in;
mod homework;
mod versions;

use std::collections::BTreeMap;
use std::hash::Hasher;

pub use ask::{Ask, AskKind};
pub use file::in_step;
use fnv::FnvHasher;
pub use handed_in::HandedIn;
pub use homework::{Answer, Homework, Verdict};
use serde::{Deserialize, Serialize};
pub use versions::QuestionMatching;

use super::{NEW_SAMPLE, PageKey, Scene};
use crate::data::Document;
use crate::data::keys::{SEED, SOURCE, SUBSAMPLE, is_drawn, is_given_sample};
use crate::msg;
use crate::setting::Setting;
use crate::text::Message;

/// The share of a table that a student gets, unless the step says otherwise.
const PERSONAL_SHARE: f64 = 0.8;

/// One text in several languages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wording(pub BTreeMap<String, String>);

impl Wording {
    /// Text that lacks this language falls back on English, or on whichever it has.
    pub fn in_language(&self, language: &str) -> &str {
        self.0.get(language).or(self.0.get("en")).or(self.0.values().next()).map_or("", String::as_str)
    }

    pub fn set(&mut self, language: &str, text: &str) {
        self.0.insert(language.to_owned(), text.to_owned());
        self.0.retain(|_, text| !text.trim().is_empty());
    }

    /// Whether the two say the same in some language, but for case, spacing and a stop at the end.
    fn agrees_with(&self, other: &Self) -> bool {
        let plain = |text: &str| plain_name(text.trim_end_matches([' ', '.', '?', '。', '？']));
        self == other || self.0.values().any(|text| other.0.values().any(|other| plain(text) == plain(other)))
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    #[serde(rename = "estimator-lab-lesson", default)]
    version: u32,
    pub title: Wording,
    #[serde(default, skip_serializing_if = "Wording::is_empty")]
    pub summary: Wording,
    #[serde(default, skip_serializing_if = "Wording::is_empty")]
    pub credit: Wording,
    /// Whether each student gets a sample of their own.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub personal: bool,
    pub steps: Vec<Step>,
    /// The key is the `data.id` of the steps. Only a lesson on its way to someone holds data.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub data: BTreeMap<String, Document>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub question: Wording,
    pub link: String,
    #[serde(default, skip_serializing_if = "Wording::is_empty")]
    pub notice: Wording,
    /// What the paper says, shown under that heading.
    #[serde(default, skip_serializing_if = "Wording::is_empty")]
    pub printed: Wording,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ask: Option<Ask>,
}

impl Step {
    pub fn of(scene: &Scene) -> Self {
        Self { link: scene.by_itself().link(), ..Self::default() }
    }

    /// The step's link may have been pasted whole, with the address before it.
    pub fn scene(&self) -> Scene {
        Scene::parse(self.link.rsplit('#').next().unwrap_or_default()).by_itself()
    }

    /// An answer to it, as a reader would put it.
    pub fn worded(&self, answer: &Answer, language: &str) -> Message {
        match &self.ask {
            Some(_) if answer.text.trim().is_empty() => msg!("ui.unanswered"),
            Some(ask) if ask.kind == AskKind::Choice => {
                Message::verbatim(ask.option(&answer.text).map_or("", |option| option.in_language(language)))
            }
            Some(ask) if ask.kind == AskKind::Eye => {
                msg!("series.pinned-at", msg!(format!("setting.{}", ask.setting)), answer.text.as_str())
            }
            _ => Message::verbatim(&answer.text),
        }
    }
}

impl Lesson {
    pub const MOST_STEPS: usize = 100;

    pub fn beginning_with(step: Step) -> Self {
        Self { version: Self::VERSION, steps: vec![step], ..Self::default() }
    }

    /// `step` counts from 1, as in links. `student` is a name, or "".
    pub fn scene(&self, id: &str, step: usize, student: &str) -> Option<Scene> {
        let scene = self.steps.get(step.checked_sub(1)?)?.scene();
        let scene = if self.personal && !student.trim().is_empty() { personalised(scene, student) } else { scene };
        Some(scene.with([PageKey::Lesson.to(id), PageKey::Step.to(&step.to_string())]))
    }

    /// The scene that an answer is checked on. It is the step's, with the student's own sample, and takes from their
    /// `screen` only the controls that they were given and the question does not name.
    pub fn asked_on(&self, number: usize, student: &str, screen: &Scene) -> Option<Scene> {
        let given = self.scene("", number, student)?.by_itself();
        let controls = given.controls();
        let offers = |key: &str| controls.iter().any(|control| control == key);
        let lab = given.lab_or_first();
        let mut free: Vec<&Setting> = controls.iter().filter_map(|key| lab.setting(key)).collect();
        if !self.personal || offers(NEW_SAMPLE) {
            free.push(&SEED.setting);
        }
        let moved = free.into_iter().filter_map(|setting| Some(setting.written_as(screen.text(setting.key)?)));
        let own = match screen.lab_or_first() == lab {
            true if offers(SOURCE.key) => screen.clone(),
            true => given.changed(moved.collect(), &[]),
            false => given,
        };
        let named = Scene::parse(self.steps[number - 1].ask.as_ref().map_or("", |ask| &ask.at));
        Some(own.with(named.entries().iter().cloned()).by_itself())
    }

    /// The numbers of the steps that ask something.
    pub fn questions(&self) -> Vec<usize> {
        (1..).zip(&self.steps).filter(|(_, step)| step.ask.is_some()).map(|(number, _)| number).collect()
    }

    /// Changes the scene of every step on the user's data with this id.
    pub fn revise(&mut self, id: &str, revise: &dyn Fn(Scene) -> Scene) {
        for step in self.steps.iter_mut().filter(|step| step.scene().own_data() == Some(id)) {
            step.link = revise(step.scene()).by_itself().link();
        }
    }

    /// The same for those on the sheet that `scene` is on.
    pub fn revise_sheet(&mut self, scene: &Scene, revise: &dyn Fn(Scene) -> Scene) {
        let on_sheet = |own: Scene| if own.is_on_sheet_of(scene) { revise(own) } else { own };
        self.revise(scene.own_data().unwrap_or_default(), &on_sheet);
    }

    pub fn asks(&self) -> bool {
        self.steps.iter().any(|step| step.ask.is_some())
    }
}

/// The same in every release, and on every machine.
pub fn stable_hash(text: &str) -> u32 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}

/// Case and spacing do not matter, so that a lecturer can type the name and see what the student saw.
pub fn plain_name(student: &str) -> String {
    student.to_lowercase().split_whitespace().collect()
}

fn personalised(scene: Scene, student: &str) -> Scene {
    let settings = scene.lenient_settings();
    let seed = stable_hash(&plain_name(student)).wrapping_add(settings.get(&SEED) as u32);
    let share = (is_given_sample(&settings) && !is_drawn(&settings)).then(|| SUBSAMPLE.to(Some(PERSONAL_SHARE)));
    scene.with([SEED.to(seed as usize)]).with(share)
}

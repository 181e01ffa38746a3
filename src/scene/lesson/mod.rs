//! Lessons. They hold no code: each step is a link that a user could have made.

mod ask;
mod file;
mod homework;

use std::collections::BTreeMap;
use std::hash::Hasher;

pub use ask::{Ask, AskKind};
use fnv::FnvHasher;
pub use homework::{Answer, Homework, Verdict};
use serde::{Deserialize, Serialize};

use super::{PageKey, Scene};
use crate::data::Document;
use crate::data::keys::{SEED, SUBSAMPLE, is_drawn, is_given_sample};

/// The share of a table that a student gets, unless the step says otherwise.
const PERSONAL_SHARE: f64 = 0.8;

/// One text in several languages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wording(pub BTreeMap<String, String>);

impl Wording {
    /// If it lacks the language, in English or whichever it has.
    pub fn in_language(&self, language: &str) -> &str {
        self.0.get(language).or(self.0.get("en")).or(self.0.values().next()).map_or("", String::as_str)
    }

    pub fn set(&mut self, language: &str, text: &str) {
        self.0.insert(language.to_owned(), text.to_owned());
        self.0.retain(|_, text| !text.trim().is_empty());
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
    /// By the `data.id` of the steps. Only a lesson on its way to someone holds them.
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

    /// Its link may have been pasted whole, with the address before it.
    pub fn scene(&self) -> Scene {
        Scene::parse(self.link.rsplit('#').next().unwrap_or_default()).by_itself()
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
fn personal_seed(student: &str) -> u32 {
    stable_hash(&student.to_lowercase().split_whitespace().collect::<String>())
}

fn personalised(scene: Scene, student: &str) -> Scene {
    let settings = scene.lenient_settings();
    let seed = personal_seed(student).wrapping_add(settings.get(&SEED) as u32);
    let share = (is_given_sample(&settings) && !is_drawn(&settings)).then(|| SUBSAMPLE.to(Some(PERSONAL_SHARE)));
    scene.with([SEED.to(seed as usize)]).with(share)
}

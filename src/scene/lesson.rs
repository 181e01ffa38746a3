//! Lessons, as read from `assets/lessons/`. They hold no code: each step is a link that a user could have made.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{PageKey, Scene};

/// One text in several languages.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Wording(pub BTreeMap<String, String>);

impl Wording {
    /// In English if the lesson lacks the language.
    pub fn in_language(&self, language: &str) -> &str {
        self.0.get(language).or(self.0.get("en")).map_or("", String::as_str)
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    /// The name of its file, filled in by the build.
    #[serde(default)]
    pub id: String,
    pub title: Wording,
    pub summary: Wording,
    pub credit: Wording,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub question: Wording,
    pub link: String,
    pub notice: Wording,
    /// What the paper says, shown under that heading.
    pub printed: Option<Wording>,
}

impl Lesson {
    /// `step` counts from 1, as in links.
    pub fn scene(&self, step: usize) -> Option<Scene> {
        let link = &self.steps.get(step.checked_sub(1)?)?.link;
        Some(Scene::parse(link).with([PageKey::Lesson.to(&self.id), PageKey::Step.to(&step.to_string())]))
    }
}

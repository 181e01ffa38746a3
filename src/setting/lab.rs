//! What the page needs to know of a lab and its estimators. How they compute is apart, in a `Computation`.

use serde::{Deserialize, Serialize};

use super::{Control, Group, Key, Kind, Measure, Setting, Settings, View};
use crate::figure::Pen;
use crate::msg;
use crate::text::{Change, Message};

pub static SHOW: Key<String> = Key::of_kind("show", Kind::Estimators).under(Group::Unlisted);

pub struct Lab {
    pub id: &'static str,
    /// The scene that the lab's tab opens on.
    pub opening: &'static str,
    /// The scene of the paper that the lab implements.
    pub paper_scene: &'static str,
    /// The ids of its lessons for beginners. "Start here" leads to the first.
    pub first_lessons: &'static [&'static str],
    /// What it changes to when an example or the user's data replace generated ones.
    pub on_given_data: &'static str,
    /// What it changes to on any example or table that is new to it, whatever came before.
    pub on_each_table: &'static str,
    /// What it changes to when an example or another lab's data replace a generated series, which they are not.
    pub on_sample: &'static str,
    /// What it changes when the user adds a first predictor, or with `false` takes the last one away.
    pub on_terms: fn(bool) -> Vec<Change>,
    pub roles: Roles,
    pub data_kind: fn(&Settings) -> DataKind,
    /// The lab's settings, besides those of its estimators.
    pub settings: &'static [&'static [&'static Setting]],
    /// The lab is about the first of these that has an effect. Without one, it is about the chosen estimator's first slider.
    pub main_settings: &'static [&'static Setting],
    pub views: &'static [View],
    /// The prefix of the catalogue's entries that come before the common ones, in a scene.
    pub wording: fn(&Settings) -> &'static str,
    pub presets: &'static [Preset],
    pub estimators: &'static [&'static Estimator],
    /// Whether one of them suits the scene.
    pub offers: fn(&Settings, &Estimator) -> bool,
    /// What a study tabulates unless told otherwise. It charts the first.
    pub measures: &'static [Measure],
    pub other_measures: &'static [&'static [Measure]],
    /// The kinds of the figures that show all the groups together. The others show one group.
    pub compared: &'static [&'static str],
    /// Whether its reports give a posterior, of which two groups have a difference.
    pub has_posteriors: bool,
    /// What it can write besides the data.
    pub exports: &'static [Export],
    /// The sliders that a presentation has before those of the estimators, unless the link names others.
    pub presented: &'static [&'static Setting],
}

/// What the rows are to a lab.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DataKind {
    /// Observations in any order, which must not all be the same.
    Sample,
    /// Observations of a law without a scale, which may all be the same.
    Counts,
    /// Likewise, and a column of yes and no comes before any of numbers.
    Answers,
    /// One value for each place along a line, so that none may be missing.
    Series,
    /// One equation each: every column of numbers is a predictor, and the last is the variable.
    Matrix,
    /// A row of pixels each.
    Picture,
}

impl DataKind {
    /// Whether the rows can be weighted and resampled.
    pub fn is_sampled(self) -> bool {
        matches!(self, Self::Sample | Self::Counts | Self::Answers)
    }

    /// Whether every column is taken, so that none is chosen.
    pub fn is_whole_table(self) -> bool {
        matches!(self, Self::Matrix | Self::Picture)
    }
}

/// The settings that name the columns a lab works on.
#[derive(Clone, Copy)]
pub struct Roles {
    /// In a regression this is the response.
    pub variable: &'static Key<String>,
    pub terms: Option<&'static Key<String>>,
    /// Whether the lab always fits a regression, and so takes a predictor where none is named.
    pub is_regression: bool,
    /// The settings that may name a column of trials or exposures. At most one has an effect at a time.
    pub exposures: &'static [&'static Key<String>],
    /// The setting that may name a second variable, which the frame then has as its one predictor.
    pub second: Option<&'static Key<String>>,
}

/// A button that changes several settings at once.
pub struct Preset {
    pub name: &'static str,
    /// The button stands under this setting's control.
    pub beside: &'static Setting,
    pub changes: fn() -> Vec<Change>,
}

/// The catalogue holds its name and description.
pub struct Estimator {
    pub id: &'static str,
    pub pen: Pen,
    pub settings: &'static [&'static Setting],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Export {
    R,
    Jags,
    Draws,
    Data,
}

impl Lab {
    pub fn all_settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        let of_estimators = self.estimators.iter().map(|estimator| estimator.settings);
        self.settings.iter().copied().chain(of_estimators).flatten().copied()
    }

    /// This is for a key that comes from outside, in a link or a message.
    pub fn setting(&self, key: &str) -> Option<&'static Setting> {
        self.all_settings().find(|setting| setting.key == key)
    }

    pub fn owner_of(&self, setting: &Setting) -> Option<&'static Estimator> {
        self.estimators.iter().copied().find(|estimator| estimator.settings.contains(&setting))
    }

    pub fn all_measures(&self) -> impl Iterator<Item = Measure> + use<> {
        self.measures.iter().chain(self.other_measures.iter().copied().flatten()).copied()
    }
}

impl PartialEq for Lab {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl PartialEq for Roles {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.variable, other.variable)
    }
}

impl Estimator {
    pub fn open_sliders(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        self.settings.iter().copied().filter(|setting| !setting.is_folded && matches!(setting.control, Control::Slider))
    }

    pub fn name(&self) -> Message {
        msg!(format!("estimator.{}", self.id))
    }
}

impl PartialEq for Estimator {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

//! The keys of a link that say how the page shows a scene, and where its data are kept.

use super::Scene;
use super::looks::is_look_key;
use super::pins::is_pin_key;
use crate::setting::{Estimator, Words};
use crate::stats::interval::Interval;
use crate::text::{Change, write_number};
use crate::words;

words! {
    pub enum PageKey {
        Version = "v",
        Lab = "lab",
        Lesson = "lesson",
        /// A whole lesson, packed.
        LessonFile = "lesson.file",
        Step = "step",
        Mode = "mode",
        Figure = "figure",
 /// The view beneath the main figure.
 View = "view",
        Controls = "controls",
        Truth = "truth",
        Language = "lang",
        /// The user's data, packed.
        Table = "table",
        /// The name of the user's data in this browser.
        DataId = "data.id",
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Lab,
    Lesson,
    /// The list of them.
    Lessons,
    /// A lesson that is being written.
    Edit,
    /// The student's answers to a lesson, as a page to print.
    Answers,
    /// The answers that a class has handed in.
    Class,
    Present,
    Embed,
}

const AXIS_PREFIX: &str = "view.";
/// In the link's `controls`, the button that draws a new sample.
pub const NEW_SAMPLE: &str = "sample";
const ALL_LESSONS: &str = "all";

impl PageKey {
    pub fn to(self, value: &str) -> Change {
        Change { key: self.word().to_owned(), value: value.to_owned() }
    }

    pub fn reset(self) -> Change {
        self.to("")
    }

    /// Whether it has a say in what is computed.
    fn decides_results(self) -> bool {
        matches!(self, Self::Version | Self::Lab | Self::Table | Self::DataId)
    }
}

impl Mode {
    /// Reads the link's `mode` and `lesson`.
    pub fn read(mode: &str, lesson: &str) -> Self {
        match (mode, lesson) {
            ("present", _) => Self::Present,
            ("embed", _) => Self::Embed,
            (_, "") => Self::Lab,
            (_, ALL_LESSONS) => Self::Lessons,
            ("edit", _) => Self::Edit,
            ("answers", _) => Self::Answers,
            ("class", _) => Self::Class,
            _ => Self::Lesson,
        }
    }

    /// A single lesson is entered by its own link instead.
    pub fn enter(self) -> Change {
        match self {
            Self::Present => PageKey::Mode.to("present"),
            Self::Embed => PageKey::Mode.to("embed"),
            Self::Edit => PageKey::Mode.to("edit"),
            Self::Answers => PageKey::Mode.to("answers"),
            Self::Class => PageKey::Mode.to("class"),
            Self::Lessons => PageKey::Lesson.to(ALL_LESSONS),
            Self::Lab | Self::Lesson => PageKey::Mode.reset(),
        }
    }

    /// Whether there is a scene on the screen.
    pub fn has_scene(self) -> bool {
        !matches!(self, Self::Lessons | Self::Answers | Self::Class)
    }

    /// Whether the screen is that of a lesson's step.
    pub fn is_step(self) -> bool {
        matches!(self, Self::Lesson | Self::Edit)
    }
}

pub(super) fn is_axis_key(key: &str) -> bool {
    key.starts_with(AXIS_PREFIX)
}

pub(super) fn is_page_key(key: &str) -> bool {
    PageKey::from_word(key).is_some() || is_axis_key(key) || is_look_key(key) || is_pin_key(key)
}

impl Scene {
    /// "" if the link lacks the key.
    pub fn page(&self, key: PageKey) -> &str {
        self.text(key.word()).unwrap_or_default().trim()
    }

    pub fn mode(&self) -> Mode {
        Mode::read(self.page(PageKey::Mode), self.page(PageKey::Lesson))
    }

    /// The keys in the link's `controls` or, without it, the lab's first few sliders.
    pub fn controls(&self) -> Vec<String> {
        let listed = self.page(PageKey::Controls);
        if !listed.is_empty() {
            return listed.split(',').map(str::to_owned).collect();
        }
        let settings = self.lenient_settings();
        let of_estimators = settings.estimators().into_iter().flat_map(Estimator::open_sliders);
        let sliders = settings.lab.presented.iter().copied().chain(of_estimators);
        sliders.filter(|setting| settings.has_effect(setting)).take(2).map(|setting| setting.key.to_owned()).collect()
    }

    pub fn axis_key(axis: &str) -> String {
        format!("{AXIS_PREFIX}{axis}")
    }

    /// The user's limits for the axis of this name.
    pub fn limits(&self, axis: &str) -> Option<Interval> {
        let (low, high) = self.text(&Self::axis_key(axis))?.split_once(',')?;
        Some(Interval::new(low.trim().parse().ok()?, high.trim().parse().ok()?))
    }

    /// The change that gives an axis these limits, or its own again.
    pub fn limiting(axis: &str, limits: Option<Interval>) -> Change {
        let value = limits.map(|limits| limits.ends().map(write_number).join(","));
        Change { key: Self::axis_key(axis), value: value.unwrap_or_default() }
    }

    /// What a result belongs to: the scene spelled out, without the keys that only concern its display. `None` for a
    /// screen without a scene, and for a lesson that has yet to load.
    pub fn to_compute(&self) -> Option<Self> {
        let awaits_lesson = !self.page(PageKey::Lesson).is_empty() && self.page(PageKey::Lab).is_empty();
        if !self.mode().has_scene() || awaits_lesson {
            return None;
        }
        let lab = self.lab_or_first();
        let is_setting = |key: &str| lab.setting(key).is_some();
        let mut scene = self.spelled_out();
        scene.retain(|key| {
            !is_page_key(key) || is_setting(key) || PageKey::from_word(key).is_some_and(PageKey::decides_results)
        });
        Some(scene)
    }

    /// Whether the two give the same results.
    pub fn computes_as(&self, other: &Self) -> bool {
        self.to_compute().zip(other.to_compute()).is_some_and(|(own, other)| own.agrees_with(&other))
    }

    /// The scene as the address bar has it.
    pub fn to_address(&self) -> Self {
        if self.mode() != Mode::Lessons {
            return self.spelled_out();
        }
        Self::default().with([Mode::Lessons.enter()]).in_language_of(self)
    }

    /// Spelled out, without what says how it is met: in a lesson, in a mode or in a language.
    pub fn by_itself(&self) -> Self {
        let around =
            [PageKey::Lesson, PageKey::LessonFile, PageKey::Step, PageKey::Mode, PageKey::Language, PageKey::View];
        self.spelled_out().with(around.map(PageKey::reset))
    }

    /// The scene in the language that `other` names, if it names one.
    pub fn in_language_of(self, other: &Self) -> Self {
        self.with([PageKey::Language.to(other.page(PageKey::Language))])
    }
}

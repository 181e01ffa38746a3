//! Where on the page each setting has its control.

use estimator_lab::engine::tabs::view_with;
use estimator_lab::scene::Mode;
use estimator_lab::setting::{Control, Estimator, Group, Setting, Settings, Value, View};

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Data,
    Reading,
    /// The second step, for what no one estimator owns.
    Method,
    Of(&'static Estimator),
    Question,
    /// Only the lesson editor has a step for the study. In a lab it is a view.
    Study,
    Beside(&'static View),
    /// On a phone, the main slider stands right under the main figure.
    UnderFigure,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Housed {
    pub setting: &'static Setting,
    pub home: Home,
    /// Whether it is the slider that the lab is about.
    pub is_main: bool,
    pub is_folded: bool,
}

/// Whether the setting has anything to show. What was answered elsewhere has nothing until it is answered.
pub fn has_control(settings: &Settings, setting: &Setting) -> bool {
    let is_blank = matches!((setting.control, settings.value(setting)), (Control::Answers, Some(Value::Text(text))) if text.is_empty());
    settings.has_effect(setting) && !is_blank
}

pub fn housed(settings: &Settings, mode: Mode, is_narrow: bool) -> Vec<Housed> {
    let main = settings.main_setting();
    let house = |setting: &'static Setting| {
        let is_main = Some(setting) == main;
        let home = match (setting.group, view_with(settings, setting).filter(|_| mode == Mode::Lab)) {
            (Group::Unlisted, _) => return None,
            _ if is_main && is_narrow && mode == Mode::Lab => Home::UnderFigure,
            (_, Some(view)) => Home::Beside(view),
            (Group::Source, _) => Home::Data,
            (Group::Reading, _) => Home::Reading,
            (Group::Model, _) => settings.lab.owner_of(setting).map_or(Home::Method, Home::Of),
            (Group::Question, _) => Home::Question,
            (Group::Study, _) => Home::Study,
        };
        // A view has room for all its settings, but a study's are too many.
        let is_open =
            (setting.unfolds)(settings) || matches!(home, Home::Beside(view) if view.settings.contains(&setting));
        Some(Housed { setting, home, is_main, is_folded: setting.is_folded && !is_open })
    };
    settings.lab.all_settings().filter(|setting| has_control(settings, setting)).filter_map(house).collect()
}

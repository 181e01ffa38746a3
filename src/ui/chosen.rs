//! The few controls that a link names, for a lesson's step or a presentation.

use estimator_lab::data::keys::SOURCE;
use estimator_lab::msg;
use estimator_lab::scene::{Mode, NEW_SAMPLE, PageKey};
use estimator_lab::setting::{Control, Group, Setting};
use estimator_lab::text::Change;
use leptos::prelude::*;

use super::app_state::AppState;
use super::data_panel::data_panel;
use super::scene_state::SceneState;
use super::widgets::{button, checkbox, each, group, when};
use super::words::{say, t};

/// This word stands for an empty list in the link's `controls`.
const NO_CONTROLS: &str = "none";

fn can_be_chosen(setting: &Setting) -> bool {
    matches!(setting.group, Group::Model | Group::Source | Group::Question | Group::Study)
        && !matches!(setting.control, Control::Variable)
}

pub fn keys(scene: SceneState) -> Vec<String> {
    let listed = scene.page(PageKey::Controls);
    // A list that the link gives need not be read again at every move of a slider.
    if listed.is_empty() { scene.get() } else { scene.now() }.controls()
}

/// The source among the controls stands for the whole data panel.
pub fn controls(app: AppState) -> AnyView {
    let AppState { scene, store, intake, results, .. } = app;
    let listed = Memo::new(move |_| keys(scene));
    let has = move |key: &str| listed.with(|keys| keys.iter().any(|chosen| chosen == key));
    let new_sample = move || button("new-sample").class("wide").on(move || scene.new_sample());
    let children = [
        when(move || has(SOURCE.key), move || data_panel(scene, results, store, intake, app.dialogs)),
        super::controls::controls(scene, results, move |setting| can_be_chosen(setting) && has(setting.key)),
        when(move || has(NEW_SAMPLE) && scene.mode.get() == Mode::Lesson, new_sample),
    ];
    group("chosen controls", children)
}

/// A box to tick for each. Only a lesson has a place for the data panel and for a button of its own.
pub fn choices(scene: SceneState, for_lesson: bool, apply: impl Fn(Change) + Copy + Send + Sync + 'static) -> AnyView {
    let candidates = move || {
        let extras = if for_lesson { vec![NEW_SAMPLE, SOURCE.key] } else { Vec::new() };
        scene.settings.with(|settings| {
            let own = settings.in_effect().filter(|setting| can_be_chosen(setting)).map(|setting| setting.key);
            extras.into_iter().chain(own).map(str::to_owned).collect()
        })
    };
    let option = move |key: String| {
        let lab = scene.lab.get();
        let name = if key == NEW_SAMPLE { t("ui.new-sample") } else { scene.worded(msg!(format!("setting.{key}"))) };
        let owner = lab.setting(&key).and_then(|setting| lab.owner_of(setting));
        let label = move || owner.map_or(name.get(), |owner| say(&msg!("measure.of", owner.name(), name.get())));
        let key = StoredValue::new(key);
        let toggle = move |is_on: bool| {
            let mut keys = keys(scene);
            keys.retain(|other| *other != key.get_value() && other != NO_CONTROLS);
            if is_on {
                keys.push(key.get_value());
            }
            apply(PageKey::Controls.to(&if keys.is_empty() { NO_CONTROLS.to_owned() } else { keys.join(",") }));
        };
        checkbox(label.into_any(), Signal::derive(move || keys(scene).contains(&key.get_value())), toggle)
    };
    each(candidates, option)
}

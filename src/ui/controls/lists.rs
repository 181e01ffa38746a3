//! The controls for some of a lab's settings.

use estimator_lab::setting::{Control, Setting};
use leptos::prelude::*;

use super::binding::Binding;
use super::control::control;
use crate::ui::results::Results;
use crate::ui::scene_state::SceneState;
use crate::ui::widgets::{each, fold, group, when};
use crate::ui::words::t;

/// With the lab, since labs describe a setting of one name differently.
fn keys(scene: SceneState, keep: &dyn Fn(&Setting) -> bool) -> Vec<String> {
    let is_blank = |setting: &Setting| matches!(setting.control, Control::Answers) && scene.written(setting).is_empty();
    let settings = scene.settings.get();
    let kept = settings
        .lab
        .all_settings()
        .filter(|setting| keep(setting) && settings.has_effect(setting) && !is_blank(setting));
    kept.map(|setting| format!("{} {}", settings.lab.id, setting.key)).collect()
}

/// Controls for the settings that `keep` picks and that have an effect in the current scene.
pub fn controls(
    scene: SceneState,
    results: Results,
    keep: impl Fn(&Setting) -> bool + Send + Sync + 'static,
) -> AnyView {
    let build = move |key: String| {
        let setting = key.split_once(' ').and_then(|(_, key)| scene.lab.get().setting(key));
        setting.map(|setting| control(Binding::new(scene, results, setting))).into_any()
    };
    each(move || keys(scene, &keep), build)
}

/// The open controls, and beneath them the folded ones under `title`.
pub fn open_and_folded(
    scene: SceneState,
    results: Results,
    title: &'static str,
    keep: impl Fn(&Setting) -> bool + Copy + Send + Sync + 'static,
) -> AnyView {
    let is_folded = move |setting: &Setting| keep(setting) && setting.is_folded;
    let open = controls(scene, results, move |setting| keep(setting) && !setting.is_folded);
    let more = move || fold(t(title), has_error(scene, results, is_folded), controls(scene, results, is_folded));
    group("controls", [open, when(move || !keys(scene, &is_folded).is_empty(), more)])
}

pub fn has_error(
    scene: SceneState,
    results: Results,
    among: impl Fn(&Setting) -> bool + Send + Sync + 'static,
) -> Signal<bool> {
    Signal::derive(move || {
        results.error().and_then(|error| scene.lab.get().setting(&error.setting?)).is_some_and(&among)
    })
}

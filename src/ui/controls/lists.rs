//! The controls of one place on the page: the open ones, and those behind its fold.

use estimator_lab::data::keys::SEED;
use estimator_lab::setting::{Setting, Settings};
use leptos::prelude::*;

use super::binding::Binding;
use super::control::control;
use super::family::Share;
use crate::ui::homes::{Home, Housed, has_control};
use crate::ui::results::Results;
use crate::ui::scene_state::SceneState;
use crate::ui::widgets::{each, fold, group};
use crate::ui::words::t;

fn has_folded_part(housed: &Housed) -> bool {
    housed.is_folded || housed.setting.folds_parameters
}

/// `share_of` says how much of each setting's control is wanted.
fn list(
    scene: SceneState,
    results: Results,
    settings: Signal<Vec<&'static Setting>>,
    share_of: fn(&Setting) -> Share,
) -> AnyView {
    // With the lab, since labs describe a setting of one name differently.
    let keys = move || settings.get().iter().map(|setting| format!("{} {}", scene.lab.get().id, setting.key)).collect();
    let build = move |key: String| {
        let setting = key.split_once(' ').and_then(|(_, key)| scene.lab.get().setting(key));
        setting.map(|setting| control(Binding::new(scene, results, setting), share_of(setting))).into_any()
    };
    each(keys, build)
}

fn housed_in(scene: SceneState, home: Home, keep: fn(&Housed) -> bool) -> Signal<Vec<&'static Setting>> {
    Signal::derive(move || {
        scene.housed.with(|all| all.iter().filter(|own| own.home == home && keep(own)).map(|own| own.setting).collect())
    })
}

/// Whole controls for the settings that `keep` picks, wherever a lab would have them.
pub fn controls(
    scene: SceneState,
    results: Results,
    keep: impl Fn(&Setting) -> bool + Send + Sync + 'static,
) -> AnyView {
    let kept = move |settings: &Settings| {
        settings.lab.all_settings().filter(|own| keep(own) && has_control(settings, own)).collect()
    };
    list(scene, results, Signal::derive(move || scene.settings.with(&kept)), |_| Share::Whole)
}

pub fn open_controls(scene: SceneState, results: Results, home: Home) -> AnyView {
    let share_of = |setting: &Setting| if setting.folds_parameters { Share::Menu } else { Share::Whole };
    list(scene, results, housed_in(scene, home, |housed| !housed.is_folded), share_of)
}

pub fn folded_controls(scene: SceneState, results: Results, home: Home) -> AnyView {
    let share_of = |setting: &Setting| if setting.is_folded { Share::Whole } else { Share::Parameters };
    list(scene, results, housed_in(scene, home, has_folded_part), share_of)
}

/// The fold over the `content` of some homes. It opens by itself when one of their settings is set or is at fault.
pub fn more(
    scene: SceneState,
    results: Results,
    title: Signal<String>,
    holds: impl Fn(Home) -> bool + Send + Sync + 'static,
    content: AnyView,
) -> AnyView {
    let inside = Memo::new(move |_| -> Vec<&'static Setting> {
        scene.housed.with(|all| {
            all.iter().filter(|own| holds(own.home) && has_folded_part(own)).map(|own| own.setting).collect()
        })
    });
    // Every new sample sets the seed.
    let is_set =
        Memo::new(move |_| inside.get().into_iter().any(|setting| *setting != *SEED && scene.has_set(setting)));
    let is_at_fault =
        move || results.error().is_some_and(|error| inside.get().into_iter().any(|setting| error.is_beside(setting)));
    let demands_attention = Signal::derive(move || is_set.get() || is_at_fault());
    view! { <div class="more" hidden=move || inside.with(Vec::is_empty)>{fold(title, demands_attention, content)}</div> }.into_any()
}

pub fn open_and_folded(scene: SceneState, results: Results, home: Home) -> AnyView {
    let folded = more(scene, results, t("ui.more"), move |own| own == home, folded_controls(scene, results, home));
    group("controls", [open_controls(scene, results, home), folded])
}

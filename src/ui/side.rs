//! The panel on the left: the study if there is one, the data, the lab's settings and its estimators.

use estimator_lab::setting::{Estimator, Group, Lab, Preset, SHOW, Setting};
use estimator_lab::study::keys::STUDY;
use leptos::prelude::*;

use super::app_state::AppState;
use super::controls::open_and_folded;
use super::data_panel::data_panel;
use super::displays::formula;
use super::notes::error_beside;
use super::results::Results;
use super::scene_state::SceneState;
use super::widgets::{Button, checkbox, each, group, help_button, paragraph, section, swatch, when};
use super::words::{in_lab, said, t};

pub fn side(app: AppState) -> AnyView {
    view! { <aside class="side" aria-label=t("ui.controls")>{panels(app)}</aside> }.into_any()
}

pub fn panels(AppState { scene, results, store, intake, dialogs, .. }: AppState) -> AnyView {
    let study = move || {
        section("ui.study", vec![open_and_folded(scene, results, "ui.more", |setting| setting.group == Group::Study)])
    };
    let panels = [
        when(move || scene.value(&STUDY), study),
        data_panel(scene, results, store, intake, dialogs),
        each(move || vec![scene.lab.get().id.to_owned()], move |_| of_lab(scene, results, scene.lab.get())),
    ];
    group("", panels)
}

fn of_lab(scene: SceneState, results: Results, lab: &'static Lab) -> AnyView {
    let is_shared = |setting: &Setting| setting.group == Group::Model && lab.owner_of(setting).is_none();
    let preset = |preset: &'static Preset| {
        Button::labelled(t(format!("preset.{}", preset.name))).on(move || scene.change((preset.changes)()))
    };
    let presets = group("chips", lab.presets.iter().map(preset));
    let model = section("ui.settings", vec![open_and_folded(scene, results, "ui.more", is_shared), presets]);
    let if_offered = |&own: &&'static Estimator| {
        when(
            move || scene.settings.with(|settings| (lab.offers)(settings, own)),
            move || estimator(scene, results, lab, own),
        )
    };
    let estimators = lab.estimators.iter().map(if_offered);
    let methods = section("ui.estimators", estimators.chain([error_beside(scene, results, &SHOW)]).collect());
    // Priors and τ are what a Bayesian lab is about; elsewhere it is each estimator's own slider.
    group("panels", if lab.presets.is_empty() { [methods, model] } else { [model, methods] })
}

fn estimator(scene: SceneState, results: Results, lab: &'static Lab, estimator: &'static Estimator) -> AnyView {
    let id = estimator.id;
    let explains = RwSignal::new(false);
    let is_shown = move || {
        scene.written(&SHOW);
        scene.settings.with_untracked(|settings| settings.shows(estimator))
    };
    let toggle =
        move |is_on: bool| scene.change([scene.settings.with_untracked(|settings| settings.showing(estimator, is_on))]);
    let label = view! { {swatch(estimator.pen, None)} <strong>{said(estimator.name())}</strong> }.into_any();
    let about = help_button(said(estimator.name()), explains);
    let explanation = move || {
        group(
            "help",
            [formula(&[&format!("{}.{id}", lab.id), id], &[]), paragraph("", in_lab(lab, &format!("about.{id}")))],
        )
    };
    let options =
        move || open_and_folded(scene, results, "ui.options", |setting| estimator.settings.contains(&setting));
    let row = group("row", [checkbox(label, Signal::derive(is_shown), toggle), about]);
    group("estimator", [row, when(move || explains.get(), explanation), when(is_shown, options)])
}

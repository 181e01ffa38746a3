//! The panel on the left: the study if there is one, the data, the lab's settings and its estimators.

use estimator_lab::labs::setting::{Group, Setting};
use estimator_lab::labs::{Estimator, Scene};
use leptos::prelude::*;

use super::app::{app, t};
use super::controls::{error_beside, in_lab, open_and_folded};
use super::data_panel::data_panel;
use super::displays::formula;
use super::widgets::{Button, button, checkbox, each, group, paragraph, section, swatch, when};

pub fn side() -> AnyView {
    let study = || section("ui.study", vec![open_and_folded("ui.more", |setting| setting.group == Group::Study)]);
    let panels = |_| {
        let estimators = (app().lab().estimators)();
        let is_shared = |setting: &Setting| {
            setting.group == Group::Model
                && app().lab().settings.iter().copied().flatten().any(|own| own.key == setting.key)
        };
        let model = section("ui.settings", vec![open_and_folded("ui.more", is_shared), presets()]);
        let methods =
            section("ui.estimators", estimators.into_iter().map(estimator).chain([error_beside("show")]).collect());
        // Priors and τ are what a Bayesian lab is about; elsewhere it is each estimator's own slider.
        group("panels", if app().lab().presets.is_empty() { [methods, model] } else { [model, methods] })
    };
    view! {
        <aside class="side" aria-label=t("ui.controls")>
            {when(|| app().settings.with(|settings| settings.is_on("study")), study)}
            {data_panel()}
            {each(|| vec![app().lab().id.to_owned()], panels)}
        </aside>
    }
    .into_any()
}

fn presets() -> AnyView {
    let preset = |&(name, changes): &(&'static str, &'static str)| {
        let label = t(format!("preset.{name}"));
        Button::labelled(move || label.get())
            .on(move || app().change(&Scene::parse(changes).entries().collect::<Vec<_>>()))
    };
    group("chips", app().lab().presets.iter().map(preset))
}

fn estimator(estimator: &'static Estimator) -> AnyView {
    let id = estimator.id;
    let explains = RwSignal::new(false);
    let is_shown = move || app().settings.with(|settings| settings.shows(id));
    let toggle = move |on: bool| {
        let settings = app().settings.get();
        let shown = (settings.lab.estimators)()
            .into_iter()
            .map(|other| other.id)
            .filter(|&other| if other == id { on } else { settings.shows(other) });
        app().set("show", &shown.collect::<Vec<_>>().join(","));
    };
    let name = t(format!("estimator.{id}"));
    let label = view! { {swatch(estimator.pen, None)} <strong>{name}</strong> }.into_any();
    let about = button("help")
        .label(move || app().say(&estimator_lab::msg!("ui.help", name.get())))
        .class("bare")
        .pressed(move || explains.get());
    let explanation = move || {
        let words = paragraph("", Signal::derive(move || app().say(&in_lab(&format!("about.{id}")))));
        group("help", [formula(&[&format!("{}.{id}", app().lab().id), id], &[]), words])
    };
    group(
        "estimator",
        [
            group(
                "row",
                [
                    checkbox(label, Signal::derive(is_shown), Box::new(toggle)),
                    about.on(move || explains.update(|on| *on = !*on)),
                ],
            ),
            when(move || explains.get(), explanation),
            when(is_shown, move || {
                open_and_folded("ui.options", move |setting| {
                    estimator.settings.iter().any(|own| own.key == setting.key)
                })
            }),
        ],
    )
}

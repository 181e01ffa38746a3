//! Choosing columns of the table that was read.

use estimator_lab::labs::setting::Setting;
use leptos::prelude::*;

use crate::ui::app::app;
use crate::ui::widgets::{checkbox, each, group, select};

fn numeric() -> Vec<String> {
    app().report.with(|report| {
        report
            .preview
            .iter()
            .flat_map(|preview| preview.numeric.iter().map(|&column| preview.names[column].clone()))
            .collect()
    })
}

/// The predictors, and the variable or response.
fn chosen() -> (Vec<String>, String) {
    let mut names: Vec<String> = app().report.with(|report| {
        report
            .preview
            .iter()
            .flat_map(|preview| preview.chosen.iter().map(|&column| preview.names[column].clone()))
            .collect()
    });
    let last = names.pop().unwrap_or_default();
    (names, last)
}

fn choose(predictors: &[String], response: &str) {
    let x = if predictors.is_empty() { "none".to_owned() } else { predictors.join(",") };
    app().change(&[("y", response), ("x", &x)]);
}

pub fn one(setting: &'static Setting, id: String) -> AnyView {
    let pick = move |name: String| {
        if setting.key == "x" {
            return app().set("x", &name);
        }
        // A predictor that becomes the response changes places with it.
        let (predictors, response) = chosen();
        choose(
            &predictors
                .into_iter()
                .map(|other| if other == name { response.clone() } else { other })
                .collect::<Vec<_>>(),
            &name,
        );
    };
    let options = Signal::derive(|| numeric().into_iter().map(|name| (name.clone(), name)).collect());
    select(id, options, Signal::derive(|| chosen().1), Box::new(pick))
}

/// One of the predictors in use.
pub fn predictor(setting: &'static Setting, id: String) -> AnyView {
    let options = Signal::derive(|| chosen().0.into_iter().map(|name| (name.clone(), name)).collect());
    select(id, options, super::written(setting), super::setter(setting))
}

pub fn several(label: Signal<String>, help: AnyView) -> AnyView {
    let option = |name: String| {
        let text = name.clone().into_any();
        let own = name.clone();
        let toggle = move |is_on: bool| {
            let (mut predictors, response) = chosen();
            predictors.retain(|other| *other != name);
            predictors.extend(is_on.then(|| name.clone()));
            choose(&predictors, &response);
        };
        checkbox(text, Signal::derive(move || chosen().0.contains(&own)), Box::new(toggle))
    };
    let candidates = || -> Vec<String> {
        let response = chosen().1;
        numeric().into_iter().filter(|name| *name != response).collect()
    };
    view! { <div role="group" aria-label=label hidden=move || candidates().is_empty()><div class="row"><span>{label}</span>{help}</div>{group("columns", [each(candidates, option)])}</div> }.into_any()
}

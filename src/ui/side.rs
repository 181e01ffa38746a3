//! The rail on the left. It has the same three steps in every lab: the data, the estimator and the question.

use leptos::prelude::*;

use super::app_state::AppState;
use super::controls::open_and_folded;
use super::data_panel::data_panel;
use super::estimators;
use super::homes::Home;
use super::widgets::{group, section, when};
use super::words::t;

pub fn side(app: AppState) -> AnyView {
    view! { <aside class="side" aria-label=t("ui.controls")>{steps(app)}</aside> }.into_any()
}

pub fn steps(AppState { scene, results, store, intake, dialogs, .. }: AppState) -> AnyView {
    let step = move |title: &'static str, home: Home| {
        let is_needed = move || scene.housed.with(|all| all.iter().any(|housed| housed.home == home));
        when(is_needed, move || section(title, vec![open_and_folded(scene, results, home)]))
    };
    let steps = [
        data_panel(scene, results, store, intake, dialogs),
        estimators::step(scene, results),
        step("ui.question", Home::Question),
        step("ui.study", Home::Study),
    ];
    group("numbered", steps)
}

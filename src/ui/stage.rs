//! The right-hand side: actions and the main figures, then notices, tables and the smaller figures.

use estimator_lab::msg;
use estimator_lab::scene::{Looks, Mode, PageKey};
use estimator_lab::study::keys::STUDY;
use leptos::prelude::*;

use super::app_state::AppState;
use super::dialog::Dialog;
use super::figure::{self, Role};
use super::lessons::address_of;
use super::scene_state::SceneState;
use super::widgets::{button, each, group, when};
use super::words::{saying, t};
use super::{notes, numbers, pins, status};

/// The button shows while the truth is hidden.
pub fn reveal_button(scene: SceneState) -> AnyView {
    when(
        move || scene.looks.with(Looks::hides_truth) && scene.mode.get() != Mode::Edit,
        move || button("reveal").on(move || scene.change([Looks::hiding_truth(false)])),
    )
}

/// The question that the lab answers, and the way to its first lesson.
fn introduction(scene: SceneState) -> AnyView {
    let question = saying(move || msg!(format!("intro.{}", scene.lab.get().id)));
    let lesson = move || address_of(scene, scene.lab.get().first_lesson);
    view! { <p class="intro">{question}" "<a href=lesson>{t("ui.start-here")}</a></p> }.into_any()
}

pub fn lead(AppState { scene, results, driver, dialogs, .. }: AppState) -> AnyView {
    let is_study = move || scene.value(&STUDY);
    let repeat = move || {
        let toggle = move || scene.change([STUDY.to(!is_study()), PageKey::Figure.reset()]);
        button("repeat").class("quiet").pressed(is_study).on(toggle)
    };
    let actions = [
        reveal_button(scene),
        // A study would give the errors away.
        when(move || !scene.looks.with(Looks::hides_truth), repeat),
        pins::toggle(scene),
        button("present").class("quiet present").on(move || scene.present(None)),
        button("share").class("quiet").on(move || dialogs.open(Dialog::Share)),
        button("export").class("quiet").on(move || dialogs.open(Dialog::Export)),
    ];
    view! {
        <section class="lead" aria-label=t("ui.main-figures")>
            <div class="actions">
                {when(move || scene.mode.get() == Mode::Lab, move || introduction(scene))}
                {status::progress(results, driver)}
                {group("buttons", actions)}
            </div>
            {pins::list(scene)}
            {status::stopped(results, driver)}
            {status::alert(scene, results, driver)}
            {each(move || results.arrangement.get().large, move |id| figure::card(scene, results, dialogs, id, Role::Large))}
        </section>
    }
    .into_any()
}

pub fn details(AppState { scene, results, dialogs, .. }: AppState) -> AnyView {
    let small_figures = move || results.arrangement.get().small;
    let grids = move || results.arrangement.get().grids.into_iter().map(|grid| grid.kind).collect();
    view! {
        <section class="rest" aria-label=t("ui.details")>
            {notes::notices(scene, results)}
            {numbers::tables(scene, results, usize::MAX)}
            {numbers::workings(scene, results)}
            {each(grids, move |kind| figure::grid(scene, results, dialogs, kind))}
            <div class="gallery">{each(small_figures, move |id| figure::card(scene, results, dialogs, id, Role::Small))}</div>
        </section>
    }
    .into_any()
}

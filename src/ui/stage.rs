//! The top of the right-hand side: the question, its answer and the main figures. In a lesson, also what follows them.

use estimator_lab::msg;
use estimator_lab::scene::lesson::AskKind;
use estimator_lab::scene::{Looks, Mode, PageKey, Scene};
use estimator_lab::study::keys::STUDY;
use estimator_lab::text::Tone;
use leptos::prelude::*;

use super::answer::answer;
use super::app_state::AppState;
use super::controls::open_controls;
use super::figure::{self, Role};
use super::homes::Home;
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

/// The question that the lab answers, and the ways to its first lesson and to its paper's own scene.
fn introduction(scene: SceneState) -> AnyView {
    let of_lab = move |kind: &'static str| saying(move || msg!(format!("{kind}.{}", scene.lab.get().id)));
    let lesson = move || address_of(scene, scene.lab.get().first_lessons[0]);
    let paper = move || {
        let language = PageKey::Language.to(&scene.page(PageKey::Language));
        format!("#{}", Scene::parse(scene.lab.get().paper_scene).with([language]).link())
    };
    view! {
        <p class="intro">
            <span>{of_lab("intro")}" "<a href=lesson>{t("ui.start-here")}</a></span>
            <a class="paper" href=paper>{of_lab("paper")}</a>
        </p>
    }
    .into_any()
}

/// A lesson has no row of views, where a lab has these buttons.
fn lesson_actions(scene: SceneState) -> AnyView {
    let is_study = move || scene.value(&STUDY);
    let toggle = move || scene.change([STUDY.to(!is_study()), PageKey::Figure.reset()]);
    let repeat = move || button("repeat").class("quiet").pressed(is_study).on(toggle);
    // A study would give the errors away.
    group(
        "buttons",
        [reveal_button(scene), when(move || !scene.looks.with(Looks::hides_truth), repeat), pins::toggle(scene)],
    )
}

pub fn lead(app: AppState) -> AnyView {
    let AppState { scene, results, driver, dialogs, .. } = app;
    let is_lab = scene.mode.get_untracked() == Mode::Lab;
    let large = move |id| figure::card(scene, results, dialogs, id, Role::Large);
    // In a lab, what is said of the data stands by the data.
    let is_said_here: fn(Tone) -> bool = if is_lab { |tone| tone != Tone::OfData } else { |_| true };
    view! {
        <section class="lead" aria-label=t("ui.main-figures")>
            <div class="actions">
                {is_lab.then(|| introduction(scene))}
                {status::progress(results, driver)}
                {(!is_lab).then(|| lesson_actions(scene))}
            </div>
            // A lesson may ask what the sentence would tell.
            {is_lab.then(|| answer(scene, results))}
            {status::stopped(results, driver)}
            {status::alert(scene, results, driver)}
            {each(move || results.arrangement.get().leading, large)}
            {group("under-figure", [open_controls(scene, results, Home::UnderFigure)])}
            {pins::list(scene)}
            {notes::notices(scene, results, is_said_here)}
        </section>
    }
    .into_any()
}

/// A lesson's tables, and the rest of the figures that its step names or, if it names none, all the others.
pub fn lesson_details(AppState { scene, results, dialogs, lessons, .. }: AppState) -> AnyView {
    // The tables hold the error that such a step asks the student to judge.
    let is_by_eye =
        move || lessons.position().is_some_and(|at| at.step().ask.as_ref().is_some_and(|ask| ask.kind == AskKind::Eye));
    let others = move || {
        results.board.with(|board| match board.named(&scene.page(PageKey::Figure)).is_empty() {
            true => board.ids().into_iter().skip(1).collect(),
            false => results.arrangement.get().following,
        })
    };
    view! {
        <section class="rest" aria-label=t("ui.details")>
            {when(move || !is_by_eye(), move || numbers::tables(scene, results, usize::MAX))}
            {figure::gallery(scene, results, dialogs, Signal::derive(others))}
        </section>
    }
    .into_any()
}

//! A figure or two and a few sliders, filling the screen for a lecture or a frame on a course page.

use estimator_lab::data::keys::is_drawn;
use estimator_lab::scene::{Mode, PageKey};
use estimator_lab::study::keys::STUDY;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::answer::answer;
use super::app_state::AppState;
use super::course::{asking, student};
use super::figure::{self, Role};
use super::host::host;
use super::results::Results;
use super::scene_state::SceneState;
use super::widgets::{Choice, button, each, focus, fold, group, is_typing, labelled, paragraph, select, when};
use super::words::{say, t};
use super::{address, chosen, notes, numbers, pins, stage, status};

fn end(AppState { scene, lessons, .. }: AppState) {
    let figure = lessons.step_scene(0).map(|step| step.page(PageKey::Figure).to_owned());
    scene.change([Mode::Lab.enter(), PageKey::Figure.to(&figure.unwrap_or_default())]);
}

fn chooser(scene: SceneState, results: Results) -> AnyView {
    let options = Signal::derive(move || {
        results.board.with(|board| {
            let distinct = board.figures.iter().map(|placed| &placed.figure).filter(|figure| !figure.is_duplicate);
            distinct.map(|figure| Choice::new(&figure.id, say(&figure.title))).collect()
        })
    });
    let shown = Signal::derive(move || results.arrangement.get().leading.into_iter().next().unwrap_or_default());
    let figures = select("shown-figure", options, shown, move |id| scene.change([PageKey::Figure.to(&id)]));
    let controls = chosen::choices(scene, false, move |change| scene.change([change]));
    let content = [labelled("shown-figure", t("ui.figure"), figures), controls, paragraph("help", t("ui.keys"))];
    fold(t("ui.choose"), false.into(), group("chooser", content))
}

/// The frame's storage may be its own, so the data or the lesson travel as they came.
fn link_to_lab(AppState { scene, intake, .. }: AppState) -> AnyView {
    let link = move || {
        address::of(
            &scene.get().spelled_out().with([Mode::Lab.enter(), PageKey::Table.to(&intake.carried.get_value())]),
        )
    };
    view! { <a class="button" href=link target="_blank" rel="noopener">{t("ui.open-in-lab")}</a> }.into_any()
}

pub fn screen(app: AppState) -> AnyView {
    let AppState { scene, results, driver, lessons, dialogs, .. } = app;
    let is_embedded = scene.mode.get_untracked() == Mode::Embed;
    let is_lesson = move || !scene.page(PageKey::Lesson).is_empty();
    let way_out = if is_embedded {
        link_to_lab(app)
    } else {
        group("buttons", [chooser(scene, results), button("leave").class("quiet").on(move || end(app))])
    };
    let new_sample = move || button("new-sample").class("quiet").on(move || scene.new_sample());
    let actions = [
        when(is_lesson, move || lessons.steps()),
        status::progress(results, driver),
        when(move || scene.settings.with(is_drawn), new_sample),
        stage::reveal_button(scene),
        pins::toggle(scene),
        pins::clear(scene),
        when(move || is_embedded, move || lessons.answers_button()),
        way_out,
    ];
    let question = lessons.text(|at| &at.step().question);
    let notice = lessons.text(|at| &at.step().notice);
    let figures = each(
        move || results.arrangement.get().leading,
        move |id| figure::card(scene, results, dialogs, id, Role::Projected),
    );
    view! {
        <main class="screen" class:embedded=is_embedded tabindex="-1">
            <h1 class:unseen=move || !is_lesson()>{move || if is_lesson() { question.get() } else { "Estimator Lab".to_owned() }}</h1>
            {when(move || !is_lesson(), move || answer(scene, results))}
            {lessons.failure()}
            {status::stopped(results, driver)}
            {status::alert(scene, results, driver)}
            {when(move || is_embedded && is_lesson(), move || group("controls", [paragraph("passage", notice), student::panel(lessons)]))}
            {group("figures", [figures])}
            {when(move || scene.value(&STUDY), move || numbers::tables(scene, results, 1))}
            {notes::notices(scene, results, |_| true)}
            {chosen::controls(app)}
            {asking::ask(app)}
            {group("actions", actions)}
        </main>
    }
    .into_any()
}

/// Moves through a lesson's steps, or else through the figures.
fn turn(AppState { scene, results, lessons, .. }: AppState, steps_on: isize) {
    if !scene.page(PageKey::Lesson).is_empty() {
        return lessons.turn(steps_on);
    }
    let shown = results.arrangement.get().leading.into_iter().next();
    let next = results.board.with(|board| {
        let ids = board.ids();
        let place = ids.iter().position(|id| Some(id) == shown.as_ref()).unwrap_or_default();
        ids.get(place.checked_add_signed(steps_on)?).cloned()
    });
    if let Some(id) = next {
        scene.change([PageKey::Figure.to(&id)]);
    }
}

/// A clicker sends Page Down and Page Up, or the arrow keys. A box keeps the letters and arrows until Enter leaves it.
fn press(app: AppState, event: &KeyboardEvent) {
    let is_in_box = is_typing(event);
    match event.key().as_str() {
        "Enter" if is_in_box => _ = focus("main"),
        "PageDown" => turn(app, 1),
        "PageUp" => turn(app, -1),
        "Escape" => end(app),
        _ if is_in_box => return,
        "ArrowRight" => turn(app, 1),
        "ArrowLeft" => turn(app, -1),
        "n" | "N" => app.scene.new_sample(),
        "p" | "P" => app.scene.toggle_pin(),
        _ => return,
    }
    event.prevent_default();
}

pub fn listen(app: AppState) {
    let is_presenting = move || app.scene.mode.get() == Mode::Present;
    window_event_listener(leptos::ev::keydown, move |event| {
        let is_elsewhere = event.default_prevented()
            || event.ctrl_key()
            || event.meta_key()
            || event.alt_key()
            || event.is_composing();
        if is_presenting() && !is_elsewhere && !app.dialogs.is_open() {
            press(app, &event);
        }
    });
    // In real full screen the browser takes Esc for itself, and this is all that the page hears of it.
    window_event_listener(leptos::ev::fullscreenchange, move |_| {
        if is_presenting() && document().fullscreen_element().is_none() {
            end(app);
        }
    });
    Effect::new(move || {
        if !is_presenting() {
            host().full_screen(false);
        }
    });
}

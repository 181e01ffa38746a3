//! A student's answers as one page to print, each with its figures and its link.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use estimator_lab::data::Supplied;
use estimator_lab::engine::Ghosts;
use estimator_lab::figure::{Figure, Point, Scales, Theme, export, reading};
use estimator_lab::msg;
use estimator_lab::scene::lesson::{Answer, AskKind, Step};
use estimator_lab::scene::{Looks, Mode, PageKey, Scene};
use estimator_lab::text::Outcome;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::asking::{judgement, name_box};
use crate::ui::address;
use crate::ui::host::client;
use crate::ui::lessons::{Position, title_of};
use crate::ui::parts::Parts;
use crate::ui::store::DataStore;
use crate::ui::widgets::{button, confirmed, dynamic, each, group, paragraph};
use crate::ui::words::{catalogue, language, said, say, t};

const PICTURE: Point = Point::new(760.0, 340.0);

async fn figures(scene: &Scene, own: Option<Supplied>) -> Outcome<Vec<Figure>> {
    let board = client().board(scene.clone(), own.clone()).await;
    board.latest.report.error.clone().map_or(Ok(()), Err)?;
    let pins = scene.pins();
    let mut ghosts = Ghosts::default();
    for pinned in ghosts.follow(&pins) {
        ghosts.keep(client().board(pinned, own.clone()).await);
    }
    let leading = board.arranged(scene.page(PageKey::Figure), false).leading;
    let dressed = |id: &String| Some(Looks::of(scene).dress(&ghosts.beneath(board.find(id)?, &pins)));
    Ok(leading.iter().filter_map(dressed).collect())
}

fn picture(scene: &Scene, figure: &Figure) -> AnyView {
    let words = catalogue();
    let [x, y] = [&figure.x, &figure.y].map(|axis| axis.scale(scene.limits(&axis.name)));
    let svg = export::svg(figure, Scales { x, y }, PICTURE, Theme::PRINTED, &words);
    view! { <img src=format!("data:image/svg+xml;base64,{}", STANDARD.encode(svg)) alt=reading::summary(figure, x, &words) /> }.into_any()
}

/// `waiting` counts the steps whose figures are still being computed.
fn pictures(store: DataStore, scene: Scene, waiting: RwSignal<usize>) -> AnyView {
    let scene = Arc::new(scene);
    let outcome = RwSignal::new(None);
    let computed = Arc::clone(&scene);
    waiting.update(|count| *count += 1);
    spawn_local(async move {
        let found = async { figures(&computed, store.for_scene(&computed).await?).await }.await;
        outcome.try_set(Some(found));
        waiting.try_update(|count| *count -= 1);
    });
    dynamic(move || match outcome.get() {
        None => paragraph("help", t("ui.progress")),
        Some(Err(fault)) => paragraph("note error", said(fault.message)),
        Some(Ok(figures)) => group("pictures", figures.iter().map(|figure| picture(&scene, figure))),
    })
}

fn worded(step: &Step, answer: &Answer) -> String {
    let Some(ask) = &step.ask else { return String::new() };
    let option = || ask.options.get(answer.text.parse::<usize>().ok()?.checked_sub(1)?);
    match ask.kind {
        _ if answer.text.trim().is_empty() => say(&msg!("ui.unanswered")),
        AskKind::Choice => option().map_or("", |option| option.in_language(language())).to_owned(),
        AskKind::Eye => say(&msg!("series.pinned-at", msg!(format!("setting.{}", ask.setting)), answer.text.as_str())),
        AskKind::Text | AskKind::Number => answer.text.clone(),
    }
}

fn entry(parts: Parts, at: &Position, waiting: RwSignal<usize>) -> Option<AnyView> {
    let step = at.step();
    step.ask.as_ref()?;
    let mut homework = parts.lessons.shelf.homework(&at.id);
    let answer = homework.answers.remove(&at.number).unwrap_or_default();
    let scene = match answer.link.as_str() {
        "" => at.lesson.scene(&at.id, at.number, &homework.name)?.by_itself(),
        link => Scene::parse(link),
    };
    let link = address::of(&scene);
    let view = view! {
        <section class="card">
            <h3>{at.number}". "{step.question.in_language(language()).to_owned()}</h3>
            <p class="given">{worded(step, &answer)}</p>
            {judgement(&answer)}
            {pictures(parts.store, scene, waiting)}
            <a href=link.clone()>{link.clone()}</a>
        </section>
    };
    Some(view.into_any())
}

pub fn screen(parts: Parts) -> AnyView {
    let lessons = parts.lessons;
    let waiting = RwSignal::new(0);
    let entries = move |_| {
        let Some(at) = lessons.position() else { return ().into_any() };
        let numbers = 1..=at.lesson.steps.len();
        group("controls", numbers.filter_map(|number| entry(parts, &Position { number, ..at.clone() }, waiting)))
    };
    let clear = move || {
        if let Some(at) = lessons.position() {
            lessons.shelf.forget_homework(&at.id);
            lessons.open(&at.id, 1, Mode::Lesson);
        }
    };
    let buttons = [
        button("print").class("primary").disabled(move || waiting.get() > 0).on(|| _ = window().print()),
        button("back-to-lesson").on(move || lessons.reopen(Mode::Lesson)),
        confirmed("clear-answers", clear),
    ];
    view! {
        <main class="hand-in" tabindex="-1">
            <h2>{move || lessons.position().map(|at| title_of(&at.lesson))}</h2>
            {lessons.failure()}
            {name_box(lessons)}
            {group("buttons", buttons)}
            {each(move || lessons.step_key(), entries)}
            {paragraph("help", t("ui.for-practice"))}
        </main>
    }
    .into_any()
}

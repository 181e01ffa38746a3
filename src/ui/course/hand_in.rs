//! A student's answers as a file to hand in, and as one page to print with their figures and links.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use estimator_lab::data::Supplied;
use estimator_lab::data::keys::SHEET;
use estimator_lab::engine::PinnedResults;
use estimator_lab::figure::{Figure, Point, Scales, Theme, export, reading};
use estimator_lab::msg;
use estimator_lab::scene::lesson::{HandedIn, Homework};
use estimator_lab::scene::{Looks, PageKey, Scene};
use estimator_lab::text::Outcome;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::asking::judgement;
use super::student;
use crate::ui::app_state::AppState;
use crate::ui::host::{client, host};
use crate::ui::lessons::{Lessons, Position, title_of};
use crate::ui::store::DataStore;
use crate::ui::widgets::{button, confirmed, dynamic, each, focus, group, paragraph};
use crate::ui::words::{catalogue, language, said, say, t};
use crate::ui::{address, share, toast};

const PICTURE: Point = Point::new(760.0, 340.0);

async fn figures(scene: &Scene, own: Option<Supplied>) -> Outcome<Vec<Figure>> {
    let board = client().board(scene.clone(), own.clone()).await;
    board.latest.report.error.clone().map_or(Ok(()), Err)?;
    let pins = scene.pins();
    let mut ghosts = PinnedResults::default();
    for pinned in ghosts.follow(&pins) {
        ghosts.keep(client().board(pinned, own.clone()).await);
    }
    let leading = board.arranged(scene.page(PageKey::Figure)).leading;
    let styled = |id: &String| Some(Looks::of(scene).apply_to(&ghosts.beneath(board.find(id)?, &pins)));
    Ok(leading.iter().filter_map(styled).collect())
}

fn picture(scene: &Scene, figure: &Figure) -> AnyView {
    let words = catalogue();
    let [x, y] = [&figure.x, &figure.y].map(|axis| axis.scale(scene.limits(&axis.name)));
    let svg = export::svg(figure, Scales { x, y }, PICTURE, Theme::PRINTED, &words);
    view! { <img src=format!("data:image/svg+xml;base64,{}", STANDARD.encode(svg)) alt=reading::summary(figure, x, &words) /> }.into_any()
}

/// The link holds the data, which the lecturer may have under another name or not at all.
fn link(scene: &Scene, own: Option<&Supplied>) -> Option<String> {
    let data = own.and_then(|own| own.document.of_sheet(scene.written(&SHEET)));
    if address::is_local_file() {
        return None;
    }
    Some(address::to_print(&share::linked(scene, data.as_ref())?))
}

/// `waiting` counts the steps whose figures are still being computed.
fn pictures(store: DataStore, scene: Scene, waiting: RwSignal<usize>) -> AnyView {
    let scene = Arc::new(scene);
    let outcome = RwSignal::new(None);
    let computed = Arc::clone(&scene);
    waiting.update(|count| *count += 1);
    spawn_local(async move {
        let found = async {
            let own = store.for_scene(&computed).await?;
            Outcome::Ok((link(&computed, own.as_ref()), figures(&computed, own).await?))
        };
        outcome.try_set(Some(found.await));
        waiting.try_update(|count| *count -= 1);
    });
    dynamic(move || match outcome.get() {
        None => paragraph("help", t("ui.progress")),
        Some(Err(fault)) => paragraph("note error", said(fault.message)),
        Some(Ok((link, figures))) => {
            let target = address::is_in_frame().then_some("_blank");
            let link = link.map(|link| view! { <a href=link target=target>{t("ui.open-scene")}</a> }.into_any());
            group("pictures", figures.iter().map(|figure| picture(&scene, figure)).chain(link))
        }
    })
}

fn entry(app: AppState, at: &Position, waiting: RwSignal<usize>) -> Option<AnyView> {
    let step = at.step();
    step.ask.as_ref()?;
    let mut homework = app.lessons.shelf.homework(&at.id);
    let answer = homework.answers.remove(&at.number).unwrap_or_default();
    let scene = match answer.link.as_str() {
        "" => at.lesson.scene(&at.id, at.number, homework.sample_name())?.by_itself(),
        link => Scene::parse(link),
    };
    let view = view! {
        <section class="card">
            <h3>{at.number}". "{step.question.in_language(language()).to_owned()}</h3>
            <p class="given">{say(&step.worded(&answer, language()))}</p>
            {judgement(&answer)}
            {pictures(app.store, scene, waiting)}
        </section>
    };
    Some(view.into_any())
}

fn save(lessons: Lessons) {
    let homework = student::homework(lessons);
    match lessons.position() {
        Some(at) if !homework.name.is_empty() => {
            let name: String = homework.name.split(|sign: char| !sign.is_alphanumeric()).collect::<Vec<_>>().join("-");
            host().save(
                &format!("answers-{name}.json"),
                "application/json",
                &HandedIn::new(&at.lesson, &homework).write(),
            );
        }
        _ => {
            toast::announce(msg!("ui.name-first"));
            focus("#student");
        }
    }
}

pub fn screen(app: AppState) -> AnyView {
    let lessons = app.lessons;
    let waiting = RwSignal::new(0);
    let entries = move |_| {
        let Some(at) = lessons.position() else { return ().into_any() };
        let numbers = 1..=at.lesson.steps.len();
        group("controls", numbers.filter_map(|number| entry(app, &Position { number, ..at.clone() }, waiting)))
    };
    let clear = move || {
        student::edit(lessons, Homework::clear);
        lessons.resume();
    };
    let buttons = [
        button("save-answers").class("primary").on(move || save(lessons)),
        button("print").disabled(move || waiting.get() > 0).on(|| _ = window().print()),
        button("back-to-lesson").on(move || lessons.resume()),
        confirmed("clear-answers", clear),
    ];
    view! {
        <main class="hand-in" tabindex="-1">
            <h2>{move || lessons.position().map(|at| title_of(&at.lesson))}</h2>
            {lessons.failure()}
            {student::name_box(lessons)}
            <p class="signature">{move || student::homework(lessons).name}</p>
            {group("buttons", buttons)}
            {each(move || lessons.step_key(), entries)}
            {paragraph("help", t("ui.for-practice"))}
        </main>
    }
    .into_any()
}

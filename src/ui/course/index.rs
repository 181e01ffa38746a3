//! The list of lessons.

use std::sync::Arc;

use estimator_lab::labs::LABS;
use estimator_lab::msg;
use estimator_lab::scene::lesson::{Lesson, Step};
use estimator_lab::scene::{Mode, Scene};
use leptos::prelude::*;

use super::thumbnails::{paint_all, thumbnail};
use crate::ui::app_state::AppState;
use crate::ui::data_panel::file_button;
use crate::ui::dialog::Dialog;
use crate::ui::lessons::{address_of, title_of, unsaved};
use crate::ui::notes::note;
use crate::ui::shelf::{self, Entry};
use crate::ui::widgets::{button, confirmed, dynamic, group, paragraph, when};
use crate::ui::words::{language, said, say, t};

fn is_for_beginners(entry: &Entry) -> bool {
    LABS.iter().any(|lab| lab.first_lessons.contains(&entry.id.as_str()))
}

fn tools(AppState { lessons, dialogs, .. }: AppState, entry: &Entry) -> AnyView {
    let id = StoredValue::new(entry.id.clone());
    let mut tools = Vec::new();
    if let Ok(lesson) = entry.lesson.clone() {
        let asks = lesson.asks();
        let copy = move || lessons.open(&lessons.shelf.add_draft(Lesson::clone(&lesson)), 1, Mode::Edit);
        if shelf::is_draft(&entry.id) {
            tools.push(button("edit-lesson").on(move || lessons.open(&id.get_value(), 1, Mode::Edit)));
            tools.push(button("share").on(move || dialogs.open(Dialog::Lesson(id.get_value()))));
            if asks {
                tools.push(button("class").on(move || lessons.open(&id.get_value(), 1, Mode::Class)));
            }
        } else {
            tools.push(button("copy-lesson").on(copy));
        }
    }
    if shelf::is_own(&entry.id) {
        tools.push(confirmed("delete-lesson", move || lessons.shelf.remove(&id.get_value())));
    }
    group("buttons", tools)
}

fn description(AppState { scene, .. }: AppState, id: &str, lesson: &Arc<Lesson>) -> AnyView {
    let facts = [&say(&msg!("ui.steps", lesson.steps.len())), lesson.credit.in_language(language())];
    let facts: Vec<&str> = facts.into_iter().filter(|fact| !fact.is_empty()).collect();
    view! {
        <h4><a href=address_of(scene, id)>{title_of(lesson)}</a></h4>
        <p>{lesson.summary.in_language(language()).to_owned()}</p>
        <p class="help">{facts.join(" · ")}</p>
        <span class="button primary" aria-hidden="true">{t("ui.open-lesson")}</span>
    }
    .into_any()
}

fn card(app: AppState, entry: Entry) -> AnyView {
    let body = match &entry.lesson {
        Ok(lesson) => description(app, &entry.id, lesson),
        Err(fault) => {
            view! { <h4>{entry.id.clone()}</h4>{paragraph("note error", said(fault.message.clone()))} }.into_any()
        }
    };
    let id = entry.id.clone();
    view! { <li class="card">{thumbnail(&entry)}{body}{when(move || shelf::is_unsaved(&id), unsaved)}{tools(app, &entry)}</li> }.into_any()
}

fn list(app: AppState, entries: impl Fn() -> Vec<Entry> + Copy + Send + Sync + 'static) -> AnyView {
    let cards = move || view! { <ul>{move || entries().into_iter().map(|entry| card(app, entry)).collect_view()}</ul> };
    when(move || !entries().is_empty(), move || cards().into_any())
}

pub fn screen(app: AppState) -> AnyView {
    let AppState { scene, lessons, intake, .. } = app;
    let shelf = lessons.shelf;
    paint_all(shelf, app.store);
    let built_in = move |for_beginners: bool| {
        shelf.built_in.get().into_iter().filter(|entry| is_for_beginners(entry) == for_beginners).collect()
    };
    let write = move || {
        let first = scene.places().latest().cloned().unwrap_or_else(|| Scene::opening(LABS[0]));
        lessons.open(&shelf.add_draft(Lesson::beginning_with(Step::of(&first))), 1, Mode::Edit);
    };
    let refusal = dynamic(move || intake.refusal.get().map(|refusal| note(scene, &refusal, "note error")).into_any());
    view! {
        <main class="lessons" tabindex="-1">
            <h2>{t("lab.lessons")}</h2>
            <p>{t("ui.lessons-intro")}</p>
            {lessons.failure()}
            <div role="alert">{refusal}</div>
            <h3>{t("ui.start-here")}</h3>
            {list(app, move || built_in(true))}
            <div class="title">
                <h3>{t("ui.your-lessons")}</h3>
                {group("buttons", [button("write-lesson").on(write), file_button(intake)])}
            </div>
            {when(move || shelf.own.with(Vec::is_empty), || paragraph("help", t("ui.your-lessons.about")))}
            {list(app, move || shelf.own.get())}
            <h3>{t("ui.experiments")}</h3>
            {list(app, move || built_in(false))}
        </main>
    }
    .into_any()
}

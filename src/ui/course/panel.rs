//! The panel that leads a student through a lesson.

use estimator_lab::scene::{Mode, PageKey};
use leptos::prelude::*;

use super::{asking, student};
use crate::ui::app_state::AppState;
use crate::ui::lessons::title_of;
use crate::ui::widgets::{button, each, group, when};
use crate::ui::words::t;
use crate::ui::{chosen, shelf};

fn passage(class: &'static str, title: &'static str, text: Signal<String>) -> AnyView {
    when(
        move || !text.get().is_empty(),
        move || view! { <div class=class><h3>{t(title)}</h3><p>{text}</p></div> }.into_any(),
    )
}

pub fn panel(app: AppState) -> AnyView {
    let AppState { scene, lessons, .. } = app;
    let leave = move || scene.change([PageKey::Lesson, PageKey::Step, PageKey::Controls].map(PageKey::reset));
    let ways_out = [
        button("restart-step").on(move || lessons.restart()),
        button("open-in-lab").on(leave),
        lessons.answers_button(),
        when(
            move || lessons.has(|at| shelf::is_draft(&at.id)),
            move || button("edit-lesson").on(move || lessons.reopen(Mode::Edit)),
        ),
    ];
    view! {
        <aside class="side" aria-label=t("lab.lessons")>
            <section class="panel">
                <h2 tabindex="-1">{move || lessons.position().map(|at| title_of(&at.lesson))}</h2>
                {lessons.failure()}
                {student::panel(lessons)}
                {lessons.steps()}
                <p class="question" aria-live="polite">{lessons.text(|at| &at.step().question)}</p>
                {each(move || vec![scene.page(PageKey::Controls)], move |_| chosen::controls(app))}
                {passage("passage", "ui.what-to-notice", lessons.text(|at| &at.step().notice))}
                {asking::ask(app)}
                {passage("passage printed", "ui.printed", lessons.text(|at| &at.step().printed))}
                <p class="help">{lessons.text(|at| &at.lesson.credit)}</p>
                {group("buttons filling", ways_out)}
            </section>
        </aside>
    }
    .into_any()
}

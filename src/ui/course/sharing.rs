//! Sharing a draft with its data: as a link, a QR code, an iframe or a file.

use estimator_lab::data::packing::pack;
use estimator_lab::engine::Grader;
use estimator_lab::scene::lesson::Lesson;
use estimator_lab::scene::{PageKey, Scene};
use estimator_lab::text::Outcome;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::ui::host::{client, host};
use crate::ui::links::{self, LONGEST_PACKED};
use crate::ui::shelf::Shelf;
use crate::ui::store::DataStore;
use crate::ui::widgets::{button, dynamic, group, paragraph};
use crate::ui::words::{said, t};

/// A step has text and a question besides its figure.
const FRAME_HEIGHT: usize = 820;

async fn whole(lesson: &Lesson, store: DataStore) -> Outcome<Lesson> {
    let whole = store.enclosed(lesson).await;
    whole.check()?;
    Grader::new(client(), store.of_lesson(lesson).await).rehearse(lesson).await?;
    Ok(whole)
}

fn ways(lesson: &Lesson) -> AnyView {
    let text = lesson.write();
    let linked = (text.len() <= LONGEST_PACKED).then(|| Scene::default().with([PageKey::LessonFile.to(&pack(&text))]));
    let save = button("save-lesson").on(move || host().save("estimator-lab-lesson.json", "application/json", &text));
    let parts = [
        paragraph("", t(if lesson.data.is_empty() { "ui.lesson-travels" } else { "ui.lesson-travels.data" })),
        links::links(linked, FRAME_HEIGHT),
        group("choice", [save, paragraph("help", t("ui.save-lesson.about"))]),
        paragraph("help", t("ui.for-practice")),
    ];
    group("controls", parts)
}

pub fn panel(shelf: Shelf, store: DataStore, id: &str) -> AnyView {
    let Some(lesson) = shelf.lesson(id) else { return ().into_any() };
    let outcome = RwSignal::new(None);
    spawn_local(async move { _ = outcome.try_set(Some(whole(&lesson, store).await)) });
    dynamic(move || match outcome.get() {
        None => paragraph("help", t("ui.progress")),
        Some(Err(fault)) => paragraph("note error", said(fault.message)),
        Some(Ok(lesson)) => ways(&lesson),
    })
}

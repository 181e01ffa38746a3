//! Errors and notices, with their ways out.

use estimator_lab::data::keys::SUBSAMPLE;
use estimator_lab::report::Report;
use estimator_lab::scene::{Mode, PageKey};
use estimator_lab::setting::Setting;
use estimator_lab::text::{Fix, Note, Tone};
use leptos::prelude::*;

use super::results::Results;
use super::scene_state::SceneState;
use super::widgets::{Button, dynamic, group, paragraph};
use super::words::said;

pub fn note(scene: SceneState, note: &Note, class: &'static str) -> AnyView {
    let offer = |Fix { label, changes }: Fix| Button::labelled(said(label)).on(move || scene.change(changes.clone()));
    // In a lesson, the random share is the student's own sample.
    let is_in_lesson = !scene.now().page(PageKey::Lesson).is_empty() && scene.mode.get_untracked() != Mode::Edit;
    let fixes = note.fixes.iter().filter(|fix| !(is_in_lesson && fix.changes.contains(&SUBSAMPLE.reset())));
    group(class, std::iter::once(paragraph("", said(note.message.clone()))).chain(fixes.cloned().map(offer)))
}

/// The current error, if it belongs beside this setting.
pub fn error_beside(scene: SceneState, results: Results, setting: &'static Setting) -> AnyView {
    let error = Memo::new(move |_| results.error().filter(|error| error.is_beside(setting)));
    dynamic(move || error.get().map(|error| note(scene, &error, "note error")).into_any())
}

/// The notices whose tones `keep` picks.
pub fn notices(scene: SceneState, results: Results, keep: fn(Tone) -> bool) -> AnyView {
    let kept =
        move |report: &Report| report.notices.iter().filter(|notice| keep(notice.tone())).cloned().collect::<Vec<_>>();
    let notices = Memo::new(move |_| results.with(kept));
    let show =
        move |notice: &Note| note(scene, notice, if notice.tone() == Tone::Warning { "note" } else { "note plain" });
    let list = move || notices.get().iter().map(show).collect_view();
    view! {
        <div class="notices" class:stale=move || results.is_stale()
            aria-disabled=move || results.is_stale().then_some("true") role="status">{list}</div>
    }
    .into_any()
}

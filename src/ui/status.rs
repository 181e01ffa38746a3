//! How the computing stands: its progress, what Stop left undone, and the error that keeps a scene from running.

use estimator_lab::engine::Status;
use estimator_lab::msg;
use estimator_lab::report::Completeness;
use estimator_lab::scene::Scene;
use estimator_lab::text::{Code, Message};
use leptos::prelude::*;

use super::driver::Driver;
use super::notes::note;
use super::results::Results;
use super::scene_state::SceneState;
use super::widgets::{button, dynamic, group, paragraph, progress_bar, when};
use super::words::{say, saying};

/// Progress, and Stop. The style sheet shows them only once the work has lasted a moment.
pub fn progress(results: Results, driver: Driver) -> AnyView {
    let share = Signal::derive(move || if let Status::Working(share) = results.status.get() { share } else { 0.0 });
    let state = Memo::new(move |_| match results.status.get() {
        Status::Working(_) => "working",
        Status::Stopped => "stopped",
        Status::Done => "done",
    });
    let word = move || results.is_provisional().then(|| say(&msg!("ui.provisional")));
    view! {
        <div class="status" data-state=state>
            <span class="word">{word}</span>
            <div class="progress">{progress_bar(share)} {button("stop").on(move || driver.stop())}</div>
        </div>
    }
    .into_any()
}

fn what_was_computed(results: Results, driver: Driver) -> Message {
    if let Some(study) = driver.shortened.get() {
        return msg!("ui.stopped.study", study.done, study.asked);
    }
    match results.with(|report| report.completeness) {
        _ if !results.is_current.get() => msg!("ui.stopped.nothing"),
        Completeness::Provisional => msg!("ui.stopped.provisional"),
        Completeness::Unfinished | Completeness::Final => msg!("ui.stopped.partly"),
    }
}

pub fn stopped(results: Results, driver: Driver) -> AnyView {
    let account = move || {
        let words = paragraph("", saying(move || what_was_computed(results, driver)));
        group("note", [words, button("resume").on(move || driver.run_again())])
    };
    view! { <div class="halted" role="status">{when(move || results.status.get() == Status::Stopped, account)}</div> }
        .into_any()
}

pub fn alert(scene: SceneState, results: Results, driver: Driver) -> AnyView {
    let error = Memo::new(move |_| results.error());
    let banner = dynamic(move || {
        let Some(error) = error.get() else { return ().into_any() };
        let way_out = if error.is(Code::Crashed) {
            Some(button("resume").on(move || driver.run_again()))
        } else {
            let start_over = move || scene.open(Scene::opening(scene.lab.get_untracked()));
            (error.setting.is_none() && error.fixes.is_empty()).then(|| button("start-over").on(start_over))
        };
        group("banner", std::iter::once(note(scene, &error, "note error")).chain(way_out))
    });
    view! { <div class="alert" role="alert">{banner}</div> }.into_any()
}

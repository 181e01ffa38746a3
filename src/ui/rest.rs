//! The parts of the page whose code is in [the rest](estimator_lab::later) of the app.

use std::cell::RefCell;

use estimator_lab::later::{self, if_here};
use estimator_lab::text::Note;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::toast;
use super::widgets::{button, dynamic, group, paragraph, progress_bar};
use super::words::said;

thread_local!(static WAITING: RefCell<Vec<Box<dyn FnOnce()>>> = const { RefCell::new(Vec::new()) });

pub fn arrive() {
    later::arrive();
    for work in WAITING.take() {
        work();
    }
}

/// At once if the rest is here, and otherwise when it arrives. The effects that `work` makes belong to the present owner.
pub fn when_here(work: impl FnOnce() + 'static) {
    run_or_keep(Box::new(|| _ = if_here(work)));
}

fn run_or_keep(work: Box<dyn FnOnce()>) {
    if later::is_here() {
        return work();
    }
    let owner = Owner::current().unwrap_or_default();
    WAITING.with_borrow_mut(|waiting| waiting.push(Box::new(move || owner.with(work))));
}

/// For something that the user is waiting for. It is dropped if the rest cannot be fetched.
pub fn soon(work: impl FnOnce() + 'static) {
    fetch_and_run(Box::new(|| _ = if_here(work)));
}

fn fetch_and_run(work: Box<dyn FnOnce()>) {
    if later::is_here() {
        return work();
    }
    spawn_local(async {
        match later::arrival().await {
            Ok(()) => work(),
            Err(error) => toast::announce(error.message),
        }
    });
}

/// A view that fetches the rest if need be.
pub fn late(build: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    shown_on_arrival(Box::new(move || if_here(&build)))
}

fn shown_on_arrival(build: Box<dyn Fn() -> Option<AnyView> + Send + Sync>) -> AnyView {
    if let Some(view) = build() {
        return view;
    }
    let failure = RwSignal::new(None::<Note>);
    let fetch = move || {
        failure.set(None);
        spawn_local(async move { _ = failure.try_set(later::arrival().await.err()) });
    };
    fetch();
    when_here(move || _ = failure.try_set(None));
    let has_arrived = Memo::new(move |_| failure.with(|_| later::is_here()));
    let meanwhile = move || match failure.get() {
        Some(error) => group("note error", [paragraph("", said(error.message)), button("try-again").on(fetch)]),
        None => progress_bar(0.0.into()),
    };
    dynamic(move || has_arrived.get().then(|| untrack(&build)).flatten().unwrap_or_else(meanwhile))
}

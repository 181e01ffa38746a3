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

/// At once if the rest is here, and otherwise when it arrives.
pub fn when_here(work: impl FnOnce() + 'static) {
    if later::is_here() {
        if_here(work);
    } else {
        WAITING.with_borrow_mut(|waiting| waiting.push(Box::new(|| _ = if_here(work))));
    }
}

/// For something that the user is waiting for.
pub fn fetch() {
    spawn_local(async {
        if let Err(error) = later::arrival().await {
            toast::announce(error.message);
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

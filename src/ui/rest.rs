//! The parts of the page whose code is in [the rest](estimator_lab::later) of the app.

use std::cell::RefCell;

use estimator_lab::later::{self, if_here, later};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::host::host;
use super::lasting::Ambient;
use super::widgets::{dynamic, paragraph, when};
use super::words::t;

thread_local! {
    /// What to say while something waits for the rest.
    static NOTICE: Ambient<Option<&'static str>> = Ambient::default();
    static ARRIVAL: Ambient<()> = Ambient::default();
    static ON_ARRIVAL: RefCell<Vec<Box<dyn FnOnce()>>> = const { RefCell::new(Vec::new()) };
}

pub async fn wait_a_moment() {
    let has_failed = host().wait_for_rest().await.is_truthy();
    let notice = (!later::is_here()).then_some(if has_failed { "ui.loading-again" } else { "ui.loading" });
    NOTICE.with(|said| said.maybe_update(|said| std::mem::replace(said, notice) != notice));
}

pub fn arrive() {
    later::arrive();
    NOTICE.with(|said| said.set(None));
    ARRIVAL.with(|arrival| arrival.notify());
    for work in ON_ARRIVAL.take() {
        work();
    }
}

/// An effect that asks this runs again on arrival.
pub fn is_here() -> bool {
    if !later::is_here() {
        ARRIVAL.with(Ambient::get);
    }
    later::is_here()
}

pub fn notice() -> AnyView {
    dynamic(|| NOTICE.with(Ambient::get).map(|key| paragraph("", t(key))).into_any())
}

fn fetch() {
    if !later::is_here() {
        spawn_local(later(async {}));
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
    ON_ARRIVAL.with_borrow_mut(|waiting| waiting.push(Box::new(move || owner.with(work))));
}

/// The same for something that the user is waiting for.
pub fn soon(work: impl FnOnce() + 'static) {
    fetch();
    when_here(work);
}

/// A view that is empty until the rest is here.
pub fn late(build: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    shown_on_arrival(Box::new(move || if_here(&build)))
}

fn shown_on_arrival(build: Box<dyn Fn() -> Option<AnyView> + Send + Sync>) -> AnyView {
    fetch();
    build().unwrap_or_else(|| when(is_here, move || build().into_any()))
}

//! What the page does while a [part](estimator_lab::part) of the app is on its way.

use std::cell::RefCell;

use estimator_lab::part::{self, Part, Screens};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app_signal::GlobalSignal;
use super::host::host;
use super::screens::{announce_arrival, has_screens};
use super::widgets::{dynamic, paragraph, when};
use super::words::{add_explanations, t};

thread_local! {
    /// What to say while something waits for a part.
    static NOTICE: GlobalSignal<Option<&'static str>> = GlobalSignal::default();
    static WAITING_FOR_SCREENS: RefCell<Vec<Box<dyn FnOnce()>>> = const { RefCell::new(Vec::new()) };
}

pub async fn wait_briefly_for(name: String) {
    let has_failed = host().wait_for_part(&name).await.is_truthy();
    let waiting = if has_failed { "ui.loading-again" } else { "ui.loading" };
    let notice = (!part::is_loaded(&name)).then_some(waiting);
    NOTICE.with(|said| said.maybe_update(|said| std::mem::replace(said, notice) != notice));
}

pub fn on_arrival(name: String) {
    let is_screens = name == Screens::NAME;
    part::mark_loaded(name);
    NOTICE.with(|said| said.set(None));
    if is_screens {
        add_explanations();
        announce_arrival();
        for work in WAITING_FOR_SCREENS.take() {
            work();
        }
    }
}

pub fn notice() -> AnyView {
    dynamic(|| NOTICE.with(GlobalSignal::get).map(|key| paragraph("", t(key))).into_any())
}

pub fn fetch_screens() {
    if !Screens::is_loaded() {
        spawn_local(Screens::run(async {}));
    }
}

/// Runs `work` at once, or else when the screens arrive. The effects that it makes belong to the present owner.
pub fn with_screens(work: impl FnOnce() + 'static) {
    let work = || _ = Screens::run_if_loaded(work);
    if Screens::is_loaded() {
        return work();
    }
    let owner = Owner::current().unwrap_or_default();
    WAITING_FOR_SCREENS.with_borrow_mut(|waiting| waiting.push(Box::new(move || owner.with(work))));
}

/// A view that fetches the screens, and is empty until they are here.
pub fn lazy_screen(build: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fetch_screens();
    let build = move || Screens::run_if_loaded(&build);
    build().unwrap_or_else(|| when(has_screens, move || build().into_any()))
}

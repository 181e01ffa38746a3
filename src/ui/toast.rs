//! A passing message at the foot of the page.

use std::time::Duration;

use estimator_lab::text::Message;
use leptos::prelude::*;

use super::app_signal::{AppSignal, GlobalSignal};

thread_local!(static TOAST: GlobalSignal<Option<Message>> = GlobalSignal::default());

pub fn current() -> Option<Message> {
    TOAST.with(AppSignal::get)
}

/// The message stays until it is withdrawn, or another takes its place.
pub fn show(message: Message) {
    TOAST.with(|toast| toast.set(Some(message)));
}

pub fn withdraw(message: &Message) {
    TOAST.with(|toast| toast.maybe_update(|shown| shown.take_if(|shown| shown == message).is_some()));
}

/// The message stays for a few seconds.
pub fn announce(message: Message) {
    show(message.clone());
    set_timeout(move || withdraw(&message), Duration::from_secs(6));
}

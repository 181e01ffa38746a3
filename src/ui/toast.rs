//! A passing message at the foot of the page.

use std::time::Duration;

use estimator_lab::text::Message;
use leptos::prelude::*;

use super::lasting::{Ambient, Lasting};

thread_local!(static TOAST: Ambient<Option<Message>> = Ambient::default());

pub fn current() -> Option<Message> {
    TOAST.with(Lasting::get)
}

/// Until it is withdrawn, or another takes its place.
pub fn show(message: Message) {
    TOAST.with(|toast| toast.set(Some(message)));
}

pub fn withdraw(message: &Message) {
    TOAST.with(|toast| toast.maybe_update(|shown| shown.take_if(|shown| shown == message).is_some()));
}

/// For a few seconds.
pub fn announce(message: Message) {
    show(message.clone());
    set_timeout(move || withdraw(&message), Duration::from_secs(6));
}

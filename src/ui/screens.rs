//! Whether the screens have arrived, as a signal.

use estimator_lab::part::{Part, Screens};
use leptos::prelude::*;

use super::app_signal::GlobalSignal;

thread_local!(static ARRIVAL: GlobalSignal<()> = GlobalSignal::default());

pub fn announce_arrival() {
    ARRIVAL.with(|arrival| arrival.notify());
}

/// An effect that asks this runs again when they arrive.
pub fn has_screens() -> bool {
    if !Screens::is_loaded() {
        ARRIVAL.with(GlobalSignal::get);
    }
    Screens::is_loaded()
}

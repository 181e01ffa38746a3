//! What figures and controls need to know of the screen.

use leptos::prelude::*;

use super::app_signal::{AppSignal, GlobalSignal};

thread_local! {
    static IS_DARK: GlobalSignal<bool> = GlobalSignal::default();
    static IS_NARROW: GlobalSignal<bool> = GlobalSignal::default();
 static PIXEL_RATIO: GlobalSignal<f64> = AppSignal(ArcRwSignal::new(1.0));
}

pub fn is_dark() -> bool {
    IS_DARK.with(AppSignal::get)
}

pub fn set_dark(is_dark: bool) {
    IS_DARK.with(|signal| signal.set(is_dark));
}

/// Whether the page is laid out in one column, as on a phone.
pub fn is_narrow() -> bool {
    IS_NARROW.with(AppSignal::get)
}

pub fn set_narrow(is_narrow: bool) {
    IS_NARROW.with(|signal| signal.set(is_narrow));
}

pub fn pixel_ratio() -> f64 {
    PIXEL_RATIO.with(AppSignal::get)
}

pub fn set_pixel_ratio(ratio: f64) {
    PIXEL_RATIO.with(|signal| signal.set(ratio));
}

//! What figures need to know of the screen.

use leptos::prelude::*;

use super::lasting::{Ambient, Lasting};

thread_local! {
    static IS_DARK: Ambient<bool> = Ambient::default();
    static PIXEL_RATIO: Ambient<f64> = Lasting(ArcRwSignal::new(1.0));
}

pub fn is_dark() -> bool {
    IS_DARK.with(Lasting::get)
}

pub fn set_dark(is_dark: bool) {
    IS_DARK.with(|signal| signal.set(is_dark));
}

pub fn pixel_ratio() -> f64 {
    PIXEL_RATIO.with(Lasting::get)
}

pub fn set_pixel_ratio(ratio: f64) {
    PIXEL_RATIO.with(|signal| signal.set(ratio));
}

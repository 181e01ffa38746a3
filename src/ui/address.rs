//! Keeps the scene and the address's fragment in step, so that reload and Back work.

use std::cell::RefCell;

use estimator_lab::labs::{LABS, Scene, Settings};
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::app::App;
use super::{host, intake};

const SAME_STEP_MS: f64 = 1000.0;

fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

/// The page's own address, without the fragment.
pub fn base() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().to_owned()
}

thread_local!(static CARRIED: RefCell<Option<String>> = const { RefCell::new(None) });

/// The packed data that the last link to be opened held.
pub fn carried_data() -> Option<String> {
    CARRIED.with_borrow(Clone::clone)
}

fn write(scene: &Scene, replaces: bool) {
    let link =
        if scene.get("lesson") == Some("all") { "lesson=all".to_owned() } else { Settings::spell_out(scene).link() };
    if let Some(history) = window().history().ok().filter(|_| link != fragment()) {
        let write =
            if replaces { web_sys::History::replace_state_with_url } else { web_sys::History::push_state_with_url };
        // Browsers refuse changes that come too fast; the next one catches up.
        _ = write(&history, &JsValue::NULL, "", Some(&format!("#{link}")));
    }
}

pub fn record(scene: &Scene, key: Option<&str>) {
    thread_local!(static LAST: RefCell<(Option<String>, f64)> = const { RefCell::new((None, 0.0)) });
    let (last_key, last_time) = LAST.replace((key.map(str::to_owned), host::now()));
    write(scene, key.is_some() && last_key.as_deref() == key && host::now() - last_time < SAME_STEP_MS);
}

/// Shows a scene in place of the current step of the history.
pub fn replace(app: App, scene: Scene) {
    write(&scene, true);
    app.scene.set(scene);
}

pub fn follow(app: App) {
    let read = move || {
        let scene = Scene::parse(
            &Some(fragment()).filter(|link| !link.is_empty()).unwrap_or_else(|| LABS[0].opening.to_owned()),
        );
        CARRIED.set(scene.get("table").map(str::to_owned));
        app.playing.set(None);
        app.is_moving.set(false);
        app.refusal.set(None);
        intake::open_link(app, scene);
    };
    read();
    // It fires for Back, Forward and a typed fragment alike.
    window_event_listener(leptos::ev::popstate, move |_| read());
}

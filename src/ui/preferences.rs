//! Language and theme: the browser's, until the user chooses.

use std::sync::Arc;

use estimator_lab::msg;
use estimator_lab::text::Catalogue;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use super::app::{App, Mode};
use super::host;
use super::widgets::effect;

const DARK: &str = "(prefers-color-scheme: dark)";

/// Storage can be blocked, as in some embedded pages. A choice then lasts for the visit.
fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

fn stored(name: &str) -> Option<String> {
    storage()?.get_item(&format!("estimator-lab.{name}")).ok()?
}

fn store(name: &str, value: &str) {
    _ = storage().map(|storage| storage.set_item(&format!("estimator-lab.{name}"), value));
}

pub fn follow(app: App) {
    let linked = Memo::new(move |_| app.key("lang"));
    Effect::new(move |previous: Option<()>| match linked.get() {
        language if !language.is_empty() => speak(app, &language),
        _ if previous.is_none() => {
            speak(app, &stored("language").or_else(|| window().navigator().language()).unwrap_or_default())
        }
        _ => {}
    });

    let follow_system =
        move || app.is_dark.set(stored("theme").map_or_else(|| host::matches(DARK), |theme| theme == "dark"));
    follow_system();
    if let Ok(Some(query)) = window().match_media(DARK) {
        _ = query.add_event_listener_with_callback(
            "change",
            Closure::<dyn Fn()>::new(follow_system).into_js_value().unchecked_ref(),
        );
    }
    follow_pixel_ratio(app);
    let is_projected = Memo::new(move |_| app.mode() == Mode::Present);
    effect(move || {
        let root = document().document_element()?;
        root.set_attribute("data-theme", if app.is_dark.get() { "dark" } else { "light" }).ok()?;
        root.set_attribute("data-projected", &is_projected.get().to_string()).ok()?;
        root.set_attribute("lang", if app.language.get() == "zh" { "zh-Hans" } else { "en" }).ok()
    });
}

/// The ratio changes on zooming, and when the window moves to a projector.
fn follow_pixel_ratio(app: App) {
    let ratio = window().device_pixel_ratio();
    app.pixel_ratio.set(ratio);
    if let Ok(Some(query)) = window().match_media(&format!("(resolution: {ratio}dppx)")) {
        let watched = query.clone();
        let changed = Closure::once_into_js(move || {
            watched.set_onchange(None);
            follow_pixel_ratio(app);
        });
        query.set_onchange(Some(changed.unchecked_ref()));
    }
}

fn speak(app: App, language: &str) {
    let use_words = move |language, words| {
        app.words.set(Arc::new(words));
        app.language.set(language);
    };
    if language.starts_with("zh") {
        spawn_local(async move {
            match host::load_text("zh.json").await.and_then(|text| serde_json::from_str(&text).ok()) {
                Some(words) => use_words("zh", words),
                None => app.announce(msg!("note.not-loaded")),
            }
        });
    } else if app.language.get_untracked() != "en" {
        use_words("en", Catalogue::english());
    }
}

pub fn switch_language(app: App) {
    let other = if app.language.get_untracked() == "en" { "zh" } else { "en" };
    store("language", other);
    speak(app, other);
    if !app.key("lang").is_empty() {
        app.set("lang", "");
    }
}

pub fn switch_theme(app: App) {
    app.is_dark.update(|is_dark| *is_dark = !*is_dark);
    store("theme", if app.is_dark.get_untracked() { "dark" } else { "light" });
}

//! Language and theme: the browser's, until the user chooses.

use estimator_lab::msg;
use estimator_lab::scene::{Mode, PageKey};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use super::host;
use super::scene_state::SceneState;
use super::storage::{store, stored};
use super::widgets::effect;
use super::{theme, toast, words};

const DARK: &str = "(prefers-color-scheme: dark)";
/// The style sheet has the same query.
const NARROW: &str = "(width < 820px)";

pub fn follow(scene: SceneState) {
    Effect::new(move |previous: Option<()>| {
        let linked = scene.page(PageKey::Language);
        if !linked.is_empty() {
            load_language(&linked);
        } else if previous.is_none() {
            load_language(&stored("language").or_else(|| window().navigator().language()).unwrap_or_default());
        }
    });

    follow_query(DARK, || {
        theme::set_dark(stored("theme").map_or_else(|| host::matches(DARK), |theme| theme == "dark"))
    });
    follow_query(NARROW, || theme::set_narrow(host::matches(NARROW)));
    follow_pixel_ratio();
    print_in_light_theme();
    effect(move || {
        let root = document().document_element()?;
        root.set_attribute("data-theme", if theme::is_dark() { "dark" } else { "light" }).ok()?;
        root.set_attribute("data-projected", &(scene.mode.get() == Mode::Present).to_string()).ok()?;
        root.set_attribute("lang", if words::language() == "zh" { "zh-Hans" } else { "en" }).ok()
    });
}

/// Calls `follow` now, and whenever the answer to the media query changes.
fn follow_query(query: &str, follow: fn()) {
    follow();
    if let Ok(Some(query)) = window().match_media(query) {
        _ = query.add_event_listener_with_callback(
            "change",
            Closure::<dyn Fn()>::new(follow).into_js_value().unchecked_ref(),
        );
    }
}

fn print_in_light_theme() {
    let was_dark = StoredValue::new(false);
    window_event_listener_untyped("beforeprint", move |_| {
        was_dark.set_value(untrack(theme::is_dark));
        theme::set_dark(false);
    });
    window_event_listener_untyped("afterprint", move |_| theme::set_dark(was_dark.get_value()));
}

/// The ratio changes on zooming, and when the window moves to a projector.
fn follow_pixel_ratio() {
    let ratio = window().device_pixel_ratio();
    theme::set_pixel_ratio(ratio);
    if let Ok(Some(query)) = window().match_media(&format!("(resolution: {ratio}dppx)")) {
        let watched = query.clone();
        let changed = Closure::once_into_js(move || {
            watched.set_onchange(None);
            follow_pixel_ratio();
        });
        query.set_onchange(Some(changed.unchecked_ref()));
    }
}

fn load_language(language: &str) {
    if language.starts_with("zh") {
        spawn_local(async {
            match host::load_text("zh.json").await.and_then(|text| serde_json::from_str(&text).ok()) {
                Some(catalogue) => words::set_language("zh", catalogue),
                None => toast::announce(msg!("note.not-loaded")),
            }
        });
    } else if untrack(words::language) != "en" {
        words::set_language("en", words::english());
    }
}

pub fn switch_language(scene: SceneState) {
    let other = if untrack(words::language) == "en" { "zh" } else { "en" };
    store("language", other);
    load_language(other);
    if !scene.now().page(PageKey::Language).is_empty() {
        scene.change([PageKey::Language.reset()]);
    }
}

pub fn switch_theme() {
    let is_dark = !untrack(theme::is_dark);
    theme::set_dark(is_dark);
    store("theme", if is_dark { "dark" } else { "light" });
}

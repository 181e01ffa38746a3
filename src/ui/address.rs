//! The address's fragment, which holds the scene so that reload and Back work.

use std::cell::RefCell;

use estimator_lab::scene::{Mode, Scene};
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::host;

const SAME_STEP_MS: f64 = 1000.0;

struct Step {
    key: Option<String>,
    time: f64,
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').to_owned()
}

/// The page's own address with this scene.
pub fn of(scene: &Scene) -> String {
    let address = window().location().href().unwrap_or_default();
    format!("{}#{}", address.split('#').next().unwrap_or_default(), scene.link())
}

/// Whether the page was opened from a disk, where nobody else can follow a link to it.
pub fn is_local_file() -> bool {
    window().location().protocol().is_ok_and(|protocol| protocol == "file:")
}

/// Makes a step that Back undoes. Quick changes of one `key`, as by an arrow key, make a single one.
pub fn record(scene: &Scene, key: Option<&str>) {
    thread_local!(static LAST: RefCell<Step> = const { RefCell::new(Step { key: None, time: 0.0 }) });
    let last = LAST.replace(Step { key: key.map(str::to_owned), time: host::now() });
    let continues = key.is_some() && last.key.as_deref() == key && host::now() - last.time < SAME_STEP_MS;
    // A frame shares its history with the page around it.
    write(scene, continues || scene.mode() == Mode::Embed);
}

/// In place of the current step.
pub fn replace(scene: &Scene) {
    write(scene, true);
}

fn write(scene: &Scene, replaces: bool) {
    let link = scene.address();
    if let Some(history) = window().history().ok().filter(|_| link != fragment()) {
        let write =
            if replaces { web_sys::History::replace_state_with_url } else { web_sys::History::push_state_with_url };
        // Browsers refuse changes that come too fast; the next one catches up.
        _ = write(&history, &JsValue::NULL, "", Some(&format!("#{link}")));
    }
}

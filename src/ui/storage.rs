//! Texts that the browser keeps under their names. What it will not store is held for the visit, and tried again.

use estimator_lab::text::Change;
use leptos::prelude::*;

use super::app_signal::GlobalSignal;

const PREFIX: &str = "estimator-lab.";

thread_local!(static UNSAVED: GlobalSignal<Vec<Change>> = GlobalSignal::default());

/// Storage can be blocked, as in some embedded pages.
fn storage() -> Option<web_sys::Storage> {
    window().local_storage().ok()?
}

pub fn stored(name: &str) -> Option<String> {
    let unsaved = UNSAVED.with(|unsaved| {
        unsaved.with_untracked(|texts| Some(texts.iter().find(|text| text.key == name)?.value.clone()))
    });
    unsaved.or_else(|| storage()?.get_item(&format!("{PREFIX}{name}")).ok()?)
}

pub fn is_unsaved(name: &str) -> bool {
    UNSAVED.with(|unsaved| unsaved.with(|texts| texts.iter().any(|text| text.key == name)))
}

/// Puts a text under this name, or none, and stores all that it can.
fn save(name: &str, text: Option<&str>) {
    let is_saved = |Change { key, value }: &Change| {
        storage().is_some_and(|storage| storage.set_item(&format!("{PREFIX}{key}"), value).is_ok())
    };
    UNSAVED.with(|unsaved| {
        unsaved.update(|texts| {
            texts.retain(|text| text.key != name);
            texts.extend(text.map(|text| Change { key: name.to_owned(), value: text.to_owned() }));
            texts.retain(|text| !is_saved(text));
        });
    });
}

/// Another tab may have made room.
pub fn try_again() {
    save("", None);
}

pub fn store(name: &str, text: &str) {
    save(name, Some(text));
}

pub fn unstore(name: &str) {
    if let Some(storage) = storage() {
        _ = storage.remove_item(&format!("{PREFIX}{name}"));
    }
    save(name, None);
}

/// The rest of each name that begins with `prefix`, in order.
pub fn stored_under(prefix: &str) -> Vec<String> {
    let mut names: Vec<String> =
        UNSAVED.with(|unsaved| unsaved.with_untracked(|texts| texts.iter().map(|text| text.key.clone()).collect()));
    if let Some(storage) = storage() {
        let keys = (0..storage.length().unwrap_or_default()).filter_map(|place| storage.key(place).ok()?);
        names.extend(keys.filter_map(|key| Some(key.strip_prefix(PREFIX)?.to_owned())));
    }
    names.sort();
    names.dedup();
    names.iter().filter_map(|name| Some(name.strip_prefix(prefix)?.to_owned())).collect()
}

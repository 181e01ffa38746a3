//! Messages in the current language.

use std::sync::Arc;

use estimator_lab::msg;
use estimator_lab::part::{Part, Screens};
use estimator_lab::text::{Catalogue, Message, is_explanation};
use leptos::prelude::*;

use super::app_signal::{AppSignal, GlobalSignal};
use super::screens::has_screens;

#[derive(Clone)]
struct Language {
    language: &'static str,
    catalogue: Arc<Catalogue>,
}

thread_local! {
    static LANGUAGE: GlobalSignal<Language> = AppSignal(ArcRwSignal::new(Language { language: "en", catalogue: Arc::new(english()) }));
}

/// The explanations come with the screens.
pub fn english() -> Catalogue {
    let read = |text: &str| serde_json::from_str::<Catalogue>(text).expect("the build wrote JSON");
    let mut words = read(include_str!(concat!(env!("OUT_DIR"), "/first-words.json")));
    Screens::run_if_loaded(|| words.0.extend(read(include_str!(concat!(env!("OUT_DIR"), "/explanations.json"))).0));
    words
}

/// Only the explanations have been waiting for this, so nothing else is told.
pub fn add_explanations() {
    LANGUAGE.with(|current| {
        let mut current = current.0.write_untracked();
        if current.language == "en" {
            current.catalogue = Arc::new(english());
        }
    });
}

pub fn set_language(language: &'static str, catalogue: Catalogue) {
    LANGUAGE.with(|current| current.set(Language { language, catalogue: Arc::new(catalogue) }));
}

pub fn language() -> &'static str {
    LANGUAGE.with(|current| current.get().language)
}

pub fn catalogue() -> Arc<Catalogue> {
    LANGUAGE.with(|current| current.get().catalogue)
}

pub fn say(message: &Message) -> String {
    if is_explanation(&message.key) && !has_screens() { String::new() } else { catalogue().say(message) }
}

/// Follows the language, and whatever `message` reads.
pub fn saying(message: impl Fn() -> Message + Send + Sync + 'static) -> Signal<String> {
    Signal::derive(move || say(&message()))
}

pub fn said(message: Message) -> Signal<String> {
    Signal::derive(move || say(&message))
}

/// A message without arguments.
pub fn t(key: impl Into<String>) -> Signal<String> {
    said(msg!(key.into()))
}

/// A setting's word, or the word itself if it needs no translating.
pub fn word(word: &str) -> String {
    catalogue().get(&format!("word.{word}")).unwrap_or(word).to_owned()
}

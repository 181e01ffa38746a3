//! Messages in the current language.

use std::sync::Arc;

use estimator_lab::msg;
use estimator_lab::text::{Catalogue, Message};
use leptos::prelude::*;

use super::app_signal::{AppSignal, GlobalSignal};

#[derive(Clone)]
struct Language {
    language: &'static str,
    catalogue: Arc<Catalogue>,
}

thread_local! {
    static LANGUAGE: GlobalSignal<Language> = AppSignal(ArcRwSignal::new(Language { language: "en", catalogue: Arc::new(Catalogue::english()) }));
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
    catalogue().say(message)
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

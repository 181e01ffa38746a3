//! Messages in the current language.

use std::sync::Arc;

use estimator_lab::msg;
use estimator_lab::setting::Lab;
use estimator_lab::text::{Catalogue, Message};
use leptos::prelude::*;

use super::lasting::{Ambient, Lasting};

#[derive(Clone)]
struct Spoken {
    language: &'static str,
    catalogue: Arc<Catalogue>,
}

thread_local! {
    static SPOKEN: Ambient<Spoken> = Lasting(ArcRwSignal::new(Spoken { language: "en", catalogue: Arc::new(Catalogue::english()) }));
}

pub fn speak(language: &'static str, catalogue: Catalogue) {
    SPOKEN.with(|spoken| spoken.set(Spoken { language, catalogue: Arc::new(catalogue) }));
}

pub fn language() -> &'static str {
    SPOKEN.with(|spoken| spoken.get().language)
}

pub fn catalogue() -> Arc<Catalogue> {
    SPOKEN.with(|spoken| spoken.get().catalogue)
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

/// The lab's own wording for a key, where it has one.
pub fn in_lab(lab: &Lab, key: &str) -> Signal<String> {
    let own = format!("{}:{key}", lab.id);
    t(if untrack(catalogue).get(&own).is_some() { own } else { key.to_owned() })
}

/// A setting's word, or the word itself if it needs no translating.
pub fn word(word: &str) -> String {
    catalogue().get(&format!("word.{word}")).unwrap_or(word).to_owned()
}

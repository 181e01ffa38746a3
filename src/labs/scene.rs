//! A scene as the keys and values of a link, before anything is checked.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{LABS, Lab};
use crate::note;
use crate::text::Outcome;

/// Punctuation that is safe in a fragment stays readable.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'.')
    .remove(b',')
    .remove(b'-')
    .remove(b'_')
    .remove(b'(')
    .remove(b')')
    .remove(b':')
    .remove(b';');
const PAGE_KEYS: &[&str] = &["v", "lab", "lesson", "step", "mode", "figure", "controls", "lang", "table", "data.id"];
/// Far more than any scene has. It keeps the work on a hostile link small.
const MOST_KEYS: usize = 300;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene(Vec<(String, String)>);

impl Scene {
    pub const VERSION: u32 = 1;

    pub fn parse(link: &str) -> Self {
        let mut scene = Self::default();
        for (key, value) in form_urlencoded::parse(link.trim_start_matches('#').as_bytes()).take(MOST_KEYS + 1) {
            scene.set(key.trim(), value.trim());
        }
        scene
    }

    pub fn link(&self) -> String {
        let encode = |text| utf8_percent_encode(text, ESCAPED);
        self.entries().map(|(key, value)| format!("{}={}", encode(key), encode(value))).collect::<Vec<_>>().join("&")
    }

    pub fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn set(&mut self, key: &str, value: &str) {
        match self.0.iter_mut().find(|entry| entry.0 == key) {
            Some(entry) => value.clone_into(&mut entry.1),
            None => self.0.push((key.to_owned(), value.to_owned())),
        }
    }

    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.set(key, value);
        self
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|entry| keep(&entry.0));
    }

    pub fn remove(&mut self, key: &str) {
        self.retain(|other| other != key);
    }

    /// A key that says how the page shows a scene, and has no say in its numbers.
    pub fn is_page_key(key: &str) -> bool {
        PAGE_KEYS.contains(&key) || key.starts_with("view.")
    }

    /// The user's limits for the axis of this name.
    pub fn limits(&self, axis: &str) -> Option<(f64, f64)> {
        let (low, high) = self.get(&format!("view.{axis}"))?.split_once(',')?;
        Some((low.trim().parse().ok()?, high.trim().parse().ok()?))
    }

    /// The scene's lab, if this release can read the link at all.
    pub fn lab(&self) -> Outcome<&'static Lab> {
        match self.get("v").map_or(Ok(1), str::parse::<u32>) {
            _ if self.0.len() > MOST_KEYS => return Err(note!("damaged-link")),
            Ok(1..=Self::VERSION) => {}
            Ok(0) | Err(_) => return Err(note!("damaged-link")),
            Ok(version) => return Err(note!("newer-format", version as usize, Self::VERSION as usize)),
        }
        let id = self.get("lab").unwrap_or(LABS[0].id);
        let known = || LABS.map(|lab| lab.id).join(", ");
        LABS.into_iter().find(|lab| lab.id == id).ok_or_else(|| note!("bad-setting.lab", id, known()))
    }
}

//! A scene as the keys and values of a link, and the checking of them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::page::{PageKey, is_page_key};
use crate::labs::LABS;
use crate::setting::{Group, Lab, Setting, Settings, Words};
use crate::text::{Change, Note, Outcome};
use crate::{msg, note};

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
/// Far more than any scene has. It keeps the work on a hostile link small.
const MOST_KEYS: usize = 300;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene(Vec<Change>);

impl Scene {
    pub const VERSION: u32 = 1;

    pub fn parse(link: &str) -> Self {
        let mut scene = Self::default();
        for (key, value) in form_urlencoded::parse(link.trim_start_matches('#').as_bytes()).take(MOST_KEYS + 1) {
            scene.set(Change { key: key.trim().to_owned(), value: value.into_owned() });
        }
        scene
    }

    pub fn opening(lab: &Lab) -> Self {
        Self::parse(lab.opening)
    }

    pub fn link(&self) -> String {
        let encode = |text| utf8_percent_encode(text, ESCAPED);
        let pairs: Vec<String> =
            self.0.iter().map(|entry| format!("{}={}", encode(&entry.key), encode(&entry.value))).collect();
        pairs.join("&")
    }

    pub fn entries(&self) -> &[Change] {
        &self.0
    }

    /// This is for a key that comes from outside, in a link or a message.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|entry| entry.key == key).map(|entry| entry.value.as_str())
    }

    /// The setting as the link has it, valid or not, or else the lab's default.
    pub fn written(&self, setting: &Setting) -> &str {
        self.text(setting.key).unwrap_or_else(|| self.default_of(setting.key))
    }

    pub(super) fn default_of(&self, key: &str) -> &'static str {
        self.lab_or_first().setting(key).map_or("", |setting| setting.default)
    }

    pub(super) fn set(&mut self, change: Change) {
        match self.0.iter_mut().find(|entry| entry.key == change.key) {
            Some(entry) => *entry = change,
            None => self.0.push(change),
        }
    }

    /// Makes these changes and no others. A key that goes back to its default is taken out.
    pub fn with(mut self, changes: impl IntoIterator<Item = Change>) -> Self {
        for change in changes {
            if change.value == self.default_of(&change.key) {
                self.retain(|key| key != change.key);
            } else {
                self.set(change);
            }
        }
        self
    }

    /// Whether the two say the same, in whatever order.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().all(|entry| other.0.contains(entry))
    }

    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|entry| keep(&entry.key));
    }

    /// The scene's lab, if this release can read the link at all.
    pub fn lab(&self) -> Outcome<&'static Lab> {
        let version = self.text(PageKey::Version.word()).map_or(1, |version| version.trim().parse().unwrap_or(0));
        if version == 0 || self.0.len() > MOST_KEYS {
            return Err(note!("damaged-link"));
        } else if version > Self::VERSION {
            return Err(note!("newer-format", version as usize, Self::VERSION as usize));
        }
        let id = self.text(PageKey::Lab.word()).map_or(LABS[0].id, str::trim);
        let known = || LABS.map(|lab| lab.id).join(", ");
        LABS.into_iter().find(|lab| lab.id == id).ok_or_else(|| note!("bad-setting.lab", id, known()))
    }

    pub fn lab_or_first(&self) -> &'static Lab {
        self.lab().unwrap_or(LABS[0])
    }

    pub fn settings(&self) -> Outcome<Settings> {
        let lab = self.lab()?;
        let (settings, fault) = Settings::read(lab, |setting| self.text(setting.key));
        let unknown = self.0.iter().find(|entry| !is_page_key(&entry.key) && lab.setting(&entry.key).is_none());
        match fault.or_else(|| unknown.map(refuse_key)) {
            Some(fault) => Err(fault),
            None => Ok(settings),
        }
    }

    /// With defaults in place of bad values, so that the controls work while there is an error to mend.
    pub fn lenient_settings(&self) -> Settings {
        Settings::read(self.lab_or_first(), |setting| self.text(setting.key)).0
    }

    /// With every setting that has an effect, so that later defaults cannot change what its link shows.
    pub fn spelled_out(&self) -> Self {
        let Ok(settings) = self.settings() else { return self.clone() };
        let mut full = Self(vec![PageKey::Version.to(&Self::VERSION.to_string()), PageKey::Lab.to(settings.lab.id)]);
        let of_page = self.0.iter().filter(|entry| is_page_key(&entry.key)).cloned();
        // The reader's defaults only leave things to the reader, and would make a QR code too fine to scan.
        let says_nothing = |setting: &Setting, value: &str| setting.group == Group::Reading && value == setting.default;
        let is_needed =
            |change: &Change| settings.lab.setting(&change.key).is_none_or(|own| !says_nothing(own, &change.value));
        for change in settings.spelled_out().into_iter().filter(is_needed).chain(of_page) {
            full.set(change);
        }
        full
    }
}

fn refuse_key(entry: &Change) -> Note {
    let removal = Change { key: entry.key.clone(), value: String::new() };
    note!("bad-setting.key", entry.key.as_str()).offer(msg!("fix.remove"), [removal])
}

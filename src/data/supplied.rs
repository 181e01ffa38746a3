//! The data that the user has brought.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use tables::{Document, Sheet};

use super::keys::SHEET;
use crate::note;
use crate::setting::Settings;
use crate::text::Outcome;

/// The user's data, under an id that changes when they do.
#[derive(Clone)]
pub struct Supplied {
    pub id: String,
    pub document: Rc<Document>,
}

impl Supplied {
    /// The id is a hash, so the same data brought twice are stored once.
    pub fn new(document: Document) -> Self {
        let mut hasher = DefaultHasher::new();
        document.hash(&mut hasher);
        Self { id: format!("{:016x}", hasher.finish()), document: Rc::new(document) }
    }

    pub fn chosen_sheet(&self, settings: &Settings) -> Outcome<&Sheet> {
        let name = settings.get(&SHEET);
        self.document.sheet(&name).ok_or_else(|| match name.as_str() {
            "" => note!("no-numbers"),
            name => note!("bad-setting.sheet", name).resetting(&SHEET),
        })
    }
}

//! Which dialog is open, if any.

use estimator_lab::figure::Scales;
use estimator_lab::setting::Export;
use leptos::prelude::*;

use super::app_signal::State;

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    /// Sharing the scene, and exporting its results.
    Share,
    Sheet,
    /// Sharing the draft with this id.
    Lesson(String),
    Code(Export),
    Figure {
        id: String,
        /// The figure's axes as they were on the page.
        drawn: Scales,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Dialogs(State<Option<Dialog>>);

impl Dialogs {
    pub fn current(self) -> Option<Dialog> {
        self.0.get()
    }

    pub fn is_open(self) -> bool {
        self.0.with(Option::is_some)
    }

    pub fn open(self, dialog: Dialog) {
        self.0.set(Some(dialog));
    }

    pub fn close(self) {
        self.0.set(None);
    }
}

//! The views that a lab offers beneath its main figure.

use super::{Setting, Settings};
use crate::text::Change;

/// The catalogue has its name under `view.` and its id.
pub struct View {
    pub id: &'static str,
    /// Its figures in their order, by id or by kind. A figure goes where its id is named, before where its kind is.
    pub figures: &'static [&'static str],
    /// How many of them show at once. The others are behind a fold.
    pub most_open: usize,
    /// These have their controls beside the figures, and not among the three steps.
    pub settings: &'static [&'static Setting],
    pub offer: fn(&Settings) -> Offer,
}

/// Whether a scene has a view.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    No,
    Yes,
    /// The scene asks for what it shows, so it is open unless the link names another.
    Asked,
    /// Only the data can tell, so it is offered once it has a figure.
    IfDrawn,
    /// Choosing it makes this change, which gives it something to show.
    After(Change),
}

impl Offer {
    pub fn when(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }

    pub fn asked_when(holds: bool) -> Self {
        if holds { Self::Asked } else { Self::No }
    }
}

impl View {
    pub const fn new(id: &'static str, figures: &'static [&'static str]) -> Self {
        Self { id, figures, most_open: usize::MAX, settings: &[], offer: |_| Offer::Yes }
    }

    /// A view of one figure, as wide as the main one, with its caption and formula beside it.
    pub const fn single(id: &'static str, figures: &'static [&'static str]) -> Self {
        Self::new(id, figures).opening(1)
    }

    pub fn is_single(&self) -> bool {
        self.most_open == 1
    }

    pub const fn opening(self, most_open: usize) -> Self {
        Self { most_open, ..self }
    }

    pub const fn with(self, settings: &'static [&'static Setting]) -> Self {
        Self { settings, ..self }
    }

    pub const fn offered(self, offer: fn(&Settings) -> Offer) -> Self {
        Self { offer, ..self }
    }
}

impl PartialEq for View {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

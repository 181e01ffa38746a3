//! Curves that the user has pinned. They stay only on a figure of the same quantity, for the same data.

use std::sync::Arc;

use super::{Board, Placed};
use crate::figure::{Figure, Ink, Mark, Shape};
use crate::msg;
use crate::study::keys::STUDY;

#[derive(Clone, Default)]
pub struct Pins(Vec<Placed>);

/// A study's axes name its measure, but not what that is measured on.
fn has_same_target(pinned: &Placed, current: &Placed) -> bool {
    let mut targets = current.scene.lab_or_first().all_settings().filter(|setting| setting.chooses_target);
    targets.all(|setting| pinned.scene.written(setting) == current.scene.written(setting))
        || !current.scene.lenient_settings().get(&STUDY)
}

/// The axes' labels name the column, its transform and the derivative.
fn suits(pinned: &Placed, current: &Placed) -> bool {
    let has_same_axes =
        pinned.figure.x.label == current.figure.x.label && pinned.figure.y.label == current.figure.y.label;
    has_same_axes
        && has_same_target(pinned, current)
        && pinned.scene.is_like(&current.scene)
        && pinned.scene.has_same_data(&current.scene)
}

fn ghost(mark: &Mark) -> Option<Mark> {
    let is_estimate = matches!(mark.shape, Shape::Line { .. } | Shape::Vertical(_))
        && matches!(mark.pen.ink, Ink::Series(_) | Ink::Ramp(_));
    let label = mark.label.clone().map(|label| msg!("series.pinned", label));
    is_estimate.then(|| Mark { pen: mark.pen.opacity(0.35), label, ..mark.clone() })
}

impl Pins {
    pub fn of(figures: impl IntoIterator<Item = Placed>) -> Self {
        Self(figures.into_iter().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Lets go of those that no longer suit the board. Says whether there were any.
    pub fn prune(&mut self, board: &Board) -> bool {
        let before = self.0.len();
        self.0.retain(|pinned| board.find(&pinned.figure.id).is_some_and(|current| suits(pinned, current)));
        self.0.len() < before
    }

    /// The figure with the pinned curves as ghosts beneath its own marks.
    pub fn beneath(&self, placed: &Placed) -> Arc<Figure> {
        let Some(pinned) = self.0.iter().find(|pinned| pinned.figure.id == placed.figure.id && suits(pinned, placed))
        else {
            return Arc::clone(&placed.figure);
        };
        let ghosts: Vec<Mark> = pinned.figure.marks.iter().filter_map(ghost).collect();
        let mut figure = (*placed.figure).clone();
        figure.editable = figure.editable.map(|mark| mark + ghosts.len());
        figure.marks.splice(0..0, ghosts);
        Arc::new(figure)
    }
}

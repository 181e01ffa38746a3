//! The curves of pinned scenes, as ghosts. They show only on a figure of the same quantity, for the same data.

use super::{Board, Placed};
use crate::figure::{Dash, Figure, Mark, Role, Shape};
use crate::msg;
use crate::scene::{Pin, Scene};
use crate::study::keys::STUDY;

const DASHES: [Dash; Pin::MOST] = [Dash::Solid, Dash::Long, Dash::Dotted, Dash::DashDot, Dash::Short];

/// What each pinned scene gave, or an empty board while it is being computed.
#[derive(Clone, Default)]
pub struct PinnedResults(Vec<(Scene, Board)>);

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

fn is_prior(mark: &Mark) -> bool {
    mark.role == Role::Prior
}

/// Bands and points would crowd the figure, so only lines and pictures leave a ghost.
fn leaves_ghost(mark: &Mark) -> bool {
    matches!(mark.role, Role::Estimate | Role::Prior)
        && matches!(mark.shape, Shape::Line { .. } | Shape::Contour { .. } | Shape::Vertical(_) | Shape::Picture(_))
}

/// Faint copies of the pinned curves that have moved since, or of all until one has. Where there are several, each
/// label names its curve beside the pin.
fn ghosts(pinned: &Figure, current: &Figure, pin: &Pin) -> Vec<Mark> {
    let estimates: Vec<&Mark> = pinned.marks.iter().filter(|mark| leaves_ghost(mark)).collect();
    let has_moved = |mark: &Mark| current.marks.iter().all(|other| other.shape != mark.shape);
    let is_fresh = !estimates.iter().any(|mark| has_moved(mark));
    let has_several = estimates.iter().filter(|mark| !is_prior(mark)).count() > 1;
    let ghost = |mark: &Mark| Mark {
        pen: mark.pen.dash(DASHES[pin.number - 1]).opacity(0.4 * mark.pen.opacity),
        label: Some(match &mark.label {
            Some(own) if has_several || is_prior(mark) => msg!("list", own.clone(), pin.label()),
            _ => pin.label(),
        }),
        is_minor: mark.is_minor || is_prior(mark),
        tag: None,
        ..mark.clone()
    };
    let mut ghosts: Vec<Mark> =
        estimates.iter().filter(|mark| is_fresh || has_moved(mark)).map(|mark| ghost(mark)).collect();
    // The legend must name the pin at least once, unless each picture is named above it.
    if !current.is_album
        && ghosts.iter().all(|ghost| ghost.is_minor)
        && let Some(last) = ghosts.last_mut()
    {
        last.is_minor = false;
    }
    ghosts
}

impl PinnedResults {
    /// Forgets the scenes that are no longer pinned, and returns those that are new.
    pub fn follow(&mut self, pins: &[Pin]) -> Vec<Scene> {
        self.0.retain(|(scene, _)| pins.iter().any(|pin| pin.scene == *scene));
        let known = self.0.len();
        for pin in pins {
            if self.0.iter().all(|(scene, _)| *scene != pin.scene) {
                self.0.push((pin.scene.clone(), Board::default()));
            }
        }
        self.0[known..].iter().map(|(scene, _)| scene.clone()).collect()
    }

    /// The failed scenes are then computed again, as when the data that they lacked have arrived.
    pub fn forget_failed(&mut self) {
        self.0.retain(|(_, board)| board.latest.report.error.is_none());
    }

    /// Takes the board of a scene that is still pinned.
    pub fn keep(&mut self, board: Board) {
        if let Some((_, kept)) = self.0.iter_mut().find(|(scene, _)| *scene == board.latest.scene) {
            *kept = board;
        }
    }

    fn pinned(&self, pin: &Pin, current: &Placed) -> Option<&Figure> {
        let (_, board) = self.0.iter().find(|(scene, _)| *scene == pin.scene)?;
        Some(&board.find(&current.figure.id).filter(|pinned| suits(pinned, current))?.figure)
    }

    /// The figure with the ghosts beneath its own marks.
    pub fn beneath(&self, placed: &Placed, pins: &[Pin]) -> Figure {
        let mut figure = (*placed.figure).clone();
        for pin in pins.iter().rev() {
            let Some(pinned) = self.pinned(pin, placed) else { continue };
            let ghosts = ghosts(pinned, &placed.figure, pin);
            if ghosts.is_empty() {
                continue;
            }
            figure.y.range = figure.y.range.including(pinned.y.range.low).including(pinned.y.range.high);
            figure.editable = figure.editable.map(|mark| mark + ghosts.len());
            // A pinned picture has a place of its own, after the others.
            let place = if figure.is_album { figure.marks.len() } else { 0 };
            figure.marks.splice(place..place, ghosts);
        }
        figure
    }
}

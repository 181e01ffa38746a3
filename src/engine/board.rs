//! The results on the page, each with the scene that it belongs to.

use std::sync::Arc;

use crate::figure::Figure;
use crate::report::{Completeness, Report};
use crate::scene::Scene;
use crate::stats::numeric::distinct;

const MOST_LEADING: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Computed {
    pub scene: Scene,
    pub report: Report,
}

#[derive(Clone)]
pub struct Placed {
    pub figure: Arc<Figure>,
    pub scene: Arc<Scene>,
    /// Whether it comes from a shortcut, and will change.
    pub is_provisional: bool,
    /// Whether it is left over from before the latest report.
    pub is_left_over: bool,
}

#[derive(Clone, Default)]
pub struct Board {
    pub figures: Vec<Placed>,
    /// The latest report, without its figures.
    pub latest: Arc<Computed>,
}

/// The ids of the figures that a link's `figure` puts first.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrangement {
    /// The first few named figures, or else the main one. These are large.
    pub leading: Vec<String>,
    /// The other named ones.
    pub following: Vec<String>,
}

impl Computed {
    /// Whether it is all that there is to say of this scene, and so is fit to be saved.
    pub fn is_final_for(&self, scene: &Scene) -> bool {
        self.scene == *scene && self.report.is_final()
    }
}

impl Board {
    /// Whatever an unfinished or failed report lacks stays from before, so that nothing jumps or goes blank.
    pub fn show(&mut self, Computed { scene, mut report }: Computed) {
        let is_provisional = report.completeness == Completeness::Provisional;
        let shared = Arc::new(scene.clone());
        let place = |figure| Placed {
            figure: Arc::new(figure),
            scene: Arc::clone(&shared),
            is_provisional,
            is_left_over: false,
        };
        let earlier = std::mem::replace(&mut self.figures, report.figures.drain(..).map(place).collect());
        if scene.is_like(&self.latest.scene) && (!report.is_final() || report.error.is_some()) {
            for (place, placed) in earlier.into_iter().enumerate() {
                if self.find(&placed.figure.id).is_none() {
                    self.figures.insert(place.min(self.figures.len()), Placed { is_left_over: true, ..placed });
                }
            }
            for hint in &self.latest.report.hints {
                if report.hints.iter().all(|new| new.key != hint.key) {
                    report.hints.push(hint.clone());
                }
            }
        }
        self.latest = Arc::new(Computed { scene, report });
    }

    pub fn find(&self, id: &str) -> Option<&Placed> {
        self.figures.iter().find(|placed| placed.figure.id == id)
    }

    /// The figures that a link's `figure` names, by id or by kind, in the link's order.
    pub fn named(&self, wanted: &str) -> Vec<String> {
        let matches = |name| self.figures.iter().filter(move |placed| placed.figure.is_named(name));
        distinct(wanted.split(',').flat_map(matches).map(|placed| placed.figure.id.clone()))
    }

    /// The ids of all the figures, each picture once. The first is the main one.
    pub fn ids(&self) -> Vec<String> {
        self.figures
            .iter()
            .filter(|placed| !placed.figure.is_duplicate)
            .map(|placed| placed.figure.id.clone())
            .collect()
    }

    pub fn arranged(&self, wanted: &str) -> Arrangement {
        let mut leading = self.named(wanted);
        let following = leading.split_off(leading.len().min(MOST_LEADING));
        if leading.is_empty() {
            leading.extend(self.figures.first().map(|main| main.figure.id.clone()));
        }
        Arrangement { leading, following }
    }
}

impl Arrangement {
    pub fn has(&self, id: &str) -> bool {
        self.leading.iter().chain(&self.following).any(|own| own == id)
    }
}

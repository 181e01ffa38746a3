//! The results on the page, each with the scene that it belongs to.

use std::sync::Arc;

use crate::figure::Figure;
use crate::report::{Completeness, Report};
use crate::scene::Scene;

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

    /// The ids of the figures to show. A link's `figure` picks some and orders them, by id or by kind.
    pub fn chosen(&self, wanted: &str) -> Vec<String> {
        let mut picked: Vec<String> = Vec::new();
        for name in wanted.split(',') {
            for Placed { figure, .. } in &self.figures {
                if figure.is_named(name) && !picked.contains(&figure.id) {
                    picked.push(figure.id.clone());
                }
            }
        }
        if picked.is_empty() { self.figures.iter().map(|placed| placed.figure.id.clone()).collect() } else { picked }
    }
}

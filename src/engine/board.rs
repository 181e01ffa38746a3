//! The results on the page, each with the scene that it belongs to.

use std::sync::Arc;

use crate::figure::{Figure, Size};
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

/// The ids of the figures to show.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrangement {
    /// The first few named figures, or else the main one. These are large, whatever their own size.
    pub leading: Vec<String>,
    /// Those, and any others that are large by nature.
    pub large: Vec<String>,
    /// The panels of each kind, which share a card.
    pub grids: Vec<Grid>,
    pub small: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    pub kind: String,
    pub panels: Vec<String>,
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

    /// The ids of the figures to show: the named ones, and then the others if those are wanted too or none is named.
    pub fn chosen(&self, wanted: &str, with_others: bool) -> Vec<String> {
        let named = self.named(wanted);
        let others = if with_others || named.is_empty() { &self.figures[..] } else { &[] };
        distinct(named.into_iter().chain(others.iter().map(|placed| placed.figure.id.clone())))
    }

    pub fn arranged(&self, wanted: &str, with_others: bool) -> Arrangement {
        let chosen = self.chosen(wanted, with_others);
        let leading = chosen.iter().take(self.named(wanted).len().clamp(1, MOST_LEADING)).cloned().collect();
        let mut all = Arrangement { leading, large: Vec::new(), grids: Vec::new(), small: Vec::new() };
        for Placed { figure, .. } in chosen.iter().filter_map(|id| self.find(id)) {
            let id = figure.id.clone();
            if all.leading.contains(&id) || figure.size.is_large() {
                all.large.push(id);
            } else if figure.size != Size::Panel {
                all.small.push(id);
            } else if let Some(grid) = all.grids.iter_mut().find(|grid| grid.kind == figure.kind()) {
                grid.panels.push(id);
            } else {
                all.grids.push(Grid { kind: figure.kind().to_owned(), panels: vec![id] });
            }
        }
        all
    }
}

impl Arrangement {
    pub fn panels(&self, kind: &str) -> Vec<String> {
        self.grids.iter().filter(|grid| grid.kind == kind).flat_map(|grid| grid.panels.clone()).collect()
    }
}

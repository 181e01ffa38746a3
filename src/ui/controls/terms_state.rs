//! The regression's formula and the columns that it can draw on, for the controls that change them.

use estimator_lab::data::Formula;
use estimator_lab::data::keys::{SOURCE, Source};
use estimator_lab::fitting::Line;
use estimator_lab::report::Preview;
use estimator_lab::text::Change;
use leptos::prelude::*;

use super::binding::Binding;
use crate::ui::scene_state::SceneState;

#[derive(Clone, Copy)]
pub struct TermsState {
    scene: SceneState,
    /// The preview of the table or, for generated data, of their two columns.
    pub preview: Memo<Preview>,
    /// The formula as the scene has it now, without waiting for a result.
    pub formula: Memo<Formula>,
}

impl TermsState {
    pub fn new(Binding { scene, results, .. }: Binding) -> Self {
        let read = results.preview();
        let preview = Memo::new(move |_| match scene.value(&SOURCE) {
            Source::Generated => Preview::of_pair(Line::PREDICTOR, Line::RESPONSE),
            _ => read.get(),
        });
        let formula = Memo::new(move |_| {
            let roles = scene.lab.get().roles;
            preview.with(|preview| match scene.value(roles.terms_key()).as_str() {
                "" if !roles.is_regression => Formula::default(),
                "" => preview.formula.clone(),
                text => {
                    Formula::read(text, &preview.names, |column| !preview.numeric.contains(&column)).unwrap_or_default()
                }
            })
        });
        Self { scene, preview, formula }
    }

    pub fn response(self) -> String {
        self.preview
            .with(|preview| Some(preview.names[preview.selection.as_ref()?.variable].clone()))
            .unwrap_or_default()
    }

    /// The list is empty where the levels are too many.
    pub fn levels(self, column: &str) -> Vec<String> {
        self.preview.with(|preview| preview.levels_of(column).to_vec())
    }

    pub fn changes(self, change: impl FnOnce(Formula) -> Formula) -> Vec<Change> {
        untrack(|| {
            let formula = self.formula.get();
            formula.changes_to(&change(formula.clone()), &self.response(), &self.scene.settings.get())
        })
    }

    pub fn change(self, change: impl FnOnce(Formula) -> Formula) {
        self.scene.change(self.changes(change));
    }
}

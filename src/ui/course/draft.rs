//! The step of a draft that is being written, and the changes to it. Each is stored at once.

use estimator_lab::scene::Mode;
use estimator_lab::scene::lesson::{Lesson, Step};
use estimator_lab::text::Change;
use leptos::prelude::*;

use crate::ui::app_state::AppState;
use crate::ui::lessons::Position;

#[derive(Clone, Copy)]
pub struct Draft {
    pub app: AppState,
}

/// The scene on the screen as a step, with its columns named.
pub fn current_step(AppState { scene, .. }: AppState) -> Step {
    Step::of(&scene.stated())
}

impl Draft {
    pub fn read<T: Default>(self, read: impl FnOnce(&Position) -> T) -> T {
        self.app.lessons.position().as_ref().map(read).unwrap_or_default()
    }

    /// `edit` is also given the step's place, from 0.
    pub fn edit(self, edit: impl FnOnce(&mut Lesson, usize)) {
        let lessons = self.app.lessons;
        if let Some(Position { id, number, .. }) = untrack(|| lessons.position()) {
            lessons.shelf.edit(&id, |lesson| edit(lesson, number - 1));
        }
    }

    pub fn edit_step(self, edit: impl FnOnce(&mut Step)) {
        self.edit(|lesson, place| edit(&mut lesson.steps[place]));
    }

    /// Changes the step's link and the screen alike.
    pub fn show(self, change: Change) {
        self.edit_step(|step| step.link = step.scene().with([change.clone()]).link());
        self.app.scene.replace(self.app.scene.now().with([change]));
    }

    /// `rearrange` is given the step's place, and returns that of the step to show next.
    pub fn rearrange(self, rearrange: impl FnOnce(&mut Vec<Step>, usize) -> usize) {
        let lessons = self.app.lessons;
        let mut next = 0;
        self.edit(|lesson, place| next = rearrange(&mut lesson.steps, place));
        lessons.shelf.revision.update(|revision| *revision += 1);
        lessons.open(&self.read(|at| at.id.clone()), next + 1, Mode::Edit);
    }

    /// Whether the scene on the screen is no longer the step's.
    pub fn has_strayed(self) -> bool {
        self.read(|at| !at.step().scene().agrees_with(&self.app.scene.get().by_itself()))
    }

    pub fn keep_scene(self) {
        let kept = current_step(self.app);
        self.edit(|lesson, place| {
            // How a table is read holds for every step on it.
            let (before, after) = (lesson.steps[place].scene(), kept.scene());
            if before.is_on_sheet_of(&after) {
                lesson.revise_sheet(&after, &|step| step.amended(&before, &after));
            }
            lesson.steps[place].link = kept.link;
        });
        self.app.lessons.reopen(Mode::Edit);
    }
}

//! The answers files that a lecturer has opened. They are held for the visit, and never stored.

use std::sync::Arc;

use estimator_lab::engine::AnswersFile;
use estimator_lab::note;
use estimator_lab::scene::lesson::{HandedIn, QuestionMatching};
use estimator_lab::scene::{Mode, PageKey, Scene};
use estimator_lab::text::Outcome;
use leptos::prelude::*;

use super::app_signal::State;
use super::files;
use super::scene_state::SceneState;
use super::shelf::{Entry, Shelf};
use super::words::language;

#[derive(Clone, Default)]
pub struct AnswersFiles {
    /// The id of the lesson that they are for.
    pub lesson: String,
    pub files: Arc<Vec<AnswersFile>>,
}

#[derive(Clone, Copy)]
pub struct ClassFiles {
    scene: SceneState,
    shelf: Shelf,
    pub pile: State<AnswersFiles>,
}

async fn read(file: web_sys::File) -> AnswersFile {
    let text = if file.size() > HandedIn::MOST_BYTES as f64 { None } else { files::text_of(&file).await };
    (file.name(), HandedIn::read(&text.unwrap_or_default()))
}

impl ClassFiles {
    pub fn new(scene: SceneState, shelf: Shelf) -> Self {
        Self { scene, shelf, pile: State::default() }
    }

    fn is_open(self) -> bool {
        self.scene.mode.get_untracked() == Mode::Class
    }

    pub async fn wants(self, all: &[web_sys::File]) -> bool {
        for file in all {
            if self.is_open() || HandedIn::is_one(&files::start_of(file).await) {
                return true;
            }
        }
        false
    }

    /// The one whose questions most of the files answer. Of equals, a draft.
    async fn lesson_of(self, files: &[AnswersFile]) -> Outcome<String> {
        self.shelf.load_built_in().await;
        let sound = || files.iter().filter_map(|(_, file)| file.as_ref().ok());
        let fit = |entry: Entry| {
            let lesson = entry.lesson.ok()?;
            let fits = sound().take(25).filter_map(|file| QuestionMatching::between(&file.lesson, &lesson));
            Some((fits.map(|fit| fit.likeness).reduce(|sum, more| sum + more)?, entry.id))
        };
        let entries = [self.shelf.own, self.shelf.built_in].map(|entries| entries.get_untracked()).concat();
        let best = entries.into_iter().rev().filter_map(fit).max_by_key(|&(likeness, _)| likeness);
        best.map(|(_, id)| id).ok_or_else(|| match sound().next() {
            Some(file) => note!("no-data.lesson-of-answers", file.lesson.title.in_language(untrack(language))),
            None => {
                files.iter().filter_map(|(_, file)| file.clone().err()).next().unwrap_or(note!("damaged-file.answers"))
            }
        })
    }

    /// The files join those that are here for the same lesson.
    pub async fn take(self, all: Vec<web_sys::File>) -> Outcome<()> {
        let mut files = Vec::new();
        for file in all {
            files.push(read(file).await);
        }
        let lesson = if self.is_open() {
            self.scene.now().page(PageKey::Lesson).to_owned()
        } else {
            self.lesson_of(&files).await?
        };
        let earlier = self.pile.get_untracked();
        if earlier.lesson == lesson {
            files.splice(0..0, earlier.files.iter().cloned());
        }
        if !self.is_open() {
            self.scene.open(Scene::default().with([PageKey::Lesson.to(&lesson), Mode::Class.enter()]));
        }
        self.pile.set(AnswersFiles { lesson, files: Arc::new(files) });
        Ok(())
    }
}

//! The lessons at hand: the app's own, and the drafts and received ones that this browser keeps.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::loading::with_screens;
use estimator_lab::scene::lesson::{Homework, Lesson, QuestionMatching, stable_hash};
use estimator_lab::text::Outcome;
use leptos::prelude::*;

use super::app_signal::State;
use super::host::{host, load_text};
use super::storage;

const LESSON: &str = "lesson.";
const HOMEWORK: &str = "answers.";
const DRAFT: &str = "draft-";
const RECEIVED: &str = "received-";

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub id: String,
    pub lesson: Outcome<Arc<Lesson>>,
}

#[derive(Clone, Copy, Default)]
pub struct Shelf {
    pub built_in: State<Vec<Entry>>,
    pub has_failed: State<bool>,
    /// The drafts from the oldest on, then the received ones.
    pub own: State<Vec<Entry>>,
    homework: State<BTreeMap<String, Homework>>,
    /// Counts the times that a lesson or its answers changed other than by typing in it.
    pub revision: State<usize>,
}

pub fn is_draft(id: &str) -> bool {
    id.starts_with(DRAFT)
}

pub fn is_received(id: &str) -> bool {
    id.starts_with(RECEIVED)
}

/// Whether only this browser has it.
pub fn is_own(id: &str) -> bool {
    is_draft(id) || is_received(id)
}

fn store(name: &str, text: &str) {
    storage::store(name, text);
    host().persist();
}

/// Whether the browser has refused to store the lesson with this id, or the answers to it.
pub fn is_unsaved(id: &str) -> bool {
    [LESSON, HOMEWORK].iter().any(|kind| storage::is_unsaved(&format!("{kind}{id}")))
}

impl Shelf {
    pub fn start() -> Self {
        let shelf = Self::default();
        let read = move || with_screens(move || shelf.read_stored());
        read();
        // It fires for what other tabs store.
        window_event_listener_untyped("storage", move |_| read());
        shelf
    }

    fn read_stored(self) {
        storage::try_again();
        let entry = |id: String| {
            let lesson = Lesson::read_draft(&storage::stored(&format!("{LESSON}{id}"))?);
            Some(Entry { id, lesson: lesson.map(Arc::new) })
        };
        let stored: Vec<Entry> = storage::stored_under(LESSON).into_iter().filter_map(entry).collect();
        let homework = |id: String| {
            let homework = serde_json::from_str(&storage::stored(&format!("{HOMEWORK}{id}"))?).ok()?;
            Some((id, homework))
        };
        let homework = storage::stored_under(HOMEWORK).into_iter().filter_map(homework).collect();
        if self.own.with_untracked(|own| *own != stored) || self.homework.with_untracked(|known| *known != homework) {
            self.own.set(stored);
            self.homework.set(homework);
            self.revision.update(|revision| *revision += 1);
        }
    }

    /// Loads the built-in lessons, unless they are here already.
    pub async fn load_built_in(self) {
        if !self.built_in.with_untracked(Vec::is_empty) {
            return;
        }
        let text = load_text("lessons.json").await;
        let files: Option<Vec<(String, String)>> = text.and_then(|text| serde_json::from_str(&text).ok());
        self.has_failed.set(files.is_none());
        let entry = |(id, text): (String, String)| Entry { id, lesson: Lesson::read_draft(&text).map(Arc::new) };
        self.built_in.set(files.into_iter().flatten().map(entry).collect());
    }

    pub fn entry(self, id: &str) -> Option<Entry> {
        let entries = if is_own(id) { self.own } else { self.built_in };
        entries.with(|entries| entries.iter().find(|entry| entry.id == id).cloned())
    }

    pub fn lesson(self, id: &str) -> Option<Arc<Lesson>> {
        self.entry(id)?.lesson.ok()
    }

    pub fn drafts(self) -> Vec<Entry> {
        self.own.with(|own| own.iter().filter(|entry| is_draft(&entry.id) && entry.lesson.is_ok()).cloned().collect())
    }

    pub fn put(self, id: &str, lesson: Lesson) {
        store(&format!("{LESSON}{id}"), &lesson.write());
        self.own.update(|own| {
            own.retain(|entry| entry.id != id);
            own.push(Entry { id: id.to_owned(), lesson: Ok(Arc::new(lesson)) });
            own.sort_by(|a, b| a.id.cmp(&b.id));
        });
    }

    /// Returns the new draft's id.
    pub fn add_draft(self, lesson: Lesson) -> String {
        let id = format!("{DRAFT}{:x}", js_sys::Date::now() as u64);
        self.put(&id, lesson);
        id
    }

    /// Returns its id, which is the same for the same lesson, so that opening it again keeps the answers.
    pub fn receive(self, lesson: Lesson) -> String {
        let id = format!("{RECEIVED}{:08x}", stable_hash(&lesson.write()));
        if let Some(carried) = untrack(|| self.carried_into(&id, &lesson)) {
            self.edit_homework(&id, |homework| *homework = carried);
        }
        self.put(&id, lesson);
        id
    }

    /// For a lesson that is new here, the answers to the version of it that was worked on last.
    fn carried_into(self, id: &str, lesson: &Lesson) -> Option<Homework> {
        let received = self.own.get().into_iter().filter(|entry| is_received(&entry.id));
        let carried = |entry: Entry| {
            let homework = self.homework.with(|all| all.get(&entry.id).cloned())?;
            Some(QuestionMatching::between(&*entry.lesson.ok()?, lesson)?.carry(&homework))
        };
        if self.entry(id).is_none() {
            received.filter_map(carried).max_by_key(|homework| homework.changed)
        } else {
            None
        }
    }

    /// The answers from previewing a draft go, since they may no longer fit it.
    pub fn edit(self, id: &str, edit: impl FnOnce(&mut Lesson)) {
        if let Some(mut lesson) = untrack(|| self.lesson(id)).map(Arc::unwrap_or_clone) {
            edit(&mut lesson);
            self.put(id, lesson);
            self.forget_homework(id);
        }
    }

    pub fn remove(self, id: &str) {
        storage::unstore(&format!("{LESSON}{id}"));
        self.own.update(|own| own.retain(|entry| entry.id != id));
        self.forget_homework(id);
    }

    pub fn homework(self, id: &str) -> Homework {
        self.homework.with(|all| all.get(id).cloned().unwrap_or_default())
    }

    pub fn edit_homework(self, id: &str, edit: impl FnOnce(&mut Homework)) {
        self.homework.update(|all| {
            let homework = all.entry(id.to_owned()).or_default();
            edit(homework);
            homework.changed = js_sys::Date::now() as u64;
            if homework.begun == 0 {
                homework.begun = homework.changed;
            }
            store(&format!("{HOMEWORK}{id}"), &serde_json::to_string(homework).expect("strings always serialise"));
        });
    }

    fn forget_homework(self, id: &str) {
        storage::unstore(&format!("{HOMEWORK}{id}"));
        self.homework.maybe_update(|all| all.remove(id).is_some());
    }
}

//! Where the link is in a lesson, and the ways on from there.

use std::sync::Arc;

use super::loading::with_screens;
use estimator_lab::data::packing::pack;
use estimator_lab::labs::LABS;
use estimator_lab::msg;
use estimator_lab::part::{Part, Screens};
use estimator_lab::scene::lesson::{Homework, Lesson, Step, Wording};
use estimator_lab::scene::{Mode, PageKey, Scene};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::links::LONGEST_PACKED;
use super::scene_state::SceneState;
use super::shelf::{self, Shelf};
use super::store::DataStore;
use super::widgets::{button, group, paragraph, when};
use super::words::{language, saying, t};
use super::{address, toast};

#[derive(Clone, Copy)]
pub struct Lessons {
    scene: SceneState,
    pub shelf: Shelf,
}

#[derive(Clone, PartialEq)]
pub struct Position {
    pub id: String,
    pub lesson: Arc<Lesson>,
    /// Steps are numbered from 1.
    pub number: usize,
}

impl Position {
    pub fn step(&self) -> &Step {
        &self.lesson.steps[self.number - 1]
    }
}

pub fn title_of(lesson: &Lesson) -> String {
    Some(lesson.title.in_language(language()).to_owned())
        .filter(|title| !title.is_empty())
        .unwrap_or(t("ui.untitled").get())
}

pub fn unsaved() -> AnyView {
    paragraph("note error", t("ui.lesson-not-stored"))
}

/// The address of a lesson's start, in the language that the link names.
pub fn address_of(scene: SceneState, id: &str) -> String {
    let start = Scene::default().with([PageKey::Lesson.to(id), PageKey::Language.to(&scene.page(PageKey::Language))]);
    format!("#{}", start.link())
}

impl Lessons {
    /// Loads the app's lessons whenever they are wanted and missing, and gives a link that only names one its scene.
    pub fn start(scene: SceneState, shelf: Shelf, store: DataStore) -> Self {
        let lessons = Self { scene, shelf };
        let load_if_wanted = move || {
            let id = scene.page(PageKey::Lesson);
            if !id.is_empty() && !shelf::is_own(&id) {
                spawn_local(Screens::run(shelf.load_built_in()));
            }
        };
        Effect::new(load_if_wanted);
        window_event_listener(leptos::ev::online, move |_| load_if_wanted());
        with_screens(move || {
            Effect::new(move || lessons.arrive());
            let id = Memo::new(move |_| scene.page(PageKey::Lesson));
            Effect::new(move || spawn_local(lessons.put_in_address(id.get(), store)));
        });
        lessons
    }

    /// A received lesson is in no other browser, unless its address holds it.
    async fn put_in_address(self, id: String, store: DataStore) {
        let is_wanted = || shelf::is_received(&id) && !address::carries_lesson(&id);
        let Some(lesson) = untrack(|| self.shelf.lesson(&id)) else { return };
        if !is_wanted() {
            return;
        }
        let text = store.enclosed(&lesson).await.write();
        if text.len() <= LONGEST_PACKED && is_wanted() {
            address::carry_lesson(&id, pack(&text));
            address::replace(&self.scene.now());
        }
    }

    fn arrive(self) {
        let Self { scene, shelf } = self;
        let id = scene.page(PageKey::Lesson);
        let is_awaited = !shelf::is_own(&id) && shelf.built_in.with(Vec::is_empty);
        if id.is_empty() || scene.mode.get() == Mode::Lessons || is_awaited {
            return;
        }
        match self.step_scene(0) {
            Some(_) if scene.mode.get() == Mode::Edit && !shelf::is_draft(&id) => {
                scene.replace(scene.now().with([Mode::Lesson.enter()]));
            }
            Some(first) if scene.page(PageKey::Lab).is_empty() => scene.replace(first),
            Some(_) => {}
            None => {
                let fault = shelf.entry(&id).and_then(|entry| entry.lesson.err());
                toast::announce(fault.map_or(msg!("ui.no-such-lesson", id), |fault| fault.message));
                scene.replace(Scene::opening(LABS[0]).with([Mode::Lessons.enter()]).in_language_of(&scene.now()));
            }
        }
    }

    /// Says that the lesson could not be loaded, or that it or the answers to it are not stored.
    pub fn failure(self) -> AnyView {
        let is_wanted = move || !shelf::is_own(&self.scene.page(PageKey::Lesson));
        let retry = move || button("try-again").on(move || spawn_local(Screens::run(self.shelf.load_built_in())));
        let shown = when(
            move || self.shelf.has_failed.get() && is_wanted(),
            move || group("note error", [paragraph("", t("ui.lessons-failed")), retry()]),
        );
        let is_unsaved = move || shelf::is_unsaved(&self.scene.page(PageKey::Lesson));
        view! { <div role="alert">{shown}{when(is_unsaved, unsaved)}</div> }.into_any()
    }

    pub fn position(self) -> Option<Position> {
        let id = self.scene.page(PageKey::Lesson);
        let lesson = self.shelf.lesson(&id)?;
        let number = self.scene.page(PageKey::Step).parse().unwrap_or(1).clamp(1, lesson.steps.len());
        Some(Position { id, lesson, number })
    }

    /// A student gets their own sample and, unless they start `afresh`, the scene that they answered on.
    fn scene_at(self, id: &str, number: usize, mode: Mode, afresh: bool) -> Option<Scene> {
        let homework = if mode == Mode::Edit { Homework::default() } else { untrack(|| self.shelf.homework(id)) };
        let given = self.shelf.lesson(id)?.scene(id, number, homework.sample_name())?;
        let answer = homework.answers.get(&number).filter(|answer| !answer.link.is_empty());
        let place = [PageKey::Lesson, PageKey::Step].map(|key| key.to(given.page(key)));
        let opened = match answer {
            Some(answer) if !afresh && mode != Mode::Present => Scene::parse(&answer.link),
            _ => given,
        };
        Some(opened.with(place).with([mode.enter()]).in_language_of(&self.scene.now()))
    }

    /// Goes back to the scene that the step begins with.
    pub fn restart(self) {
        if let Some(scene) = self.position().and_then(|at| self.scene_at(&at.id, at.number, Mode::Lesson, true)) {
            self.scene.open(scene);
        }
    }

    /// The scene so many steps on, in the current mode.
    pub fn step_scene(self, steps_on: isize) -> Option<Scene> {
        let Position { id, number, .. } = self.position()?;
        self.scene_at(&id, number.checked_add_signed(steps_on)?, self.scene.mode.get_untracked(), false)
    }

    pub fn turn(self, steps_on: isize) {
        if let Some(scene) = self.step_scene(steps_on) {
            self.scene.open(scene);
        }
    }

    pub fn open(self, id: &str, number: usize, mode: Mode) {
        if let Some(scene) = self.scene_at(id, number, mode, false) {
            self.scene.open(scene);
        }
    }

    /// The current step, met in another way.
    pub fn reopen(self, mode: Mode) {
        if let Some(Position { id, number, .. }) = self.position() {
            self.open(&id, number, mode);
        }
    }

    /// A frame has no room for the lesson's full screen.
    pub fn resume(self) {
        self.reopen(if address::is_in_frame() { Mode::Embed } else { Mode::Lesson });
    }

    pub fn answers_button(self) -> AnyView {
        when(
            move || self.has(|at| at.lesson.asks()),
            move || button("my-answers").on(move || self.reopen(Mode::Answers)),
        )
    }

    pub fn has(self, holds: impl FnOnce(&Position) -> bool) -> bool {
        self.position().as_ref().is_some_and(holds)
    }

    /// A key for `each` that changes with the step, and when a lesson changes behind the boxes that show it.
    pub fn step_key(self) -> Vec<String> {
        let key = |Position { id, number, .. }| format!("{id} {number} {} {}", self.shelf.revision.get(), language());
        self.position().map(key).into_iter().collect()
    }

    pub fn steps(self) -> AnyView {
        let number = move || self.position().map_or(0, |position| position.number);
        let count = move || self.position().map_or(0, |position| position.lesson.steps.len());
        let parts = [
            button("previous").disabled(move || number() <= 1).on(move || self.turn(-1)),
            paragraph("", saying(move || msg!("ui.step-of", number(), count()))),
            button("next").class("primary").disabled(move || number() == count()).on(move || self.turn(1)),
        ];
        group("steps", parts)
    }

    pub fn text(self, part: fn(&Position) -> &Wording) -> Signal<String> {
        let text = move || Some(part(&self.position()?).in_language(language()).to_owned());
        Memo::new(move |_| text().unwrap_or_default()).into()
    }
}

//! The list of lessons, and the panel that leads through one.

use estimator_lab::labs::LABS;
use estimator_lab::msg;
use estimator_lab::scene::lesson::{Lesson, Step, Wording};
use estimator_lab::scene::{Mode, PageKey, Scene};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::lasting::State;
use super::scene_state::SceneState;
use super::widgets::{button, each, group, paragraph, when};
use super::words::{language, said, saying, t};
use super::{host, toast};

#[derive(Clone, Copy)]
pub struct Lessons {
    scene: SceneState,
    all: State<Vec<Lesson>>,
    has_failed: State<bool>,
}

/// Where the link is in a lesson.
struct Position {
    lesson: Lesson,
    /// From 1.
    step: usize,
}

fn worded(wording: Wording) -> Signal<String> {
    Signal::derive(move || wording.in_language(language()).to_owned())
}

impl Lessons {
    /// Loads the lessons whenever they are wanted and missing, and gives a link that only names one its scene.
    pub fn start(scene: SceneState) -> Self {
        let lessons = Self { scene, all: State::default(), has_failed: State::default() };
        Effect::new(move || lessons.load_if_wanted());
        window_event_listener(leptos::ev::online, move |_| lessons.load_if_wanted());
        Effect::new(move || {
            let id = scene.page(PageKey::Lesson);
            if id.is_empty() || scene.mode.get() == Mode::Lessons || lessons.all.with(Vec::is_empty) {
                return;
            }
            match lessons.step_scene(0) {
                Some(first) if scene.page(PageKey::Lab).is_empty() => scene.replace(first),
                Some(_) => {}
                None => {
                    toast::announce(msg!("ui.no-such-lesson", id));
                    scene.replace(Scene::opening(LABS[0]).with([Mode::Lessons.enter()]).speaking_as(&scene.now()));
                }
            }
        });
        lessons
    }

    fn load_if_wanted(self) {
        if self.scene.page(PageKey::Lesson).is_empty() || !self.all.with_untracked(Vec::is_empty) {
            return;
        }
        spawn_local(async move {
            let loaded = host::load_text("lessons.json").await.and_then(|text| serde_json::from_str(&text).ok());
            self.has_failed.set(loaded.is_none());
            if let Some(all) = loaded {
                self.all.set(all);
            }
        });
    }

    pub fn failure(self) -> AnyView {
        let retry = move || button("try-again").on(move || self.load_if_wanted());
        let shown = when(
            move || self.has_failed.get(),
            move || group("note error", [paragraph("", t("ui.lessons-failed")), retry()]),
        );
        view! { <div role="alert">{shown}</div> }.into_any()
    }

    fn position(self) -> Option<Position> {
        let id = self.scene.page(PageKey::Lesson);
        let lesson = self.all.with(|all| all.iter().find(|lesson| lesson.id == id).cloned())?;
        let step = self.scene.page(PageKey::Step).parse().unwrap_or(1).clamp(1, lesson.steps.len().max(1));
        Some(Position { lesson, step })
    }

    /// The scene so many steps on: presented or embedded, if the current scene is, and in its language.
    pub fn step_scene(self, steps_on: isize) -> Option<Scene> {
        let Position { lesson, step } = self.position()?;
        let current = self.scene.now();
        let scene = lesson.scene(step.checked_add_signed(steps_on)?)?;
        Some(scene.with([PageKey::Mode.to(current.page(PageKey::Mode))]).speaking_as(&current))
    }

    pub fn turn(self, steps_on: isize) {
        if let Some(scene) = self.step_scene(steps_on) {
            self.scene.open(scene);
        }
    }

    pub fn index(self) -> AnyView {
        let card = move |lesson: Lesson| {
            let start = Scene::default()
                .with([PageKey::Lesson.to(&lesson.id), PageKey::Language.to(&self.scene.page(PageKey::Language))]);
            view! {
                <li class="card">
                    <h3><a href=format!("#{}", start.link())>{worded(lesson.title)}</a></h3>
                    <p>{worded(lesson.summary)}</p>
                    <p class="help">{said(msg!("ui.steps", lesson.steps.len()))}" · "{worded(lesson.credit)}</p>
                </li>
            }
        };
        view! {
            <main class="lessons" tabindex="-1">
                <h2>{t("lab.lessons")}</h2>
                <p>{t("ui.lessons-intro")}</p>
                {self.failure()}
                <ul>{move || self.all.get().into_iter().map(card).collect_view()}</ul>
            </main>
        }
        .into_any()
    }

    pub fn steps(self) -> AnyView {
        let step = move || self.position().map_or(0, |position| position.step);
        let count = move || self.position().map_or(0, |position| position.lesson.steps.len());
        let parts = [
            button("previous").disabled(move || step() <= 1).on(move || self.turn(-1)),
            paragraph("", saying(move || msg!("ui.step-of", step(), count()))),
            button("next").class("primary").disabled(move || step() == count()).on(move || self.turn(1)),
        ];
        group("steps", parts)
    }

    fn text(
        self,
        part: impl for<'l> Fn(&'l Lesson, &'l Step) -> Option<&'l Wording> + Send + Sync + 'static,
    ) -> Signal<String> {
        let text = move || {
            let Position { lesson, step } = self.position()?;
            Some(part(&lesson, lesson.steps.get(step - 1)?)?.in_language(language()).to_owned())
        };
        Memo::new(move |_| text().unwrap_or_default()).into()
    }

    pub fn question(self) -> Signal<String> {
        self.text(|_, step| Some(&step.question))
    }

    /// `controls` makes those that the step names.
    pub fn panel(self, controls: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
        let scene = self.scene;
        let passage = |class: &'static str, title: &'static str, text: Signal<String>| {
            when(
                move || !text.get().is_empty(),
                move || view! { <div class=class><h3>{t(title)}</h3><p>{text}</p></div> }.into_any(),
            )
        };
        let leave = move || {
            scene.change([PageKey::Lesson, PageKey::Step, PageKey::Controls, PageKey::Figure].map(PageKey::reset))
        };
        view! {
            <aside class="side" aria-label=t("lab.lessons")>
                <section class="panel">
                    <h2 tabindex="-1">{self.text(|lesson, _| Some(&lesson.title))}</h2>
                    {self.failure()}
                    {self.steps()}
                    <p class="question" aria-live="polite">{self.question()}</p>
                    {each(move || vec![scene.page(PageKey::Controls)], move |_| controls())}
                    {passage("passage", "ui.what-to-notice", self.text(|_, step| Some(&step.notice)))}
                    {passage("passage printed", "ui.printed", self.text(|_, step| step.printed.as_ref()))}
                    {button("open-in-lab").class("wide").on(leave)}
                    <p class="help">{self.text(|lesson, _| Some(&lesson.credit))}</p>
                </section>
            </aside>
        }
        .into_any()
    }
}

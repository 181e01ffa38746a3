//! The list of lessons, and the panel that leads through one.

use estimator_lab::labs::lesson::{Lesson, Step, Wording};
use estimator_lab::labs::{LABS, Scene};
use estimator_lab::msg;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::app::{App, app, t};
use super::widgets::{button, each, group, paragraph, when};
use super::{address, host, present};

/// The lesson in the link, and its step from 1.
pub fn current() -> Option<(Lesson, usize)> {
    let id = app().key("lesson");
    let lesson = app().lessons.with(|lessons| lessons.iter().find(|lesson| lesson.id == id).cloned())?;
    let step = app().key("step").parse().unwrap_or(1).clamp(1, lesson.steps.len().max(1));
    Some((lesson, step))
}

pub fn said(wording: Wording) -> Signal<String> {
    Signal::derive(move || wording.in_language(app().language.get()).to_owned())
}

/// Loads the lessons when they are first wanted, and gives a link that only names one its scene.
pub fn follow(app: App) {
    let is_wanted = Memo::new(move |_| !app.key("lesson").is_empty());
    Effect::new(move || {
        if is_wanted.get() && app.lessons.with_untracked(Vec::is_empty) {
            spawn_local(async move {
                match host::load_text("lessons.json").await.and_then(|text| serde_json::from_str(&text).ok()) {
                    Some(lessons) => app.lessons.set(lessons),
                    None => app.announce(msg!("note.not-loaded")),
                }
            });
        }
    });
    Effect::new(move || {
        if !["", "all"].contains(&app.key("lesson").as_str()) && app.lessons.with(|lessons| !lessons.is_empty()) {
            match current().and_then(|(lesson, step)| lesson.scene(step)) {
                Some(scene) if app.key("lab").is_empty() => address::replace(app, in_same_manner(scene)),
                Some(_) => {}
                None => {
                    app.announce(msg!("ui.no-such-lesson", app.key("lesson")));
                    address::replace(app, Scene::parse(LABS[0].opening).with("lesson", "all"));
                }
            }
        }
    });
}

/// Presented or embedded, if the current scene is, and in its language.
fn in_same_manner(scene: Scene) -> Scene {
    ["mode", "lang"]
        .into_iter()
        .filter(|key| !app().key(key).is_empty())
        .fold(scene, |scene, key| scene.with(key, &app().key(key)))
}

/// Goes so many steps on. Says whether there was such a step.
pub fn turn(by: isize) -> bool {
    let scene = current().and_then(|(lesson, step)| lesson.scene(step.checked_add_signed(by)?));
    scene.map(|scene| app().open(in_same_manner(scene))).is_some()
}

pub fn index() -> AnyView {
    let card = |lesson: Lesson| {
        let link = format!("#lesson={}", lesson.id);
        let steps = msg!("ui.steps", lesson.steps.len());
        view! {
            <li class="card">
                <h3><a href=link>{said(lesson.title)}</a></h3>
                <p>{said(lesson.summary)}</p>
                <p class="help">{move || app().say(&steps)}" · "{said(lesson.credit)}</p>
            </li>
        }
    };
    view! {
        <main class="lessons">
            <h2>{t("lab.lessons")}</h2>
            <p>{t("ui.lessons-intro")}</p>
            <ul>{move || app().lessons.get().into_iter().map(card).collect_view()}</ul>
        </main>
    }
    .into_any()
}

pub fn steps() -> AnyView {
    let place = || current().map_or((0, 0), |(lesson, step)| (step, lesson.steps.len()));
    let parts = [
        button("previous").disabled(move || place().0 <= 1).on(|| _ = turn(-1)),
        paragraph("", Signal::derive(move || app().say(&msg!("ui.step-of", place().0, place().1)))),
        button("next").class("primary").disabled(move || place().0 == place().1).on(|| _ = turn(1)),
    ];
    group("steps", parts)
}

/// One text of the current step.
pub fn of_step(part: fn(&Step) -> Option<&Wording>) -> Signal<String> {
    let text = move || {
        current().and_then(|(lesson, step)| {
            Some(part(lesson.steps.get(step - 1)?)?.in_language(app().language.get()).to_owned())
        })
    };
    Memo::new(move |_| text().unwrap_or_default()).into()
}

pub fn panel() -> AnyView {
    let of_lesson = |part: fn(Lesson) -> Wording| {
        Memo::new(move |_| current().map(|(lesson, _)| part(lesson).in_language(app().language.get()).to_owned()))
    };
    let passage = |class: &'static str, title: &'static str, text: Signal<String>| {
        when(
            move || !text.get().is_empty(),
            move || view! { <div class=class><h3>{t(title)}</h3><p>{text}</p></div> }.into_any(),
        )
    };
    let free = button("open-in-lab")
        .class("wide")
        .on(|| app().change(&[("lesson", ""), ("step", ""), ("controls", ""), ("figure", "")]));
    view! {
        <aside class="side" aria-label=t("lab.lessons")>
            <section class="panel">
                <h2>{of_lesson(|lesson| lesson.title)}</h2>
                {steps()}
                <p class="question" aria-live="polite">{of_step(|step| Some(&step.question))}</p>
                {each(|| vec![app().key("controls")], |_| present::chosen_controls())}
                {passage("passage", "ui.what-to-notice", of_step(|step| Some(&step.notice)))}
                {passage("passage printed", "ui.printed", of_step(|step| step.printed.as_ref()))}
                {free}
                <p class="help">{of_lesson(|lesson| lesson.credit)}</p>
            </section>
        </aside>
    }
    .into_any()
}

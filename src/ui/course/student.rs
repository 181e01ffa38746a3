//! Whose answers these are. Several students may take turns on one device.

use estimator_lab::msg;
use estimator_lab::scene::lesson::Homework;
use leptos::prelude::*;

use crate::ui::lessons::Lessons;
use crate::ui::widgets::{button, group, labelled, paragraph, text_box, when};
use crate::ui::words::{saying, t};

pub fn homework(lessons: Lessons) -> Homework {
    lessons.position().map(|at| lessons.shelf.homework(&at.id)).unwrap_or_default()
}

/// The boxes and the scene follow, since the answers and the sample may now be others.
pub fn edit(lessons: Lessons, edit: impl FnOnce(&mut Homework)) {
    if let Some(at) = lessons.position() {
        lessons.shelf.edit_homework(&at.id, edit);
        lessons.shelf.revision.update(|revision| *revision += 1);
        lessons.turn(0);
    }
}

pub fn awaits_name(lessons: Lessons) -> bool {
    lessons.has(|at| at.lesson.personal) && homework(lessons).name.is_empty()
}

fn someone_else(lessons: Lessons) -> AnyView {
    button("someone-else").class("quiet").on(move || edit(lessons, |homework| homework.hand_over(String::new())))
}

pub fn name_box(lessons: Lessons) -> AnyView {
    let name = Signal::derive(move || homework(lessons).name);
    let enter = move |name: String| edit(lessons, |homework| homework.sign(name));
    let entry = group("entry", [text_box("student".to_owned(), t("ui.your-name"), name, enter)]);
    let set_aside = move || {
        let said = saying(move || msg!("ui.set-aside", homework(lessons).claimable().unwrap_or_default()));
        group("note", [paragraph("", said), button("claim-answers").on(move || edit(lessons, Homework::claim))])
    };
    let can_claim = move || homework(lessons).claimable().is_some_and(|name| !name.is_empty());
    group("controls student", [labelled("student", t("ui.your-name"), entry), when(can_claim, set_aside)])
}

/// A lesson that gives each student a sample of their own needs the name first. Any other only says whose turn it is.
pub fn panel(lessons: Lessons) -> AnyView {
    let is_personal = move || lessons.has(|at| at.lesson.personal);
    let asked = move || {
        let plea = when(move || awaits_name(lessons), || paragraph("note", t("ui.name-for-sample")));
        group("controls", [name_box(lessons), plea])
    };
    let whose = move || {
        group(
            "row",
            [paragraph("help", saying(move || msg!("ui.answers-of", homework(lessons).name))), someone_else(lessons)],
        )
    };
    (when(is_personal, asked), when(move || !is_personal() && !homework(lessons).name.is_empty(), whose)).into_any()
}

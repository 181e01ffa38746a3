//! The panel in which a lecturer writes a lesson, beside the figures of the step.

use estimator_lab::scene::lesson::{Lesson, Wording};
use estimator_lab::scene::{Looks, Mode, PageKey};
use estimator_lab::stats::numeric::distinct;
use leptos::prelude::*;

use super::ask_editor;
use super::draft::{Draft, current_step};
use crate::ui::app_state::AppState;
use crate::ui::dialog::Dialog;
use crate::ui::lessons::Position;
use crate::ui::widgets::{button, checkbox, confirmed, each, fold, group, paragraph, text_area, when};
use crate::ui::words::{language, say, t};
use crate::ui::{chosen, side};

/// One text of a lesson, given the step's place.
type Field = fn(&mut Lesson, usize) -> &mut Wording;

fn field(draft: Draft, label: &'static str, rows: usize, field: Field) -> AnyView {
    let written =
        |at: &Position| field(&mut Lesson::clone(&at.lesson), at.number - 1).in_language(language()).to_owned();
    let write = move |text: String| draft.edit(|lesson, place| field(lesson, place).set(language(), &text));
    text_area(t(label).into_any(), &draft.read(written), rows, write)
}

fn about(draft: Draft) -> AnyView {
    let is_personal = Signal::derive(move || draft.read(|at| at.lesson.personal));
    let details = [
        field(draft, "ui.lesson-summary", 2, |lesson, _| &mut lesson.summary),
        field(draft, "ui.lesson-credit", 1, |lesson, _| &mut lesson.credit),
        checkbox(t("ui.personal").into_any(), is_personal, move |is_on| {
            draft.edit(|lesson, _| lesson.personal = is_on)
        }),
        paragraph("help", t("ui.personal.about")),
    ];
    let is_translated = move || draft.read(|at| at.lesson.title.0.keys().any(|other| other != language()));
    let app = [
        field(draft, "ui.lesson-title", 1, |lesson, _| &mut lesson.title),
        when(is_translated, || paragraph("help", t("ui.other-language-too"))),
        fold(t("ui.about-lesson"), false.into(), group("controls", details)),
    ];
    group("controls", app)
}

fn texts(draft: Draft) -> AnyView {
    let mut fields = vec![
        field(draft, "ui.step-question", 2, |lesson, place| &mut lesson.steps[place].question),
        field(draft, "ui.what-to-notice", 4, |lesson, place| &mut lesson.steps[place].notice),
    ];
    if draft.read(|at| !at.step().printed.0.is_empty()) {
        fields.push(field(draft, "ui.printed", 3, |lesson, place| &mut lesson.steps[place].printed));
    }
    group("controls", fields)
}

fn order(draft: Draft) -> AnyView {
    let count = move || draft.read(|at| at.lesson.steps.len());
    let number = move || draft.read(|at| at.number);
    let shift = move |by: isize| {
        draft.rearrange(|steps, place| {
            steps.swap(place, place.saturating_add_signed(by));
            place.saturating_add_signed(by)
        });
    };
    let delete = move || {
        draft.rearrange(|steps, place| {
            steps.remove(place);
            place.min(steps.len() - 1)
        });
    };
    let buttons = [
        button("earlier").disabled(move || number() <= 1).on(move || shift(-1)),
        button("later").disabled(move || number() == count()).on(move || shift(1)),
        when(move || count() > 1, move || confirmed("delete-step", delete)),
    ];
    group("buttons chips", buttons)
}

/// The figures are kept in the order in which they are ticked.
fn figures(draft: Draft) -> AnyView {
    let AppState { scene, results, .. } = draft.app;
    let all = move || {
        results.board.with(|board| distinct(board.ids().into_iter().chain(board.named(&scene.page(PageKey::Figure)))))
    };
    let ticked = move || results.board.with(|board| board.named(&scene.page(PageKey::Figure)));
    let option = move |id: String| {
        let id = StoredValue::new(id);
        let title = move || results.placed(&id.get_value(), |placed| say(&placed.figure.title));
        let toggle = move |is_on: bool| {
            let others = ticked().into_iter().filter(|other| *other != id.get_value());
            draft.show(PageKey::Figure.to(&others.chain(is_on.then(|| id.get_value())).collect::<Vec<_>>().join(",")));
        };
        checkbox(title.into_any(), Signal::derive(move || ticked().contains(&id.get_value())), toggle)
    };
    let hides_truth = Signal::derive(move || scene.looks.with(Looks::hides_truth));
    let app = [
        paragraph("help", t("ui.step-figures.about")),
        each(all, option),
        checkbox(t("ui.hide-truth").into_any(), hides_truth, move |is_on| draft.show(Looks::hiding_truth(is_on))),
    ];
    group("controls", app)
}

fn add_step(draft: Draft) -> AnyView {
    let is_full = move || draft.read(|at| at.lesson.steps.len() >= Lesson::MOST_STEPS);
    button("add-step").class("wide").disabled(is_full).on(move || {
        let step = current_step(draft.app);
        draft.rearrange(|steps, place| {
            steps.insert(place + 1, step);
            place + 1
        });
    })
}

pub fn panel(app: AppState) -> AnyView {
    let AppState { scene, lessons, dialogs, .. } = app;
    let draft = Draft { app };
    // The history holds steps by their numbers, which may since have been given to others.
    let listener = window_event_listener(leptos::ev::popstate, move |_| {
        if let Some(own) = lessons.step_scene(0).filter(|own| own.mode() == Mode::Edit) {
            scene.replace(own);
        }
    });
    on_cleanup(move || listener.remove());
    let renewed = |build: fn(Draft) -> AnyView| each(move || lessons.step_key(), move |_| build(draft));
    let strayed = move || {
        let keep = button("keep-scene").on(move || draft.keep_scene());
        group("note", [paragraph("", t("ui.strayed")), keep, button("undo").on(move || lessons.reopen(Mode::Edit))])
    };
    let ways_out = [
        button("preview-lesson").on(move || lessons.reopen(Mode::Lesson)),
        button("share-lesson")
            .disabled(move || draft.has_strayed())
            .on(move || dialogs.open(Dialog::Lesson(draft.read(|at| at.id.clone())))),
    ];
    let controls = chosen::choices(scene, true, move |change| draft.show(change));
    view! {
        <aside class="side editor" aria-label=t("ui.editor")>
            <section class="panel">
                <h2 tabindex="-1">{t("ui.editor")}</h2>
                {group("buttons filling", ways_out)}
                {lessons.failure()}
                {renewed(about)}
                {lessons.steps()}
                {order(draft)}
                {renewed(texts)}
                {renewed(ask_editor::fields)}
                {group("", [
                    fold(t("ui.step-figures"), false.into(), figures(draft)),
                    fold(t("ui.step-controls"), false.into(), controls),
                    fold(t("ui.change-scene"), false.into(), side::steps(app)),
                ])}
                {add_step(draft)}
                <div class="strayed" role="status">{when(move || !scene.is_moving.get() && draft.has_strayed(), strayed)}</div>
            </section>
        </aside>
    }
    .into_any()
}

//! What a step asks, as the lecturer sets it.

use estimator_lab::msg;
use estimator_lab::report::{Report, name_of_value};
use estimator_lab::scene::Scene;
use estimator_lab::scene::lesson::{Ask, AskKind, Wording};
use estimator_lab::setting::{Control, Group, Words, read_number};
use estimator_lab::text::{rounded, write_number};
use leptos::prelude::*;

use super::draft::Draft;
use crate::ui::chosen;
use crate::ui::widgets::{
    Choice, button, checkbox, dynamic, each, group, labelled, paragraph, select, text_area, text_box,
};
use crate::ui::words::{catalogue, language, said, say, saying, t};

fn read<T: Default>(draft: Draft, read: impl FnOnce(&Ask) -> T) -> T {
    draft.read(|at| at.step().ask.as_ref().map(read).unwrap_or_default())
}

fn edit(draft: Draft, edit: impl FnOnce(&mut Ask)) {
    draft.edit_step(|step| edit(step.ask.get_or_insert(Ask::of_kind(AskKind::Text))));
}

/// `label` is the key of its wording, and its id. The first entry is "".
fn menu(
    label: &'static str,
    options: Signal<Vec<Choice>>,
    value: Signal<String>,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    let all = Signal::derive(move || [vec![Choice::new("", t("ui.none").get())], options.get()].concat());
    labelled(label, t(label), group("entry", [select(label, all, value, choose)]))
}

/// `number` counts from 1.
fn option(draft: Draft, number: usize) -> AnyView {
    let unseen = |key: &str| view! { <span class="unseen">{said(msg!(key, number))}</span> }.into_any();
    let text = read(draft, |ask| ask.options[number - 1].in_language(language()).to_owned());
    let write = move |text: String| edit(draft, |ask| ask.options[number - 1].set(language(), &text));
    let is_right = Signal::derive(move || read(draft, |ask| ask.right == Some(number)));
    let remove = button("close").label(said(msg!("ui.ask.remove-option", number))).class("bare");
    let app = [
        checkbox(unseen("ui.ask.right"), is_right, move |is_on| edit(draft, |ask| ask.right = is_on.then_some(number))),
        text_area(unseen("ui.ask.option"), &text, 1, write),
        remove.on(move || edit(draft, |ask| ask.remove_option(number))),
    ];
    group("row option", app)
}

fn options(draft: Draft) -> Vec<AnyView> {
    let count = move || read(draft, |ask| ask.options.len());
    vec![
        paragraph("help", t("ui.ask.options")),
        each(
            move || vec![count().to_string()],
            move |_| group("controls", (1..=count()).map(|number| option(draft, number))),
        ),
        button("add-option").on(move || edit(draft, |ask| ask.options.push(Wording::default()))),
    ]
}

/// Each result shows with its current number, by which the lecturer can find it in the tables.
fn result(draft: Draft, label: &'static str, is_offered: fn(&Report, &str) -> bool) -> AnyView {
    let choices = move || {
        draft.app.results.with(|report| {
            let offered = report.values.iter().filter(|(name, value)| is_offered(report, name) && value.is_finite());
            let named = |code: &str, value: f64| {
                say(&msg!("series.answer", name_of_value(code, draft.app.scene.wording(), &catalogue()), value))
            };
            offered.map(|(code, &value)| Choice::new(code, named(code, value))).collect()
        })
    };
    let chosen = Signal::derive(move || read(draft, |ask| ask.value.clone()));
    menu(label, Signal::derive(choices), chosen, move |name| edit(draft, |ask| ask.value = name))
}

/// The value at which the question is checked, for one of the student's controls.
fn named_setting(draft: Draft, key: String) -> Option<AnyView> {
    let lab = draft.app.scene.lab.get();
    let setting = lab.setting(&key).filter(|setting| setting.group != Group::Unlisted)?;
    let name = draft.app.scene.worded(setting.name());
    let label = saying(move || msg!("ui.ask.at", name.get()));
    let value = Signal::derive(move || {
        read(draft, |ask| Scene::parse(&ask.at).text(setting.key).unwrap_or_default().to_owned())
    });
    let id = format!("at-{key}");
    let enter = move |text: String| edit(draft, |ask| ask.name_setting(setting, &text));
    Some(labelled(&id, label, text_box(id.clone(), label, value, enter)))
}

fn number(draft: Draft) -> Vec<AnyView> {
    const WITHIN: &str = "ui.ask.within";
    let percent = Signal::derive(move || write_number(rounded(100.0 * read(draft, Ask::tolerance), 6)));
    let enter = move |text: String| {
        let percent = read_number(text.trim_end_matches('%').trim()).filter(|percent| percent.is_finite());
        edit(draft, |ask| ask.within = percent.map(|percent| percent / 100.0));
    };
    let within = labelled(WITHIN, t(WITHIN), text_box(WITHIN.to_owned(), t(WITHIN), percent, enter));
    let controls = move || chosen::keys(draft.app.scene);
    let named = each(controls, move |key| named_setting(draft, key).into_any());
    vec![result(draft, "ui.ask.value", |_, _| true), within, paragraph("help", t("ui.ask.number.about")), named]
}

fn eye(draft: Draft) -> Vec<AnyView> {
    let scene = draft.app.scene;
    let sliders = move || {
        let lab = scene.lab.get();
        let shown = chosen::keys(scene).into_iter().filter_map(|key| lab.setting(&key));
        let sliders = shown.filter(|setting| matches!(setting.control, Control::Slider));
        sliders.map(|setting| Choice::new(setting.key, scene.worded(setting.name()).get())).collect()
    };
    let chosen = Signal::derive(move || read(draft, |ask| ask.setting.clone()));
    vec![
        menu("ui.ask.slider", Signal::derive(sliders), chosen, move |key| edit(draft, |ask| ask.setting = key)),
        result(draft, "ui.ask.error", Report::is_error_from_truth),
        paragraph("help", t("ui.ask.eye.about")),
    ]
}

pub fn fields(draft: Draft) -> AnyView {
    let kind = Signal::derive(move || read(draft, |ask| ask.kind.word().to_owned()));
    let named = |word: &&str| Choice::new(word, say(&msg!(format!("ui.ask.{word}"))));
    let choose = move |word: String| match AskKind::from_word(&word) {
        Some(kind) => edit(draft, |ask| ask.turn_into(kind)),
        None => draft.edit_step(|step| step.ask = None),
    };
    let of_kind = move |word: String| {
        let fields = match AskKind::from_word(&word) {
            Some(AskKind::Choice) => options(draft),
            Some(AskKind::Number) => number(draft),
            Some(AskKind::Eye) => eye(draft),
            Some(AskKind::Text) | None => Vec::new(),
        };
        group("controls", fields)
    };
    let lack = Memo::new(move |_| read(draft, |ask| ask.check(draft.app.scene.lab.get()).err()));
    let app = [
        menu("ui.ask", Signal::derive(move || AskKind::WORDS.iter().map(named).collect()), kind, choose),
        each(move || vec![kind.get()], of_kind),
        dynamic(move || lack.get().map(|lack| paragraph("note", said(lack.message))).into_any()),
    ];
    group("controls", app)
}

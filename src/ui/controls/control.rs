//! One setting's control, with its help and its error.

use estimator_lab::msg;
use estimator_lab::scene::Mode;
use estimator_lab::setting::{Control, Kind, OPEN_END, Preset, Words};
use estimator_lab::text::Message;
use leptos::prelude::*;

use super::binding::Binding;
use super::family::Share;
use super::{columns, family, filter, number, scenarios, study, terms};
use crate::ui::notes::error_beside;
use crate::ui::widgets::{Button, Choice, group, paragraph, text_box, when};
use crate::ui::words::{say, saying, t};

/// `share` matters only to a family.
pub fn control(bound: Binding, share: Share) -> AnyView {
    let Binding { scene, results, setting, written, .. } = bound;
    let body = match (setting.control, setting.kind) {
        (Control::Slider, Kind::Number(quantity) | Kind::Numbers(quantity, _)) => number::control(bound, quantity),
        (Control::Family, Kind::Family(families)) if share == Share::Parameters => {
            return family::control(bound, families, share);
        }
        (Control::Family, Kind::Family(families)) => family::control(bound, families, share),
        (Control::Checkbox, _) => bound
            .checkbox_row(Signal::derive(move || written.get() == true.word()), move |is_on| bound.set(is_on.word())),
        (Control::Segments, _) => group("row", [paragraph("", bound.label), bound.word_buttons("segments")]),
        (Control::Range, _) => bound.row([range(bound)]),
        (Control::Menu, _) => bound.row([menu(bound)]),
        (Control::Variable, _) => bound.row([columns::variable(bound)]),
        (Control::Split, _) => columns::split(bound),
        (Control::Weight, _) => columns::weight(bound),
        (Control::OtherColumn, _) => columns::other(bound),
        (Control::PerGroup, _) => scenarios::per_group(bound),
        (Control::Level, _) => bound.row([columns::level(bound)]),
        (Control::Focus, _) => bound.row([terms::focus_menu(bound)]),
        (Control::Scenarios, _) => scenarios::control(bound),
        (Control::Terms, _) => terms::control(bound),
        (Control::Filter, _) => filter::control(bound),
        (Control::Answers, _) => columns::answers(bound),
        (Control::Factor { values, suggestions }, _) => bound.row([study::factor(bound, values, suggestions)]),
        (Control::Measure, _) => bound.row([study::measure(bound)]),
        (Control::TextBox | Control::Slider | Control::Family, _) => {
            // In place of a rule's name, the box shows what the rule has chosen.
            let chosen = move || bound.hint.with(|hint| Some(hint.resolved.clone()).filter(|text| !text.is_empty()));
            let text = Signal::derive(move || bound.is_word().then(chosen).flatten().unwrap_or_else(|| written.get()));
            bound.row([text_box(bound.id(), bound.label, text, move |text| bound.set(&text))])
        }
    };
    let is_main = move || scene.housed.with(|all| all.iter().any(|housed| housed.is_main && housed.setting == setting));
    let explanation = move || paragraph("help boxed", scene.worded(msg!(format!("help.{}", setting.key))));
    view! {
        <div class="control" class:main=is_main data-key=setting.key>
            {body}
            {presets(bound)}
            {when(move || bound.shows_help.get(), explanation)}
            {error_beside(scene, results, setting)}
        </div>
    }
    .into_any()
}

/// A lesson or a presentation has only the controls that it names, and so none of these.
fn presets(Binding { scene, setting, .. }: Binding) -> Option<AnyView> {
    let own: Vec<&Preset> =
        scene.lab.get_untracked().presets.iter().filter(|preset| preset.beside == setting).collect();
    let chip = |preset: &'static Preset| {
        Button::labelled(t(format!("preset.{}", preset.name))).on(move || scene.change((preset.changes)()))
    };
    let is_free = matches!(scene.mode.get_untracked(), Mode::Lab | Mode::Edit);
    (is_free && !own.is_empty()).then(|| group("chips", own.into_iter().map(chip)))
}

/// An empty box is an open end.
fn range(bound: Binding) -> AnyView {
    let ends = move || {
        let written = bound.written.get();
        let (low, high) = written.split_once(';').or(written.split_once(',')).unwrap_or_default();
        [low, high].map(|end| if end == OPEN_END { String::new() } else { end.to_owned() })
    };
    let end_box = |end: usize, id: String, wording: &'static str| {
        let enter = move |text: String| {
            let mut ends = ends();
            ends[end] = text;
            // A semicolon leaves the comma free to be a decimal mark.
            bound.set(&if ends.concat().is_empty() { String::new() } else { ends.join(";") });
        };
        let label = saying(move || msg!(wording, Message::verbatim(&bound.label.get())));
        text_box(id, label, Signal::derive(move || ends()[end].clone()), enter)
    };
    group(
        "entry ends",
        [end_box(0, bound.id(), "ui.range-from"), end_box(1, format!("{}-to", bound.id()), "ui.range-to")],
    )
}

fn menu(bound: Binding) -> AnyView {
    let wording = move |value: &str| say(&Message::word(bound.setting.key, value));
    let choice = move |value: &str| {
        let resolved = bound.hint.with(|hint| hint.resolved.clone());
        let is_left_to_lab = bound.setting.unset == Some(value) && bound.written.get() == value;
        if is_left_to_lab && !resolved.is_empty() {
            Choice::new(value, say(&msg!("ui.automatic-choice", wording(&resolved))))
        } else {
            Choice::new(value, wording(value))
        }
    };
    bound.menu(Signal::derive(move || {
        bound.setting.words().filter(|word| !bound.hint.with(|hint| hint.bars(word))).map(choice).collect()
    }))
}

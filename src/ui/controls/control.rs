//! One setting's control, with its help and its error.

use estimator_lab::msg;
use estimator_lab::setting::{Control, Kind, OPEN_END, Words};
use estimator_lab::text::Message;
use leptos::prelude::*;

use super::binding::Binding;
use super::{columns, family, filter, number, scenarios, study, terms};
use crate::ui::notes::error_beside;
use crate::ui::widgets::{Choice, button, checkbox, group, help_button, labelled, paragraph, text_box, when};
use crate::ui::words::{in_lab, say, saying};

pub fn control(bound: Binding) -> AnyView {
    let Binding { scene, results, setting, label, written, .. } = bound;
    let shows_help = RwSignal::new(false);
    let help = move || help_button(label, shows_help);
    let body = match (setting.control, setting.kind) {
        (Control::Slider, Kind::Number(quantity) | Kind::Numbers(quantity, _)) => {
            number::control(bound, quantity, [help(), reset(bound)])
        }
        (Control::Family, Kind::Family(families)) => family::control(bound, families, [help(), reset(bound)]),
        (Control::Checkbox, _) => {
            let is_on = Signal::derive(move || written.get() == true.word());
            group("row", [checkbox(label.into_any(), is_on, move |is_on| bound.set(is_on.word())), help()])
        }
        (Control::Segments, _) => in_row(bound, help(), bound.word_buttons("segments")),
        (Control::Range, _) => in_row(bound, help(), range(bound)),
        (Control::Menu, _) => in_row(bound, help(), menu(bound)),
        (Control::TextBox, _) => in_row(bound, help(), typed(bound)),
        _ => of_table_or_study(bound, help()),
    };
    let explanation = move || paragraph("help", in_lab(scene.lab.get(), &format!("help.{}", setting.key)));
    let watch =
        move || scene.watched.maybe_update(|watched| std::mem::replace(watched, setting.figure) != setting.figure);
    view! {
        <div class="control" data-key=setting.key on:pointerdown=move |_| watch() on:focusin=move |_| watch()>
            {body}
            {when(move || shows_help.get(), explanation)}
            {error_beside(scene, results, setting)}
        </div>
    }
    .into_any()
}

fn in_row(bound: Binding, help: AnyView, control: AnyView) -> AnyView {
    labelled(&bound.id(), bound.label, group("entry", [help, control]))
}

fn typed(bound: Binding) -> AnyView {
    text_box(bound.id(), bound.label, bound.written.into(), move |text| bound.set(&text))
}

fn of_table_or_study(bound: Binding, help: AnyView) -> AnyView {
    match bound.setting.control {
        Control::Variable => in_row(bound, help, columns::variable(bound)),
        Control::Split => in_row(bound, help, columns::split(bound)),
        Control::Weight => columns::weight(bound, |menu| in_row(bound, help, menu)),
        Control::Level => in_row(bound, help, columns::level(bound)),
        Control::Focus => in_row(bound, help, terms::focus_menu(bound)),
        Control::Scenarios => scenarios::control(bound, help),
        Control::Terms => terms::control(bound, help),
        Control::Filter => filter::control(bound, help),
        Control::Answers => columns::answers(bound, [help, reset(bound)]),
        Control::Factor { values, suggestions } => in_row(bound, help, study::factor(bound, values, suggestions)),
        Control::Measure => in_row(bound, help, study::measure(bound)),
        _ => in_row(bound, help, typed(bound)),
    }
}

fn reset(Binding { scene, setting, label, written, .. }: Binding) -> AnyView {
    let button = button("reset").label(saying(move || msg!("ui.reset", label.get()))).class("bare");
    button.disabled(move || written.get() == setting.default).on(move || scene.change([setting.reset()]))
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

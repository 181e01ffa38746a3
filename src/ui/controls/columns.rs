//! Choosing columns of the table that was read.

use estimator_lab::data::keys::WEIGHT_KIND;
use estimator_lab::data::{Form, MOST_GROUPS, Predictor};
use estimator_lab::msg;
use estimator_lab::report::Preview;
use estimator_lab::setting::Words;
use estimator_lab::stats::weights::WeightKind;
use estimator_lab::text::Message;
use leptos::prelude::*;

use super::binding::Binding;
use crate::ui::widgets::{Button, Choice, focus, group, help_label, paragraph, select, when};
use crate::ui::words::{said, say, t};

/// The table's columns, as the last report has them.
#[derive(Clone, Copy)]
struct Columns {
    preview: Memo<Preview>,
}

impl Columns {
    fn new(bound: Binding) -> Self {
        Self { preview: bound.results.preview() }
    }

    fn names(self, pick: impl Fn(&Preview) -> Vec<usize>) -> Vec<String> {
        self.preview.with(|preview| pick(preview).into_iter().map(|column| preview.names[column].clone()).collect())
    }

    fn numeric(self) -> Vec<String> {
        self.names(|preview| preview.numeric.clone())
    }

    fn variable(self) -> String {
        self.names(|preview| preview.selection.iter().map(|selection| selection.variable).collect()).concat()
    }
}

pub fn variable(bound: Binding) -> AnyView {
    let columns = Columns::new(bound);
    // A predictor or a second variable that becomes the variable changes places with it.
    let pick = move |name: String| {
        let formula = columns.preview.with(|preview| preview.formula.clone());
        let swapped = formula
            .map(|own| if own.column == name { Predictor::new(&columns.variable(), Form::Line) } else { own.clone() });
        let roles = bound.scene.lab.get_untracked().roles;
        let mut changes = roles.naming(&name, &swapped);
        changes.extend(roles.second.filter(|key| bound.scene.value(key) == name).map(|key| key.to(columns.variable())));
        bound.scene.change(changes);
    };
    let is_regression = bound.scene.lab.get_untracked().roles.is_regression;
    let suited =
        move |preview: &Preview| [&preview.numeric[..], if is_regression { &[] } else { &preview.answers }].concat();
    let options = Signal::derive(move || columns.names(suited).into_iter().map(Choice::plain).collect());
    select(&bound.id(), options, Signal::derive(move || columns.variable()), pick)
}

/// The columns with few enough levels. A filter can bring any column down to that, so a link may name another.
pub fn split(bound: Binding) -> AnyView {
    let columns = Columns::new(bound);
    let suited = |preview: &Preview| {
        let is_variable = |column: usize| preview.selection.as_ref().is_some_and(|chosen| chosen.contains(column));
        // One more, since a missing value may be among them.
        let has_few = |column: usize| (2..=MOST_GROUPS + 1).contains(&preview.levels[column].len());
        (0..preview.names.len()).filter(|&column| has_few(column) && !is_variable(column)).collect()
    };
    let options = Memo::new(move |_| with_blank(bound, "ui.no-split", columns.names(suited)));
    when(move || options.with(Vec::len) > 1, move || bound.row([bound.menu(options.into())]))
}

/// Whole numbers may be counts or survey weights, so the first weight is not used until the user has said which.
pub fn weight(bound: Binding) -> AnyView {
    let columns = Columns::new(bound);
    let options = Signal::derive(move || with_blank(bound, "ui.no-weight", columns.numeric()));
    let pending = RwSignal::new(String::new());
    let shown = Signal::derive(move || {
        Some(bound.written.get()).filter(|own| !own.is_empty()).unwrap_or_else(|| pending.get())
    });
    let choose = move |name: String| if bound.written.get().is_empty() { pending.set(name) } else { bound.set(&name) };
    let answer = move |&kind: &WeightKind| {
        Button::labelled(said(Message::word(WEIGHT_KIND.key, kind.word()))).on(move || {
            bound.scene.change([bound.setting.written_as(pending.get()), WEIGHT_KIND.to(kind)]);
            pending.set(String::new());
            focus(&format!("#{}", bound.id()));
        })
    };
    let question = move || {
        group("note", std::iter::once(paragraph("", t("ui.which-weight"))).chain(WeightKind::ALL.iter().map(answer)))
    };
    group(
        "controls",
        [bound.row([select(&bound.id(), options, shown, choose)]), when(move || !pending.get().is_empty(), question)],
    )
}

/// It shows only where the table has another column of numbers.
pub fn other(bound: Binding) -> AnyView {
    let columns = Columns::new(bound);
    let others = move || columns.numeric().into_iter().filter(|name| *name != columns.variable()).collect();
    let is_second = bound.scene.lab.get_untracked().roles.second.is_some_and(|key| key.key == bound.setting.key);
    let options = Memo::new(move |_| with_blank(bound, if is_second { "word.none" } else { "ui.one-each" }, others()));
    when(move || options.with(Vec::len) > 1, move || bound.row([bound.menu(options.into())]))
}

pub fn level(bound: Binding) -> AnyView {
    let columns = Columns::new(bound);
    bound.menu(Signal::derive(move || with_blank(bound, "word.auto", columns.preview.get().groups)))
}

fn with_blank(bound: Binding, blank: &str, mut names: Vec<String>) -> Vec<Choice> {
    let written = bound.written.get();
    if !written.is_empty() && !names.contains(&written) {
        names.push(written);
    }
    [Choice::new("", say(&msg!(blank)))].into_iter().chain(names.into_iter().map(Choice::plain)).collect()
}

/// What was answered or corrected elsewhere. It can only be taken back here.
pub fn answers(bound: Binding) -> AnyView {
    let listed = Signal::derive(move || bound.written.get().replace('\n', ", "));
    group(
        "row",
        [help_label(bound.label, bound.shows_help), group("entry", [paragraph("", listed), bound.reset_button()])],
    )
}

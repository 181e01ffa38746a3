//! Choosing columns of the table that was read.

use estimator_lab::data::MOST_GROUPS;
use estimator_lab::msg;
use estimator_lab::report::Preview;
use leptos::prelude::*;

use super::binding::Binding;
use crate::ui::widgets::{Choice, checkbox, each, group, paragraph, select};
use crate::ui::words::say;

/// The table's columns, as the last report has them.
#[derive(Clone, Copy)]
struct Columns {
    bound: Binding,
    preview: Memo<Preview>,
}

impl Columns {
    fn new(bound: Binding) -> Self {
        Self { bound, preview: bound.results.preview() }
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

    fn terms(self) -> Vec<String> {
        self.names(|preview| preview.selection.clone().unwrap_or_default().terms)
    }

    fn choose(self, variable: &str, terms: &[String]) {
        let terms: Vec<&str> = terms.iter().map(String::as_str).collect();
        self.bound.scene.change(self.bound.scene.lab.get_untracked().roles.naming(variable, &terms));
    }
}

pub fn variable(bound: Binding) -> AnyView {
    let columns = Columns::new(bound);
    // A predictor that becomes the response changes places with it.
    let pick = move |name: String| {
        let terms: Vec<String> =
            columns.terms().into_iter().map(|term| if term == name { columns.variable() } else { term }).collect();
        columns.choose(&name, &terms);
    };
    let options = Signal::derive(move || columns.numeric().into_iter().map(Choice::plain).collect());
    select(&bound.id(), options, Signal::derive(move || columns.variable()), pick)
}

/// One of the terms in use.
pub fn term(bound: Binding) -> AnyView {
    let columns = Columns::new(bound);
    bound.menu(Signal::derive(move || columns.terms().into_iter().map(Choice::plain).collect()))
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
    bound.menu(Signal::derive(move || with_blank(bound, "ui.no-split", columns.names(suited))))
}

pub fn weight(bound: Binding) -> AnyView {
    let columns = Columns::new(bound);
    bound.menu(Signal::derive(move || with_blank(bound, "ui.no-weight", columns.numeric())))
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

pub fn terms(bound: Binding, help: AnyView) -> AnyView {
    let columns = Columns::new(bound);
    let option = move |name: String| {
        let name = StoredValue::new(name);
        let toggle = move |is_on: bool| {
            let mut terms = columns.terms();
            terms.retain(|other| *other != name.get_value());
            terms.extend(is_on.then(|| name.get_value()));
            columns.choose(&columns.variable(), &terms);
        };
        checkbox(
            name.get_value().into_any(),
            Signal::derive(move || columns.terms().contains(&name.get_value())),
            toggle,
        )
    };
    let candidates =
        move || -> Vec<String> { columns.numeric().into_iter().filter(|name| *name != columns.variable()).collect() };
    view! {
        <div role="group" aria-label=bound.label hidden=move || candidates().is_empty()>
            <div class="row"><span>{bound.label}</span>{help}</div>
            {group("columns", [each(candidates, option)])}
        </div>
    }
    .into_any()
}

/// What was answered or corrected elsewhere. It can only be taken back here.
pub fn answers(bound: Binding, tools: [AnyView; 2]) -> AnyView {
    let listed = Signal::derive(move || format!("{}: {}", bound.label.get(), bound.written.get().replace('\n', ", ")));
    group("row", [paragraph("", listed), group("entry", tools)])
}

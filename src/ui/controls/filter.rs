//! "Only rows where": a condition a column, by its levels or by a range.

use estimator_lab::data::{Filter, Test};
use estimator_lab::msg;
use estimator_lab::report::Preview;
use leptos::prelude::*;

use super::binding::Binding;
use crate::ui::widgets::{Choice, button, checkbox, each, focus, group, labelled, paragraph, select, text_box, when};
use crate::ui::words::{said, saying, t};

/// Numbers with more levels than this are a measurement, and take a range.
const MOST_CODES: usize = 8;

#[derive(Clone, Copy)]
struct Conditions {
    bound: Binding,
    filter: Memo<Filter>,
    preview: Memo<Preview>,
}

impl Conditions {
    fn test_of(self, column: &str) -> Option<Test> {
        self.filter.with(|filter| filter.test_of(column).cloned())
    }

    fn set(self, column: &str, test: Option<Test>) {
        self.bound.scene.change([self.filter.get_untracked().with(column, test)]);
    }

    fn levels(self, column: &str) -> Vec<String> {
        self.preview.with(|preview| preview.levels_of(column).to_vec())
    }

    /// For each column that has no condition yet and can have one, the test that its values all pass.
    fn offered(self) -> Vec<(String, Test)> {
        let Preview { names, levels, numeric, .. } = self.preview.get();
        let opening = |(place, (name, levels)): (usize, (String, Vec<String>))| match levels.len() {
            count if numeric.contains(&place) && !(2..=MOST_CODES).contains(&count) => {
                Some((name, Test::Between(Default::default())))
            }
            0 | 1 => None,
            _ => Some((name, Test::Among(levels))),
        };
        let all = names.into_iter().zip(levels).enumerate().filter_map(opening);
        all.filter(|(name, _)| self.test_of(name).is_none()).collect()
    }

    fn level(self, column: StoredValue<String>, level: String) -> AnyView {
        let level = StoredValue::new(level);
        let chosen =
            move || if let Some(Test::Among(levels)) = self.test_of(&column.get_value()) { levels } else { Vec::new() };
        let toggle = move |is_on: bool| {
            let mut levels = chosen();
            levels.retain(|other| *other != level.get_value());
            if is_on {
                levels.push(level.get_value());
            }
            self.set(&column.get_value(), Some(Test::Among(levels)));
        };
        checkbox(level.get_value().into_any(), Signal::derive(move || chosen().contains(&level.get_value())), toggle)
    }

    /// A link may name levels of a column that has too many to list.
    fn listed_levels(self, column: &str) -> Vec<String> {
        match (self.test_of(column), self.levels(column)) {
            (Some(Test::Among(chosen)), levels) if levels.is_empty() => chosen,
            (Some(Test::Among(_)), levels) => levels,
            _ => Vec::new(),
        }
    }

    fn ends(self, column: &str) -> Option<[String; 2]> {
        if let Some(Test::Between(ends)) = self.test_of(column) { Some(ends) } else { None }
    }

    fn end(self, column: StoredValue<String>, end: usize) -> AnyView {
        let ends = move || self.ends(&column.get_value()).unwrap_or_default();
        let enter = move |text: String| {
            let mut ends = ends();
            ends[end] = text;
            self.set(&column.get_value(), Some(Test::Between(ends)));
        };
        let id = format!("where-{end}-{}", column.get_value().replace(' ', "-"));
        let label = t(["ui.at-least", "ui.at-most"][end]);
        labelled(&id, label, text_box(id.clone(), label, Signal::derive(move || ends()[end].clone()), enter))
    }

    fn condition(self, name: String) -> AnyView {
        let column = StoredValue::new(name.clone());
        let remove = button("close").label(said(msg!("ui.remove-condition", name.as_str()))).class("bare");
        let remove = remove.on(move || {
            focus(&format!("#{}", self.bound.id()));
            self.set(&column.get_value(), None);
        });
        let levels = each(move || self.listed_levels(&column.get_value()), move |level| self.level(column, level));
        let range = move || group("range", [0, 1].map(|end| self.end(column, end)));
        view! {
            <div class="condition" role="group" aria-label=name>
                {group("row", [paragraph("", Signal::derive(move || column.get_value())), remove])}
                {group("levels", [levels])}
                {when(move || self.ends(&column.get_value()).is_some(), range)}
            </div>
        }
        .into_any()
    }
}

pub fn control(bound: Binding) -> AnyView {
    let conditions = Conditions {
        bound,
        filter: Memo::new(move |_| Filter::parse(&bound.written.get()).unwrap_or_default()),
        preview: bound.results.preview(),
    };
    let prompt = saying(|| msg!("ui.add-condition"));
    let options = Signal::derive(move || {
        let columns = conditions.offered().into_iter().map(|(name, _)| Choice::plain(name));
        [Choice::new("", prompt.get())].into_iter().chain(columns).collect()
    });
    let add = move |name: String| {
        if let Some((name, test)) = untrack(|| conditions.offered()).into_iter().find(|(own, _)| *own == name) {
            conditions.set(&name, Some(test));
        }
    };
    let columns = move || conditions.filter.get().conditions.into_iter().map(|condition| condition.column).collect();
    let menu = select(&bound.id(), options, Signal::derive(String::new), add);
    let heading = bound.row([menu]);
    group("controls", [heading, each(columns, move |column| conditions.condition(column))])
}

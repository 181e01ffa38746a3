//! "At these values of the predictors": a box or a menu for each predictor, in two settings side by side.

use estimator_lab::data::keys::{PREDICT, VERSUS};
use estimator_lab::data::{Predictor, Scenario};
use estimator_lab::msg;
use estimator_lab::scene::PageKey;
use estimator_lab::setting::Key;
use leptos::prelude::*;

use super::binding::Binding;
use super::terms_state::TermsState;
use crate::ui::widgets::{Choice, each, group, help_label, paragraph, select, text_box, unseen_label, when};
use crate::ui::words::said;

static SIDES: [(&str, &Key<String>); 2] = [("A", &PREDICT), ("B", &VERSUS)];

fn entry(Binding { scene, results, .. }: Binding, model: TermsState, column: &str, side: usize) -> AnyView {
    let (letter, key) = SIDES[side];
    let id = format!("set-{}-{}", key.key, column.replace(' ', "-"));
    let label = said(msg!("ui.value-in", column, letter));
    let column = StoredValue::new(column.to_owned());
    let stated = move || Scenario::parse(&scene.value(key)).unwrap_or_default();
    let shown = Signal::derive(move || {
        let typical = Scenario::parse(&results.hint(key).resolved).unwrap_or_default();
        column.with_value(|column| stated().value(column).or(typical.value(column)).unwrap_or_default().to_owned())
    });
    let enter = move |text: String| scene.change([key.to(stated().with(&column.get_value(), &text).to_string())]);
    if !model.formula.get().predictor(&column.get_value()).is_some_and(Predictor::is_category) {
        return text_box(id, label, shown, enter);
    }
    let options = Signal::derive(move || model.levels(&column.get_value()).into_iter().map(Choice::plain).collect());
    [unseen_label(&id, label), select(&id, options, shown, enter)].into_any()
}

pub fn control(bound: Binding) -> AnyView {
    let Binding { scene, results, .. } = bound;
    let model = TermsState::new(bound);
    let is_on = Signal::derive(move || SIDES.iter().any(|(_, key)| !scene.value(key).is_empty()));
    let toggle = move |is_on: bool| {
        let cases = SIDES.map(|(_, key)| if is_on { key.to(results.hint(key).resolved) } else { key.reset() });
        // With no view named, the one that the scene asks for opens.
        scene.change(cases.into_iter().chain([PageKey::View.reset()]));
    };
    // With its form, since a column that becomes a category needs another control.
    let keys = move || {
        model
            .formula
            .get()
            .predictors()
            .iter()
            .map(|predictor| format!("{:?} {}", predictor.form, predictor.column))
            .collect()
    };
    let row = move |key: String| {
        let column = key.split_once(' ').map_or("", |(_, column)| column);
        group(
            "scenario",
            [paragraph("", column.to_owned()), entry(bound, model, column, 0), entry(bound, model, column, 1)],
        )
    };
    let table = move || {
        let heading =
            group("scenario heading", ["", SIDES[0].0, SIDES[1].0].map(|text| paragraph("", text.to_owned())));
        group("controls", [heading, each(keys, row)])
    };
    let whole = move || [bound.checkbox_row(is_on, toggle), when(move || is_on.get(), table)];
    view! { <div hidden=move || model.formula.get().terms.is_empty() && !is_on.get()>{whole()}</div> }.into_any()
}

/// A box for each group, which is empty where the group has no value of its own.
pub fn per_group(bound: Binding) -> AnyView {
    let preview = bound.results.preview();
    let stated = move || Scenario::parse(&bound.written.get()).unwrap_or_default();
    let row = move |level: String| {
        let level = StoredValue::new(level);
        let shown = Signal::derive(move || stated().value(&level.get_value()).unwrap_or_default().to_owned());
        let enter = move |text: String| bound.set(&stated().with(&level.get_value(), text.trim()).to_string());
        let label = Signal::derive(move || format!("{}: {}", bound.label.get(), level.get_value()));
        let id = format!("{}-{}", bound.id(), level.get_value().replace(' ', "-"));
        group("row per-group", [paragraph("", level.get_value()), text_box(id, label, shown, enter)])
    };
    group(
        "controls",
        [
            group("row", [help_label(bound.label, bound.shows_help), bound.reset_button()]),
            each(move || preview.get().groups, row),
        ],
    )
}

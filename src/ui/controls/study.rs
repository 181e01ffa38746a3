//! Choosing what a study varies and what it charts.

use estimator_lab::msg;
use estimator_lab::setting::Setting;
use estimator_lab::study::Factor;
use leptos::prelude::*;

use super::binding::Binding;
use crate::ui::widgets::{Choice, select};
use crate::ui::words::say;

/// Choosing a factor fills `values` with so many suggestions.
pub fn factor(bound: Binding, values: &'static Setting, suggestions: usize) -> AnyView {
    let Binding { scene, results, setting, written, .. } = bound;
    let options = Signal::derive(move || {
        let settings = scene.settings.get();
        let mut factors = Factor::offered(&settings);
        factors.extend(Factor::read(&settings, &written.get()).filter(|current| !factors.contains(current)));
        let named = factors.into_iter().map(|factor| Choice::new(&factor.to_string(), say(&factor.name(&settings))));
        std::iter::once(Choice::new("", say(&msg!("word.nothing")))).chain(named).collect()
    });
    let choose = move |name: String| {
        let settings = scene.settings.get();
        let suggested = Factor::read(&settings, &name)
            .map(|factor| factor.suggestions(&settings, &results.hint(factor.setting), suggestions));
        scene.change([setting.written_as(name), values.written_as(suggested.unwrap_or_default().join(","))]);
    };
    select(&bound.id(), options, written.into(), choose)
}

pub fn measure(bound: Binding) -> AnyView {
    let options = Signal::derive(move || {
        let all = bound
            .scene
            .lab
            .get()
            .all_measures()
            .map(|measure| Choice::new(&measure.to_string(), say(&measure.name(bound.scene.wording()))));
        all.filter(|choice| !bound.hint.with(|hint| hint.bars(&choice.value))).collect()
    });
    select(&bound.id(), options, Signal::derive(move || bound.hint.get().resolved), move |name| bound.set(&name))
}

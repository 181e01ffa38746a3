//! A number: its slider, and buttons for the rules that can stand for it.

use std::sync::Arc;

use estimator_lab::setting::Quantity;
use estimator_lab::text::write_number;
use leptos::prelude::*;

use super::binding::Binding;
use super::slider::Slider;
use crate::ui::widgets::{group, when};

pub fn control(bound: Binding, quantity: Quantity, tools: [AnyView; 2]) -> AnyView {
    let Binding { setting, written, hint, .. } = bound;
    let value = Signal::derive(move || {
        if bound.is_word() { hint.with(|hint| hint.resolved_number()) } else { written.get().parse().ok() }
    });
    let text = Signal::derive(move || match value.get() {
        _ if !bound.is_word() => written.get(),
        Some(number) => write_number(quantity.shortened(number, hint.with(|hint| hint.units))),
        None => String::new(),
    });
    let write = Arc::new(move |number| Some(vec![setting.written_as(write_number(number))]));
    let slider = Slider { bound, id: bound.id(), label: bound.label, quantity, value, text, write };
    let enter = move |text: String| bound.set(if text.is_empty() { setting.default } else { &text });
    let rules =
        (setting.words().count() > 1).then(|| when(move || bound.shows_rules(), move || bound.word_buttons("chips")));
    group("", std::iter::once(slider.view(Box::new(enter), tools.into())).chain(rules))
}

//! A number: its slider, and the rules that can stand for it.

use std::sync::Arc;

use estimator_lab::msg;
use estimator_lab::scene::Mode;
use estimator_lab::setting::{Quantity, Value};
use estimator_lab::text::{Message, write_number};
use leptos::prelude::*;

use super::binding::Binding;
use super::slider::Slider;
use crate::ui::widgets::{Choice, group, select, unseen_label, when};
use crate::ui::words::{say, saying};

/// The numbers that are written. Of a list, the slider moves the middle one.
fn numbers(bound: Binding) -> Vec<f64> {
    bound.written.get().split(',').map(str::parse).collect::<Result<_, _>>().unwrap_or_default()
}

fn rule_menu(bound: Binding) -> AnyView {
    let id = format!("{}-rule", bound.id());
    let options = Signal::derive(move || {
        let rules = bound.setting.words().filter(|rule| !bound.hint.with(|hint| hint.bars(rule)));
        let rules = rules.map(|rule| Choice::new(rule, say(&Message::word(bound.setting.key, rule))));
        rules.chain((!bound.is_word()).then(|| Choice::new("", say(&msg!("ui.by-hand"))))).collect()
    });
    let rule = Signal::derive(move || if bound.is_word() { bound.written.get() } else { String::new() });
    let label = saying(move || msg!("ui.rule-for", bound.label.get()));
    [unseen_label(&id, label), select(&id, options, rule, move |rule| bound.set(&rule))].into_any()
}

pub fn control(bound: Binding, quantity: Quantity) -> AnyView {
    let Binding { scene, setting, written, hint, .. } = bound;
    let value = Signal::derive(move || {
        let numbers = numbers(bound);
        if bound.is_word() { hint.with(|hint| hint.resolved_number()) } else { numbers.get(numbers.len() / 2).copied() }
    });
    let text = Signal::derive(move || match value.get() {
        _ if !bound.is_word() => written.get(),
        Some(number) => write_number(quantity.shortened(number, hint.with(|hint| hint.units))),
        None => String::new(),
    });
    let write = Arc::new(move |number| {
        let mut all = untrack(|| numbers(bound));
        let middle = all.len() / 2;
        all.splice(middle..all.len().min(middle + 1), [number]);
        Some(vec![setting.written_as(Value::Numbers(all).to_string())])
    });
    let slider = Slider { bound, id: bound.id(), label: bound.label, quantity, value, text, write };
    let enter = Box::new(move |text: String| bound.set(if text.is_empty() { setting.default } else { &text }));
    match (setting.words().count() > 1, scene.mode.get_untracked()) {
        (false, _) => slider.view(enter, vec![bound.reset_button()], None),
        // The first rule is the default, so the menu needs no reset beside it.
        (true, Mode::Lab | Mode::Edit) => slider.view(enter, Vec::new(), Some(rule_menu(bound))),
        // A class should see all the rules that it is to try.
        (true, _) => group(
            "",
            [
                slider.view(enter, Vec::new(), None),
                when(move || bound.shows_rules(), move || bound.word_buttons("chips")),
            ],
        ),
    }
}

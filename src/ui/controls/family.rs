//! A distribution or a prior: a choice of family, and a slider for each of its parameters.

use std::sync::Arc;

use estimator_lab::setting::{Family, Value, read_number};
use estimator_lab::text::write_number;
use leptos::prelude::*;

use super::binding::Binding;
use super::slider::Slider;
use crate::ui::widgets::{Choice, each, group, select};
use crate::ui::words::{said, say, word};

/// How much of the control stands in one place.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    Whole,
    Menu,
    Parameters,
}

/// What the sliders show: the setting, or what `auto` came to. A mistyped one keeps its text, to be mended.
#[derive(Clone, PartialEq)]
struct Shown {
    family: &'static Family,
    arguments: Vec<String>,
}

impl Shown {
    fn read(bound: Binding, families: &'static [Family]) -> Option<Self> {
        let hint = bound.hint.get();
        let text = if bound.is_word() { hint.resolved } else { bound.written.get() };
        let (family, mut arguments) = Family::split(families, &text)?;
        arguments.resize(family.parameters.len(), String::new());
        if bound.is_word() {
            for (argument, parameter) in arguments.iter_mut().zip(family.parameters) {
                *argument = write_number(parameter.shortened(argument.parse().ok()?, hint.units));
            }
        }
        Some(Self { family, arguments })
    }

    /// The setting's text with one argument changed.
    fn with(mut self, place: usize, argument: String) -> String {
        if let Some(own) = self.arguments.get_mut(place) {
            *own = argument;
        }
        self.family.written(&self.arguments)
    }
}

fn menu(bound: Binding, families: &'static [Family]) -> AnyView {
    let options = Signal::derive(move || {
        let automatic = bound
            .setting
            .unset
            .map(|unset| Choice::new(unset, bound.own_wording(unset).unwrap_or_else(|| word("scaled"))));
        let suited = families.iter().filter(|family| !bound.hint.with(|hint| hint.bars(family.name)));
        automatic.into_iter().chain(suited.map(|family| Choice::new(family.name, say(&family.label())))).collect()
    });
    let chosen = Signal::derive(move || bound.written.get().split('(').next().unwrap_or_default().to_owned());
    let choose = move |name: String| {
        let Some(family) = families.iter().find(|family| family.name == name) else { return bound.set(&name) };
        let usual = family.parameters.iter().map(|parameter| parameter.usual_in(bound.hint.get().units));
        bound.set(&Value::Family(family, usual.collect()).to_string());
    };
    bound.row([bound.reset_button(), select(&bound.id(), options, chosen, choose)])
}

fn sliders(bound: Binding, families: &'static [Family]) -> AnyView {
    let shown = Memo::new(move |_| Shown::read(bound, families));
    each(
        move || shown.get().map(|shown| shown.family.name.to_owned()).into_iter().collect(),
        move |_| {
            let family = shown.get().map(|shown| shown.family);
            let count = family.map_or(0, |family| family.parameters.len());
            group("", (0..count).filter_map(|place| Some(parameter(bound, shown, family?, place))))
        },
    )
}

pub fn control(bound: Binding, families: &'static [Family], share: Share) -> AnyView {
    let menu = (share != Share::Parameters).then(|| menu(bound, families));
    let sliders = (share != Share::Menu).then(|| sliders(bound, families));
    view! { <div role="group" aria-label=bound.label>{menu} {sliders}</div> }.into_any()
}

fn parameter(bound: Binding, shown: Memo<Option<Shown>>, family: &'static Family, place: usize) -> AnyView {
    let quantity = family.parameters[place];
    let text =
        Signal::derive(move || shown.with(|shown| shown.as_ref()?.arguments.get(place).cloned()).unwrap_or_default());
    let with = move |argument: String| shown.get_untracked().map(|shown| shown.with(place, argument));
    let slider = Slider {
        bound,
        id: format!("{}.{}", bound.id(), place + 1),
        label: said(quantity.label()),
        quantity,
        value: Signal::derive(move || text.get().parse().ok()),
        text,
        write: Arc::new(move |number| {
            let text = with(write_number(number)).filter(|text| bound.setting.read(text).is_ok())?;
            Some(vec![bound.setting.written_as(text)])
        }),
    };
    let enter = move |text: String| {
        if let Some(written) = with(read_number(&text).map_or(text, write_number)) {
            bound.set(&written);
        }
    };
    group("parameter", [slider.view(Box::new(enter), Vec::new(), None)])
}

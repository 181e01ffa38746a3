//! A law or a prior: a choice of family, and a slider for each of its parameters.

use std::sync::Arc;

use estimator_lab::labs::setting::{Family, Setting, Value};
use estimator_lab::msg;
use estimator_lab::text::write_number;
use leptos::prelude::*;

use super::slider::{Slider, shortened, typed};
use super::word;
use crate::ui::app::{app, t};
use crate::ui::widgets::{each, group, labelled, select};

pub fn control(
    setting: &'static Setting,
    families: &'static [Family],
    label: Signal<String>,
    tools: [AnyView; 2],
) -> AnyView {
    let key = setting.key;
    let id = format!("set-{}", setting.key);
    let hint = Memo::new(move |_| app().hint(key));
    let units = move || hint.with(|hint| hint.as_ref().map_or((0.0, 1.0), |hint| hint.units));
    // What the sliders show: the setting, or what `auto` came to. A mistyped one keeps its text, to be mended.
    let parts = Memo::new(move |_| {
        let written = app().written(key);
        let is_word = setting.words.contains(&written.as_str());
        let text = if is_word { hint.with(|hint| Some(hint.as_ref()?.resolved.clone()))? } else { written };
        if let Ok(Value::Family(family, numbers)) = setting.read(&text) {
            let shown = |(&number, &parameter)| {
                write_number(if is_word { shortened(number, units().1, parameter) } else { number })
            };
            return Some((family, numbers.iter().zip(family.parameters).map(shown).collect::<Vec<_>>()));
        }
        let (name, arguments) = text.strip_suffix(')')?.split_once('(')?;
        let family = families.iter().find(|family| family.name == name)?;
        Some((family, arguments.splitn(family.parameters.len(), ',').map(str::to_owned).collect()))
    });

    let options = Signal::derive(move || {
        let named =
            families.iter().map(|family| (family.name.to_owned(), app().say(&msg!(format!("family.{}", family.name)))));
        setting
            .words
            .iter()
            .map(|&value| (value.to_owned(), word(if value == "auto" { "scaled" } else { value })))
            .chain(named)
            .collect()
    });
    let chosen = Signal::derive(move || app().written(key).split('(').next().unwrap_or_default().to_owned());
    let choose = move |name: String| {
        let usual = |family: &'static Family| {
            let numbers = family
                .parameters
                .iter()
                .map(|&parameter| shortened(parameter.scaled(parameter.usual, units()), units().1, parameter));
            Value::Family(family, numbers.collect()).to_string()
        };
        app().set(key, &families.iter().find(|family| family.name == name).map_or(name.clone(), usual));
    };

    let slider = move |name: String| {
        let place = name.rsplit(' ').next().and_then(|place| place.parse::<usize>().ok());
        let Some((place, (family, _))) = place.zip(parts.get()) else { return ().into_any() };
        let quantity = family.parameters[place];
        let text =
            Signal::derive(move || parts.with(|parts| parts.as_ref()?.1.get(place).cloned()).unwrap_or_default());
        let with = move |own: String| {
            let others = parts.get_untracked().map(|parts| parts.1).unwrap_or_default();
            let arguments = (0..family.parameters.len())
                .map(|i| if i == place { own.as_str() } else { others.get(i).map_or("", String::as_str) });
            format!("{}({})", family.name, arguments.collect::<Vec<_>>().join(","))
        };
        let write = Arc::new(move |number| Some(with(write_number(number))).filter(|text| setting.read(text).is_ok()));
        let id = format!("set-{key}.{}", place + 1);
        let label = t(format!("parameter.{}", quantity.name));
        let slider = Slider {
            id,
            key,
            label,
            quantity,
            value: Signal::derive(move || text.get().parse().ok()),
            text,
            hint,
            write,
        };
        group("parameter", [slider.view(Box::new(move |text| app().set(key, &with(typed(&text)))), Vec::new())])
    };
    let names = move || {
        parts
            .get()
            .iter()
            .flat_map(|(family, _)| (0..family.parameters.len()).map(|place| format!("{} {place}", family.name)))
            .collect()
    };
    let choice = labelled(
        &id,
        label,
        group("entry", tools.into_iter().chain([select(id.clone(), options, chosen, Box::new(choose))])),
    );
    view! { <div role="group" aria-label=label>{choice} {each(names, slider)}</div> }.into_any()
}

//! Choosing what a study varies and what it charts.

use estimator_lab::labs::setting::{Kind, Setting, Value};
use estimator_lab::labs::study::{factor_name, factors, measure_name};
use estimator_lab::msg;
use estimator_lab::stats::numeric::{linspace, logspace};
use estimator_lab::text::{rounded, write_number};
use leptos::prelude::*;

use super::{setter, slider, written};
use crate::ui::app::app;
use crate::ui::widgets::select;

/// Values to start from, around the factor's current one.
fn suggested(factor: &str, count: usize) -> Option<String> {
    let settings = app().settings.get();
    if factor == "study.size" {
        let rows = app().report.with(|report| Some(report.preview.as_ref()?.used))? as f64;
        let sizes = logspace((rows / 10.0).max(8.0).min(rows / 2.0), 0.8 * rows, count)
            .into_iter()
            .map(|size| size.round().max(2.0).to_string());
        return Some(sizes.collect::<Vec<_>>().join(","));
    }
    let parameter = || {
        let (key, place) = factor.rsplit_once('.')?;
        let (Value::Family(family, numbers), place) = (settings.get(key)?, place.parse::<usize>().ok()? - 1) else {
            return None;
        };
        Some((key, family.parameters[place], Some(numbers[place])))
    };
    let (key, quantity, current) = parameter().or_else(|| match settings.setting(factor)?.kind {
        Kind::Number(quantity) | Kind::Numbers(quantity, _) => Some((
            factor,
            quantity,
            app().written(factor).parse().ok().or_else(|| app().hint(factor)?.resolved.parse().ok()),
        )),
        _ => None,
    })?;
    let range = slider::range(quantity, app().hint(key).as_ref(), current);
    let reach = if quantity.log { (5f64.ln() / (range.range().1 / range.range().0).ln()).min(0.45) } else { 0.4 };
    let middle = current
        .map(|value| range.share(value))
        .filter(|share| share.is_finite())
        .unwrap_or(0.5)
        .clamp(reach + 0.01, 1.0 - reach);
    let values = linspace(middle - reach, middle + reach, count)
        .into_iter()
        .map(|share| slider::value_at(quantity, range, share));
    let mut values: Vec<String> =
        values.map(|value| write_number(if quantity.log { rounded(value, 2) } else { value })).collect();
    values.dedup();
    // The ends of a uniform law must not cross.
    let is_valid = |value: &String| estimator_lab::labs::study::vary(&settings, factor, value).is_ok();
    Some(values.into_iter().filter(is_valid).collect::<Vec<_>>().join(","))
}

pub fn factor(setting: &'static Setting, id: String) -> AnyView {
    let options = Signal::derive(move || {
        let settings = app().settings.get();
        let current = app().written(setting.key);
        let mut keys = factors(&settings);
        keys.extend((!current.is_empty() && !keys.contains(&current)).then_some(current));
        let named = keys.into_iter().map(|key| (key.clone(), app().say(&factor_name(&settings, &key))));
        std::iter::once((String::new(), app().say(&msg!("word.nothing")))).chain(named).collect()
    });
    let choose = move |factor: String| {
        let (values_key, count) = if setting.key == "study.sweep" { ("study.values", 7) } else { ("study.levels", 3) };
        let words = || app().settings.with(|settings| Some(settings.setting(&factor)?.words.join(",")));
        app().change(&[
            (setting.key, &factor),
            (values_key, &suggested(&factor, count).or_else(words).unwrap_or_default()),
        ]);
    };
    select(id, options, written(setting), Box::new(choose))
}

pub fn measure(setting: &'static Setting, id: String) -> AnyView {
    let hint = Memo::new(move |_| app().hint(setting.key).unwrap_or_default());
    let options = Signal::derive(move || {
        let applies = |measure: &&str| {
            hint.with(|hint| hint.marks.is_empty() || hint.marks.iter().any(|choice| choice.0 == *measure))
        };
        app()
            .lab()
            .measures
            .concat()
            .into_iter()
            .filter(applies)
            .map(|measure| (measure.to_owned(), app().say(&measure_name(measure))))
            .collect()
    });
    select(id, options, Signal::derive(move || hint.get().resolved), setter(setting))
}

//! A control for any setting, made from its description.

mod columns;
mod family;
mod slider;
mod study;

use estimator_lab::labs::Settings;
use estimator_lab::labs::setting::{Kind, Quantity, Setting};
use estimator_lab::msg;
use estimator_lab::text::{Message, write_number};
use leptos::prelude::*;
use slider::Slider;
pub use slider::typed;

use super::app::{app, t};
use super::widgets::{
    Button, button, checkbox, dynamic, each, fold, group, labelled, note, paragraph, select, text_box, when,
};

/// Controls for the settings that `keep` picks and that have an effect in the current scene.
pub fn controls(keep: impl Fn(&Setting) -> bool + Send + Sync + 'static) -> AnyView {
    each(move || keys(&keep), control_for)
}

/// With the lab, since labs describe a setting of one name differently.
fn keys(keep: &dyn Fn(&Setting) -> bool) -> Vec<String> {
    app().settings.with(|settings| {
        let kept = settings.lab.all_settings().filter(|setting| keep(setting) && settings.has_effect(setting));
        kept.map(|setting| format!("{} {}", settings.lab.id, setting.key)).collect()
    })
}

fn control_for(key: String) -> AnyView {
    let setting = app().settings.with(|settings| settings.setting(key.split_once(' ')?.1));
    setting.map_or_else(|| ().into_any(), control)
}

/// The open controls, and beneath them the folded ones under `title`.
pub fn open_and_folded(title: &'static str, keep: impl Fn(&Setting) -> bool + Copy + Send + Sync + 'static) -> AnyView {
    let is_folded = move |setting: &Setting| keep(setting) && setting.folded;
    let more = move || fold(t(title), has_error(is_folded), controls(is_folded));
    group(
        "controls",
        [controls(move |setting| keep(setting) && !setting.folded), when(move || !keys(&is_folded).is_empty(), more)],
    )
}

pub fn has_error(among: impl Fn(&Setting) -> bool + Send + Sync + 'static) -> Signal<bool> {
    Signal::derive(move || {
        let key = app().report.with(|report| report.error.as_ref()?.setting.clone());
        key.and_then(|key| app().settings.with(|settings| settings.setting(&key))).is_some_and(&among)
    })
}

/// The current error, if it belongs beside this key.
pub fn error_beside(key: &'static str) -> AnyView {
    let error = Memo::new(move |_| {
        app().report.with(|report| report.error.clone().filter(|error| error.setting.as_deref() == Some(key)))
    });
    dynamic(move || error.get().map(|error| note(&error, "note error")).into_any())
}

/// The lab's own wording for a key, where it has one.
pub fn in_lab(key: &str) -> Message {
    let own = format!("{}:{key}", app().lab().id);
    msg!(if app().words.with(|words| words.get(&own).is_some()) { own } else { key.to_owned() })
}

fn wording(kind: &'static str, setting: &'static Setting) -> Signal<String> {
    let message = untrack(|| in_lab(&format!("{kind}.{}", setting.key)));
    Signal::derive(move || app().say(&message))
}

fn word(word: &str) -> String {
    app().words.with(|words| words.get(&format!("word.{word}")).unwrap_or(word).to_owned())
}

fn written(setting: &'static Setting) -> Signal<String> {
    Memo::new(move |_| app().written(setting.key)).into()
}

fn setter(setting: &'static Setting) -> Box<dyn Fn(String)> {
    Box::new(move |value| app().set(setting.key, &value))
}

fn control(setting: &'static Setting) -> AnyView {
    let id = format!("set-{}", setting.key);
    let label = wording("setting", setting);
    let shows_help = RwSignal::new(false);
    let current = written(setting);
    let named = move |key: &'static str| move || app().say(&msg!(key, label.get()));
    let help = move || {
        button("help")
            .label(named("ui.help"))
            .class("bare")
            .pressed(move || shows_help.get())
            .on(move || shows_help.update(|shows| *shows = !*shows))
    };
    let reset = move || {
        let is_default = move || current.get() == setting.default;
        button("reset")
            .label(named("ui.reset"))
            .class("bare")
            .disabled(is_default)
            .on(move || app().set(setting.key, setting.default))
    };
    let in_row = |control: AnyView| labelled(&id, label, group("entry", [help(), control]));
    let body = match setting.kind {
        Kind::Flag => {
            let is_on = Signal::derive(move || app().written(setting.key) == "true");
            group(
                "row",
                [
                    checkbox(label.into_any(), is_on, Box::new(move |on| app().set(setting.key, &on.to_string()))),
                    help(),
                ],
            )
        }
        Kind::Choice if setting.words.iter().all(|word| word.len() == 1) => in_row(words(setting, label, "segments")),
        Kind::Choice => {
            // A setting can have its own wording for a word.
            let own = move |value: &str| {
                app().words.with(|words| words.get(&format!("word.{}.{value}", setting.key)).map(str::to_owned))
            };
            let options = Signal::derive(move || {
                setting
                    .words
                    .iter()
                    .map(|&value| (value.to_owned(), own(value).unwrap_or_else(|| word(value))))
                    .collect()
            });
            in_row(select(id.clone(), options, written(setting), setter(setting)))
        }
        Kind::Number(quantity) => number(setting, quantity, label, [help(), reset()]),
        Kind::Numbers(quantity, _) if quantity.limits.0 > 0.0 => number(setting, quantity, label, [help(), reset()]),
        Kind::Family(families) => family::control(setting, families, label, [help(), reset()]),
        Kind::Column if setting.key == "focus" => in_row(columns::predictor(setting, id.clone())),
        Kind::Column => in_row(columns::one(setting, id.clone())),
        Kind::Columns => columns::several(label, help()),
        Kind::Factor => in_row(study::factor(setting, id.clone())),
        Kind::Measure => in_row(study::measure(setting, id.clone())),
        Kind::Numbers(..) | Kind::Text | Kind::Estimators => {
            in_row(text_box(id.clone(), label, written(setting), setter(setting)))
        }
    };
    let explanation = when(move || shows_help.get(), move || paragraph("help", wording("help", setting)));
    view! { <div class="control" data-key=setting.key>{body} {explanation} {error_beside(setting.key)}</div> }
        .into_any()
}

/// A button for each of the setting's words.
fn words(setting: &'static Setting, label: Signal<String>, class: &'static str) -> AnyView {
    let current = written(setting);
    let choice = |&value: &&'static str| {
        Button::labelled(move || word(value))
            .pressed(move || current.get() == value)
            .disabled(move || value == "best" && !app().settings.with(Settings::is_generated))
            .on(move || app().set(setting.key, value))
    };
    view! { <div class=class role="group" aria-label=label>{setting.words.iter().map(choice).collect_view()}</div> }
        .into_any()
}

fn number(setting: &'static Setting, quantity: Quantity, label: Signal<String>, tools: [AnyView; 2]) -> AnyView {
    let key = setting.key;
    let hint = Memo::new(move |_| app().hint(setting.key));
    let resolved =
        move || hint.with(|hint| hint.as_ref()?.resolved.parse::<f64>().ok()).filter(|number| number.is_finite());
    let current = written(setting);
    let is_word = move || setting.words.contains(&current.get().as_str());
    let value = Signal::derive(move || if is_word() { resolved() } else { current.get().parse().ok() });
    let text = Signal::derive(move || match value.get() {
        Some(number) if is_word() => write_number(slider::shortened(
            number,
            hint.with(|hint| hint.as_ref().map_or(1.0, |hint| hint.units.1)),
            quantity,
        )),
        _ if is_word() => String::new(),
        _ => current.get(),
    });
    let is_list = matches!(setting.kind, Kind::Numbers(..));
    let enter = move |text: String| {
        app().set(
            key,
            &if text.is_empty() {
                setting.default.to_owned()
            } else if is_list {
                text
            } else {
                slider::typed(&text)
            },
        )
    };
    let slider = Slider {
        id: format!("set-{key}"),
        key,
        label,
        quantity,
        value,
        text,
        hint,
        write: std::sync::Arc::new(|number| Some(write_number(number))),
    };
    let rules = (setting.words.len() > 1).then(|| words(setting, label, "chips"));
    group("", std::iter::once(slider.view(Box::new(enter), tools.into())).chain(rules))
}

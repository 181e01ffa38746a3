//! Small pieces that the panels share. Each generic one hands on to a plain function, so that all its uses share one
//! copy of the view's code.

use std::sync::Arc;

use estimator_lab::figure::{Pen, Shape, Theme};
use estimator_lab::msg;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

pub use super::button::{Button, button};
use super::theme;
use super::words::{say, saying, t};

pub fn group(class: &'static str, children: impl IntoIterator<Item = AnyView>) -> AnyView {
    division(class, children.into_iter().collect())
}

fn division(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn paragraph(class: &'static str, text: impl Into<Signal<String>>) -> AnyView {
    let text: Signal<String> = text.into();
    view! { <p class=class>{text}</p> }.into_any()
}

/// An effect that can give up with `?` when what it needs is not there yet.
pub fn effect(run: impl Fn() -> Option<()> + 'static) {
    let run: Box<dyn Fn() -> Option<()>> = Box::new(run);
    Effect::new(move || _ = run());
}

/// Rebuilt whenever anything that `view` reads changes.
pub fn dynamic(view: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let view: Box<dyn Fn() -> AnyView + Send + Sync> = Box::new(view);
    (move || view()).into_any()
}

/// One view for each key. A view lasts as long as its key does, so controls keep their focus and their state.
pub fn each(
    keys: impl Fn() -> Vec<String> + Send + Sync + 'static,
    build: impl Fn(String) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    keyed_list(Signal::derive(keys), Arc::new(build))
}

fn keyed_list(keys: Signal<Vec<String>>, build: Arc<dyn Fn(String) -> AnyView + Send + Sync>) -> AnyView {
    let keys = Memo::new(move |_| keys.get());
    view! { <For each=move || keys.get() key=String::clone children=move |key| untrack(|| build(key)) /> }.into_any()
}

pub fn when(
    condition: impl Fn() -> bool + Send + Sync + 'static,
    build: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    each(move || condition().then(String::new).into_iter().collect(), move |_| build())
}

/// One entry of a menu.
#[derive(Clone, PartialEq)]
pub struct Choice {
    pub value: String,
    label: String,
}

impl Choice {
    pub fn new(value: &str, label: String) -> Self {
        Self { value: value.to_owned(), label }
    }

    /// One that is shown as it is, such as a column's name.
    pub fn plain(name: String) -> Self {
        Self { value: name.clone(), label: name }
    }
}

pub fn select(
    id: &str,
    options: Signal<Vec<Choice>>,
    value: Signal<String>,
    choose: impl Fn(String) + 'static,
) -> AnyView {
    select_element(id, options, value, Box::new(choose))
}

fn select_element(
    id: &str,
    options: Signal<Vec<Choice>>,
    value: Signal<String>,
    choose: Box<dyn Fn(String)>,
) -> AnyView {
    let options = Memo::new(move |_| options.get());
    let option = move |choice: Choice| view! { <option value=choice.value.clone() prop:selected=move || value.get() == choice.value>{choice.label}</option> };
    view! { <select id=id.to_owned() on:change=move |event| choose(event_target_value(&event))>{move || options.get().into_iter().map(option).collect_view()}</select> }
        .into_any()
}

pub fn labelled(id: &str, label: Signal<String>, control: AnyView) -> AnyView {
    view! { <div class="row"><label for=id.to_owned()>{label}</label>{control}</div> }.into_any()
}

pub fn checkbox(label: AnyView, is_checked: Signal<bool>, change: impl Fn(bool) + 'static) -> AnyView {
    checkbox_element(label, is_checked, Box::new(change))
}

fn checkbox_element(label: AnyView, is_checked: Signal<bool>, change: Box<dyn Fn(bool)>) -> AnyView {
    view! {
        <label class="check"><input type="checkbox" prop:checked=is_checked on:change=move |event| change(event_target_checked(&event)) />{label}</label>
    }
    .into_any()
}

/// A box for typing in. `enter` gets its text when the user leaves it or presses Enter.
pub fn text_box(id: String, label: Signal<String>, value: Signal<String>, enter: impl Fn(String) + 'static) -> AnyView {
    text_box_element(id, label, value, Box::new(enter))
}

fn text_box_element(id: String, label: Signal<String>, value: Signal<String>, enter: Box<dyn Fn(String)>) -> AnyView {
    let value = Memo::new(move |_| value.get());
    view! {
        <input type="text" id=id aria-label=label autocomplete="off" spellcheck="false" prop:value=value size=move || value.with(|value| value.chars().count().max(2))
            on:change=move |event| enter(event_target_value(&event).trim().to_owned()) />
    }
    .into_any()
}

/// A box for sentences. `write` gets its text at every keystroke, and it is never written back to.
pub fn text_area(label: AnyView, text: &str, rows: usize, write: impl Fn(String) + 'static) -> AnyView {
    let write: Box<dyn Fn(String)> = Box::new(write);
    view! { <label class="prose">{label}<textarea rows=rows prop:value=text.to_owned() on:input=move |event| write(event_target_value(&event))></textarea></label> }
        .into_any()
}

/// The ⓘ that shows or hides what is said about `subject`.
pub fn help_button(subject: Signal<String>, is_shown: RwSignal<bool>) -> AnyView {
    let help = button("help").label(saying(move || msg!("ui.help", subject.get()))).class("bare");
    help.pressed(move || is_shown.get()).on(move || is_shown.update(|is_shown| *is_shown = !*is_shown))
}

/// A label that shows or hides what is said about it.
pub fn help_label(label: Signal<String>, is_shown: RwSignal<bool>) -> AnyView {
    view! {
        <button type="button" class="label" aria-label=move || say(&msg!("ui.help", label.get()))
            aria-expanded=move || is_shown.get().to_string()
            on:click=move |_| is_shown.update(|is_shown| *is_shown = !*is_shown)>{label}</button>
    }
    .into_any()
}

/// The label of a control whose purpose is plain to the eye.
pub fn unseen_label(id: &str, label: Signal<String>) -> AnyView {
    view! { <label class="unseen" for=id.to_owned()>{label}</label> }.into_any()
}

/// A button for what cannot be undone. It acts on the second press.
pub fn confirmed(name: &'static str, act: impl Fn() + 'static) -> AnyView {
    let is_armed = RwSignal::new(false);
    let pressed = button(Signal::derive(move || if is_armed.get() { "press-again" } else { name })).on(move || {
        is_armed.update(|is_armed| *is_armed = !*is_armed);
        if !is_armed.get_untracked() {
            act();
        }
    });
    view! { <span class="confirmed" class:armed=is_armed on:focusout=move |_| _ = is_armed.try_set(false)>{pressed}</span> }.into_any()
}

/// A fold opens by itself when it `demands_attention`, and otherwise as the user likes.
pub fn fold(title: Signal<String>, demands_attention: Signal<bool>, content: AnyView) -> AnyView {
    let details = NodeRef::<leptos::html::Details>::new();
    let demands_attention = Memo::new(move |_| demands_attention.get());
    effect(move || if demands_attention.get() { details.get()?.set_attribute("open", "").ok() } else { None });
    view! { <details node_ref=details><summary>{title}</summary>{content}</details> }.into_any()
}

/// A fold whose content is built only while it is open.
pub fn lazy_fold(title: Signal<String>, build: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let is_open = RwSignal::new(false);
    let toggle = move |event: web_sys::Event| {
        _ = is_open.try_set(event_target::<web_sys::Element>(&event).has_attribute("open"))
    };
    let content = when(move || is_open.get(), build);
    view! { <details on:toggle=toggle><summary>{title}</summary>{content}</details> }.into_any()
}

pub fn section(title: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <section class="panel"><h2>{t(title)}</h2>{children}</section> }.into_any()
}

/// A sample of how a mark is drawn. It is a gradient, as SVG would slow every frame, whether inline or as an image.
pub fn swatch(pen: Pen, shape: Option<&Shape>) -> AnyView {
    let is_dashed = !pen.dash.pattern().is_empty();
    let (class, height, pattern) = match shape {
        Some(Shape::Points { .. }) => ("swatch dot", 8.0, &[][..]),
        Some(Shape::Band { .. } | Shape::Tiles(_) | Shape::Span(..)) => {
            ("swatch patch", 12.0, if is_dashed { &[6.0, 1.5][..] } else { &[] })
        }
        _ => ("swatch", pen.width.clamp(1.5, 5.0), pen.dash.pattern()),
    };
    let mut reached = 0.0;
    let stop = |(length, colour): (&f64, &str)| {
        reached += 0.8 * length;
        format!(",{colour} 0 {reached}px")
    };
    let pattern = if pattern.is_empty() { &[9.0] } else { pattern };
    let stops: String = pattern.iter().zip(["currentColor", "transparent"].into_iter().cycle()).map(stop).collect();
    let colour = move || {
        let alpha = (255.0 * pen.opacity.max(0.3)) as u8;
        format!("{}{alpha:02x}", Theme { dark: theme::is_dark(), zoom: 1.0 }.css(pen.ink))
    };
    view! {
        <i class=class style:color=colour style:height=format!("{}em", height / 14.0)
            style:background-image=format!("repeating-linear-gradient(90deg{stops})")></i>
    }
    .into_any()
}

/// A share of 0 shows as work of unknown length.
pub fn progress_bar(share: Signal<f64>) -> AnyView {
    view! { <progress aria-label=t("ui.progress") value=move || Some(share.get()).filter(|&share| share > 0.0)></progress> }.into_any()
}

/// Whether the event comes from a box that text is typed in.
pub fn is_typing(event: &web_sys::Event) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    target.is_some_and(|element| element.matches("textarea, input[type=text]").unwrap_or_default())
}

/// The text of a paste, unless it is empty or meant for a text box.
pub fn pasted_on_page(event: &web_sys::ClipboardEvent) -> Option<String> {
    event.clipboard_data()?.get_data("text/plain").ok().filter(|text| !text.is_empty() && !is_typing(event))
}

/// Gives the focus to the first element that matches, without scrolling to it.
pub fn focus(selector: &str) -> Option<()> {
    let options = web_sys::FocusOptions::new();
    options.set_prevent_scroll(true);
    document()
        .query_selector(selector)
        .ok()??
        .unchecked_into::<web_sys::HtmlElement>()
        .focus_with_options(&options)
        .ok()
}

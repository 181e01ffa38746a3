//! Small pieces that the panels share.

use std::sync::Arc;

use estimator_lab::figure::{Pen, Shape, Theme};
use estimator_lab::msg;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::theme;
use super::words::{saying, t};

fn icon(name: &str) -> AnyView {
    let path = match name {
        "play" | "resume" => "M7 4.5v15l12-7.5z",
        "pause" => "M8 5v14M16 5v14",
        "step" => "M5 5v14l10-7zM19 5v14",
        "stop" => "M6 6h12v12H6z",
        "reset" | "undo" => "M4 4v6h6M4.6 10A8 8 0 1 1 5 16",
        "repeat" => "M17 3l4 4-4 4M21 7H8a5 5 0 0 0-5 5M7 21l-4-4 4-4M3 17h13a5 5 0 0 0 5-5",
        "new-sample" => "M4 4h16v16H4zM8.5 8.5h.01M12 12h.01M15.5 15.5h.01",
        "pin" | "unpin" => "M9 3h6l-1 7 4 4H6l4-4zM12 14v7",
        "present" => "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
        "share" => "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
        "export" => "M12 4v11M7 11l5 5 5-5M4 20h16",
        "edit" => "M4 20l1-5L16 4l4 4L9 19z",
        "theme" => "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
        "close" | "leave" => "M6 6l12 12M18 6L6 18",
        "options" => "M4 7h16M4 12h16M4 17h16",
        "help" => "M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18zM12 11v6M12 7.5h.01",
        "previous" => "M14 5l-7 7 7 7",
        "next" => "M10 5l7 7-7 7",
        _ => return ().into_any(),
    };
    view! { <svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=path /></svg> }.into_any()
}

/// A button, named `ui.<name>` in the catalogue, with the icon of that name if there is one.
pub struct Button {
    name: Signal<&'static str>,
    label: Option<Signal<String>>,
    class: &'static str,
    pressed: Option<Signal<bool>>,
    disabled: Signal<bool>,
}

pub fn button(name: impl Into<Signal<&'static str>>) -> Button {
    Button { name: name.into(), label: None, class: "", pressed: None, disabled: false.into() }
}

impl Button {
    pub fn labelled(label: Signal<String>) -> Self {
        button("").label(label)
    }

    pub fn label(self, label: Signal<String>) -> Self {
        Self { label: Some(label), ..self }
    }

    pub fn class(self, class: &'static str) -> Self {
        Self { class, ..self }
    }

    pub fn pressed(self, pressed: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { pressed: Some(Signal::derive(pressed)), ..self }
    }

    /// It still takes the focus, which would otherwise fall to the page when a button disables itself.
    pub fn disabled(self, disabled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { disabled: Signal::derive(disabled), ..self }
    }

    pub fn on(self, click: impl Fn() + 'static) -> AnyView {
        self.build(Box::new(click))
    }

    /// Not generic, so that every button shares one copy of this code.
    fn build(self, click: Box<dyn Fn()>) -> AnyView {
        let Self { name, label, class, pressed, disabled } = self;
        let name = Memo::new(move |_| name.get());
        let is_bare = class.contains("bare");
        let label = label.unwrap_or_else(|| saying(move || msg!(format!("ui.{}", name.get()))));
        view! {
            <button
                type="button"
                class=class
                title=move || is_bare.then(|| label.get())
                aria-label=move || is_bare.then(|| label.get())
                aria-pressed=move || pressed.map(|pressed| pressed.get().to_string())
                aria-disabled=move || disabled.get().then_some("true")
                on:click=move |_| if !disabled.get_untracked() { click() }
            >
                {move || icon(name.get())}
                {(!is_bare).then_some(label)}
            </button>
        }
        .into_any()
    }
}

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
    let choose: Box<dyn Fn(String)> = Box::new(choose);
    let options = Memo::new(move |_| options.get());
    let option = move |choice: Choice| view! { <option value=choice.value.clone() prop:selected=move || value.get() == choice.value>{choice.label}</option> };
    view! { <select id=id.to_owned() on:change=move |event| choose(event_target_value(&event))>{move || options.get().into_iter().map(option).collect_view()}</select> }
        .into_any()
}

pub fn labelled(id: &str, label: Signal<String>, control: AnyView) -> AnyView {
    view! { <div class="row"><label for=id.to_owned()>{label}</label>{control}</div> }.into_any()
}

pub fn checkbox(label: AnyView, is_checked: Signal<bool>, change: impl Fn(bool) + 'static) -> AnyView {
    let change: Box<dyn Fn(bool)> = Box::new(change);
    view! {
        <label class="check"><input type="checkbox" prop:checked=is_checked on:change=move |event| change(event_target_checked(&event)) />{label}</label>
    }
    .into_any()
}

/// A box for typing in. `enter` gets its text when the user leaves it or presses Enter.
pub fn text_box(id: String, label: Signal<String>, value: Signal<String>, enter: impl Fn(String) + 'static) -> AnyView {
    let enter: Box<dyn Fn(String)> = Box::new(enter);
    let value = Memo::new(move |_| value.get());
    view! {
        <input type="text" id=id aria-label=label autocomplete="off" spellcheck="false" prop:value=value size=move || value.with(|value| value.len().clamp(3, 14))
            on:change=move |event| enter(event_target_value(&event).trim().to_owned()) />
    }
    .into_any()
}

/// It opens by itself when `demands_attention`, and otherwise as the user likes.
pub fn fold(title: Signal<String>, demands_attention: Signal<bool>, content: AnyView) -> AnyView {
    let details = NodeRef::<leptos::html::Details>::new();
    let demands_attention = Memo::new(move |_| demands_attention.get());
    effect(move || details.get().filter(|_| demands_attention.get())?.set_attribute("open", "").ok());
    view! { <details node_ref=details><summary>{title}</summary>{content}</details> }.into_any()
}

pub fn section(title: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <section class="panel"><h2>{t(title)}</h2>{children}</section> }.into_any()
}

/// A sample of how a mark is drawn.
pub fn swatch(pen: Pen, shape: Option<&Shape>) -> AnyView {
    let colour = move || Theme { dark: theme::is_dark(), zoom: 1.0 }.css(pen.ink);
    let dashes =
        |pattern: &[f64]| pattern.iter().map(|length| (0.8 * length).to_string()).collect::<Vec<_>>().join(" ");
    let (path, width, dashes, cap) = match shape {
        Some(Shape::Points { .. }) => ("M15 6h.01", 8.0, String::new(), "round"),
        Some(Shape::Band { .. } | Shape::Tiles(_) | Shape::Span(..)) => {
            ("M5 6h20", 12.0, dashes(if pen.dash.pattern().is_empty() { &[] } else { &[6.0, 1.5] }), "butt")
        }
        _ => ("M0 6h30", pen.width.clamp(1.5, 5.0), dashes(pen.dash.pattern()), "butt"),
    };
    view! {
        <svg class="swatch" viewBox="0 0 30 12" aria-hidden="true">
            <path d=path stroke=colour stroke-width=width stroke-dasharray=dashes stroke-linecap=cap stroke-opacity=pen.opacity.max(0.3) />
        </svg>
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

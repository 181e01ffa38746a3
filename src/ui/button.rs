//! Buttons, and their icons.

use estimator_lab::msg;
use leptos::prelude::*;

use super::words::saying;

pub fn icon(name: &str) -> AnyView {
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
        "share" | "share-and-export" => {
            "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1"
        }
        "export" => "M12 4v11M7 11l5 5 5-5M4 20h16",
        "edit" => "M4 20l1-5L16 4l4 4L9 19z",
        "theme" => "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
        "close" | "leave" => "M6 6l12 12M18 6L6 18",
        "options" | "preferences" => "M4.5 12h1M11.5 12h1M18.5 12h1",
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

    /// A disabled button still takes the focus, which would otherwise fall to the page when a button disables itself.
    pub fn disabled(self, disabled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { disabled: Signal::derive(disabled), ..self }
    }

    pub fn on(self, click: impl Fn() + 'static) -> AnyView {
        self.build(Box::new(click))
    }

    /// This is not generic, so that every button shares one copy of this code.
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

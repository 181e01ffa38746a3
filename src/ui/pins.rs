//! The button that pins a scene, and the list of pins.

use estimator_lab::msg;
use estimator_lab::scene::Pin;
use leptos::prelude::*;

use super::scene_state::SceneState;
use super::widgets::{button, each, group, text_box, when};
use super::words::{said, say};

pub fn toggle(scene: SceneState) -> AnyView {
    let is_pinned = move || scene.pins.with(|pins| pins.iter().any(|pin| pin.difference.is_none()));
    let is_full = move || !is_pinned() && scene.pins.with(Vec::len) == Pin::MOST;
    button("pin").class("quiet").pressed(is_pinned).disabled(is_full).on(move || scene.toggle_pin())
}

/// A button that clears the pins, for a screen that has no room for the list.
pub fn clear(scene: SceneState) -> AnyView {
    let clear = move || button("unpin").class("quiet").on(move || scene.change((1..=Pin::MOST).map(Pin::removal)));
    when(move || !scene.pins.with(Vec::is_empty), clear)
}

pub fn list(scene: SceneState) -> AnyView {
    let numbers = move || scene.pins.with(|pins| pins.iter().map(|pin| pin.number.to_string()).collect());
    let item = move |number: String| {
        let number: usize = number.parse().unwrap_or_default();
        let label = move || scene.pins.with(|pins| pins.iter().find(|pin| pin.number == number).map(Pin::label));
        let name = Signal::derive(move || label().map(|label| say(&label)).unwrap_or_default());
        let rename = move |name: String| scene.change(scene.now().naming_pin(number, &name));
        let remove = button("close").label(said(msg!("ui.remove-pin", number))).class("bare");
        let parts = [
            text_box(format!("pin-{number}"), said(msg!("ui.pin-name", number)), name, rename),
            remove.on(move || scene.change([Pin::removal(number)])),
        ];
        group("entry", parts)
    };
    group("pins", [each(numbers, item)])
}

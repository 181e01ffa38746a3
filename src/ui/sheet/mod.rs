//! The whole of the user's table in a dialog, where they see what the reader made of it and put that right.

mod cell_box;
mod grid;
mod state;
mod tools;

use estimator_lab::data::Typing;
use estimator_lab::scene::PageKey;
use leptos::prelude::*;

use super::app_state::AppState;
use super::notes::note;
use super::statistics::statistics;
use super::widgets::{dynamic, group, is_typing, paragraph, pasted_on_page, when};
use super::words::t;
use cell_box::CellBox;
use state::SheetState;

/// Undoing and pasting work wherever the focus is, but for in a box.
fn listen(sheet: SheetState) {
    let keys = window_event_listener(leptos::ev::keydown, move |event| {
        match event.key().to_lowercase().as_str() {
            _ if is_typing(&event) || !(event.ctrl_key() || event.meta_key()) => return,
            "z" if !event.shift_key() => sheet.undo(),
            "z" | "y" => sheet.redo(),
            _ => return,
        }
        event.prevent_default();
    });
    let pastes = window_event_listener(leptos::ev::paste, move |event| {
        if let Some(text) = pasted_on_page(&event) {
            sheet.enter(Typing::pasted(sheet.cursor.get_untracked(), &text));
        }
    });
    on_cleanup(move || {
        keys.remove();
        pastes.remove();
    });
}

pub fn panel(AppState { scene, results, store, lessons, .. }: AppState) -> AnyView {
    let sheet = SheetState::start(scene, store, lessons.shelf);
    let cell_box = CellBox::new(sheet);
    listen(sheet);
    // The dialog covers the page's own alert.
    let error = Memo::new(move |_| results.error());
    let alert = dynamic(move || error.get().map(|error| note(scene, &error, "note error")).into_any());
    let preview = results.preview();
    let app = [
        tools::heading(sheet, store),
        when(move || store.is_superseded(&scene.page(PageKey::DataId)), || paragraph("note", t("ui.earlier-version"))),
        grid::grid(sheet, cell_box, preview),
        tools::legend(),
        tools::for_cell(sheet, cell_box, preview),
        view! { <div role="alert">{alert}</div> }.into_any(),
        statistics(results),
    ];
    group("controls sheet", app)
}

//! The whole of the user's table in a dialog, where they see what the reader made of it and put that right.

mod grid;
mod state;
mod tools;

use leptos::prelude::*;

use super::notes::note;
use super::results::Results;
use super::scene_state::SceneState;
use super::statistics::statistics;
use super::store::DataStore;
use super::widgets::{dynamic, group};
use state::SheetState;

pub fn panel(scene: SceneState, results: Results, store: DataStore) -> AnyView {
    let sheet = SheetState::start(scene, store);
    // The dialog covers the page's own alert.
    let error = Memo::new(move |_| results.error());
    let alert = dynamic(move || error.get().map(|error| note(scene, &error, "note error")).into_any());
    let preview = results.preview();
    let parts = [
        tools::heading(sheet, store),
        grid::grid(sheet, preview),
        tools::legend(),
        tools::for_cell(sheet, preview),
        view! { <div role="alert">{alert}</div> }.into_any(),
        statistics(results),
    ];
    group("controls sheet", parts)
}

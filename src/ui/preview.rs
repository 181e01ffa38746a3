//! The user's table as it was read, and the ways to have it read otherwise.

use estimator_lab::data::keys::SHEET;
use estimator_lab::msg;
use estimator_lab::report::Preview;
use estimator_lab::setting::{Group, Setting};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::controls::{controls, has_error};
use super::dialog::{Dialog, Dialogs};
use super::displays::{GridColumn, GridRow, grid};
use super::results::Results;
use super::scene_state::SceneState;
use super::widgets::{Choice, button, dynamic, fold, group, labelled, paragraph, select, when};
use super::words::{said, t};

pub fn preview(scene: SceneState, results: Results, dialogs: Dialogs) -> AnyView {
    let preview = Memo::new(move |_| results.with(|report| report.preview.clone().unwrap_or_default()));
    let sheets = move || {
        let options = Signal::derive(move || preview.get().sheets.into_iter().map(Choice::plain).collect());
        let choose = move |name: String| {
            let current = scene.now();
            if let Some(id) = current.own_data() {
                scene.open(scene.places().on_sheet(&current, id, &name));
            }
        };
        labelled(
            "sheet",
            said(SHEET.name()),
            select("sheet", options, Signal::derive(move || preview.get().sheet), choose),
        )
    };
    let open_sheet = move || button("open-sheet").class("wide").on(move || dialogs.open(Dialog::Sheet));
    let is_reading = |setting: &Setting| setting.group == Group::Reading;
    let parts = [
        when(move || preview.with(|preview| preview.sheets.len() > 1), sheets),
        dynamic(move || preview.with(table)),
        when(move || preview.with(|preview| !preview.names.is_empty()), open_sheet),
        fold(t("ui.reading-options"), has_error(scene, results, is_reading), controls(scene, results, is_reading)),
    ];
    group("controls preview", parts)
}

fn table(preview: &Preview) -> AnyView {
    if preview.names.is_empty() {
        return ().into_any();
    }
    let is_chosen = |column: usize| preview.selection.as_ref().is_some_and(|selection| selection.contains(column));
    let column = |(place, name): (usize, &String)| GridColumn {
        name: name.clone(),
        class: if is_chosen(place) { "chosen" } else { "" },
    };
    let columns: Vec<GridColumn> = preview.names.iter().enumerate().map(column).collect();
    let rows = preview.top.iter().map(|cells| GridRow { pen: None, cells: cells.clone() }).collect();
    request_animation_frame(|| _ = reveal_chosen());
    group(
        "",
        [
            grid(t("ui.preview"), &columns, rows),
            paragraph("help", said(msg!("ui.rows-used", preview.used, preview.rows))),
        ],
    )
}

/// Scrolls the preview sideways to the first column in use.
fn reveal_chosen() -> Option<()> {
    let column: web_sys::HtmlElement = document().query_selector(".preview th.chosen").ok()??.unchecked_into();
    let frame = column.closest(".scroll").ok()??;
    frame.set_scroll_left((column.offset_left() + column.offset_width() - frame.client_width()).max(0));
    Some(())
}

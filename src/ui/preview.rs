//! How much of the user's table is in use, and the ways to have it read otherwise.

use estimator_lab::data::keys::SHEET;
use estimator_lab::msg;
use leptos::prelude::*;

use super::controls::{folded_controls, more};
use super::dialog::{Dialog, Dialogs};
use super::homes::Home;
use super::results::Results;
use super::scene_state::SceneState;
use super::widgets::{Choice, button, group, labelled, paragraph, select, when};
use super::words::{said, saying, t};

pub fn preview(scene: SceneState, results: Results, dialogs: Dialogs) -> AnyView {
    let preview = results.preview();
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
    let open_sheet = move || {
        let used = saying(move || preview.with(|preview| msg!("ui.rows-used", preview.used, preview.rows)));
        group(
            "controls",
            [paragraph("help", used), button("open-sheet").class("wide").on(move || dialogs.open(Dialog::Sheet))],
        )
    };

    let size = move || preview.with(|preview| preview.photograph);
    let in_pixels =
        saying(move || size().map(|[columns, rows]| msg!("ui.photograph", columns, rows)).unwrap_or_default());
    let options = move || {
        more(
            scene,
            results,
            t("ui.reading-options"),
            |home| home == Home::Reading,
            folded_controls(scene, results, Home::Reading),
        )
    };
    let parts = [
        when(move || preview.with(|preview| preview.sheets.len() > 1), sheets),
        when(move || preview.with(|preview| !preview.names.is_empty()), open_sheet),
        when(move || size().is_some(), move || paragraph("help", in_pixels)),
        when(move || size().is_none(), options),
    ];
    group("controls preview", parts)
}

//! The sheet's cells. The table stays in place and changes its rows, over a track that gives the scroll bar its length.

use estimator_lab::data::{Excerpt, Position, SheetCell, Standing, Typing};
use estimator_lab::report::Preview;
use estimator_lab::setting::Words;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::cell_box::CellBox;
use super::state::{ROWS_IN_VIEW, SheetState};
use super::tools::standing_name;
use crate::ui::files;
use crate::ui::widgets::{dynamic, effect};
use crate::ui::words::t;

const ROW_PIXELS: usize = 27;
/// Browsers cap an element's height, Firefox at under 18 million pixels.
const LONGEST_TRACK: usize = 8_000_000;
const CURRENT: &str = "sheet-current";

fn cell(sheet: SheetState, at: Position, cell: &SheetCell, is_current: bool, is_corrected: bool) -> AnyView {
    let said = (cell.standing != Standing::Plain).then(|| standing_name(cell.standing));
    view! {
        <td id=is_current.then_some(CURRENT) data-standing=cell.standing.word() class:corrected=is_corrected
            aria-selected=is_current.to_string() aria-description=said
            on:click=move |_| sheet.move_to(at)>{cell.text.clone()}</td>
    }
    .into_any()
}

fn rows(sheet: SheetState, excerpt: &Excerpt) -> AnyView {
    let corrections = sheet.corrections();
    let cursor = excerpt.current.as_ref().map(|(cursor, _)| *cursor);
    let row = |(cells, row): (&Vec<SheetCell>, usize)| {
        let drawn = cells.iter().enumerate().map(|(column, own)| {
            let at = Position { row, column };
            cell(sheet, at, own, cursor == Some(at), corrections.original(own.address).is_some())
        });
        view! { <tr aria-rowindex=row + 2><th scope="row">{cells[0].address.line}</th>{drawn.collect_view()}</tr> }
    };
    excerpt.rows.iter().zip(excerpt.top..).map(row).collect_view().into_any()
}

fn moved(key: &str, with_control: bool, Position { row, column }: Position) -> Option<Position> {
    let (row, column) = match key {
        "ArrowUp" => (row.saturating_sub(1), column),
        "ArrowDown" => (row + 1, column),
        "ArrowLeft" => (row, column.saturating_sub(1)),
        "ArrowRight" => (row, column + 1),
        "PageUp" => (row.saturating_sub(ROWS_IN_VIEW), column),
        "PageDown" => (row + ROWS_IN_VIEW, column),
        "Home" if with_control => (0, column),
        "End" if with_control => (usize::MAX, column),
        "Home" => (row, 0),
        "End" => (row, usize::MAX),
        _ => return None,
    };
    Some(Position { row, column })
}

fn press(sheet: SheetState, cell_box: CellBox, event: &web_sys::KeyboardEvent) {
    let key = event.key();
    // AltGr comes as Control with Alt, and types a sign.
    let with_control = (event.ctrl_key() && !event.alt_key()) || event.meta_key();
    let at = sheet.cursor.get_untracked();
    match (moved(&key, with_control, at), key.as_str()) {
        (Some(to), _) => sheet.move_to(to),
        (_, "Enter" | "F2") => cell_box.begin(false),
        (_, "Delete" | "Backspace") => sheet.enter(Typing { at, rows: vec![vec![String::new()]] }),
        (_, "c") if with_control => files::copy(sheet.text()),
        _ if !with_control && (key.chars().count() == 1 || key == "Process") => return cell_box.begin(true),
        _ => return,
    }
    event.prevent_default();
}

fn reveal_column(frame: &web_sys::Element, column: usize) -> Option<()> {
    let heading = |place: usize| frame.query_selector(&format!("thead th:nth-child({place})")).ok()?;
    let [lines, wanted] = [heading(1)?, heading(column + 2)?].map(JsCast::unchecked_into::<web_sys::HtmlElement>);
    let least = wanted.offset_left() + wanted.offset_width() - frame.client_width();
    frame.set_scroll_left(frame.scroll_left().max(least).min(wanted.offset_left() - lines.offset_width()));
    Some(())
}

pub fn grid(sheet: SheetState, cell_box: CellBox, preview: Memo<Preview>) -> AnyView {
    let frame = NodeRef::<leptos::html::Div>::new();
    let names = Memo::new(move |_| sheet.excerpt.with(|excerpt| excerpt.names.clone()));
    let height = Memo::new(move |_| sheet.excerpt.with(|excerpt| excerpt.height));
    let last_top = move || height.get_untracked().saturating_sub(ROWS_IN_VIEW) as f64;
    let travel = |frame: &web_sys::Element| f64::from(frame.scroll_height() - frame.client_height()).max(1.0);
    let top_in =
        move |frame: &web_sys::Element| (f64::from(frame.scroll_top()) / travel(frame) * last_top()).round() as usize;
    effect(move || {
        let (top, frame) = (sheet.top.get(), frame.get()?);
        (top_in(&frame) != top).then(|| frame.set_scroll_top((top as f64 / last_top() * travel(&frame)).round() as i32))
    });
    effect(move || reveal_column(frame.get()?.as_ref(), sheet.cursor.get().column));
    let shows_cursor = move || {
        let is_shown =
            |excerpt: &Excerpt| Some(excerpt.current.as_ref()?.0.row.checked_sub(excerpt.top)? < excerpt.rows.len());
        sheet.excerpt.with(is_shown).unwrap_or_default()
    };
    let track = move || format!("{}px", (height.get().saturating_sub(ROWS_IN_VIEW) * ROW_PIXELS).min(LONGEST_TRACK));
    let heading = move |(column, name): (usize, String)| {
        let is_chosen =
            move || preview.with(|preview| preview.selection.as_ref().is_some_and(|used| used.contains(column)));
        view! { <th scope="col" class:chosen=is_chosen>{if name.is_empty() { "–".to_owned() } else { name }}</th> }
    };
    view! {
        <div class="cells" node_ref=frame tabindex="-1" on:scroll=move |_| _ = frame.get().map(|frame| sheet.top.set(top_in(&frame)))>
            <div>
                <table role="grid" tabindex="0" aria-label=t("ui.preview") aria-rowcount=move || height.get() + 1
                    aria-activedescendant=move || shows_cursor().then_some(CURRENT) on:keydown=move |event| press(sheet, cell_box, &event)>
                    <thead><tr aria-rowindex="1"><th scope="col">{t("ui.row")}</th>{move || names.get().into_iter().enumerate().map(heading).collect_view()}</tr></thead>
                    <tbody on:dblclick=move |_| cell_box.begin(false)>{dynamic(move || sheet.excerpt.with(|excerpt| rows(sheet, excerpt)))}</tbody>
                </table>
                <div style:height=track></div>
            </div>
        </div>
    }
    .into_any()
}

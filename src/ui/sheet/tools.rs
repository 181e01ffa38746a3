//! What can be done in the sheet: to its name, and to the cell and the row under the cursor.

use estimator_lab::data::keys::{CATEGORIES, MISSING_IN};
use estimator_lab::data::{ColumnCodes, Excerpt, Lines, Position, SheetCell, Standing, Typing};
use estimator_lab::msg;
use estimator_lab::report::Preview;
use estimator_lab::scene::PageKey;
use estimator_lab::setting::Words;
use estimator_lab::text::Change;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::cell_box::{self, CellBox};
use super::state::SheetState;
use crate::ui::button::Button;
use crate::ui::store::DataStore;
use crate::ui::widgets::{button, group, labelled, paragraph, text_box};
use crate::ui::words::{say, saying, t};

pub fn standing_name(standing: Standing) -> String {
    say(&msg!(format!("standing.{}", standing.word())))
}

pub fn heading(sheet: SheetState, store: DataStore) -> AnyView {
    let id = move || sheet.scene.page(PageKey::DataId);
    let name = Signal::derive(move || store.name_of(&id()).unwrap_or_default());
    let rename = move |name: String| spawn_local(store.rename(id(), name));
    let jump = move |icon: &'static str, label: &str, target: fn(&Excerpt) -> Option<Position>| {
        let button = button(icon).label(t(label)).class("bare").disabled(move || sheet.excerpt.with(target).is_none());
        button.on(move || _ = sheet.excerpt.with(target).map(|to| sheet.move_to(to)))
    };
    let stops = [
        paragraph("help", saying(move || msg!("ui.marked", sheet.excerpt.with(|excerpt| excerpt.stops)))),
        jump("previous", "ui.previous-marked", |excerpt| excerpt.previous),
        jump("next", "ui.next-marked", |excerpt| excerpt.next),
    ];
    let name_box = text_box("sheet-name".to_owned(), t("ui.data-name"), name, rename);
    group("row", [labelled("sheet-name", t("ui.data-name"), name_box), group("entry", stops)])
}

pub fn legend() -> AnyView {
    let key = |standing: Standing| view! { <li data-standing=standing.word()>{move || standing_name(standing)}</li> };
    let keys = Standing::ALL.iter().copied().filter(|&standing| standing != Standing::Plain).map(key).collect_view();
    view! { <ul class="keys">{keys}<li class="corrected">{t("ui.corrected")}</li></ul> }.into_any()
}

fn lines(sheet: SheetState) -> Lines {
    sheet.scene.settings.with(Lines::of).unwrap_or_default()
}

/// A button that acts on the current cell, where `changes` has any for it.
fn tool(sheet: SheetState, button: Button, changes: fn(SheetState, SheetCell) -> Vec<Change>) -> AnyView {
    let changes = move || sheet.current().map(|cell| changes(sheet, cell)).unwrap_or_default();
    button.disabled(move || changes().is_empty()).on(move || sheet.change(changes()))
}

fn leave_out_or_restore(sheet: SheetState, cell: SheetCell) -> Vec<Change> {
    let (lines, line) = (lines(sheet), cell.address.line);
    match cell.standing {
        _ if lines.skipped.contains(&line) => vec![lines.restoring(line)],
        Standing::Header | Standing::LeftOut => Vec::new(),
        _ => vec![lines.skipping(&[line])],
    }
}

fn declare_missing(sheet: SheetState, cell: SheetCell) -> Vec<Change> {
    let is_value = matches!(cell.standing, Standing::Plain | Standing::Doubtful) && !cell.text.is_empty();
    let column = sheet.excerpt.with(|excerpt| Some(excerpt.names[excerpt.current.as_ref()?.0.column].clone()));
    let declared =
        |column: String| ColumnCodes::parse(&sheet.scene.value(&MISSING_IN)).with(&column, &cell.text, cell.value);
    match column {
        Some(column) if is_value => vec![declared(column)],
        _ => Vec::new(),
    }
}

fn restore_original(sheet: SheetState) -> AnyView {
    let original = move || {
        let (at, cell) = sheet.excerpt.with(|excerpt| excerpt.current.clone())?;
        Some(Typing { at, rows: vec![vec![sheet.corrections().original(cell.address)?.to_owned()]] })
    };
    let button = button("reset").label(t("ui.restore-cell")).class("bare").disabled(move || original().is_none());
    button.on(move || _ = original().map(|typing| sheet.enter(typing)))
}

/// Offers to read the current column as a category, if it holds numbers. Where the lab is using it, the lab takes
/// another.
fn as_category(sheet: SheetState, preview: Memo<Preview>) -> AnyView {
    let column = move || sheet.cursor.get().column;
    let name = move || sheet.excerpt.with(|excerpt| excerpt.names.get(column()).cloned().unwrap_or_default());
    let is_marked = move || sheet.scene.value(&CATEGORIES).lines().any(|marked| marked == name());
    let toggle = move || {
        let marked = sheet.scene.value(&CATEGORIES);
        let others = marked.lines().filter(|&marked| marked != name()).map(str::to_owned);
        let mut changes = vec![CATEGORIES.to(others.chain((!is_marked()).then(name)).collect::<Vec<_>>().join("\n"))];
        if preview.get().selection.is_some_and(|used| used.contains(column())) {
            changes.extend(sheet.scene.lab.get().roles.resetting());
        }
        sheet.change(changes);
    };
    let is_numeric = move || preview.with(|preview| preview.is_numeric(&name()));
    button("as-category").pressed(is_marked).disabled(move || !is_marked() && !is_numeric()).on(toggle)
}

pub fn for_cell(sheet: SheetState, cell_box: CellBox, preview: Memo<Preview>) -> AnyView {
    let label = saying(move || {
        let place = |excerpt: &Excerpt| {
            let (at, cell) = excerpt.current.as_ref()?;
            Some(msg!("ui.cell", cell.address.line.to_string(), excerpt.names[at.column].as_str()))
        };
        sheet.excerpt.with(place).unwrap_or_default()
    });
    let is_skipped = move || sheet.current().is_some_and(|cell| lines(sheet).skipped.contains(&cell.address.line));
    let entry = [cell_box.view(label), restore_original(sheet)];
    let tools = [
        tool(sheet, button("leave-out").pressed(is_skipped), leave_out_or_restore),
        tool(sheet, button("as-missing"), declare_missing),
        tool(sheet, button("as-header"), |sheet, cell| lines(sheet).headed_by(cell.address.line)),
        tool(sheet, button("as-first"), |sheet, cell| lines(sheet).starting_at(cell.address.line)),
        tool(sheet, button("as-last"), |sheet, cell| lines(sheet).ending_at(cell.address.line)),
        as_category(sheet, preview),
        button("undo").disabled(move || !sheet.can_undo()).on(move || sheet.undo()),
    ];
    group("controls", [labelled(cell_box::ID, label, group("entry", entry)), group("buttons", tools)])
}

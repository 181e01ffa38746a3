//! The box in which the cell under the cursor is edited, as in a spreadsheet.

use estimator_lab::data::{Position, Typing};
use leptos::prelude::*;

use super::state::SheetState;
use crate::ui::widgets::{effect, focus};

pub const ID: &str = "sheet-cell";

/// An edit that is under way.
#[derive(Clone, Copy)]
struct Edit {
    at: Position,
    /// Whether it began by typing over the cell. Enter then goes on to the next row.
    is_overtyping: bool,
}

#[derive(Clone, Copy)]
pub struct CellBox {
    sheet: SheetState,
    input: NodeRef<leptos::html::Input>,
    edit: RwSignal<Option<Edit>>,
    has_typed: StoredValue<bool>,
}

impl CellBox {
    pub fn new(sheet: SheetState) -> Self {
        Self { sheet, input: NodeRef::new(), edit: RwSignal::default(), has_typed: StoredValue::default() }
    }

    /// The key that begins overtyping goes on into the box.
    pub fn begin(self, is_overtyping: bool) {
        self.edit.set(Some(Edit { at: self.sheet.cursor.get_untracked(), is_overtyping }));
        self.has_typed.set_value(false);
        if let Some(input) = self.input.get_untracked() {
            input.set_value(&if is_overtyping { String::new() } else { untrack(|| self.sheet.text()) });
            _ = input.focus();
        }
    }

    fn end(self, keeps: bool) -> Option<Edit> {
        let edit = self.edit.try_update(Option::take)??;
        if keeps && self.has_typed.get_value() {
            let text = self.input.get_untracked()?.value().trim().to_owned();
            self.sheet.enter(Typing { at: edit.at, rows: vec![vec![text]] });
        }
        Some(edit)
    }

    fn press(self, event: &web_sys::KeyboardEvent) {
        let key = event.key();
        let is_overtyping = self.edit.get_untracked().is_some_and(|edit| edit.is_overtyping);
        let (down, right) = match key.as_str() {
            _ if event.is_composing() => return,
            "Enter" | "ArrowDown" if is_overtyping => (1, 0),
            "ArrowUp" if is_overtyping => (-1, 0),
            "Tab" if is_overtyping => (0, if event.shift_key() { -1 } else { 1 }),
            "Enter" | "Escape" => (0, 0),
            _ => return,
        };
        // Esc would also close the dialog.
        event.prevent_default();
        if let Some(Edit { at, .. }) = self.end(key != "Escape") {
            self.sheet.move_to(Position {
                row: at.row.saturating_add_signed(down),
                column: at.column.saturating_add_signed(right),
            });
        }
        focus(".cells table");
    }

    pub fn view(self, label: Signal<String>) -> AnyView {
        effect(move || {
            let input = self.input.get()?;
            self.edit.with(Option::is_none).then(|| input.set_value(&self.sheet.text()))
        });
        let focused = move |_| {
            if self.edit.with_untracked(Option::is_none) {
                self.begin(false);
            }
        };
        view! {
            <input type="text" id=ID node_ref=self.input aria-label=label autocomplete="off" spellcheck="false" size="14"
                on:focus=focused on:blur=move |_| _ = self.end(true) on:input=move |_| self.has_typed.set_value(true)
                on:keydown=move |event| self.press(&event) />
        }
        .into_any()
    }
}

//! The OpenDocument format, as LibreOffice saves it.

use std::io::Cursor;

use calamine::{Dimensions, Ods, Reader};
use quick_xml::events::BytesStart;

use super::archive::{Archive, attribute, each_element, number};
use super::{Contents, document, unreadable};
use crate::cells::Cells;
use tables::UNCALCULATED;
use tables::{Document, Hidden, MOST_ROWS};
use text::Outcome;
use text::note;

pub const CONTENT: &str = "content.xml";
/// calamine holds every cell up to the last that is filled, and a few bytes of XML can repeat a cell a billion times.
const MOST_CELLS: usize = 10_000_000;

/// What calamine leaves out of a sheet, gathered element by element.
#[derive(Default)]
struct Outline {
    name: String,
    hidden: Hidden,
    merged: Vec<Dimensions>,
    /// The formulas that have neither a value nor a paragraph, which is how a result of empty text is saved.
    uncalculated: Vec<(u32, u32)>,
    is_in_bare_formula: bool,
    columns_described: usize,
    /// The current row, from 0, and the one after its repeats.
    row: usize,
    next_row: usize,
    column: usize,
    filled_rows: usize,
    filled_columns: usize,
}

impl Outline {
    fn take(&mut self, tag: &str, element: &BytesStart) {
        let count = |name: &str| number(element, name).unwrap_or(1).clamp(1, MOST_ROWS);
        let after = |start: usize, name: &str| (start + count(name)).min(MOST_ROWS);
        let is_hidden = || attribute(element, "visibility").is_some_and(|visibility| visibility != "visible");
        match tag {
            "table-column" => {
                let first = self.columns_described + 1;
                self.columns_described = after(self.columns_described, "number-columns-repeated");
                if is_hidden() {
                    self.hidden.hide_columns(first..=self.columns_described);
                }
            }
            "table-row" => {
                self.row = self.next_row;
                self.next_row = after(self.row, "number-rows-repeated");
                self.column = 0;
            }
            "table-cell" | "covered-table-cell" => {
                let start = (self.row as u32, self.column as u32);
                let end = (
                    start.0 + count("number-rows-spanned") as u32 - 1,
                    start.1 + count("number-columns-spanned") as u32 - 1,
                );
                if start != end {
                    self.merged.push(Dimensions { start, end });
                }
                self.column = after(self.column, "number-columns-repeated");
                self.is_in_bare_formula =
                    attribute(element, "formula").is_some() && attribute(element, "value-type").is_none();
                if self.is_in_bare_formula {
                    self.uncalculated.push(start);
                }
                if attribute(element, "value-type").or_else(|| attribute(element, "formula")).is_some() {
                    self.filled_rows = self.next_row;
                    self.filled_columns = self.filled_columns.max(self.column);
                }
            }
            "p" if std::mem::take(&mut self.is_in_bare_formula) => _ = self.uncalculated.pop(),
            _ => {}
        }
        // The empty rest of a sheet is often hidden as one long run.
        if tag == "table-row" && is_hidden() && self.next_row - self.row < 100_000 {
            self.hidden.rows.extend(self.row + 1..=self.next_row);
        }
    }
}

pub fn read(bytes: &[u8], archive: &mut Archive) -> Outcome<Document> {
    let mut is_encrypted = false;
    each_element(archive, "META-INF/manifest.xml", |tag, _| is_encrypted |= tag == "encryption-data")?;
    if is_encrypted {
        return Err(note!("unreadable-file.password"));
    }
    let mut outlines: Vec<Outline> = Vec::new();
    each_element(archive, CONTENT, |tag, element| match outlines.last_mut() {
        _ if tag == "table" => {
            outlines.push(Outline { name: attribute(element, "name").unwrap_or_default(), ..Outline::default() })
        }
        Some(outline) => outline.take(tag, element),
        None => {}
    })?;
    let cells = outlines.iter().map(|outline| outline.filled_rows.saturating_mul(outline.filled_columns));
    if cells.fold(0, usize::saturating_add) > MOST_CELLS {
        return Err(note!("too-large.workbook-cells", MOST_CELLS));
    }
    document(Ods::new(Cursor::new(bytes)).map_err(unreadable)?, |workbook, name| {
        let values = workbook.worksheet_range(name).map_err(unreadable)?;
        let mut cells = Cells::of(&values)?;
        let own = outlines.iter_mut().find(|outline| outline.name == name).map(std::mem::take).unwrap_or_default();
        for at in own.uncalculated {
            cells.add(at, UNCALCULATED.to_owned())?;
        }
        Ok(Contents { cells, merged: own.merged, hidden: own.hidden })
    })
}

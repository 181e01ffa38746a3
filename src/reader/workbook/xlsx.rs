//! Excel's present format.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{Data, DataRef, Reader, Xlsx};

use super::archive::{Archive, attribute, each_element, number};
use super::{Contents, document, unreadable};
use crate::cells::{Cells, cell_text};
use tables::UNCALCULATED;
use tables::{Document, Hidden};
use text::Outcome;

pub fn read(bytes: &[u8], archive: &mut Archive) -> Outcome<Document> {
    let workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let parts = parts_by_sheet(archive)?;
    document(workbook, |workbook, name| {
        Ok(Contents {
            cells: read_cells(workbook, name)?,
            merged: workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?,
            hidden: hidden_in(archive, parts.get(name).ok_or_else(|| unreadable(name))?)?,
        })
    })
}

/// Cells are streamed: calamine's ranges are dense, and one far-off cell would ask for gigabytes.
fn read_cells(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Outcome<Cells> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut cells = Cells::default();
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
        let is_uncalculated = cell.formula.is_some() && cell.value == DataRef::Empty;
        cells.add(
            cell.pos,
            if is_uncalculated { UNCALCULATED.to_owned() } else { cell_text(&Data::from(cell.value)) },
        )?;
    }
    Ok(cells)
}

fn hidden_in(archive: &mut Archive, part: &str) -> Outcome<Hidden> {
    let mut hidden = Hidden::default();
    let mut row: usize = 0;
    each_element(archive, part, |tag, element| {
        let is_hidden = || matches!(attribute(element, "hidden").as_deref(), Some("1" | "true"));
        if tag == "row" {
            row = number(element, "r").unwrap_or(row.saturating_add(1));
            if is_hidden() {
                hidden.rows.push(row);
            }
        } else if tag == "col" && is_hidden() {
            hidden.hide_columns(number(element, "min").unwrap_or(1)..=number(element, "max").unwrap_or(0));
        }
    })?;
    Ok(hidden)
}

fn parts_by_sheet(archive: &mut Archive) -> Outcome<HashMap<String, String>> {
    let mut targets = HashMap::new();
    each_element(archive, "xl/_rels/workbook.xml.rels", |_, element| {
        targets.extend(attribute(element, "Id").zip(attribute(element, "Target")));
    })?;
    let mut parts = HashMap::new();
    each_element(archive, "xl/workbook.xml", |tag, element| {
        if tag != "sheet" {
            return;
        }
        let target = attribute(element, "id").and_then(|id| targets.remove(&id));
        let part = target.map(|target| target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned));
        parts.extend(attribute(element, "name").zip(part));
    })?;
    Ok(parts)
}

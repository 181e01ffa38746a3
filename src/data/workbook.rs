//! An .xlsx workbook's sheets as text.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::{DataRef, Dimensions, Reader, SheetType, SheetVisible, Xlsx};

use super::cell::UNCALCULATED;
use super::{Document, MOST_BYTES, MOST_COLUMNS, MOST_ROWS, Sheet, check_size, hidden};
use crate::note;
use crate::text::{Note, Outcome, write_number};

/// The cells that are not empty, by row and column.
type Cells = BTreeMap<(u32, u32), String>;

fn unreadable(error: impl ToString) -> Note {
    note!("unreadable-file.workbook", error.to_string())
}

/// An archive's stated sizes refuse most at once; unpacking catches one that understates them.
fn check_unpacked_size(bytes: &[u8]) -> Outcome<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    check_size(archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(usize::MAX))?;
    let mut total = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?.take(MOST_BYTES as u64 + 1);
        total += std::io::copy(&mut part, &mut std::io::sink()).map_err(unreadable)? as usize;
        check_size(total)?;
    }
    Ok(())
}

pub fn read(bytes: &[u8]) -> Outcome<Document> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut listed = workbook.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    listed.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let mut hidden = hidden::by_sheet(bytes).map_err(unreadable)?;
    let mut sheets = Vec::new();
    let mut total = 0;
    for sheet in listed {
        let mut cells = read_cells(&mut workbook, &sheet.name)?;
        fill_merged(&mut cells, &workbook.merge_cells_by_sheet_name(&sheet.name).map_err(unreadable)?)?;
        let text = sheet_text(cells)?;
        total += text.len();
        check_size(total)?;
        sheets.push(Sheet { hidden: hidden.remove(&sheet.name).unwrap_or_default(), name: sheet.name, text });
    }
    Ok(Document { sheets })
}

/// Cells are streamed: calamine's ranges are dense, and one far-off cell would ask for gigabytes.
fn read_cells(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Outcome<Cells> {
    let mut reader = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut cells = Cells::new();
    let mut size = 0;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
        let is_uncalculated = cell.formula.is_some() && cell.value == DataRef::Empty;
        let content = if is_uncalculated { UNCALCULATED.to_owned() } else { cell_text(&cell.value) };
        if content.is_empty() {
            continue;
        }
        let (row, column) = cell.pos;
        if row as usize >= MOST_ROWS {
            return Err(note!("too-large.rows", MOST_ROWS));
        }
        // A single long row is a list of values, which the column limit does not concern.
        if column as usize >= MOST_COLUMNS && row as usize >= MOST_COLUMNS {
            return Err(note!("too-large.columns", MOST_COLUMNS));
        }
        size += content.len();
        check_size(size)?;
        cells.insert(cell.pos, content);
    }
    Ok(cells)
}

/// A cell that is merged downwards holds for each of its rows. One merged sideways is a title, and stays single.
fn fill_merged(cells: &mut Cells, merged: &[Dimensions]) -> Outcome<()> {
    let last_row = cells.last_key_value().map_or(0, |((row, _), _)| *row);
    let mut size = 0;
    for &Dimensions { start: (top, column), end: (bottom, right) } in merged {
        let Some(content) = cells.get(&(top, column)).filter(|_| right == column).cloned() else { continue };
        for row in top + 1..=bottom.min(last_row) {
            size += content.len() + size_of::<String>();
            check_size(size)?;
            cells.insert((row, column), content.clone());
        }
    }
    Ok(())
}

/// Tab-separated, one line for each row of the sheet, so that messages can give the sheet's own row numbers.
fn sheet_text(cells: Cells) -> Outcome<String> {
    let mut text = String::from("sep=\t\n");
    let (mut at_row, mut at_column) = (0, 0);
    for ((row, column), content) in cells {
        if row > at_row {
            text.extend((at_row..row).map(|_| '\n'));
            (at_row, at_column) = (row, 0);
        }
        check_size(text.len().saturating_add((column - at_column) as usize))?;
        text.extend((at_column..column).map(|_| '\t'));
        at_column = column;
        text += &content;
    }
    Ok(text)
}

/// 1.234 could be taken for grouped thousands, and the workbook has said that it is not.
fn number_text(number: f64) -> String {
    let text = write_number(number);
    let has_three_decimals = text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
    if has_three_decimals && !text.contains('e') { text + "0" } else { text }
}

fn cell_text(value: &DataRef) -> String {
    let plain = |text: &str| match text.replace(['\t', '\r', '\n'], " ") {
        text if text.contains('"') => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text,
    };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number_text(*number),
        DataRef::Bool(flag) => flag.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => plain(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => plain(text),
        // In seconds, to the millisecond. The workbook stores days.
        DataRef::DateTime(days) if days.is_duration() => number_text((days.as_f64() * 86_400_000.0).round() / 1000.0),
        DataRef::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}").replace(" 00:00:00", "")
        }
    }
}

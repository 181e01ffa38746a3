//! A file's bytes as a [`Document`]. In the browser only the `reader` program holds this code.

use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::{Document, MOST_BYTES, MOST_COLUMNS, MOST_ROWS, Sheet, check_size};
use crate::note;
use crate::text::{Note, Outcome, write_number};

pub fn read(bytes: &[u8]) -> Outcome<Document> {
    check_size(bytes.len())?;
    match bytes {
        [b'P', b'K', 3, 4, ..] => read_workbook(bytes),
        // The container of .xls files, and of any workbook with a password.
        [0xD0, 0xCF, 0x11, 0xE0, ..] => Err(note!("unreadable-file.legacy")),
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            Document::from_text(detector.guess(None, Utf8Detection::Allow).decode(bytes).0.into_owned())
        }
    }
}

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

fn read_workbook(bytes: &[u8]) -> Outcome<Document> {
    check_unpacked_size(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut listed = workbook.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    listed.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let mut sheets = Vec::new();
    let mut total = 0;
    for sheet in listed {
        let text = sheet_text(&mut workbook, &sheet.name)?;
        total += text.len();
        check_size(total)?;
        sheets.push(Sheet { name: sheet.name, text });
    }
    Ok(Document { sheets })
}

/// Tab-separated, one line for each row of the sheet, so that messages can give the sheet's own row numbers.
/// Cells are streamed: calamine's ranges are dense, and one far-off cell would ask for gigabytes.
fn sheet_text(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Outcome<String> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut text = String::from("sep=\t\n");
    let mut row = 0;
    let mut column = 0;
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        let content = cell_text(cell.get_value());
        let (cell_row, cell_column) = cell.get_position();
        if content.is_empty() {
            continue;
        }
        if cell_row as usize >= MOST_ROWS {
            return Err(note!("too-large.rows", MOST_ROWS));
        }
        // A single long row is a list of values, which the column limit does not concern.
        if cell_column as usize >= MOST_COLUMNS && cell_row as usize >= MOST_COLUMNS {
            return Err(note!("too-large.columns", MOST_COLUMNS));
        }
        if cell_row > row {
            text.extend((row..cell_row).map(|_| '\n'));
            row = cell_row;
            column = 0;
        } else if cell_row < row || cell_column < column {
            return Err(note!("unreadable-file.order"));
        }
        check_size(text.len().saturating_add((cell_column - column) as usize))?;
        text.extend((column..cell_column).map(|_| '\t'));
        column = cell_column;
        text += &content;
    }
    Ok(text)
}

fn cell_text(value: &DataRef) -> String {
    let plain = |text: &str| match text.replace(['\t', '\r', '\n'], " ") {
        text if text.contains('"') => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text,
    };
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        // 1.234 could be taken for grouped thousands, and the workbook has said that it is not.
        DataRef::Float(number) => match write_number(*number) {
            text if text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3) && !text.contains('e') => {
                text + "0"
            }
            text => text,
        },
        DataRef::Bool(flag) => flag.to_string().to_uppercase(),
        DataRef::Error(error) => error.to_string(),
        DataRef::SharedString(text) => plain(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => plain(text),
        DataRef::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}").replace(" 00:00:00", "")
        }
    }
}

//! A workbook's sheets as text. calamine reads the cells; what is hidden, it does not report.

mod archive;
mod ods;
mod xls;
mod xlsx;

use std::io::{Read, Seek};

use calamine::{Dimensions, Reader, SheetType, SheetVisible};

use crate::cells::Cells;
use tables::{Document, Hidden, Sheet, check_size};
use text::note;
use text::{Note, Outcome};
pub use xls::read as read_compound_file;

/// One sheet, in any of the formats.
struct Contents {
    cells: Cells,
    merged: Vec<Dimensions>,
    hidden: Hidden,
}

fn unreadable(error: impl ToString) -> Note {
    note!("unreadable-file.workbook", error.to_string())
}

pub fn read_archive(bytes: &[u8]) -> Outcome<Document> {
    let mut archive = archive::open(bytes)?;
    if archive.index_for_name(ods::CONTENT).is_some() {
        ods::read(bytes, &mut archive)
    } else {
        xlsx::read(bytes, &mut archive)
    }
}

/// Hidden sheets come last.
fn document<S: Read + Seek, W: Reader<S>>(
    mut workbook: W,
    mut read: impl FnMut(&mut W, &str) -> Outcome<Contents>,
) -> Outcome<Document> {
    let mut listed = workbook.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    listed.sort_by_key(|sheet| sheet.visible != SheetVisible::Visible);
    let mut sheets = Vec::new();
    let mut total = 0;
    for sheet in listed {
        let Contents { mut cells, merged, hidden } = read(&mut workbook, &sheet.name)?;
        cells.fill_merged(&merged)?;
        let text = cells.into_text()?;
        total += text.len();
        check_size(total)?;
        sheets.push(Sheet { name: sheet.name, text, hidden });
    }
    Ok(Document { sheets })
}

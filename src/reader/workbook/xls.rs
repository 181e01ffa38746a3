//! Excel's format up to 2003: a stream of records, as Microsoft's [MS-XLS] describes them.

use std::io::{Cursor, Read};

use calamine::{Reader, Xls, XlsError};
use cfb::CompoundFile;

use super::{Contents, document, unreadable};
use crate::cells::Cells;
use tables::{Document, Hidden};
use text::Outcome;
use text::note;

const END: usize = 0x000A;
const COLUMNS: usize = 0x007D;
const SHEET: usize = 0x0085;
const ROW: usize = 0x0208;

pub fn read(bytes: &[u8]) -> Outcome<Document> {
    let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(unreadable)?;
    // An .xlsx file with a password lies in the same kind of container.
    if file.is_stream("EncryptedPackage") {
        return Err(note!("unreadable-file.password"));
    }
    let name = if file.is_stream("Book") { "Book" } else { "Workbook" };
    let mut stream = Vec::new();
    file.open_stream(name).and_then(|mut part| part.read_to_end(&mut stream)).map_err(unreadable)?;
    let workbook = Xls::new(Cursor::new(bytes)).map_err(|error| match error {
        XlsError::Password => note!("unreadable-file.password"),
        error => unreadable(error),
    })?;
    let names = workbook.sheet_names();
    document(workbook, |workbook, name| {
        let sheets = records(&stream).filter(|record| record.kind == SHEET);
        let own = sheets.zip(&names).find(|(_, own)| *own == name);
        let start = own.and_then(|(record, _)| stream.get(record.word(0) + (record.word(1) << 16)..));
        Ok(Contents {
            cells: Cells::of(&workbook.worksheet_range(name).map_err(unreadable)?)?,
            merged: workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?,
            hidden: hidden_in(start.ok_or_else(|| unreadable(name))?),
        })
    })
}

struct Record<'a> {
    kind: usize,
    body: &'a [u8],
}

impl Record<'_> {
    /// The record's 16-bit number at this place, or 0 past its end.
    fn word(&self, place: usize) -> usize {
        self.body.as_chunks().0.get(place).map_or(0, |&bytes| u16::from_le_bytes(bytes).into())
    }
}

/// The records up to the end of the sheet, or of the list of sheets, that `stream` begins with.
fn records(mut stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let next = move || {
        let heading = Record { kind: 0, body: stream.split_off(..4)? };
        Some(Record { kind: heading.word(0), body: stream.split_off(..heading.word(1))? })
    };
    std::iter::from_fn(next).take_while(|record| record.kind != END)
}

fn hidden_in(sheet: &[u8]) -> Hidden {
    let mut hidden = Hidden::default();
    for record in records(sheet) {
        match record.kind {
            ROW if record.word(6) & 0x20 != 0 => hidden.rows.push(record.word(0) + 1),
            COLUMNS if record.word(4) & 1 != 0 => hidden.hide_columns(record.word(0) + 1..=record.word(1) + 1),
            _ => {}
        }
    }
    hidden.rows.sort_unstable();
    hidden
}

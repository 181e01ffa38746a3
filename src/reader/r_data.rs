//! R's .rds and .RData files. Each data frame, and each plain vector, is a sheet.

use std::io::Read;

use rds2rust::{Attributes, Logical, ParseConfig, RObject};
use tables::{Document, MOST_BYTES, MOST_ROWS, Sheet, check_size, too_many_rows};
use text::note;
use text::{Notation, Note, Outcome, SECONDS_A_DAY};

use crate::cells::{number_text, plain};
use crate::columns::{Column, sheet_of_columns};

/// What the stream of an .RData file begins with, before that of an .rds file.
const WORKSPACE: [&[u8]; 2] = [b"RDX2\n", b"RDX3\n"];
const STREAM: &[u8] = b"X\n\0\0\0";

const END_OF_LIST: &[u8] = b"\0\0\0\xFE";
/// How a data frame states its number of rows: as two integers, NA and then minus that number.
const COUNT_OF_ROWS: &[u8] = b"\x0D\0\0\0\x02\x80\0\0\0";

fn unreadable(error: impl ToString) -> Note {
    note!("unreadable-file.statistics", "R", error.to_string())
}

fn unpacker(bytes: &[u8]) -> Option<Box<dyn Read + '_>> {
    match bytes {
        [0x1F, 0x8B, ..] => Some(Box::new(flate2::read::GzDecoder::new(bytes))),
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] => Some(Box::new(bzip2::read::BzDecoder::new(bytes))),
        [0xFD, b'7', b'z', b'X', b'Z', ..] => Some(Box::new(lzma_rust2::XzReader::new(bytes, false))),
        _ => (bytes.starts_with(STREAM) || WORKSPACE.iter().any(|start| bytes.starts_with(start)))
            .then(|| Box::new(bytes) as _),
    }
}

pub fn is_one(bytes: &[u8]) -> bool {
    unpacker(bytes).is_some()
}

fn numbers(object: &RObject) -> Option<Vec<f64>> {
    match object {
        RObject::Real(values) => Some(values.as_vec().clone()),
        RObject::Integer(values) => Some(
            values
                .as_vec()
                .iter()
                .map(|&value| if RObject::is_na_integer(value) { f64::NAN } else { value.into() })
                .collect(),
        ),
        RObject::WithAttributes { object, .. } => numbers(object),
        RObject::Shared(_) => numbers(&object.as_concrete()),
        _ => None,
    }
}

/// The labels that haven keeps from Stata and SPSS, each with its code.
fn labels(attributes: &Attributes) -> Option<Vec<(f64, String)>> {
    let RObject::WithAttributes { object, attributes } = attributes.get("labels")?.as_concrete() else { return None };
    let names = column(attributes.get("names")?)?;
    Some(numbers(&object)?.into_iter().zip(names.cells().map(str::to_owned)).collect())
}

/// `scale` makes a matrix of one column, which serves as a vector.
fn is_matrix(attributes: &Attributes) -> bool {
    attributes.get("dim").is_some_and(|dimensions| !matches!(numbers(dimensions).as_deref(), Some([_, 1.0])))
}

fn column_of_numbers(object: &RObject, write: impl Fn(f64) -> String) -> Option<Column> {
    Some(numbers(object)?.into_iter().map(|value| (!value.is_nan()).then(|| write(value))).collect())
}

/// Returns `None` for what is no plain vector, such as a list or a matrix.
fn column(object: &RObject) -> Option<Column> {
    match object {
        RObject::Character(texts) => Some(texts.iter_strs().map(|text| text.map(plain)).collect()),
        RObject::Logical(flags) => {
            let word =
                |&flag: &Logical| (flag != Logical::Na).then(|| (flag == Logical::True).to_string().to_uppercase());
            Some(flags.as_vec().iter().map(word).collect())
        }
        RObject::Factor(factor) => {
            let level =
                |&code: &i32| factor.levels.get(usize::try_from(code).ok()?.checked_sub(1)?)?.as_deref().map(plain);
            Some(factor.values.iter().map(level).collect())
        }
        RObject::S3Object(own) => {
            let is = |class: &str| own.class.iter().any(|name| &**name == class);
            if is("integer64") || is_matrix(&own.attributes) {
                None
            } else if is("Date") {
                column_of_numbers(&own.base, |days| Notation::Date.show(days))
            } else if is("POSIXct") {
                column_of_numbers(&own.base, |seconds| Notation::Date.show(seconds / SECONDS_A_DAY))
            } else if is("hms") {
                column_of_numbers(&own.base, |seconds| Notation::Time.show(seconds))
            } else {
                let labels = labels(&own.attributes).unwrap_or_default();
                let label = |value: f64| Some(labels.iter().find(|(code, _)| *code == value)?.1.as_str());
                let missing = own.attributes.get("na_values").and_then(numbers).unwrap_or_default();
                let cells = column(&own.base)?;
                let is_known = |cell: &&str| !cell.parse().is_ok_and(|value| missing.contains(&value));
                let known: Column = cells.cells().map(|cell| Some(cell).filter(is_known).map(str::to_owned)).collect();
                Some(known.labelled(label))
            }
        }
        RObject::WithAttributes { attributes, .. } if is_matrix(attributes) => None,
        RObject::WithAttributes { object, .. } => column(object),
        RObject::Shared(_) => column(&object.as_concrete()),
        _ => column_of_numbers(object, number_text),
    }
}

/// Returns `None` for what is neither a data frame nor a plain vector.
fn sheet(name: &str, object: &RObject) -> Option<Outcome<Sheet>> {
    match object {
        RObject::DataFrame(frame) => {
            let columns = frame.columns.iter().filter_map(|(name, object)| Some((name.to_string(), column(object)?)));
            Some(sheet_of_columns(name, columns))
        }
        RObject::Shared(_) => sheet(name, &object.as_concrete()),
        RObject::WithAttributes { object: inner, .. } if matches!(**inner, RObject::DataFrame(_)) => sheet(name, inner),
        _ => Some(sheet_of_columns(name, [(name.to_owned(), column(object)?)])),
    }
}

/// The parser makes a name for every row that a data frame states, whatever its limits.
fn check_stated_rows(stream: &[u8]) -> Outcome<()> {
    let stated = |at: usize| Some(i32::from_be_bytes(*stream[at + COUNT_OF_ROWS.len()..].first_chunk()?));
    let mut counts = memchr::memmem::find_iter(stream, COUNT_OF_ROWS).filter_map(stated);
    if counts.any(|count| count != i32::MIN && count < -(MOST_ROWS as i32)) { Err(too_many_rows()) } else { Ok(()) }
}

pub fn read(bytes: &[u8]) -> Outcome<Document> {
    let mut stream = Vec::new();
    if let Some(unpacker) = unpacker(bytes) {
        unpacker.take(MOST_BYTES as u64 + 1).read_to_end(&mut stream).map_err(unreadable)?;
    }
    check_size(stream.len())?;
    // The parser takes the end of its input for the end of any list, which would let a file that is cut short pass.
    let closes_list = stream.ends_with(END_OF_LIST);
    if closes_list {
        stream.push(0);
    }
    let own = WORKSPACE.iter().find_map(|start| stream.strip_prefix(*start)).unwrap_or(&stream);
    if own.starts_with(b"A\n") || own.starts_with(b"RDA") {
        return Err(note!("unreadable-file.format", "R ASCII"));
    } else if !own.starts_with(STREAM) {
        return Err(note!("unreadable-file.compressed"));
    }
    check_stated_rows(own)?;
    let limits = ParseConfig { max_vector_length: MOST_ROWS, ..ParseConfig::default() };
    let objects = match rds2rust::read_rds_with_config(own, limits).map_err(unreadable)?.object {
        RObject::Pairlist(_) | RObject::DataFrame(_) if !closes_list => return Err(note!("no-numbers.r-file")),
        RObject::Pairlist(entries) => {
            entries.into_iter().map(|entry| (entry.tag.unwrap_or_default(), entry.value)).collect()
        }
        only => vec![("x".into(), only)],
    };
    let mut sheets: Vec<Sheet> = Vec::new();
    for sheet in objects.iter().filter_map(|(name, object)| sheet(name, object)) {
        sheets.push(sheet?);
        check_size(sheets.iter().map(|sheet| sheet.text.len()).sum())?;
    }
    if sheets.is_empty() { Err(note!("no-numbers.r-file")) } else { Ok(Document { sheets }) }
}

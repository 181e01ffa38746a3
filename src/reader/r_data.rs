//! R's .rds and .RData files. Each data frame, and each plain vector, is a sheet.

use std::io::Read;

use estimator_lab::data::{Document, MOST_BYTES, MOST_ROWS, Sheet, check_size};
use estimator_lab::note;
use estimator_lab::text::{Notation, Note, Outcome, SECONDS_A_DAY};
use rds2rust::{Attributes, Logical, ParseConfig, RObject};

use crate::cells::{MISSING, number_text, plain, sheet_of_columns};

/// What the stream of an .RData file begins with, before that of an .rds file.
const WORKSPACE: [&[u8]; 2] = [b"RDX2\n", b"RDX3\n"];
const STREAM: &[u8] = b"X\n\0\0\0";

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

fn or_missing(text: Option<String>) -> String {
    text.unwrap_or_else(|| MISSING.to_owned())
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
    Some(numbers(&object)?.into_iter().zip(cells(attributes.get("names")?)?).collect())
}

/// `None` for what is no plain vector, such as a list or a matrix.
fn cells(object: &RObject) -> Option<Vec<String>> {
    let written = |object: &RObject, write: &dyn Fn(f64) -> String| {
        Some(numbers(object)?.into_iter().map(|value| or_missing((!value.is_nan()).then(|| write(value)))).collect())
    };
    match object {
        RObject::Character(texts) => Some(texts.iter_strs().map(|text| or_missing(text.map(plain))).collect()),
        RObject::Logical(flags) => {
            let word =
                |&flag: &Logical| (flag != Logical::Na).then(|| (flag == Logical::True).to_string().to_uppercase());
            Some(flags.as_vec().iter().map(word).map(or_missing).collect())
        }
        RObject::Factor(factor) => {
            let level =
                |&code: &i32| factor.levels.get(usize::try_from(code).ok()?.checked_sub(1)?)?.as_deref().map(plain);
            Some(factor.values.iter().map(level).map(or_missing).collect())
        }
        RObject::S3Object(own) => {
            let is = |class: &str| own.class.iter().any(|name| &**name == class);
            let labels = labels(&own.attributes).unwrap_or_default();
            let label = |value: f64| Some(labels.iter().find(|(code, _)| *code == value)?.1.clone());
            match numbers(&own.base) {
                _ if is("integer64") || own.attributes.get("dim").is_some() => None,
                _ if is("Date") => written(&own.base, &|days| Notation::Date.show(days)),
                _ if is("POSIXct") => written(&own.base, &|seconds| Notation::Date.show(seconds / SECONDS_A_DAY)),
                _ if is("hms") => written(&own.base, &|seconds| Notation::Time.show(seconds)),
                Some(values) if values.iter().all(|&value| value.is_nan() || label(value).is_some()) => {
                    written(&own.base, &|value| or_missing(label(value)))
                }
                _ => cells(&own.base),
            }
        }
        RObject::WithAttributes { object, attributes } => attributes.get("dim").is_none().then(|| cells(object))?,
        RObject::Shared(_) => cells(&object.as_concrete()),
        _ => written(object, &number_text),
    }
}

fn columns(name: &str, object: &RObject) -> Option<Vec<(String, Vec<String>)>> {
    match object {
        RObject::DataFrame(frame) => {
            Some(frame.columns.iter().filter_map(|(name, column)| Some((name.to_string(), cells(column)?))).collect())
        }
        RObject::Shared(_) => columns(name, &object.as_concrete()),
        RObject::WithAttributes { object: inner, .. } if matches!(**inner, RObject::DataFrame(_)) => {
            columns(name, inner)
        }
        _ => Some(vec![(name.to_owned(), cells(object)?)]),
    }
}

pub fn read(bytes: &[u8]) -> Outcome<Document> {
    let mut stream = Vec::new();
    if let Some(unpacker) = unpacker(bytes) {
        unpacker.take(MOST_BYTES as u64 + 1).read_to_end(&mut stream).map_err(unreadable)?;
    }
    check_size(stream.len())?;
    let own = WORKSPACE.iter().find_map(|start| stream.strip_prefix(*start)).unwrap_or(&stream);
    if !own.starts_with(STREAM) {
        return Err(note!("unreadable-file.compressed"));
    }
    let limits = ParseConfig { max_vector_length: MOST_ROWS, ..ParseConfig::default() };
    let objects = match rds2rust::read_rds_with_config(own, limits).map_err(unreadable)?.object {
        RObject::Pairlist(entries) => {
            entries.into_iter().map(|entry| (entry.tag.unwrap_or_default(), entry.value)).collect()
        }
        only => vec![("x".into(), only)],
    };
    let sheet = |(name, object): &(std::sync::Arc<str>, RObject)| Some(sheet_of_columns(name, &columns(name, object)?));
    let sheets = objects.iter().filter_map(sheet).collect::<Outcome<Vec<Sheet>>>()?;
    check_size(sheets.iter().map(|sheet| sheet.text.len()).sum())?;
    if sheets.is_empty() { Err(note!("no-numbers.r-file")) } else { Ok(Document { sheets }) }
}

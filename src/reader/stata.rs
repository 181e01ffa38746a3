//! Stata's .dta files.

use std::io::Cursor;

use dta::stata::dta::dta_reader::DtaReader;
use dta::stata::dta::value::Value;
use dta::stata::dta::variable::Variable;
use tables::{Document, MOST_COLUMNS, MOST_ROWS, too_many_columns, too_many_rows};
use text::note;
use text::{Notation, Note, Outcome, SECONDS_A_DAY};

use crate::cells::{number_text, plain};
use crate::columns::{Column, check_limits, sheet_of_columns};

/// Stata counts days from 1 January 1960.
const DAYS_TO_1970: f64 = 3653.0;

fn unreadable(error: impl ToString) -> Note {
    note!("unreadable-file.statistics", "Stata", error.to_string())
}

/// Before release 117 a file begins with its release, its byte order, a 1 and a 0.
pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"<stata_dta>") || matches!(bytes, [104..=115, 1 | 2, 1, 0, ..])
}

/// Every one of Stata's 27 missing values is missing. Long strings are remarks, and are not read.
fn text_of(value: &Value, variable: &Variable) -> Option<String> {
    let number = match value {
        Value::String(text) => return Some(plain(text)),
        Value::LongStringRef(_) => return Some(String::new()),
        Value::Byte(value) => value.present().map(f64::from),
        Value::Int(value) => value.present().map(f64::from),
        Value::Long(value) => value.present().map(f64::from),
        // By way of its digits, so that 3.1 does not become 3.0999999.
        Value::Float(value) => value.present().and_then(|value| value.to_string().parse().ok()),
        Value::Double(value) => value.present(),
    };
    number.map(|number| match variable.format().trim_start_matches(['%', '-']).as_bytes() {
        [b't', b'd', ..] | [b'd', ..] => Notation::Date.show(number - DAYS_TO_1970),
        [b't', b'c', ..] => Notation::Date.show(number / 1000.0 / SECONDS_A_DAY - DAYS_TO_1970),
        _ => number_text(number),
    })
}

pub fn read(bytes: &[u8]) -> Outcome<Document> {
    let schema_reader = DtaReader::new().from_reader(Cursor::new(bytes)).read_header().map_err(unreadable)?;
    if schema_reader.header().variable_count() as usize > MOST_COLUMNS {
        return Err(too_many_columns());
    } else if schema_reader.header().observation_count() > MOST_ROWS as u64 {
        return Err(too_many_rows());
    }
    let mut characteristics = schema_reader.read_schema().map_err(unreadable)?;
    characteristics.skip_to_end().map_err(unreadable)?;
    let mut records = characteristics.into_record_reader().map_err(unreadable)?;
    let variables = records.schema().variables().to_vec();
    let mut columns: Vec<Column> = variables.iter().map(|_| Column::default()).collect();
    while let Some(record) = records.read_record().map_err(unreadable)? {
        for ((value, variable), column) in record.values().iter().zip(&variables).zip(&mut columns) {
            column.push(text_of(value, variable));
        }
        check_limits(&columns)?;
    }
    let mut long_strings = records.into_long_string_reader().map_err(unreadable)?;
    long_strings.skip_to_end().map_err(unreadable)?;
    let mut label_sets = long_strings.into_value_label_reader().map_err(unreadable)?;
    while let Some(set) = label_sets.read_value_label_set().map_err(unreadable)? {
        let label = |code: f64| if code.fract() == 0.0 { set.label_for(code as i32) } else { None };
        for (_, column) in variables.iter().zip(&mut columns).filter(|(own, _)| own.value_label_name() == set.name()) {
            *column = std::mem::take(column).labelled(label);
        }
        check_limits(&columns)?;
    }
    let names = variables.iter().map(|variable| variable.name().to_owned());
    Ok(Document { sheets: vec![sheet_of_columns("data", names.zip(columns))?] })
}

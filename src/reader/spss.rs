//! SPSS's .sav files.

use std::io::Cursor;

use ambers::{MissingSpec, Value};
use arrow_array::Array;
use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, DurationMicrosecondType, Float64Type, TimestampMicrosecondType};
use tables::Document;
use text::{Notation, Note, Outcome, SECONDS_A_DAY, note};

use crate::cells::{number_text, plain};
use crate::columns::{Column, check_limits, sheet_of_columns};

/// The limits are checked after each batch.
const ROWS_A_BATCH: usize = 4096;
const MICROSECONDS_A_SECOND: f64 = 1e6;

fn unreadable(error: impl ToString) -> Note {
    note!("unreadable-file.statistics", "SPSS", error.to_string())
}

pub fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"$FL2")
}

/// Returns `None` for the system's missing value, and for the codes that the file `declares` to be missing.
fn text_of(values: &dyn Array, row: usize, declared: &[MissingSpec]) -> Option<String> {
    if values.is_null(row) {
        None
    } else if let Some(days) = values.as_primitive_opt::<Date32Type>() {
        Some(Notation::Date.show(days.value(row).into()))
    } else if let Some(moments) = values.as_primitive_opt::<TimestampMicrosecondType>() {
        Some(Notation::Date.show(moments.value(row) as f64 / MICROSECONDS_A_SECOND / SECONDS_A_DAY))
    } else if let Some(durations) = values.as_primitive_opt::<DurationMicrosecondType>() {
        Some(Notation::Time.show(durations.value(row) as f64 / MICROSECONDS_A_SECOND))
    } else if let Some(numbers) = values.as_primitive_opt::<Float64Type>() {
        let number = numbers.value(row);
        let is_missing = declared.iter().any(|code| match *code {
            MissingSpec::Value(value) => value == number,
            MissingSpec::Range { lo, hi } => (lo..=hi).contains(&number),
            MissingSpec::StringValue(_) => false,
        });
        (!is_missing).then(|| number_text(number))
    } else {
        let text = values.as_string_view_opt()?.value(row);
        let is_missing = declared.iter().any(|code| matches!(code, MissingSpec::StringValue(own) if own == text));
        (!is_missing).then(|| plain(text))
    }
}

pub fn read(bytes: &[u8]) -> Outcome<Document> {
    let mut scanner = ambers::scan_sav_from_reader(Cursor::new(bytes), ROWS_A_BATCH).map_err(unreadable)?;
    let metadata = scanner.metadata().clone();
    let names = &metadata.variable_names;
    let mut columns: Vec<Column> = names.iter().map(|_| Column::default()).collect();
    check_limits(&columns)?;
    while let Some(batch) = scanner.next_batch().map_err(unreadable)? {
        for ((name, values), column) in names.iter().zip(batch.columns()).zip(&mut columns) {
            let declared = metadata.variable_missing_values.get(name).map_or(&[][..], Vec::as_slice);
            for row in 0..batch.num_rows() {
                column.push(text_of(values, row, declared));
            }
        }
        check_limits(&columns)?;
    }
    // The scanner only warns of a file that has been cut short.
    let rows = scanner.rows_read();
    if let Some(stated) = metadata.number_rows.filter(|&stated| stated > rows as i64) {
        return Err(note!("unreadable-file.cut-short", stated as u64, rows));
    }
    let labelled = |(name, column): (&String, Column)| {
        let label = |code: f64| Some(metadata.variable_value_labels.get(name)?.get(&Value::Numeric(code))?.as_str());
        (name.clone(), column.labelled(label))
    };
    Ok(Document { sheets: vec![sheet_of_columns("data", names.iter().zip(columns).map(labelled))?] })
}

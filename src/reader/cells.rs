//! A sheet's cells, and the text that they make.

use std::collections::BTreeMap;

use calamine::{Data, Dimensions, Range};

use tables::{MOST_COLUMNS, MOST_ROWS, check_size, too_many_columns, too_many_rows};
use text::{Notation, Outcome, SECONDS_A_DAY, write_number};

/// The cells that are not empty.
#[derive(Default)]
pub struct Cells {
    by_row_and_column: BTreeMap<(u32, u32), String>,
    size: usize,
}

impl Cells {
    pub fn of(range: &Range<Data>) -> Outcome<Self> {
        let (top, left) = range.start().unwrap_or_default();
        let mut cells = Self::default();
        for (row, column, value) in range.used_cells() {
            cells.add((top + row as u32, left + column as u32), cell_text(value))?;
        }
        Ok(cells)
    }

    pub fn add(&mut self, (row, column): (u32, u32), content: String) -> Outcome<()> {
        if content.is_empty() {
            return Ok(());
        } else if row as usize >= MOST_ROWS {
            return Err(too_many_rows());
        }
        // A single long row is a list of values, which the column limit does not concern.
        if column as usize >= MOST_COLUMNS && row as usize >= MOST_COLUMNS {
            return Err(too_many_columns());
        }
        self.size += content.len();
        self.by_row_and_column.insert((row, column), content);
        check_size(self.size)
    }

    /// A cell that is merged downwards holds for each of its rows. One merged sideways is a title, and stays single.
    pub fn fill_merged(&mut self, merged: &[Dimensions]) -> Outcome<()> {
        let cells = &mut self.by_row_and_column;
        let last_row = cells.last_key_value().map_or(0, |((row, _), _)| *row);
        let mut size = 0;
        for &Dimensions { start: (top, column), end: (bottom, right) } in merged {
            if right != column {
                continue;
            }
            let Some(content) = cells.get(&(top, column)).cloned() else { continue };
            for row in top + 1..=bottom.min(last_row) {
                size += content.len() + size_of::<String>();
                check_size(size)?;
                cells.insert((row, column), content.clone());
            }
        }
        Ok(())
    }

    /// Tab-separated, one line for each row of the sheet, so that messages can give the sheet's own row numbers.
    pub fn into_text(self) -> Outcome<String> {
        let mut text = String::from("sep=\t\n");
        let (mut at_row, mut at_column) = (0, 0);
        for ((row, column), content) in self.by_row_and_column {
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
}

/// 1.234 could be taken for grouped thousands, and the workbook has said that it is not.
pub fn number_text(number: f64) -> String {
    let text = write_number(number);
    let has_three_decimals = text.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 3);
    if has_three_decimals && !text.contains('e') { text + "0" } else { text }
}

/// Reads a duration as an .ods file writes it: PT1H02M03.5S.
fn seconds_in(duration: &str) -> Option<f64> {
    let (hours, rest) = duration.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    [hours, minutes, seconds].iter().try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?))
}

pub fn plain(text: &str) -> String {
    match text.replace(['\t', '\r', '\n'], " ") {
        text if text.contains('"') => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text,
    }
}

pub fn cell_text(value: &Data) -> String {
    match value {
        Data::Empty => String::new(),
        Data::Int(number) => number.to_string(),
        Data::Float(number) => number_text(*number),
        Data::Bool(flag) => flag.to_string().to_uppercase(),
        Data::Error(error) => error.to_string(),
        Data::String(text) | Data::DateTimeIso(text) => plain(text),
        Data::DurationIso(text) => seconds_in(text).map_or_else(|| plain(text), |seconds| Notation::Time.show(seconds)),
        Data::DateTime(days) if days.is_duration() || days.as_f64() < 1.0 => match days.as_f64() * SECONDS_A_DAY {
            seconds @ 0.0.. => Notation::Time.show(seconds),
            seconds => number_text(seconds),
        },
        Data::DateTime(date) => {
            let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}").replace(" 00:00:00", "")
        }
    }
}

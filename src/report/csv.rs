//! Results as CSV, safe to open in a spreadsheet.

use super::{Table, TableCell};
use crate::figure::{Figure, reading};
use crate::msg;
use crate::text::{Arg, Catalogue, write_number};

pub struct Csv(csv::Writer<Vec<u8>>);

impl Csv {
    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut file = Self(csv::WriterBuilder::new().flexible(true).from_writer(Vec::new()));
        file.row(header.into_iter().map(|name| text_cell(name.as_ref())));
        file
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0.write_record(cells.into_iter().collect::<Vec<_>>()).expect("writing to memory");
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0.into_inner().expect("writing to memory")).expect("the cells were text")
    }
}

/// Text that would be taken for a formula gets an apostrophe in front.
pub fn text_cell(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}

pub fn number_cell(number: f64) -> String {
    if number.is_finite() { write_number(number) } else { String::new() }
}

/// The catalogue's key for the headings of a cell that takes two columns.
fn pair_of(cell: &TableCell) -> Option<&'static str> {
    match cell {
        TableCell::Interval { .. } => Some("interval"),
        TableCell::MeanWithError { .. } => Some("plus-minus"),
        TableCell::Words(_) | TableCell::Number(_) => None,
    }
}

/// An interval, or a mean with its error, takes two columns.
pub fn of_table(table: &Table, words: &Catalogue) -> String {
    let plain = |part: &Arg| match part {
        Arg::Number(number) | Arg::Measured(number, _) | Arg::Rounded(number, _) => number_cell(*number),
        Arg::Count(count) => count.to_string(),
        _ => text_cell(&words.show(part)),
    };
    let mut header = Vec::new();
    let mut rows = vec![Vec::new(); table.rows.len()];
    for (place, column) in table.columns.iter().enumerate() {
        match table.cells_in(place).find_map(pair_of) {
            Some(pair) => {
                header.extend(["first", "second"].map(|half| msg!(format!("{pair}.{half}"), column.heading.clone())))
            }
            None => header.push(column.heading.clone()),
        }
        for (written, row) in rows.iter_mut().zip(&table.rows) {
            match &row.cells[place] {
                Some(
                    TableCell::Interval { low: first, high: second }
                    | TableCell::MeanWithError { mean: first, error: second },
                ) => {
                    written.extend([plain(first), plain(second)]);
                }
                Some(single) => written.push(plain(&single.clone().into())),
                None => {}
            }
            written.resize(header.len(), String::new());
        }
    }
    let mut file = Csv::new(header.iter().map(|name| words.say(name)));
    for row in rows {
        file.row(row);
    }
    file.finish()
}

/// The labelled marks, one row a point.
pub fn of_figure(figure: &Figure, words: &Catalogue) -> String {
    let names = reading::column_names(figure, words);
    let width = names.len();
    let mut file = Csv::new(names);
    for mark in &figure.marks {
        let Some(label) = &mark.label else { continue };
        let name = text_cell(&words.say(label));
        for datum in mark.data() {
            file.row(std::iter::once(name.clone()).chain(datum.cells().map(number_cell)).take(width));
        }
    }
    file.finish()
}

//! All that a lab has to say about a scene. Its size does not grow with the data.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::data;
use crate::figure::export::{csv, number_cell, text_cell};
use crate::figure::{Figure, Pen};
use crate::text::{Arg, Catalogue, Message, Note};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// NaN where a value is undefined.
    pub values: Vec<(String, f64)>,
    pub curves: Vec<Curve>,
    pub notices: Vec<Note>,
    pub error: Option<Note>,
    pub figures: Vec<Figure>,
    pub tables: Vec<Table>,
    /// Formulas by name, with the numbers for their slots.
    pub workings: Vec<(String, Vec<f64>)>,
    pub hints: Vec<Hint>,
    pub preview: Option<Preview>,
    /// Its numbers come from a shortcut, and will change.
    pub is_provisional: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub name: String,
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// Names its title in the catalogue.
    pub id: String,
    pub header: Vec<Message>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub pen: Option<Pen>,
    pub cells: Vec<Arg>,
}

/// What a control needs to know of the data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    pub key: String,
    /// The centre and scale that the slider's range is measured in.
    pub units: (f64, f64),
    /// What a word such as `auto` came to, as it would be written in a link.
    pub resolved: String,
    /// Where each rule would put the slider or, for a menu, the choices that apply.
    pub marks: Vec<(String, f64)>,
}

/// The top of a table as it was read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preview {
    pub sheets: Vec<String>,
    pub sheet: String,
    pub names: Vec<String>,
    pub numeric: Vec<usize>,
    /// The predictors, if any, and last the variable or response.
    pub chosen: Vec<usize>,
    pub top: Vec<Vec<String>>,
    pub rows: usize,
    pub used: usize,
}

impl Preview {
    pub(super) fn show(&mut self, table: &data::Table) {
        let cells =
            |row| (0..table.names.len()).map(|column| table.cell(row, column).chars().take(24).collect()).collect();
        self.top = (0..table.rows().min(5)).map(cells).collect();
        self.names = table.names.clone();
        self.numeric = table.numeric.clone();
        self.rows = table.rows();
    }
}

impl Table {
    /// `columns` name the headings in the catalogue.
    pub fn new(id: &str, columns: &[&str]) -> Self {
        let header = columns.iter().map(|column| crate::msg!(format!("column.{column}"))).collect();
        Self { id: id.to_owned(), header, rows: Vec::new() }
    }

    pub fn add(&mut self, pen: Option<Pen>, cells: Vec<Arg>) {
        self.rows.push(Row { pen, cells });
    }

    /// Drops the columns that hold no defined value, such as errors where the truth is unknown.
    pub fn compact(mut self) -> Self {
        let is_blank = |cell: &Arg| matches!(cell, Arg::Number(number) | Arg::Measured(number, _) if number.is_nan());
        for column in (0..self.header.len()).rev() {
            if !self.rows.is_empty() && self.rows.iter().all(|row| is_blank(&row.cells[column])) {
                self.header.remove(column);
                self.rows.iter_mut().for_each(|row| _ = row.cells.remove(column));
            }
        }
        self
    }

    pub fn csv(&self, words: &Catalogue) -> String {
        let cell = |cell: &Arg| match cell {
            Arg::Number(number) | Arg::Measured(number, _) => number_cell(*number),
            Arg::Count(count) => count.to_string(),
            _ => text_cell(&words.show(cell)),
        };
        let header = self.header.iter().map(|name| text_cell(&words.say(name))).collect();
        csv(std::iter::once(header).chain(self.rows.iter().map(|row| row.cells.iter().map(cell).collect())))
    }
}

impl Report {
    pub fn failed(error: Note) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    pub fn value(&mut self, name: impl Into<String>, value: f64) {
        self.values.push((name.into(), value));
    }

    pub fn curve(&mut self, name: impl Into<String>, x: &[f64], y: &[f64]) {
        self.curves.push(Curve { name: name.into(), x: x.to_vec(), y: y.to_vec() });
    }

    /// Once only, however many estimators come upon the same thing.
    pub fn notice(&mut self, notice: Note) {
        if self.notices.iter().all(|earlier| earlier.message.key != notice.message.key) {
            self.notices.push(notice);
        }
    }

    pub fn hint(&mut self, key: &str, units: (f64, f64), resolved: impl ToString) -> &mut Hint {
        self.hints.retain(|hint| hint.key != key);
        self.hints.push_mut(Hint { key: key.to_owned(), units, resolved: resolved.to_string(), marks: Vec::new() })
    }

    /// What `estimatorLab.run` returns and "Download results" saves. Numbers that are not finite become null.
    pub fn results(&self, words: &Catalogue) -> Value {
        let worded = |note: &Note| json!({ "code": note.code(), "text": words.say(&note.message) });
        if let Some(error) = &self.error {
            return json!({ "error": worded(error) });
        }
        let values: Map<_, _> = self.values.iter().map(|(name, value)| (name.clone(), json!(value))).collect();
        let curves: Map<_, _> =
            self.curves.iter().map(|curve| (curve.name.clone(), json!({ "x": curve.x, "y": curve.y }))).collect();
        json!({ "values": values, "curves": curves, "notices": self.notices.iter().map(worded).collect::<Vec<_>>() })
    }
}

//! All that a lab has to say about a scene. Its size does not grow with the data.

pub mod csv;
mod finding;
mod hint;
mod pivot;
mod preview;
mod series;
mod table;
mod trial;
mod value_name;

use std::collections::BTreeMap;
use std::fmt::Display;

pub use finding::{Comparison, Finding, percentile, series_of_some, step_for, stressed_percent};
pub use hint::{Hint, Tick};
pub use preview::{Preview, Statistics};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
pub use series::{Level, SeriesId, Variant};
pub use table::{RowWriter, Table, TableCell, TableColumn, TableRow};
pub use trial::{CurveSet, Reading, Trial, TrialCurve};
pub use value_name::name_of_value;

use crate::figure::{Figure, Ink, Pen};
use crate::setting::{Measure, Parameter, Setting, Statistic};
use crate::stats::interval::Interval;
use crate::text::{Arg, Catalogue, Change, Message, Note};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// For a group's own report, the level that its values and curves are named by.
    pub level: Option<Level>,
    /// This is NaN where a value is undefined.
    pub values: BTreeMap<String, f64>,
    /// What the value of each name measures, but for the details that [`Self::record_detail`] adds.
    pub measures: BTreeMap<String, Measure>,
    pub curves: BTreeMap<String, Curve>,
    pub findings: Vec<Finding>,
    /// The transformed variable, where the findings are about one.
    pub scale: Option<Message>,
    pub notices: Vec<Note>,
    pub error: Option<Note>,
    pub figures: Vec<Figure>,
    pub tables: Vec<Table>,
    pub workings: Vec<Working>,
    /// The posterior of the parameter that groups are compared by. Only a group's own report has one.
    pub posterior: Option<GroupPosterior>,
    pub hints: Vec<Hint>,
    /// The lab's choices for settings that decide which others apply.
    pub resolved: Vec<Change>,
    pub preview: Option<Preview>,
    /// Every measure of a finished study.
    pub study_csv: Option<String>,
    pub completeness: Completeness,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Completeness {
    /// The numbers come from a shortcut, and will change.
    Provisional,
    /// The numbers will stay, and more is to come.
    Unfinished,
    #[default]
    Final,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupPosterior {
    pub parameter: Parameter,
    pub name: Message,
    /// The predictors' values that it is measured at. Two posteriors compare only if these and their names agree.
    pub baseline: Vec<f64>,
    /// Whether it means something by itself, as one coefficient of a curve does not.
    pub stands_alone: bool,
    /// The values that the parameter can have.
    pub range: Interval,
    /// Evenly spread values of the group's next observation, where the lab has them.
    pub next: Vec<f64>,
    /// The level of the scene's intervals.
    pub level: f64,
    /// The curve covers nearly all of the mass.
    pub density: Curve,
}

/// A formula by name, with the numbers for its slots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Working {
    /// The id of the figure that it stands beside.
    pub figure: String,
    /// The colour of its numbers, which is that of their curve.
    pub ink: Ink,
    pub name: String,
    pub numbers: Vec<Arg>,
}

impl Working {
    pub fn new(name: &str, figure: &str, pen: Pen, numbers: Vec<Arg>) -> Self {
        Self { name: name.to_owned(), figure: figure.to_owned(), ink: pen.ink, numbers }
    }
}

impl Report {
    pub fn failed(error: Note) -> Self {
        Self { error: Some(error), ..Self::default() }
    }

    /// A copy to fill in and show while the final report is worked out.
    pub fn draft(&self, completeness: Completeness) -> Self {
        Self { completeness, ..self.clone() }
    }

    pub fn is_final(&self) -> bool {
        self.completeness == Completeness::Final
    }

    fn name_of(&self, series: &SeriesId) -> String {
        self.level.as_ref().map_or_else(|| series.to_string(), |level| series.in_level(level).to_string())
    }

    pub fn record(&mut self, series: &SeriesId, measure: impl Into<Measure>, value: f64) {
        let measure = measure.into();
        self.measures.insert(format!("{}.{measure}", self.name_of(series)), measure);
        self.record_detail(series, &measure.to_string(), value);
    }

    /// A number that only a script or a question has use for, such as the place of the second mode.
    pub fn record_detail(&mut self, series: &SeriesId, name: &str, value: f64) {
        self.values.insert(format!("{}.{name}", self.name_of(series)), value);
    }

    pub fn is_error_from_truth(&self, name: &str) -> bool {
        self.measures.get(name).is_some_and(|measure| measure.is_error_from_truth())
    }

    /// Drops the columns that hold no value. A table without rows is left out.
    pub fn add_table(&mut self, table: Table) {
        self.insert_table(self.tables.len(), table);
    }

    pub fn insert_table(&mut self, place: usize, table: Table) {
        if !table.rows.is_empty() {
            self.tables.insert(place, table.without_empty_columns());
        }
    }

    pub fn record_interval(&mut self, series: &SeriesId, parameter: Parameter, interval: Interval) {
        self.record(series, Measure::Of(parameter, Statistic::Low), interval.low);
        self.record(series, Measure::Of(parameter, Statistic::High), interval.high);
    }

    pub fn curve(&mut self, series: &SeriesId, x: &[f64], y: &[f64]) {
        self.curves.insert(self.name_of(series), Curve { x: x.to_vec(), y: y.to_vec() });
    }

    /// A curve beside the series' own, such as its standard error.
    pub fn further_curve(&mut self, series: &SeriesId, measure: impl Display, x: &[f64], y: &[f64]) {
        self.curves.insert(format!("{}.{measure}", self.name_of(series)), Curve { x: x.to_vec(), y: y.to_vec() });
    }

    /// Adds a notice only once, however many estimators come upon the same thing.
    pub fn notice(&mut self, notice: Note) {
        if self.notices.iter().all(|earlier| earlier.message.key != notice.message.key) {
            self.notices.push(notice);
        }
    }

    /// A fresh hint for this setting, to be filled in.
    pub fn hint(&mut self, setting: &Setting) -> &mut Hint {
        self.hints.retain(|hint| hint.key != setting.key);
        self.hints.push_mut(Hint { key: setting.key.to_owned(), ..Hint::default() })
    }

    /// What `estimatorLab.run` returns and "Download results" saves. Numbers that are not finite become null.
    pub fn results(&self, words: &Catalogue) -> Value {
        let worded = |note: &Note| json!({ "code": note.code(), "text": words.say(&note.message) });
        if let Some(error) = &self.error {
            return json!({ "error": worded(error) });
        }
        let curves: Map<_, _> =
            self.curves.iter().map(|(name, curve)| (name.clone(), json!({ "x": curve.x, "y": curve.y }))).collect();
        let notices: Vec<Value> = self.notices.iter().map(worded).collect();
        json!({ "values": self.values, "curves": curves, "notices": notices })
    }
}

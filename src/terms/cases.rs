//! The two settings of the predictors that a scene asks predictions for.

use super::{Covariates, feature, naming, place_of};
use crate::data::keys::{PREDICT, VERSUS, asks_prediction};
use crate::data::{Column, Scenario};
use crate::report::Report;
use crate::setting::read_number;
use crate::text::{Message, Outcome, digits_to_resolve, rounded, write_number};
use crate::{msg, note};

pub const LETTERS: [&str; 2] = ["A", "B"];

/// One setting of the predictors.
pub struct Point {
    /// There is one value for each predictor.
    pub values: Vec<f64>,
    /// The places of those that the scene names.
    named: Vec<usize>,
    pub row: Vec<f64>,
}

pub struct Cases<'a> {
    covariates: Covariates<'a>,
    pub points: [Point; 2],
}

fn read_value(column: &Column, text: &str) -> Outcome<f64> {
    let name = column.name.as_str();
    if column.is_category() {
        let place = column.levels.iter().position(|level| level == text);
        return place.map(|place| place as f64).ok_or_else(|| note!("bad-setting.level", name, text));
    }
    read_number(text)
        .filter(|value| value.abs() <= 1e30)
        .or(tables::moment::typed(text))
        .ok_or_else(|| note!("bad-setting.scenario-value", name, text))
}

impl Point {
    fn read(covariates: Covariates, text: &str) -> Outcome<Self> {
        let frame = &covariates.cx.data.frame;
        let mut values = covariates.terms.typical.clone();
        let mut named = Vec::new();
        for (name, text) in Scenario::parse(text)?.0 {
            let place =
                place_of(frame, &name).ok_or_else(|| Scenario::refusal(note!("bad-setting.not-predictor", name)))?;
            values[place] = read_value(&frame.predictors[place], &text).map_err(Scenario::refusal)?;
            named.push(place);
        }
        Ok(Self { row: covariates.terms.row(&values), values, named })
    }
}

/// What the boxes show: each predictor's typical value and, until something is asked, two contrasting ones for the focus.
pub fn describe_control(covariates: Covariates, report: &mut Report) {
    let Covariates { cx, terms, .. } = covariates;
    let is_asked = asks_prediction(&cx.settings);
    for (side, key) in [&PREDICT, &VERSUS].into_iter().enumerate() {
        let entry = |(place, column): (usize, &Column)| {
            let sample = feature::sorted(&cx.data, place);
            let value = match &terms.levels[place][..] {
                _ if is_asked || Some(place) != covariates.focus() => terms.typical[place],
                [] => sample.quantile([0.1, 0.9][side]),
                levels => levels[side.min(levels.len() - 1)],
            };
            let round = || write_number(rounded(value, digits_to_resolve(value, sample.robust_scale())));
            (column.name.clone(), column.level(value).map_or_else(round, str::to_owned))
        };
        report.hint(key).resolved_to(Scenario(cx.data.frame.predictors.iter().enumerate().map(entry).collect()));
    }
}

impl<'a> Cases<'a> {
    /// Returns `None` unless the scene asks for a prediction.
    pub fn new(covariates: Covariates<'a>) -> Outcome<Option<Self>> {
        if !asks_prediction(&covariates.cx.settings) {
            return Ok(None);
        }
        let [first, second] = [&PREDICT, &VERSUS].map(|key| Point::read(covariates, &covariates.cx.get(key)));
        Ok(Some(Self { covariates, points: [first?, second?] }))
    }

    pub fn name(&self, side: usize) -> Message {
        msg!("series.scenario", LETTERS[side], self.values(side))
    }

    /// The predictors in which the two cases differ, or else all that are stated.
    pub fn values(&self, side: usize) -> Message {
        let [first, second] = &self.points;
        let point = &self.points[side];
        let mut places: Vec<usize> =
            (0..point.values.len()).filter(|&place| first.values[place] != second.values[place]).collect();
        if places.is_empty() {
            places.clone_from(&point.named);
        }
        let predictors = &self.covariates.cx.data.frame.predictors;
        let values = naming::values(places.into_iter().map(|place| (&predictors[place], point.values[place])));
        values.unwrap_or(msg!("series.typical"))
    }

    pub fn warn_of_extrapolation(&self, report: &mut Report) {
        let data = &self.covariates.cx.data;
        for point in &self.points {
            for &place in &point.named {
                let column = &data.frame.predictors[place];
                let value = point.values[place];
                let range = feature::sorted(data, place).range();
                match column.level(value) {
                    Some(level) if !self.covariates.terms.levels[place].contains(&value) => {
                        report.notice(note!("extrapolation.level", column.name.as_str(), level));
                    }
                    None if !range.contains(value) => {
                        report.notice(note!("extrapolation", column.name.as_str(), value, range.low, range.high));
                    }
                    _ => {}
                }
            }
        }
    }
}

//! The quantiles at two settings of the predictors, and the densities that they imply.

use super::fan::{Fan, Fitted};
use super::keys::{Intervals, LEVEL, asks_prediction};
use super::regressor::Regressor;
use super::summary::FitAtTau;
use super::terms::place_of;
use super::{feature, naming, process};
use crate::data::keys::{PREDICT, VERSUS};
use crate::data::{Column, Scenario};
use crate::estimators::quantile::conditional::ImpliedDensity;
use crate::figure::{Figure, Mark, Pen, Style};
use crate::report::{Report, Table, TableCell, TableColumn, Trial};
use crate::setting::Parameter::{self, Change, Predicted, Versus};
use crate::setting::{Measure, Statistic, read_number};
use crate::stats::interval::Interval;
use crate::stats::numeric::interpolate;
use crate::stats::vector::dot;
use crate::text::{Message, Outcome, digits_to_resolve, rounded, write_number};
use crate::{msg, note};

const LETTERS: [&str; 2] = ["A", "B"];
const PARAMETERS: [Parameter; 3] = [Predicted, Versus, Change];

/// One setting of the predictors.
pub struct Point {
    /// There is one value for each predictor.
    pub values: Vec<f64>,
    /// The places of those that the scene names.
    named: Vec<usize>,
    pub row: Vec<f64>,
}

pub struct Prediction<'a> {
    regressor: &'a Regressor<'a>,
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
    fn read(regressor: &Regressor, text: &str) -> Outcome<Self> {
        let frame = &regressor.cx.data.frame;
        let mut values = regressor.terms.typical.clone();
        let mut named = Vec::new();
        for (name, text) in Scenario::parse(text)?.0 {
            let place =
                place_of(frame, &name).ok_or_else(|| Scenario::refusal(note!("bad-setting.not-predictor", name)))?;
            values[place] = read_value(&frame.predictors[place], &text).map_err(Scenario::refusal)?;
            named.push(place);
        }
        Ok(Self { row: regressor.terms.row(&values), values, named })
    }
}

/// What the boxes show: each predictor's typical value and, until something is asked, two contrasting ones for the focus.
pub fn describe_control(regressor: &Regressor, report: &mut Report) {
    let Regressor { cx, terms, .. } = regressor;
    let is_asked = asks_prediction(&cx.settings);
    for (side, key) in [&PREDICT, &VERSUS].into_iter().enumerate() {
        let entry = |(place, column): (usize, &Column)| {
            let sample = feature::sorted(&cx.data, place);
            let value = match &terms.levels[place][..] {
                _ if is_asked || Some(place) != regressor.focus() => terms.typical[place],
                [] => sample.quantile([0.1, 0.9][side]),
                levels => levels[side.min(levels.len() - 1)],
            };
            let round = || write_number(rounded(value, digits_to_resolve(value, sample.robust_scale())));
            (column.name.clone(), column.level(value).map_or_else(round, str::to_owned))
        };
        report.hint(key).resolved_to(Scenario(cx.data.frame.predictors.iter().enumerate().map(entry).collect()));
    }
}

impl<'a> Prediction<'a> {
    /// Returns `None` unless the scene asks for a prediction.
    pub fn new(regressor: &'a Regressor<'a>) -> Outcome<Option<Self>> {
        if !asks_prediction(&regressor.cx.settings) {
            return Ok(None);
        }
        let [first, second] = [&PREDICT, &VERSUS].map(|key| regressor.cx.get(key));
        Ok(Some(Self { regressor, points: [Point::read(regressor, &first)?, Point::read(regressor, &second)?] }))
    }

    /// Gives the three [`PARAMETERS`] for each of a fan's runs.
    pub fn of_fan<'r>(&self, fan: &Fan<'r>) -> Vec<(&'r FitAtTau, [Fitted; 3])> {
        let [first, second] = self.points.each_ref().map(|point| fan.fitted(&point.row, Intervals::Adjusted));
        let step: Vec<f64> = self.points[1].row.iter().zip(&self.points[0].row).map(|(to, from)| to - from).collect();
        let of_run = |(place, &run): (usize, &&'r FitAtTau)| {
            let value = second[place].value - first[place].value;
            let change = Fitted { value, interval: Interval::around(value, run.reach(&run.adjusted, &step)) };
            (run, [first[place], second[place], change])
        };
        fan.runs.iter().enumerate().map(of_run).collect()
    }

    /// Names a case by the predictors in which the two cases differ, or else by all that are stated.
    fn name(&self, side: usize) -> Message {
        let [first, second] = &self.points;
        let point = &self.points[side];
        let mut places: Vec<usize> =
            (0..point.values.len()).filter(|&place| first.values[place] != second.values[place]).collect();
        if places.is_empty() {
            places.clone_from(&point.named);
        }
        let predictors = &self.regressor.cx.data.frame.predictors;
        let values = naming::values(places.into_iter().map(|place| (&predictors[place], point.values[place])));
        msg!("series.scenario", LETTERS[side], values.unwrap_or(msg!("series.typical")))
    }

    pub fn tabulate(&self, fans: &[Fan], report: &mut Report) {
        let mut table = Table::new("predictions");
        table.title.args.push(self.regressor.cx.data.label().into());
        let headings = [msg!("column.at", LETTERS[0]), msg!("column.at", LETTERS[1]), msg!("column.change")];
        let level = self.regressor.cx.get(&LEVEL);
        for (run, fitted) in fans.iter().flat_map(|fan| self.of_fan(fan)) {
            let mut row = table.add_estimator(Style::estimate(run.estimator.pen), run.estimator.name());
            row.set(TableColumn::named("tau"), TableCell::number(run.tau));
            for ((parameter, heading), Fitted { value, interval }) in PARAMETERS.into_iter().zip(&headings).zip(fitted)
            {
                report.record(&run.series, parameter, value);
                report.record_interval(&run.series, parameter, interval);
                row.set(TableColumn::headed(heading.clone()), TableCell::measured(value, interval.width()));
                row.set(TableColumn::interval(level).about(parameter), TableCell::interval(interval, interval.width()));
            }
        }
        report.add_table(table);
    }

    pub fn warn_of_extrapolation(&self, report: &mut Report) {
        let data = &self.regressor.cx.data;
        for point in &self.points {
            for &place in &point.named {
                let column = &data.frame.predictors[place];
                let value = point.values[place];
                let range = feature::sorted(data, place).range();
                match column.level(value) {
                    Some(level) if !self.regressor.terms.levels[place].contains(&value) => {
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

    pub fn score(&self, fans: &[Fan], trial: &mut Trial) {
        for (run, fitted) in fans.iter().flat_map(|fan| self.of_fan(fan)) {
            let truth = self.regressor.true_curve(run.tau).map(|curve| {
                let [first, second] = self.points.each_ref().map(|point| curve(point.values[0]));
                [first, second, second - first]
            });
            for (place, (parameter, Fitted { value, interval })) in PARAMETERS.into_iter().zip(fitted).enumerate() {
                let truth = truth.map(|truth| truth[place]);
                trial.estimate(&run.series, parameter, value, truth);
                trial.coverage(&run.series, Measure::Of(parameter, Statistic::AdjustedCoverage), interval, truth);
            }
        }
    }

    /// `fits` are the classical coefficients along the ladder of τ. The first fan's own quantiles are dots on the curves.
    pub fn draw(&self, blank: Figure, fits: &[Vec<f64>], fans: &[Fan]) -> Figure {
        let Regressor { cx, terms, .. } = self.regressor;
        let mut figure = blank.labelled(cx.data.label(), msg!("axis.derivative.0"));
        let rows_each = cx.data.weights.total() / terms.coefficients() as f64;
        for (side, point) in self.points.iter().enumerate() {
            let quantiles: Vec<f64> = fits.iter().map(|fit| dot(&point.row, fit)).collect();
            let Some(ImpliedDensity { x, density }) = ImpliedDensity::new(&process::ladder(), &quantiles, rows_each)
            else {
                continue;
            };
            let pen = Pen::series(side);
            figure.add(Mark::area(&x, &density, Style::estimate(pen)));
            figure.add(Mark::line(&x, &density, Style::estimate(pen)).named(self.name(side)));
            let marked = fans.first().map(|fan| fan.values(&point.row)).unwrap_or_default();
            let heights: Vec<f64> = marked.iter().map(|&at| interpolate(&x, &density, at)).collect();
            figure.add(Mark::points(&marked, &heights, Style::estimate(pen.width(4.0))));
        }
        figure.fitted()
    }
}

//! The model along the predictor in focus, with the others held still.

use super::Covariates;
use super::{feature, naming};
use crate::data::Column;
use crate::msg;
use crate::report::Report;
use crate::stats::interval::Interval;
use crate::stats::numeric::{GOLDEN, argmin, linspace};
use crate::stats::order::sorted;
use crate::text::Message;

/// A level has the place 1, 2, 3 and so on, and is drawn so far to either side of it.
const HALF_A_LEVEL: f64 = 0.38;

#[derive(Clone)]
pub struct Profile<'a> {
    covariates: Covariates<'a>,
    /// This is `None` without predictors, where x is the row's number.
    pub focus: Option<usize>,
    /// A value for each predictor.
    pub held: Vec<f64>,
}

/// Where a row stands on an axis. The rows of a level are spread out, so that they can be seen.
pub fn position(column: &Column, row: usize) -> f64 {
    let spread = 1.6 * HALF_A_LEVEL * ((row as f64 * GOLDEN).fract() - 0.5);
    column.values[row] + if column.is_category() { 1.0 + spread } else { 0.0 }
}

impl<'a> Profile<'a> {
    pub fn new(covariates: Covariates<'a>) -> Self {
        Self { covariates, focus: covariates.focus(), held: covariates.terms.typical.clone() }
    }

    pub fn holding(&self, place: usize, value: f64) -> Self {
        let mut profile = self.clone();
        profile.held[place] = value;
        profile
    }

    pub fn column(&self) -> Option<&'a Column> {
        self.focus.map(|place| &self.covariates.cx.data.frame.predictors[place])
    }

    /// The design's row at x on the axis. Between two levels it is undefined.
    pub fn row(&self, x: f64) -> Vec<f64> {
        let value = match self.column().is_some_and(Column::is_category) {
            true if (x - x.round()).abs() < 0.45 => x.round() - 1.0,
            true => f64::NAN,
            false => x,
        };
        let mut values = self.held.clone();
        if let Some(place) = self.focus {
            values[place] = value;
        }
        self.covariates.terms.row(&values)
    }

    /// How the design's row changes when a straight predictor in focus rises by 1.
    pub fn unit_step(&self) -> Vec<f64> {
        self.row(1.0).iter().zip(self.row(0.0)).map(|(to, from)| to - from).collect()
    }

    pub fn rows(&self, x: &[f64]) -> Vec<Vec<f64>> {
        x.iter().map(|&x| self.row(x)).collect()
    }

    /// A curve, a category or an interaction has no one slope, so the answer gives its lowest and its highest point.
    /// `height` and `said` take a row of the design.
    pub fn find_extremes(
        &self,
        subject: Message,
        height: &dyn Fn(&[f64]) -> f64,
        said: &dyn Fn(&[f64]) -> Message,
        report: &mut Report,
    ) {
        let Covariates { cx, terms, .. } = self.covariates;
        let Some((focus, column)) = self.focus.zip(self.column()) else { return };
        let sample = feature::sorted(&cx.data, focus);
        let values = if column.is_category() { terms.levels[focus].clone() } else { self.grid(sample.range()) };
        let row_at = |value: f64| terms.row(&self.holding(focus, value).held);
        let extreme = |sign: f64| {
            let value = values[argmin(&values.iter().map(|&value| sign * height(&row_at(value))).collect::<Vec<_>>())?];
            let at = match column.is_category() {
                true => naming::shown(column, value).into(),
                false => column.notation.rounded(value, sample.robust_scale() / 10.0),
            };
            Some((said(&row_at(value)), msg!("feature.level", column.name.as_str(), at)))
        };
        let Some(((low, at_low), (high, at_high))) = extreme(1.0).zip(extreme(-1.0)) else { return };
        let others = cx.data.frame.predictors.iter().zip(self.held.iter().copied());
        let others: Vec<_> = others.filter(|(other, _)| other.name != column.name).collect();
        let proviso =
            naming::values(others.into_iter()).map_or(Message::verbatim(""), |held| msg!("answer.held", held));
        report
            .find(msg!("answer.curve", subject.clone(), low.clone(), at_low, high.clone(), at_high, proviso))
            .compared(msg!("answer.curve.groups", subject, column.name.as_str()), msg!("answer.from-to", low, high));
    }

    pub fn is_curved(&self) -> bool {
        let slopes = &self.covariates.terms.slopes;
        slopes.iter().flat_map(|slope| &slope.features).any(|own| Some(own.place) == self.focus && !own.is_straight())
    }

    /// Points to draw it at, over this range of the axis. A curve gets more where the data are dense.
    pub fn grid(&self, range: Interval) -> Vec<f64> {
        match self.focus.zip(self.column()) {
            Some((_, column)) if column.is_category() => {
                let places = (1..=column.levels.len()).map(|place| place as f64);
                places.flat_map(|place| [place - HALF_A_LEVEL, place, place + HALF_A_LEVEL, place + 0.5]).collect()
            }
            Some((place, _)) if self.is_curved() => {
                let sample = feature::sorted(&self.covariates.cx.data, place);
                let quantiles = linspace(0.0, 1.0, 40).into_iter().map(|share| range.clamp(sample.quantile(share)));
                let mut points = sorted(&[range.points(80), quantiles.collect()].concat());
                points.dedup();
                points
            }
            _ => range.points(40),
        }
    }
}

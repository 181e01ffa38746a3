//! The model along the predictor in focus, with the others held still.

use super::feature;
use super::regressor::Regressor;
use crate::data::Column;
use crate::stats::interval::Interval;
use crate::stats::numeric::{GOLDEN, linspace};
use crate::stats::order::sorted;

/// A level has the place 1, 2, 3 and so on, and is drawn so far to either side of it.
const HALF_A_LEVEL: f64 = 0.38;

#[derive(Clone)]
pub struct Profile<'a> {
    regressor: &'a Regressor<'a>,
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
    pub fn new(regressor: &'a Regressor<'a>) -> Self {
        Self { regressor, focus: regressor.focus(), held: regressor.terms.typical.clone() }
    }

    pub fn holding(&self, place: usize, value: f64) -> Self {
        let mut profile = self.clone();
        profile.held[place] = value;
        profile
    }

    pub fn column(&self) -> Option<&'a Column> {
        self.focus.map(|place| &self.regressor.cx.data.frame.predictors[place])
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
        self.regressor.terms.row(&values)
    }

    /// How the design's row changes when a straight predictor in focus rises by 1.
    pub fn unit_step(&self) -> Vec<f64> {
        self.row(1.0).iter().zip(self.row(0.0)).map(|(to, from)| to - from).collect()
    }

    pub fn rows(&self, x: &[f64]) -> Vec<Vec<f64>> {
        x.iter().map(|&x| self.row(x)).collect()
    }

    pub fn is_curved(&self) -> bool {
        let slopes = &self.regressor.terms.slopes;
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
                let sample = feature::sorted(&self.regressor.cx.data, place);
                let quantiles = linspace(0.0, 1.0, 40).into_iter().map(|share| range.clamp(sample.quantile(share)));
                let mut points = sorted(&[range.points(80), quantiles.collect()].concat());
                points.dedup();
                points
            }
            _ => range.points(40),
        }
    }
}

//! What one replication of a study found.

use serde::{Deserialize, Serialize};

use super::SeriesId;
use crate::setting::{Measure, Parameter};
use crate::stats::interval::Interval;
use crate::text::{Message, Note};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub readings: Vec<Reading>,
    pub curves: Option<CurveSet>,
    /// What its intervals promise to cover.
    pub level: f64,
    /// The same for a band around a curve, which has a level of its own.
    pub band_level: Option<f64>,
    /// Why a group could not be fitted, where others could.
    pub gap: Option<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub series: SeriesId,
    pub measure: Measure,
    pub value: f64,
    /// For an estimate of a parameter, its true value if that is known.
    pub truth: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurveSet {
    /// Equally spaced, and the same in every replication.
    pub x: Vec<f64>,
    pub x_label: Message,
    pub y_label: Message,
    /// Which derivative of the density they are, or 0.
    pub order: usize,
    pub truth: Option<Vec<f64>>,
    pub estimates: Vec<TrialCurve>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TrialCurve {
    pub series: SeriesId,
    pub y: Vec<f64>,
}

impl Trial {
    pub fn at_level(level: f64) -> Self {
        Self { level, ..Self::default() }
    }

    fn read(&mut self, series: &SeriesId, measure: Measure, value: f64, truth: Option<f64>) {
        if value.is_finite() {
            self.readings.push(Reading { series: series.clone(), measure, value, truth });
        }
    }

    /// A number to average.
    pub fn score(&mut self, series: &SeriesId, measure: impl Into<Measure>, value: f64) {
        self.read(series, measure.into(), value, None);
    }

    /// An estimate of a parameter, which also gets a bias, a variance and a mean squared error.
    pub fn estimate(&mut self, series: &SeriesId, parameter: Parameter, value: f64, truth: Option<f64>) {
        self.read(series, parameter.into(), value, truth);
    }

    /// Whether the interval holds the truth, where there are both.
    pub fn coverage(&mut self, series: &SeriesId, measure: Measure, interval: Interval, truth: Option<f64>) {
        if interval.is_defined()
            && let Some(truth) = truth
        {
            self.score(series, measure, f64::from(interval.contains(truth)));
        }
    }
}

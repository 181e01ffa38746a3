//! The sums of the trials in one cell of a study's grid.

use super::moments::{Errors, Measured, PARTS, RunningMean};
use crate::report::{CurveSet, Reading, SeriesId, Trial, TrialCurve};
use crate::setting::{Measure, Parameter, Statistic};
use crate::stats::numeric::distinct;

const MOST_KEPT_VALUES: usize = 2000;
const MOST_KEPT_CURVES: usize = 30;

/// One measure of one series, over the replications.
pub struct Readings {
    pub series: SeriesId,
    pub measure: Measure,
    mean: RunningMean,
    /// Only an estimate of a parameter has errors.
    errors: Option<Errors>,
    /// The first ones, in the cell that is drawn.
    pub kept: Vec<Reading>,
}

/// The curves of one series, over the replications.
pub struct Curves {
    pub series: SeriesId,
    errors: Errors,
    sums: Vec<f64>,
    count: usize,
    /// The first ones, in the cell that is drawn.
    pub kept: Vec<Vec<f64>>,
}

#[derive(Default)]
pub struct Cell {
    pub readings: Vec<Readings>,
    pub curves: Vec<Curves>,
    /// The axes and the truth of the curves, from the last trial.
    pub axes: Option<CurveSet>,
    level: f64,
    band_level: Option<f64>,
}

impl Readings {
    fn new(first: &Reading) -> Self {
        let errors = matches!(first.measure, Measure::Estimate(_)).then(|| Errors::new(1.0));
        Self {
            series: first.series.clone(),
            measure: first.measure,
            mean: RunningMean::default(),
            errors,
            kept: Vec::new(),
        }
    }

    fn is_of(&self, series: &SeriesId, measure: Measure) -> bool {
        self.measure == measure && self.series == *series
    }

    fn add(&mut self, reading: Reading, is_drawn: bool) {
        self.mean.add(reading.value);
        if let Some(errors) = &mut self.errors {
            errors.add(&[reading.value], reading.truth.as_ref().map(std::slice::from_ref));
        }
        if is_drawn && self.kept.len() < MOST_KEPT_VALUES {
            self.kept.push(reading);
        }
    }

    pub fn values(&self) -> Vec<f64> {
        self.kept.iter().map(|reading| reading.value).collect()
    }
}

impl Curves {
    fn new(series: SeriesId, x: &[f64]) -> Self {
        Self { series, errors: Errors::new(x[1] - x[0]), sums: vec![0.0; x.len()], count: 0, kept: Vec::new() }
    }

    fn add(&mut self, curve: Vec<f64>, truth: Option<&[f64]>, is_drawn: bool) {
        self.errors.add(&curve, truth);
        for (sum, y) in self.sums.iter_mut().zip(&curve) {
            *sum += y;
        }
        self.count += 1;
        if is_drawn && self.kept.len() < MOST_KEPT_CURVES {
            self.kept.push(curve);
        }
    }

    pub fn mean(&self) -> Vec<f64> {
        self.sums.iter().map(|sum| sum / self.count as f64).collect()
    }
}

impl Cell {
    /// What this measure of coverage should come to. NaN before the first replication.
    pub fn nominal(&self, measure: Measure) -> f64 {
        match self.band_level {
            _ if self.readings.is_empty() => f64::NAN,
            Some(level) if measure == Measure::Overall(Statistic::Coverage) => level,
            _ => self.level,
        }
    }

    pub fn add(&mut self, trial: Trial, is_drawn: bool) {
        self.level = trial.level;
        self.band_level = trial.band_level;
        for (place, reading) in trial.readings.into_iter().enumerate() {
            self.readings_for(&reading, place).add(reading, is_drawn);
        }
        if let Some(mut set) = trial.curves {
            for TrialCurve { series, y } in set.estimates.drain(..) {
                let curves = match self.curves.iter().position(|curves| curves.series == series) {
                    Some(index) => &mut self.curves[index],
                    None => self.curves.push_mut(Curves::new(series, &set.x)),
                };
                curves.add(y, set.truth.as_deref(), is_drawn);
            }
            self.axes = Some(set);
        }
    }

    /// Trials list their readings in one order, so the `usual_place` nearly always saves the search.
    fn readings_for(&mut self, reading: &Reading, usual_place: usize) -> &mut Readings {
        let is_it = |readings: &Readings| readings.is_of(&reading.series, reading.measure);
        if self.readings.get(usual_place).is_some_and(is_it) {
            return &mut self.readings[usual_place];
        }
        match self.readings.iter().position(is_it) {
            Some(index) => &mut self.readings[index],
            None => self.readings.push_mut(Readings::new(reading)),
        }
    }

    pub fn find(&self, series: &SeriesId, measure: Measure) -> Option<&Readings> {
        self.readings.iter().find(|readings| readings.is_of(series, measure))
    }

    /// A reading's mean, or a part of the error of a parameter or of the whole curve.
    pub fn measured(&self, series: &SeriesId, measure: Measure) -> Option<Measured> {
        if let Some(readings) = self.find(series, measure) {
            return Some(readings.mean.measured());
        }
        match measure {
            Measure::Of(parameter, part) => self.find(series, parameter.into())?.errors.as_ref()?.measured(part),
            Measure::Overall(part) => self.curves.iter().find(|curves| curves.series == *series)?.errors.measured(part),
            Measure::Estimate(_) => None,
        }
    }

    /// Every measure that `measured` may have a value for.
    pub fn measures(&self) -> Vec<Measure> {
        let mut measures = Vec::new();
        for readings in &self.readings {
            measures.push(readings.measure);
            if let Measure::Estimate(parameter) = readings.measure {
                measures.extend(PARTS.map(|part| Measure::Of(parameter, part)));
            }
        }
        if !self.curves.is_empty() {
            measures.extend(PARTS.map(Measure::Overall));
        }
        distinct(measures)
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        distinct(self.readings.iter().filter_map(|readings| readings.measure.parameter()))
    }
}

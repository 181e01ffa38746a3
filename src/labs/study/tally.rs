//! Running sums of a study's trials. They are added in the trials' order, so the number of workers cannot matter.

use super::{Plan, Trial};
use crate::text::{Message, Note, Outcome};

/// Monte Carlo errors of variances and squared biases come from leaving out each of this many groups in turn.
const GROUPS: usize = 20;
const MOST_KEPT_VALUES: usize = 2000;
const MOST_KEPT_CURVES: usize = 30;

/// A mean with its Monte Carlo standard error.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measured {
    pub value: f64,
    pub error: f64,
}

#[derive(Clone, Copy, Default)]
struct Running {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Running {
    fn add(&mut self, value: f64) {
        let offset = value - self.mean;
        self.count += 1.0;
        self.mean += offset / self.count;
        self.squares += offset * (value - self.mean);
    }

    fn measured(self) -> Measured {
        Measured { value: self.mean, error: (self.squares / (self.count - 1.0) / self.count).sqrt() }
    }
}

/// The errors of an estimate at one point or along a curve, for splitting into bias and variance.
#[derive(Default)]
pub struct Errors {
    /// For each group: its count, and for each point the sum of errors and of their squares.
    groups: Vec<(f64, Vec<(f64, f64)>)>,
    added: usize,
    squared: Running,
    /// Without a truth, errors are measured from the first estimate, and only their variance means anything.
    stand_in: Option<Vec<f64>>,
    spacing: f64,
}

impl Errors {
    fn add(&mut self, estimate: &[f64], truth: Option<&[f64]>, spacing: f64) {
        let target = truth.unwrap_or_else(|| self.stand_in.get_or_insert_with(|| estimate.to_vec()));
        if self.groups.len() < GROUPS {
            self.groups.push((0.0, vec![(0.0, 0.0); estimate.len()]));
        }
        let (count, sums) = &mut self.groups[self.added % GROUPS];
        let mut squared = 0.0;
        // A true density can have a pole on the grid.
        for (sum, error) in
            sums.iter_mut().zip(estimate.iter().zip(target).map(|(a, b)| a - b)).filter(|point| point.1.is_finite())
        {
            *sum = (sum.0 + error, sum.1 + error * error);
            squared += error * error;
        }
        self.squared.add(spacing * squared);
        *count += 1.0;
        self.added += 1;
        self.spacing = spacing;
    }

    /// The unbiased estimates of squared bias and of variance, which add up to the mean squared error.
    fn measured(&self, part: &str) -> Option<Measured> {
        if (part != "variance" && self.stand_in.is_some()) || self.added < 2 {
            return None;
        } else if part == "mse" {
            return Some(self.squared.measured());
        }
        let mut totals = vec![(0.0, 0.0); self.groups[0].1.len()];
        for (_, sums) in &self.groups {
            totals.iter_mut().zip(sums).for_each(|(total, sum)| *total = (total.0 + sum.0, total.1 + sum.1));
        }
        let without = |left_out: Option<&(f64, Vec<(f64, f64)>)>| {
            let count = self.added as f64 - left_out.map_or(0.0, |group| group.0);
            let at = |(point, total): (usize, &(f64, f64))| {
                let less = left_out.map_or((0.0, 0.0), |group| group.1[point]);
                let mean = (total.0 - less.0) / count;
                let variance = (total.1 - less.1 - count * mean * mean) / (count - 1.0);
                if part == "variance" { variance } else { mean * mean - variance / count }
            };
            self.spacing * totals.iter().enumerate().map(at).sum::<f64>()
        };
        let left_out: Vec<f64> = self.groups.iter().map(|group| without(Some(group))).collect();
        let error =
            crate::stats::sample::sd(&left_out) * (left_out.len() as f64 - 1.0) / (left_out.len() as f64).sqrt();
        Some(Measured { value: without(None).max(0.0), error })
    }
}

pub struct Series {
    pub estimator: String,
    pub measure: String,
    running: Running,
    errors: Option<Errors>,
    /// The first values with their targets, in the cell that is drawn.
    pub kept: Vec<(f64, f64)>,
}

pub struct Curves {
    pub estimator: String,
    errors: Errors,
    pub sums: Vec<f64>,
    pub count: usize,
    pub kept: Vec<Vec<f64>>,
}

#[derive(Default)]
pub struct Cell {
    pub series: Vec<Series>,
    pub curves: Vec<Curves>,
    pub x: Vec<f64>,
    pub truth: Option<Vec<f64>>,
    pub labels: Option<(Message, Message)>,
    pub level: f64,
}

const PARTS: [&str; 3] = ["bias2", "variance", "mse"];

impl Cell {
    fn add(&mut self, trial: Trial, is_drawn: bool) {
        for (place, reading) in trial.readings.into_iter().enumerate() {
            let is_it = |series: &Series| series.measure == reading.measure && series.estimator == reading.estimator;
            let found = if self.series.get(place).is_some_and(is_it) {
                Some(place)
            } else {
                self.series.iter().position(is_it)
            };
            let series = match found {
                Some(index) => &mut self.series[index],
                None => {
                    let estimator = reading.estimator;
                    let measure = reading.measure;
                    self.series.push_mut(Series {
                        estimator,
                        measure,
                        running: Running::default(),
                        errors: None,
                        kept: Vec::new(),
                    })
                }
            };
            series.running.add(reading.value);
            if let Some(target) = reading.target {
                series.errors.get_or_insert_default().add(
                    &[reading.value],
                    target.is_finite().then_some(&[target]),
                    1.0,
                );
            }
            if is_drawn && series.kept.len() < MOST_KEPT_VALUES {
                series.kept.push((reading.value, reading.target.unwrap_or(f64::NAN)));
            }
        }
        for (estimator, curve) in trial.curves {
            let curves = match self.curves.iter().position(|curves| curves.estimator == estimator) {
                Some(index) => &mut self.curves[index],
                None => self.curves.push_mut(Curves {
                    estimator,
                    errors: Errors::default(),
                    sums: vec![0.0; curve.len()],
                    count: 0,
                    kept: Vec::new(),
                }),
            };
            curves.errors.add(&curve, trial.truth.as_deref(), trial.x[1] - trial.x[0]);
            curves.sums.iter_mut().zip(&curve).for_each(|(sum, y)| *sum += y);
            curves.count += 1;
            if is_drawn && curves.kept.len() < MOST_KEPT_CURVES {
                curves.kept.push(curve);
            }
        }
        self.x = trial.x;
        self.truth = trial.truth;
        self.labels = trial.labels;
        self.level = trial.level;
    }

    /// A reading's mean, a part of a parameter's error as in `mu.bias2`, or a part of a curve's as in `bias2`.
    pub fn measured(&self, estimator: &str, measure: &str) -> Option<Measured> {
        let series = |measure: &str| {
            self.series.iter().find(|series| series.measure == measure && series.estimator == estimator)
        };
        match (series(measure), measure.rsplit_once('.')) {
            (Some(series), _) => Some(series.running.measured()),
            (None, Some((parameter, part))) if PARTS.contains(&part) => {
                series(parameter)?.errors.as_ref()?.measured(part)
            }
            (None, None) if PARTS.contains(&measure) => {
                self.curves.iter().find(|curves| curves.estimator == estimator)?.errors.measured(measure)
            }
            _ => None,
        }
    }

    /// Every measure that `measured` may have a value for.
    pub fn measures(&self) -> Vec<String> {
        let of_series = self.series.iter().flat_map(|series| {
            let parts = series.errors.iter().flat_map(|_| PARTS.map(|part| format!("{}.{part}", series.measure)));
            std::iter::once(series.measure.clone()).chain(parts)
        });
        distinct(of_series.chain(self.curves.iter().take(1).flat_map(|_| PARTS.map(str::to_owned))))
    }
}

pub fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}

pub struct Tally {
    pub plan: Plan,
    pub(super) cells: Vec<Cell>,
    pub done: usize,
    pub(super) failures: usize,
    pub(super) first_failure: Option<Note>,
}

impl Tally {
    pub fn new(plan: Plan) -> Self {
        Self {
            cells: (0..plan.cells()).map(|_| Cell::default()).collect(),
            plan,
            done: 0,
            failures: 0,
            first_failure: None,
        }
    }

    /// Takes the next trial's result.
    pub fn add(&mut self, result: Outcome<Trial>) {
        let cell = self.done % self.cells.len();
        let last = self.cells.len() - 1;
        match result {
            Ok(trial) => self.cells[cell].add(trial, cell == last),
            Err(error) => {
                self.failures += 1;
                self.first_failure.get_or_insert(error);
            }
        }
        self.done += 1;
    }

    /// Done, or plainly never going to work.
    pub fn is_over(&self) -> bool {
        self.done == self.plan.trials() || (self.failures == self.done && self.done >= self.cells.len().max(20))
    }
}

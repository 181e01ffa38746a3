//! Running sums of a study's trials. They are added in the trials' order, so the number of workers cannot matter, and
//! a whole replication at a time, so a study that is stopped equals one that asked for fewer.

use super::StudyPlan;
use super::cell::Cell;
use super::moments::Measured;
use crate::figure::Pen;
use crate::msg;
use crate::report::{SeriesId, TableColumn, Trial};
use crate::setting::{Measure, Statistic};
use crate::stats::numeric::distinct;
use crate::text::{Message, Note, Outcome};

/// When this many trials have failed and none has worked, the rest are not tried.
const HOPELESS: usize = 20;

pub struct Tally {
    pub plan: StudyPlan,
    pub(super) cells: Vec<Cell>,
    /// The replications that are in the sums.
    pub replications: usize,
    /// The trials so far of the next one.
    pending: Vec<Outcome<Trial>>,
    pub(super) failures: usize,
    pub(super) first_failure: Option<Note>,
    pub(super) first_gap: Option<Note>,
}

/// How a series is named and drawn.
pub(super) struct LegendEntry {
    pub name: Message,
    pub pen: Pen,
}

impl Tally {
    pub fn new(plan: StudyPlan) -> Self {
        let cells = (0..plan.cells()).map(|_| Cell::default()).collect();
        Self { plan, cells, replications: 0, pending: Vec::new(), failures: 0, first_failure: None, first_gap: None }
    }

    /// How many trials it has been given.
    pub fn received(&self) -> usize {
        self.counted() + self.pending.len()
    }

    pub(super) fn counted(&self) -> usize {
        self.replications * self.cells.len()
    }

    /// Takes the next trial's result.
    pub fn add(&mut self, result: Outcome<Trial>) {
        self.pending.push(result);
        if self.pending.len() < self.cells.len() {
            return;
        }
        let last = self.cells.len() - 1;
        for (place, result) in self.pending.drain(..).enumerate() {
            match result {
                Ok(mut trial) => {
                    self.first_gap = self.first_gap.take().or(trial.gap.take());
                    self.cells[place].add(trial, place == last);
                }
                Err(error) => {
                    self.failures += 1;
                    self.first_failure.get_or_insert(error);
                }
            }
        }
        self.replications += 1;
    }

    /// Makes it a finished study of the replications so far.
    pub fn cut_short(&mut self) {
        self.plan.replications = self.replications;
    }

    /// Done, or plainly never going to work.
    pub fn is_over(&self) -> bool {
        self.replications == self.plan.replications || (self.failures == self.counted() && self.failures >= HOPELESS)
    }

    pub(super) fn series(&self) -> Vec<&SeriesId> {
        distinct(self.cells.iter().take(100).flat_map(|cell| &cell.readings).map(|readings| &readings.series))
    }

    /// The cells along the sweep, at one level of the other factor.
    pub(super) fn at_level(&self, level: usize) -> &[Cell] {
        let count = self.plan.sweep.values.len();
        &self.cells[level * count..][..count]
    }

    /// Returns `None` if no cell has a value.
    pub(super) fn along(&self, level: usize, series: &SeriesId, measure: Measure) -> Option<Vec<Measured>> {
        let cells: Vec<Option<Measured>> =
            self.at_level(level).iter().map(|cell| cell.measured(series, measure)).collect();
        cells
            .iter()
            .any(Option::is_some)
            .then(|| cells.iter().map(|cell| cell.unwrap_or(Measured::UNDEFINED)).collect())
    }

    /// A measure of a whole curve says so where that is a derivative in every cell.
    pub(super) fn column_of(&self, measure: Measure) -> TableColumn {
        let is_of_curve = matches!(measure, Measure::Overall(statistic) if statistic != Statistic::Bandwidth);
        let column = TableColumn::of_measure(measure, self.plan.settings.wording());
        match distinct(self.cells.iter().filter_map(|cell| Some(cell.axes.as_ref()?.order)))[..] {
            [order] if is_of_curve => column.of_derivative(order),
            _ => column,
        }
    }

    pub(super) fn name_of(&self, measure: Measure) -> Message {
        self.column_of(measure).heading
    }

    pub(super) fn pen(&self, series: &SeriesId) -> Pen {
        series.pen(self.plan.settings.lab).width(2.5)
    }

    /// With a second factor, the colour stays the estimator's and the dash tells the levels apart.
    pub(super) fn style(&self, level: usize, series: &SeriesId) -> LegendEntry {
        let value = self.plan.by.values[level].as_str();
        match self.plan.by.factor {
            None => LegendEntry { name: series.name(), pen: self.pen(series) },
            Some(factor) if self.series().len() == 1 => LegendEntry {
                name: msg!("series.level", factor.name(&self.plan.settings), value),
                pen: Pen::series(level),
            },
            Some(_) => LegendEntry {
                name: msg!("series.variant", series.name(), value),
                pen: self.pen(series).dash(Pen::series(level).dash),
            },
        }
    }
}

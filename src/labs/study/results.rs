//! A study's tally as a report: its values, its table and its CSV.

use super::tally::{Measured, Tally, distinct};
use super::{factor_name, figures, measure_name, measures};
use crate::figure::export::{csv, number_cell, text_cell};
use crate::figure::{Dash, Ink, Pen};
use crate::labs::Report;
use crate::labs::report::Table;
use crate::stats::numeric::slope;
use crate::text::{Arg, Message, rounded};
use crate::{msg, note};

/// Past this many rows, only the CSV lists them all.
const MOST_ROWS: usize = 120;

/// A row of the table: one cell, or the mean over the sweep at one level.
struct Row {
    level: usize,
    /// `None` where the sweep is averaged over.
    value: Option<usize>,
}

impl Tally {
    pub(super) fn estimators(&self) -> Vec<&str> {
        distinct(self.cells.iter().take(100).flat_map(|cell| &cell.series).map(|series| series.estimator.as_str()))
    }

    /// The name and pen of an estimator's id, with its variant if it has one.
    pub(super) fn styled(&self, id: &str) -> (Message, Pen) {
        let (base, variant) = id.split_once('@').unwrap_or((id, ""));
        let estimators = (self.plan.settings.lab.estimators)();
        let pen =
            estimators.iter().find(|estimator| estimator.id == base).map_or(Pen::STRONG, |estimator| estimator.pen);
        let name = Message::estimator(base);
        let pen = pen.width(2.5);
        match variant.parse::<f64>() {
            _ if variant.is_empty() => (name, pen),
            Ok(tau) => (msg!("series.at-tau", name, tau), Pen { ink: Ink::Ramp(tau as f32), ..pen }),
            Err(_) => (msg!("series.variant", name, msg!(format!("word.{variant}"))), pen.dash(Dash::Dotted)),
        }
    }

    /// Along the sweep, at one level of the other factor.
    pub(super) fn along(&self, level: usize, estimator: &str, measure: &str) -> Vec<Option<Measured>> {
        let count = self.plan.sweep.values.len();
        self.cells[level * count..][..count].iter().map(|cell| cell.measured(estimator, measure)).collect()
    }

    fn measured(&self, row: &Row, estimator: &str, measure: &str) -> Option<Measured> {
        if let Some(value) = row.value {
            return self.cells[row.level * self.plan.sweep.values.len() + value].measured(estimator, measure);
        }
        let cells: Vec<Measured> = self.along(row.level, estimator, measure).into_iter().collect::<Option<_>>()?;
        let (total, variance) =
            cells.iter().fold((0.0, 0.0), |sums, cell| (sums.0 + cell.value, sums.1 + cell.error.powi(2)));
        Some(Measured { value: total / cells.len() as f64, error: variance.sqrt() / cells.len() as f64 })
    }

    fn rows(&self, pooled: bool) -> Vec<Row> {
        let values: Vec<Option<usize>> =
            if pooled { vec![None] } else { (0..self.plan.sweep.values.len()).map(Some).collect() };
        (0..self.plan.by.values.len()).flat_map(|level| values.iter().map(move |&value| Row { level, value })).collect()
    }

    /// The sweep's value and the other factor's, where each is in use.
    fn labels(&self, row: &Row) -> Vec<&str> {
        let labels = row.value.map(|value| self.plan.sweep.values[value].as_str()).into_iter().chain([self
            .plan
            .by
            .values[row.level]
            .as_str()]);
        labels.filter(|label| !label.is_empty()).collect()
    }

    /// The measures that have values in the last cell where any replication worked.
    fn computed_measures(&self) -> Vec<String> {
        let Some(cell) = self.cells.iter().rfind(|cell| !cell.series.is_empty()) else { return Vec::new() };
        let estimators = self.estimators();
        cell.measures()
            .into_iter()
            .filter(|measure| estimators.iter().any(|estimator| cell.measured(estimator, measure).is_some()))
            .collect()
    }

    /// The wanted measures that have values. With no truth to compare with, the variances stand in.
    pub(super) fn available_measures(&self) -> Vec<String> {
        let computed = self.computed_measures();
        let wanted: Vec<String> = measures(&self.plan.settings)
            .into_iter()
            .map(str::to_owned)
            .filter(|measure| computed.contains(measure))
            .collect();
        if wanted.is_empty() { computed } else { wanted }
    }

    /// Adds the results so far to the report on the scene's data.
    pub fn report(&self, mut report: Report) -> Report {
        match &self.first_failure {
            Some(error) if self.failures == self.done => return Report { error: Some(error.clone()), ..report },
            Some(error) => report.notice(note!("failed-trials", self.failures, self.done, error.message.clone())),
            None => {}
        }
        let plan = &self.plan;
        let measures = self.available_measures();
        report.is_provisional = !self.is_over();
        let choices = self.computed_measures().into_iter().map(|measure| (measure, 0.0)).collect();
        report.hint("study.measure", (0.0, 1.0), measures.first().map_or("", String::as_str)).marks = choices;
        report.value("study.reps", (self.done / plan.cells()) as f64);
        let rows = self.rows(plan.is_pooled());
        if rows.len() <= MOST_ROWS {
            self.tabulate(&rows, &measures, &mut report);
        }
        if let (Some(charted), Some(x)) = (measures.first(), plan.sweep.numbers()) {
            self.add_rates(charted, &x, &mut report);
        }
        report.figures = figures::all(self, &measures);
        report
    }

    fn tabulate(&self, rows: &[Row], measures: &[String], report: &mut Report) {
        let plan = &self.plan;
        let mut table = Table::new(if self.plan.is_pooled() { "pooled" } else { "study" }, &["estimator"]);
        let factors = [(!plan.is_pooled()).then_some(&plan.sweep), Some(&plan.by)]
            .into_iter()
            .flatten()
            .filter(|factor| !factor.key.is_empty());
        table.header.extend(
            factors
                .map(|factor| factor_name(&plan.settings, &factor.key))
                .chain(measures.iter().map(|measure| measure_name(measure))),
        );
        let all_measures = if self.is_over() { self.computed_measures() } else { Vec::new() };
        for (row, estimator) in
            rows.iter().flat_map(|row| self.estimators().into_iter().map(move |estimator| (row, estimator)))
        {
            let (name, pen) = self.styled(estimator);
            let labels = self.labels(row);
            let cell = |measure: &String| match self.measured(row, estimator, measure) {
                Some(Measured { value, error }) if error > 0.0 => {
                    msg!("plus-minus", Arg::Measured(value, error), rounded(error, 2)).into()
                }
                other => Arg::from(other.map_or(f64::NAN, |measured| measured.value)),
            };
            table.add(
                Some(pen),
                std::iter::once(name.into())
                    .chain(labels.iter().map(|&label| label.into()))
                    .chain(measures.iter().map(cell))
                    .collect(),
            );
            for (measure, measured) in
                all_measures.iter().filter_map(|measure| Some((measure, self.measured(row, estimator, measure)?)))
            {
                let place: String = labels.iter().map(|label| format!("@{label}")).collect();
                report.value(format!("{estimator}.{measure}{place}"), measured.value);
                report.value(format!("{estimator}.{measure}.se{place}"), measured.error);
            }
        }
        report.tables.push(table);
    }

    /// The charted measure along the sweep, and its slope on log–log axes.
    fn add_rates(&self, measure: &str, x: &[f64], report: &mut Report) {
        let mut table = Table::new("rates", &["estimator", "rate"]);
        for (level, label) in self.plan.by.values.iter().enumerate() {
            for estimator in self.estimators() {
                let y: Vec<f64> = self
                    .along(level, estimator, measure)
                    .iter()
                    .map(|cell| cell.map_or(f64::NAN, |cell| cell.value))
                    .collect();
                let place = if label.is_empty() { String::new() } else { format!("@{label}") };
                report.curve(format!("{estimator}.{measure}{place}"), x, &y);
                let rate = slope(&x.iter().zip(&y).map(|(x, y)| (x.ln(), y.ln())).collect::<Vec<_>>());
                report.value(format!("{estimator}.{measure}.rate{place}"), rate);
                let (name, pen) = self.styled_at(level, estimator);
                table.add(Some(pen), vec![name.into(), rounded(rate, 3).into()]);
            }
        }
        // The error is U-shaped in an estimator's own tuning, and one slope through that says nothing.
        let is_tuning = (self.plan.settings.lab.estimators)()
            .iter()
            .flat_map(|estimator| estimator.settings)
            .any(|setting| setting.key == self.plan.sweep.key);
        report.tables.extend((figures::has_rate(x, measure) && !is_tuning && !self.plan.is_pooled()).then_some(table));
    }

    /// With a second factor, the colour stays the estimator's and the dash tells the levels apart.
    pub(super) fn styled_at(&self, level: usize, estimator: &str) -> (Message, Pen) {
        let (name, pen) = self.styled(estimator);
        let by = &self.plan.by;
        match self.estimators().len() {
            _ if by.key.is_empty() => (name, pen),
            1 => (
                msg!("series.level", factor_name(&self.plan.settings, &by.key), by.values[level].as_str()),
                Pen::series(level),
            ),
            _ => (msg!("series.variant", name, by.values[level].as_str()), pen.dash(Pen::series(level).dash)),
        }
    }

    /// Every measure of every cell, one to a row.
    pub fn csv(&self) -> String {
        let factors =
            [&self.plan.sweep.key, &self.plan.by.key].into_iter().filter(|key| !key.is_empty()).map(String::as_str);
        let mut lines = vec![factors.chain(["estimator", "measure", "mean", "se"]).map(text_cell).collect::<Vec<_>>()];
        let estimators = self.estimators();
        for (row, cell) in self.rows(false).iter().zip(&self.cells) {
            for (estimator, measure) in estimators
                .iter()
                .flat_map(|estimator| cell.measures().into_iter().map(move |measure| (estimator, measure)))
            {
                let Some(Measured { value, error }) = cell.measured(estimator, &measure) else { continue };
                let labels = self
                    .labels(row)
                    .into_iter()
                    .map(|label| label.parse().map_or_else(|_| text_cell(label), number_cell));
                lines.push(
                    labels.chain([(*estimator).to_owned(), measure, number_cell(value), number_cell(error)]).collect(),
                );
            }
        }
        csv(lines)
    }
}

//! A study's tally as a report: its values, its tables and its figures.

use super::cell::Cell;
use super::keys::{MEASURE, RESAMPLE_SIZE};
use super::moments::Measured;
use super::{Tally, csv, finding, replication_figures, sweep_figures};
use crate::figure::{Figure, Style};
use crate::note;
use crate::report::{Completeness, Report, SeriesId, Table, TableCell, TableColumn};
use crate::setting::Measure;
use crate::stats::interval::Interval;
use crate::stats::numeric::slope;
use crate::text::rounded;

/// Past this many rows, only the CSV lists them all.
const MOST_ROWS: usize = 120;

/// What a row of the table is about: one cell, or the mean over the sweep at one level.
struct Place<'a> {
    cells: &'a [Cell],
    /// The values of the factors that it is at.
    labels: Vec<&'a str>,
}

impl Place<'_> {
    fn measured(&self, series: &SeriesId, measure: Measure) -> Option<Measured> {
        let cells: Vec<Measured> =
            self.cells.iter().map(|cell| cell.measured(series, measure)).collect::<Option<_>>()?;
        Some(if let [only] = cells[..] { only } else { Measured::mean(&cells) })
    }
}

/// The ending of a result's name, as in `@500@0.1`.
fn suffix(labels: &[&str]) -> String {
    labels.iter().filter(|label| !label.is_empty()).map(|label| format!("@{label}")).collect()
}

impl Tally {
    /// Adds the results so far to the report on the scene's data. It is final once the tally is over.
    pub fn report(&self, mut report: Report) -> Report {
        match &self.first_failure {
            Some(error) if self.failures == self.counted() => return Report { error: Some(error.clone()), ..report },
            Some(error) => report.notice(note!("failed-trials", self.failures, self.counted(), error.message.clone())),
            None => {}
        }
        report.notices.extend(self.first_gap.iter().map(|gap| note!("failed-trials.group", gap.message.clone())));
        let computed = self.computed_measures();
        let mut tabulated: Vec<Measure> =
            self.plan.measures.iter().copied().filter(|measure| computed.contains(measure)).collect();
        // With no truth to compare with, the variances stand in.
        if tabulated.is_empty() {
            tabulated.clone_from(&computed);
        }
        let Some(&charted) = tabulated.first() else { return report };
        self.describe_controls(charted, &computed, &mut report);
        report.record_detail(&SeriesId::named("study"), "reps", self.replications as f64);
        let places = self.places();
        if places.len() <= MOST_ROWS {
            report.add_table(self.table(&places, &tabulated));
        }
        if let Some(x) = self.plan.sweep.numbers() {
            self.add_rates(charted, &x, &mut report);
        }
        finding::add(self, charted, &mut report);
        report.figures = self.figures(charted);
        if self.is_over() {
            if places.len() <= MOST_ROWS {
                self.add_values(&places, &computed, &mut report);
            }
            report.study_csv = Some(csv::write(self));
        } else {
            report.completeness = Completeness::Provisional;
        }
        report
    }

    /// The measures that have values in the last cell where any replication worked.
    fn computed_measures(&self) -> Vec<Measure> {
        let Some(cell) = self.cells.iter().rfind(|cell| !cell.readings.is_empty()) else { return Vec::new() };
        let all_series = self.series();
        let mut measures = cell.measures();
        measures.retain(|&measure| all_series.iter().any(|series| cell.measured(series, measure).is_some()));
        measures
    }

    fn describe_controls(&self, charted: Measure, computed: &[Measure], report: &mut Report) {
        let lacking = self.plan.settings.lab.all_measures().filter(|measure| !computed.contains(measure));
        report.hint(&MEASURE).resolved_to(charted).barred = lacking.map(|measure| measure.to_string()).collect();
        if let Some(rows) = report.preview.as_ref().and_then(|preview| Some((preview.statistics?.n as f64).min(1e6))) {
            let least = (rows / 10.0).max(8.0).min(rows / 2.0);
            report.hint(&RESAMPLE_SIZE).sweep = Some(Interval::new(least, 0.8 * rows));
        }
    }

    fn places(&self) -> Vec<Place<'_>> {
        let mut places = Vec::new();
        for (level, level_label) in self.plan.by.values.iter().enumerate() {
            let cells = self.at_level(level);
            if self.plan.is_pooled() {
                places.push(Place { cells, labels: vec![level_label] });
                continue;
            }
            for (cells, label) in cells.chunks(1).zip(&self.plan.sweep.values) {
                places.push(Place { cells, labels: vec![label, level_label] });
            }
        }
        places
    }

    fn table(&self, places: &[Place], measures: &[Measure]) -> Table {
        let plan = &self.plan;
        let mut table = Table::new(if plan.is_pooled() { "pooled" } else { "study" });
        table.title.args.push(self.replications.into());
        table.is_of_study = true;
        let factors = [if plan.is_pooled() { None } else { plan.sweep.factor }, plan.by.factor];
        let factors: Vec<TableColumn> =
            factors.into_iter().flatten().map(|factor| factor.column(&plan.settings)).collect();
        let all_series = self.series();
        let is_measured = |series: &SeriesId| {
            places.iter().any(|place| measures.iter().any(|&measure| place.measured(series, measure).is_some()))
        };
        for place in places {
            for series in all_series.iter().filter(|series| is_measured(series)) {
                let mut row = table.add_estimator(Style::estimate(self.pen(series)), series.name());
                for (factor, &label) in factors.iter().zip(place.labels.iter().filter(|label| !label.is_empty())) {
                    row.set(factor.clone(), Some(TableCell::Number(label.into())));
                }
                for &measure in measures {
                    let measured = place.measured(series, measure);
                    row.set(
                        self.column_of(measure),
                        measured.and_then(|own| TableCell::mean_with_error(own.value, own.error)),
                    );
                }
            }
        }
        table
    }

    fn add_values(&self, places: &[Place], measures: &[Measure], report: &mut Report) {
        for series in self.series() {
            for place in places {
                let at = suffix(&place.labels);
                for &measure in measures {
                    let Some(Measured { value, error, .. }) = place.measured(series, measure) else { continue };
                    report.record_detail(series, &format!("{measure}{at}"), value);
                    report.record_detail(series, &format!("{measure}.se{at}"), error);
                }
            }
        }
    }

    /// The charted measure along the sweep, and its slope on log–log axes.
    fn add_rates(&self, measure: Measure, x: &[f64], report: &mut Report) {
        let logarithms = |numbers: &[f64]| numbers.iter().map(|number| number.ln()).collect::<Vec<_>>();
        let mut table = Table::new("rates");
        for (level, label) in self.plan.by.values.iter().enumerate() {
            for series in self.series() {
                let value_in = |cell: &Cell| cell.measured(series, measure).map_or(f64::NAN, |measured| measured.value);
                let y: Vec<f64> = self.at_level(level).iter().map(value_in).collect();
                let rate = slope(&logarithms(x), &logarithms(&y));
                let at = suffix(&[label]);
                report.further_curve(series, format!("{measure}{at}"), x, &y);
                report.record_detail(series, &format!("{measure}.rate{at}"), rate);
                let style = self.style(level, series);
                table
                    .add_estimator(Style::estimate(style.pen), style.name)
                    .set(TableColumn::named("rate"), TableCell::number(rounded(rate, 3)));
            }
        }
        // The error is U-shaped in an estimator's own tuning, and one slope through that says nothing.
        let is_tuning =
            self.plan.sweep.factor.is_some_and(|factor| self.plan.settings.lab.owner_of(factor.setting).is_some());
        if measure.has_rate() && sweep_figures::spans(x, 2.0) && !is_tuning && !self.plan.is_pooled() {
            report.add_table(table);
        }
    }

    /// The first is the main one.
    fn figures(&self, charted: Measure) -> Vec<Figure> {
        let is_swept = self.plan.sweep.values.len() > 1;
        let mut figures = Vec::new();
        if is_swept {
            figures.push(sweep_figures::sweep(self, charted));
        }
        figures.extend(replication_figures::all(self, charted));
        if is_swept {
            let series = self.series().into_iter().take(6);
            figures.extend(series.filter_map(|series| sweep_figures::decomposition(self, series, charted)));
        }

        figures
    }
}

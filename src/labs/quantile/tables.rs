//! The quantile lab's tables of coefficients and of lines, and its curves.

use super::fan::{Fan, Fitted};
use super::keys::{AT, INTERVALS, Intervals, LEVEL};
use super::regressor::Regressor;
use super::summary::FitAtTau;
use crate::estimators::quantile::residuals::ON_LINE;
use crate::figure::Style;
use crate::msg;
use crate::report::{Report, Table, TableCell, TableColumn};
use crate::setting::{Measure, Parameter, Statistic};
use crate::terms::profile::Profile;
use crate::text::rounded;

fn with_tau_across(id: &str, regressor: &Regressor) -> Table {
    Table { across: (regressor.taus.len() > 1).then(|| TableColumn::named("tau")), ..Table::new(id) }
}

pub fn coefficients(regressor: &Regressor, runs: &[FitAtTau], report: &mut Report) {
    let mut table = with_tau_across("coefficients", regressor);
    let level = regressor.cx.get(&LEVEL);
    for run in runs {
        let shows_raw = run.sandwich.is_some() && regressor.cx.get(&INTERVALS) == Intervals::Raw;
        for (index, &estimate) in run.coefficients.iter().enumerate() {
            let parameter = Parameter::Coefficient(index);
            let (row, interval) = (run.unit_row(index), run.coefficient_interval(&run.adjusted, index));
            report.record(&run.series, parameter, estimate);
            report.record(&run.series, Measure::Of(parameter, Statistic::Sd), run.raw.sd(&row));
            report.record_interval(&run.series, parameter, interval);
            if let Some(sandwich) = &run.sandwich {
                report.record(&run.series, Measure::Of(parameter, Statistic::AdjustedSd), sandwich.sd(&row));
            }
            let sd = run.adjusted.sd(&row);
            let mut cells = table.add_estimator(Style::estimate(run.estimator.pen), run.estimator.name());
            cells.set(TableColumn::named("tau"), TableCell::number(run.tau));
            cells.set(TableColumn::named("parameter"), TableCell::words(regressor.covariates().name(parameter)));
            cells.set(TableColumn::named("estimate"), TableCell::measured(estimate, sd));
            cells.set(TableColumn::of(Statistic::Sd), TableCell::number(sd));
            cells.set(TableColumn::interval(level), TableCell::interval(interval, sd));
            if let Some(&p) = run.p_values.get(index) {
                report.record_detail(&run.series, &format!("{parameter}.p"), p);
                cells.set(TableColumn::named("p-zero"), TableCell::number(rounded(p, 3)));
            }
            if shows_raw {
                cells.set(TableColumn::named("raw-sd"), TableCell::number(run.raw.sd(&row)));
                cells.set(
                    TableColumn::headed(msg!("column.raw", 100.0 * level)),
                    TableCell::interval(run.interval(&run.raw, &row), sd),
                );
            }
            cells.set(TableColumn::truth(), run.true_coefficient(index).and_then(TableCell::number));
        }
        if let Some(sigma) = run.sigma {
            report.record(&run.series, Parameter::Sigma, sigma.mean);
            report.record(&run.series, Measure::Of(Parameter::Sigma, Statistic::Sd), sigma.sd);
        }
    }
    report.add_table(table);
}

pub fn lines(regressor: &Regressor, runs: &[FitAtTau], report: &mut Report) {
    let mut table = with_tau_across("lines", regressor);
    let weights = &regressor.cx.data.weights;
    let to_mean_one = weights.observations().total() / weights.total();
    for run in runs {
        // The classical line passes through some points, which lie on neither side.
        let is_below = |&(residual, _): &(&f64, f64)| *residual < -ON_LINE * regressor.design.unit;
        let below = run.residuals.iter().zip(weights.iter()).filter(is_below).map(|(_, weight)| weight).sum::<f64>()
            / weights.total();
        let loss = regressor.design.regression.weighted_loss(&run.residuals, run.tau) * to_mean_one;
        report.record(&run.series, Statistic::Below, below);
        report.record(&run.series, Statistic::Loss, loss);
        table
            .add_estimator(Style::estimate(run.estimator.pen), run.estimator.name())
            .set(TableColumn::named("tau"), TableCell::number(run.tau))
            .set(TableColumn::of(Statistic::Below), TableCell::number(below))
            .set(TableColumn::of(Statistic::Loss), TableCell::number(loss));
    }
    report.add_table(table);
}

/// Records the fitted curves along the predictor in focus, at the points that the link names.
pub async fn curves(regressor: &Regressor<'_>, fans: &[Fan<'_>], report: &mut Report) {
    let x = regressor.cx.get(&AT);
    let rows = Profile::new(regressor.covariates()).rows(&x);
    if !x.is_empty() {
        for fan in fans {
            let mut fitted = Vec::new();
            for row in &rows {
                fitted.push(fan.fitted(row, Intervals::Adjusted));
                regressor.cx.pace.yield_if_due().await;
            }
            for (place, run) in fan.runs.iter().enumerate() {
                let along = |part: fn(&Fitted) -> f64| fitted.iter().map(|at| part(&at[place])).collect::<Vec<_>>();
                report.curve(&run.series, &x, &along(|at| at.value));
                report.further_curve(&run.series, Statistic::Low, &x, &along(|at| at.interval.low));
                report.further_curve(&run.series, Statistic::High, &x, &along(|at| at.interval.high));
            }
        }
    }
}

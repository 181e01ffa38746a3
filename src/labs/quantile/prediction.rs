//! The quantiles at two settings of the predictors, and the densities that they imply.

use super::fan::{Fan, Fitted};
use super::keys::{Intervals, LEVEL, REARRANGE};
use super::process;
use super::regressor::Regressor;
use super::summary::FitAtTau;
use crate::estimators::quantile::conditional::ImpliedDensity;
use crate::figure::{Figure, Mark, Pen, Style};
use crate::msg;
use crate::report::{Report, Table, TableCell, TableColumn, Trial};
use crate::setting::Parameter::{self, Change, Predicted, Versus};
use crate::setting::{Measure, Statistic};
use crate::stats::interval::Interval;
use crate::stats::numeric::interpolate;
use crate::stats::order::sorted;
use crate::stats::vector::dot;
use crate::terms::cases::{Cases, LETTERS};
use crate::text::Outcome;

const PARAMETERS: [Parameter; 3] = [Predicted, Versus, Change];

pub struct Prediction<'a> {
    regressor: &'a Regressor<'a>,
    pub cases: Cases<'a>,
}

impl<'a> Prediction<'a> {
    /// Returns `None` unless the scene asks for a prediction.
    pub fn new(regressor: &'a Regressor<'a>) -> Outcome<Option<Self>> {
        Ok(Cases::new(regressor.covariates())?.map(|cases| Self { regressor, cases }))
    }

    /// Gives the three [`PARAMETERS`] for each of a fan's runs.
    pub fn of_fan<'r>(&self, fan: &Fan<'r>) -> Vec<(&'r FitAtTau, [Fitted; 3])> {
        let [first, second] = self.cases.points.each_ref().map(|point| fan.fitted(&point.row, Intervals::Adjusted));
        let step: Vec<f64> =
            self.cases.points[1].row.iter().zip(&self.cases.points[0].row).map(|(to, from)| to - from).collect();
        let of_run = |(place, &run): (usize, &&'r FitAtTau)| {
            let value = second[place].value - first[place].value;
            let change = Fitted { value, interval: Interval::around(value, run.reach(&run.adjusted, &step)) };
            (run, [first[place], second[place], change])
        };
        fan.runs.iter().enumerate().map(of_run).collect()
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

    pub fn score(&self, fans: &[Fan], trial: &mut Trial) {
        for (run, fitted) in fans.iter().flat_map(|fan| self.of_fan(fan)) {
            let truth = self.regressor.true_curve(run.tau).map(|curve| {
                let [first, second] = self.cases.points.each_ref().map(|point| curve(point.values[0]));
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
        for (side, point) in self.cases.points.iter().enumerate() {
            let quantiles: Vec<f64> = fits.iter().map(|fit| dot(&point.row, fit)).collect();
            let Some(ImpliedDensity { x, density }) = ImpliedDensity::new(&process::ladder(), &quantiles, rows_each)
            else {
                continue;
            };
            let pen = Pen::series(side);
            figure.add(Mark::area(&x, &density, Style::estimate(pen)));
            figure.add(Mark::line(&x, &density, Style::estimate(pen)).named(self.cases.name(side)));
            let marked = fans.first().map(|fan| fan.values(&point.row)).unwrap_or_default();
            let heights: Vec<f64> = marked.iter().map(|&at| interpolate(&x, &density, at)).collect();
            figure.add(Mark::points(&marked, &heights, Style::estimate(pen.width(4.0))));
        }
        figure.fitted()
    }

    /// The same fits against τ, with the first fan's own quantiles and their intervals.
    pub fn draw_quantiles(&self, blank: Figure, fits: &[Vec<f64>], fans: &[Fan]) -> Figure {
        let cx = self.regressor.cx;
        let mut figure = blank.labelled(msg!("column.tau"), cx.data.label()).over(Interval::UNIT);
        for (side, point) in self.cases.points.iter().enumerate() {
            let pen = Pen::series(side);
            let quantiles: Vec<f64> = fits.iter().map(|fit| dot(&point.row, fit)).collect();
            let quantiles = if cx.get(&REARRANGE) { sorted(&quantiles) } else { quantiles };
            figure.add(Mark::line(&process::ladder(), &quantiles, Style::estimate(pen)).named(self.cases.name(side)));
            for (run, fitted) in fans.iter().take(1).flat_map(|fan| self.of_fan(fan)) {
                figure.add(Mark::whiskers(&[run.tau], &[fitted[side].interval], Style::estimate(pen.width(1.8))));
                figure.add(Mark::points(&[run.tau], &[fitted[side].value], Style::estimate(pen.width(4.0))));
            }
        }
        figure.fitted()
    }
}

//! The mean response in two cases, and the next value in each.

use super::figures::density;
use super::fit::Fit;
use super::setup::Regression;
use crate::estimators::bayes::model::StandardModel;
use crate::estimators::bayes::predictive::Predictive;
use crate::figure::{Figure, Mark, Pen, Style};
use crate::labs::bayes::keys::LEVEL;
use crate::msg;
use crate::report::{Curve, Report, Table, TableCell, TableColumn};
use crate::setting::Parameter::{self, Change, Predicted, Versus};
use crate::stats::interval::Interval;
use crate::stats::order::sorted_places;
use crate::stats::sample::mean;
use crate::terms::cases::Cases;

const MOST_DRAWS: usize = 4000;
const LAWS_OF_NEXT: usize = 200;
const PARAMETERS: [Parameter; 3] = [Predicted, Versus, Change];

pub struct Prediction<'a> {
    regression: &'a Regression<'a>,
    pub cases: &'a Cases<'a>,
    fit: &'a Fit,
    draws: Vec<Vec<f64>>,
    /// The draws of each of the [`PARAMETERS`].
    means: [Vec<f64>; 3],
}

impl<'a> Prediction<'a> {
    /// Returns `None` unless the fit is a posterior and the model says something of both cases.
    pub fn new(regression: &'a Regression<'a>, cases: &'a Cases<'a>, fit: &'a Fit) -> Option<Self> {
        let draws = fit.some_draws(MOST_DRAWS);
        let [first, second] = cases
            .points
            .each_ref()
            .map(|point| draws.iter().map(|draw| regression.mean_at(&point.row, draw)).collect::<Vec<_>>());
        let change: Vec<f64> = second.iter().zip(&first).map(|(to, from)| to - from).collect();
        (fit.is_posterior() && mean(&change).is_finite()).then_some(Self {
            regression,
            cases,
            fit,
            draws,
            means: [first, second, change],
        })
    }

    /// The posterior mean and the credible interval of each of the [`PARAMETERS`].
    pub fn estimates(&self) -> [(f64, Interval); 3] {
        self.means.each_ref().map(|draws| (mean(draws), Interval::of_draws(self.regression.cx.get(&LEVEL), draws)))
    }

    /// A single yes or no has no interval worth the name.
    fn next_interval(&self, side: usize) -> Option<Interval> {
        let (model, means) = (self.regression.model, self.means.get(side).filter(|_| side < 2)?);
        let order = sorted_places(means);
        let law = |turn: usize| {
            let place = order[(2 * turn + 1) * order.len() / (2 * LAWS_OF_NEXT)];
            model.law(means[place], self.draws[place][self.draws[place].len() - 1])
        };
        (model != StandardModel::Bernoulli)
            .then(|| Predictive { laws: (0..LAWS_OF_NEXT).map(law).collect() }.interval(self.regression.cx.get(&LEVEL)))
    }

    pub fn tabulate(&self, report: &mut Report) {
        let (series, level) = (&self.fit.series, self.regression.cx.get(&LEVEL));
        let has_exposure = self.regression.cx.data.frame.exposure.is_some();
        let next_heading = if has_exposure { "column.next-interval.unit-exposure" } else { "column.next-interval" };
        let mut table = Table::new("predicted");
        table.title.args.push(self.regression.subject().into());
        for (side, (parameter, (value, interval))) in PARAMETERS.into_iter().zip(self.estimates()).enumerate() {
            report.record(series, parameter, value);
            report.record_interval(series, parameter, interval);
            let name = if parameter == Change { msg!("column.change") } else { self.cases.name(side) };
            let mut row = table.add_row(Style::estimate(self.fit.pen), "case", name);
            row.set(TableColumn::named("estimate"), TableCell::measured(value, interval.width()));
            row.set(TableColumn::interval(level), TableCell::interval(interval, interval.width()));
            if let Some(next) = self.next_interval(side) {
                report.record_detail(series, &format!("{parameter}.next_low"), next.low);
                report.record_detail(series, &format!("{parameter}.next_high"), next.high);
                row.set(
                    TableColumn::headed(msg!(next_heading, 100.0 * level)),
                    TableCell::interval(next, next.width()),
                );
            }
        }
        report.add_table(table);
    }

    pub fn draw(&self, blank: Figure) -> Figure {
        let mut figure = blank.labelled(self.regression.subject(), msg!("axis.derivative.0"));
        for (side, Curve { x, y }) in (0..2).filter_map(|side| Some((side, density(&self.means[side])?))) {
            figure.add(Mark::area(&x, &y, Style::estimate(Pen::series(side))));
            figure.add(Mark::line(&x, &y, Style::estimate(Pen::series(side))).named(self.cases.name(side)));
        }
        figure.roaming().fitted()
    }
}

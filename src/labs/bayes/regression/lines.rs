//! The data with lines or curves drawn from the posterior, along the predictor in focus.

use super::fit::Fit;
use super::setup::Regression;
use crate::estimators::bayes::model::StandardModel;
use crate::estimators::bayes::regression::Posterior;
use crate::figure::{Dash, Figure, Mark, Pen, Style};
use crate::labs::bayes::keys::{LEVEL, PRIOR_LINES};
use crate::labs::bayes::marginal::{POSTERIOR, PRIOR};
use crate::msg;
use crate::report::Level;
use crate::stats::interval::Interval;
use crate::stats::numeric::extent;
use crate::stats::random::{Purpose, Streams};
use crate::stats::sample::{mean, means_of};
use crate::terms::dots::{self, dots};
use crate::terms::naming;
use crate::terms::profile::{Profile, position};
use crate::text::Message;

const MOST_DOTS: usize = 1500;
const MOST_COLOURED_LEVELS: usize = 6;
/// So many lines are drawn, among all the levels.
const LINES: usize = 24;
const DRAWS_FOR_BAND: usize = 400;

pub struct Lines<'a> {
    pub regression: &'a Regression<'a>,
    pub posterior: &'a Posterior<'a>,
    pub fits: &'a [Fit],
    /// The coefficients under the other law of errors, if the scene asks for them.
    pub other: Option<&'a [f64]>,
}

/// The name of the law of errors that the model does not have.
pub fn other_errors_name(model: StandardModel) -> Message {
    msg!(if model == StandardModel::Normal { "series.laplace-errors" } else { "series.normal-errors" })
}

impl Lines<'_> {
    /// Where a row is drawn. A measurement is moved to where it would be with the `held` predictors at typical values.
    fn height(&self, row: usize, held: &[usize], coefficients: &[f64]) -> f64 {
        let Regression { cx, terms, model, .. } = self.regression;
        let frame = &cx.data.frame;
        let response = frame.variable.values[row] / frame.exposure.as_ref().map_or(1.0, |own| own.values[row]);
        if held.is_empty() || !model.has_scale() {
            return response;
        }
        let own: Vec<f64> = frame.predictors.iter().map(|column| column.values[row]).collect();
        let mut moved = own.clone();
        held.iter().for_each(|&place| moved[place] = terms.typical[place]);

        let [from, to] = [own, moved].map(|values| self.regression.mean_at(&terms.row(&values), coefficients));
        response + to - from
    }

    fn curve(&self, rows: &[Vec<f64>], parameters: &[f64]) -> Vec<f64> {
        rows.iter().map(|row| self.regression.mean_at(row, parameters)).collect()
    }

    /// All the draws' curves as one mark, with gaps between them.
    fn bundle(&self, grid: &[f64], rows: &[Vec<f64>], draws: &[Vec<f64>], style: Style) -> Mark {
        let x = [grid, &[f64::NAN]].concat().repeat(draws.len());
        Mark::line(
            &x,
            &draws.iter().flat_map(|draw| self.curve(rows, draw).into_iter().chain([f64::NAN])).collect::<Vec<_>>(),
            style,
        )
    }

    fn add_fits(&self, figure: &mut Figure, grid: &[f64], rows: &[Vec<f64>], level: Option<&Level>, count: usize) {
        let coloured = |pen: Pen| Style::estimate(level.map_or(pen, |level| level.colouring(pen)));
        let leading = Fit::leading(self.fits);
        if leading.is_posterior() {
            let draws = leading.some_draws(DRAWS_FOR_BAND);
            let at = |row: &Vec<f64>| draws.iter().map(|draw| self.regression.mean_at(row, draw)).collect::<Vec<_>>();
            let coverage = self.regression.cx.get(&LEVEL);
            let (means, limits): (Vec<f64>, Vec<Interval>) =
                rows.iter().map(at).map(|own| (mean(&own), Interval::of_draws(coverage, &own))).unzip();
            figure.add(
                Mark::band(grid, &limits, coloured(POSTERIOR))
                    .with_opacity(0.1)
                    .named(msg!("series.credible", 100.0 * coverage)),
            );
            figure.add(self.bundle(grid, rows, &leading.some_draws(count), coloured(POSTERIOR.faint(0.3))));
            let line = Mark::line(grid, &means, coloured(POSTERIOR.width(3.2)));
            figure.add(match level {
                Some(level) => line
                    .named_quietly(level.naming(msg!("series.posterior-mean")))
                    .tagged(Message::verbatim(&level.name)),
                None => line.named(msg!("series.posterior-mean")),
            });
        }
        let of_likelihood = self
            .fits
            .iter()
            .filter(|fit| !fit.is_posterior())
            .map(|fit| (means_of(&fit.estimate), fit.pen, fit.series.name()));
        let of_other =
            self.other.map(|other| (other.to_vec(), Pen::series(1), other_errors_name(self.regression.model)));
        for (parameters, pen, name) in of_likelihood.chain(of_other) {
            figure.add(Mark::line(grid, &self.curve(rows, &parameters), coloured(pen)).named(name));
        }
    }

    pub fn draw(&self, blank: Figure) -> Figure {
        let Regression { cx, terms, model, .. } = self.regression;
        let (data, predictors) = (&cx.data, &cx.data.frame.predictors);
        let profile = Profile::new(self.regression.covariates());
        let Some(column) = profile.column() else { return blank };
        let is_colourful = |&place: &usize| {
            Some(place) != profile.focus && (2..=MOST_COLOURED_LEVELS).contains(&terms.levels[place].len())
        };
        let category = (0..predictors.len()).find(is_colourful).filter(|_| cx.split_from.is_none());
        let held: Vec<usize> =
            (0..predictors.len()).filter(|&place| ![profile.focus, category].contains(&Some(place))).collect();

        let y_label = match &data.frame.exposure {
            Some(exposure) => msg!("axis.per", data.label(), exposure.name.as_str()),
            None if model.has_scale() && !held.is_empty() => msg!("axis.partial", data.label()),
            None => data.label(),
        };
        let mut figure = blank.labelled(Message::verbatim(&column.name), y_label).by_level(&column.levels);
        figure.x.notation = column.notation;
        if let Some(values) = naming::values(held.iter().map(|&place| (&predictors[place], terms.typical[place]))) {
            figure.title = msg!("figure.regression-at", values);
        }
        let shown = dots::shown_rows(data, MOST_DOTS);
        let layers: Vec<(Profile, Option<Level>, Vec<usize>)> = match category {
            None => vec![(profile.clone(), None, shown.clone())],
            Some(category) => {
                let layer = |(place, &value): (usize, &f64)| {
                    let level = Level { name: naming::shown(&predictors[category], value), place };
                    (
                        profile.holding(category, value),
                        Some(level),
                        shown.iter().copied().filter(|&row| predictors[category].values[row] == value).collect(),
                    )
                };
                terms.levels[category].iter().enumerate().map(layer).collect()
            }
        };
        // The data's own fit keeps the points still while a prior is dragged.
        let peak = self.regression.evidence.mle.as_ref().unwrap_or(&self.posterior.peak);
        let coefficients = self.posterior.likelihood.raw(&peak.gamma);
        for (_, level, rows) in &layers {
            let pen = level.iter().fold(dots::pen(shown.len()), |pen, level| level.colouring(pen));
            let marks =
                dots(data, rows, pen, |row| position(column, row), |row| self.height(row, &held, &coefficients));
            figure.marks.extend(marks.into_iter().map(|mark| mark.named_quietly(msg!("series.data"))));
        }
        if *model == StandardModel::Bernoulli {
            figure.y.range = Interval::UNIT.padded(0.05);
        }
        figure.fit();
        figure.editable =
            (predictors.len() == 1 && !column.is_category() && model.has_scale() && data.is_editable()).then_some(0);

        let grid = profile.grid(extent(shown.iter().map(|&row| position(column, row))).unwrap_or_default());
        let key = |pen: Pen, name: &str| Mark::line(&[], &[], Style::estimate(pen)).named(msg!(name));
        let from_prior = || {
            self.posterior.prior.draws(
                self.posterior.likelihood,
                LINES,
                &mut Streams::default().fast(Purpose::Prior, 0),
            )
        };
        if let Some(draws) = cx.get(&PRIOR_LINES).then(from_prior).flatten() {
            let pen = PRIOR.dash(Dash::Solid).faint(0.6);
            figure.add(self.bundle(&grid, &profile.rows(&grid), &draws, Style::prior(pen)));
            figure.keys.push(key(pen, "series.prior-lines"));
        }
        if let Some(truth) = self.regression.truth() {
            figure.add(
                Mark::line(&grid, &self.curve(&profile.rows(&grid), &truth), Style::TRUTH).named(msg!("series.truth")),
            );
        }
        let count = LINES / layers.len().max(cx.all_rows().groups.len());
        for (profile, level, _) in &layers {
            self.add_fits(&mut figure, &grid, &profile.rows(&grid), level.as_ref(), count);
        }
        figure.keys.extend(
            Fit::leading(self.fits).is_posterior().then(|| key(POSTERIOR.faint(0.5), "series.posterior-lines")),
        );
        figure
    }
}

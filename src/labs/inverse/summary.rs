//! The shown estimators, fitted. The table, the figures, a study's trials and the R script all read these.

use super::cells::Cells;
use super::equations::Equations;
use super::grid::Distances;
use super::keys::{CUT, Rule};
use super::methods::{self, METHODS, Solution, TSVD};
use super::total_variation::Unfinished;
use super::tuner::Tuner;
use crate::estimators::inverse::dense::squared_distance;
use crate::estimators::inverse::expansion::Filter;
use crate::figure::{Dash, Pen};
use crate::fitting::answers::{self, Answers};
use crate::fitting::{Context, Distribution, Method};
use crate::report::{Curve, CurveSet, SeriesId, Trial, TrialCurve, Variant};
use crate::setting::{Estimator, Statistic, Tuned, Words};
use crate::stats::interval::Interval;
use crate::text::Outcome;

pub struct Fit {
    pub series: SeriesId,
    pub pen: Pen,
    pub solution: Solution,
    /// The solution as it is drawn.
    pub shown: Vec<f64>,
    pub distances: Distances,
}

impl Fit {
    pub async fn all(equations: &Equations<'_>) -> Outcome<Vec<Self>> {
        let mut fits = Self::begun(equations).await?;
        while Self::advance(&mut fits, equations).is_some() {
            equations.cx.pace.yield_if_due().await;
        }
        Ok(fits)
    }

    /// Takes an unfinished fit further. Unless that was the end, it gives the share that is done.
    pub fn advance(fits: &mut [Self], equations: &Equations) -> Option<f64> {
        let fit = fits.iter_mut().find(|fit| fit.solution.unfinished.is_some())?;
        (fit.solution.values, fit.solution.unfinished) = fit.solution.unfinished.take()?.advance(equations);
        fit.shown = equations.shown(&fit.solution.values);
        fit.distances = equations.grid.distances(&fit.shown);
        fit.solution.unfinished.as_ref().map(Unfinished::progress)
    }

    pub async fn begun(equations: &Equations<'_>) -> Outcome<Vec<Self>> {
        let mut fits = Vec::new();
        for method in Method::shown(METHODS, &equations.cx.settings) {
            fits.push(Self::new(equations, method.estimator, Variant::Only, (method.fit)(equations).await?));
        }
        Ok(fits)
    }

    fn new(equations: &Equations, estimator: &Estimator, variant: Variant, solution: Solution) -> Self {
        let shown = equations.shown(&solution.values);
        let distances = equations.grid.distances(&shown);
        Self { series: SeriesId::new(estimator, variant), pen: estimator.pen, solution, shown, distances }
    }

    /// The fit's filter, and the tuner of the vectors that it filters.
    pub fn filtering<'a>(&'a self, equations: &'a Equations) -> Option<(Filter, &'a Tuner)> {
        Some((self.solution.filter?, self.solution.tuner.as_ref().unwrap_or(&equations.cut)))
    }

    fn distribution(&self, Cells { grid, data, .. }: &Cells) -> Option<Distribution> {
        let x = grid.centres.iter().flat_map(|&centre| Interval::around(centre, grid.width / 2.0).ends()).collect();
        let steps = Curve { x, y: self.shown.iter().flat_map(|&height| [height; 2]).collect() };
        Some(Distribution::new(Distribution::of_pieces(&[steps])?, data, grid.interval))
    }

    /// The length of b − Kx.
    pub fn residual(&self, equations: &Equations) -> f64 {
        let expansion = equations.expansion();
        match self.filtering(equations) {
            Some((filter @ Filter::Cut(k), tuner)) if k <= expansion.rank() => {
                tuner.expansion.misfits(&[filter])[0].residual
            }
            _ => squared_distance(&expansion.image(&self.solution.values), expansion.data()),
        }
        .sqrt()
    }

    pub fn errors(&self) -> [(Statistic, f64); 4] {
        let Distances { l1, l2, greatest, relative } = self.distances;
        [
            (Statistic::RelativeError, relative),
            (Statistic::L1, l1),
            (Statistic::L2, l2),
            (Statistic::LInfinity, greatest),
        ]
    }
}

pub fn answers_of(cx: &Context, cells: &Cells, fits: &[Fit]) -> Vec<Answers> {
    let of =
        |fit: &Fit| Some(Answers::new(cx, &fit.series, fit.pen, &fit.distribution(cells)?, cells.error_sd.is_some()));
    if answers::are_wanted(cx) { fits.iter().filter_map(of).collect() } else { Vec::new() }
}

/// Beside the default cut, a study also shows the best one.
pub async fn trial(cx: &Context) -> Outcome<Trial> {
    let equations = Equations::of_scene(cx).await?;
    let mut fits = Fit::all(&equations).await?;
    let has_default_cut = cx.settings.shows(&TSVD) && cx.get(&CUT) == Tuned::By(Rule::Automatic);
    if has_default_cut && let Some(cut) = equations.cut.by(Rule::Best) {
        let variant = Variant::Rule { word: Rule::Best.word().to_owned(), pen: TSVD.pen.dash(Dash::Dotted) };
        fits.push(Fit::new(&equations, &TSVD, variant, methods::truncated(&equations, cut)));
    }
    let mut trial = Trial::at_level(answers::LEVEL);
    if let Some(cells) = &equations.cells {
        answers::score(cx, &answers_of(cx, cells, &fits), &mut trial);
    }
    for fit in &fits {
        for (statistic, value) in fit.errors() {
            trial.score(&fit.series, statistic, value);
        }
        if let Some(regulariser) = fit.solution.regulariser {
            trial.score(&fit.series, regulariser.statistic, regulariser.value);
        }
    }
    let grid = &equations.grid;
    trial.curves = (grid.count() > 1 && equations.picture.is_none()).then(|| CurveSet {
        x: grid.centres.clone(),
        x_label: grid.x_label.clone(),
        y_label: grid.y_label.clone(),
        order: 0,
        truth: grid.truth.clone(),
        estimates: fits.into_iter().map(|fit| TrialCurve { series: fit.series, y: fit.shown }).collect(),
    });
    Ok(trial)
}

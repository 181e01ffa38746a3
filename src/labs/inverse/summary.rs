//! The shown estimators, fitted. The table, the figures, a study's trials and the R script all read these.

use super::cells::{Cells, Distances};
use super::equations::Equations;
use super::keys::{CUT, CutRule, PROJECT};
use super::methods::{self, METHODS, Solution, TSVD};
use crate::figure::{Dash, Pen};
use crate::fitting::answers::{self, Answers};
use crate::fitting::{Context, Distribution, Method};
use crate::msg;
use crate::report::{Curve, CurveSet, SeriesId, Trial, TrialCurve, Variant};
use crate::setting::{Estimator, Statistic, Tuned, Words};
use crate::stats::interval::Interval;
use crate::text::Outcome;

pub struct Fit {
    pub series: SeriesId,
    pub pen: Pen,
    pub solution: Solution,
    pub density: Vec<f64>,
    distances: Distances,
}

impl Fit {
    pub fn all(equations: &Equations) -> Outcome<Vec<Self>> {
        let mut fits = Vec::new();
        for method in Method::shown(METHODS, &equations.cx.settings) {
            fits.push(Self::new(equations, method.estimator, Variant::Only, (method.fit)(equations)?));
        }
        Ok(fits)
    }

    fn new(equations: &Equations, estimator: &Estimator, variant: Variant, solution: Solution) -> Self {
        let density = equations.cells.density(&solution.shares, equations.cx.get(&PROJECT));
        let distances = equations.cells.distances(&density);
        Self { series: SeriesId::new(estimator, variant), pen: estimator.pen, solution, density, distances }
    }

    pub fn distribution(&self, cells: &Cells) -> Option<Distribution> {
        let x = cells.centres.iter().flat_map(|&centre| Interval::around(centre, cells.width / 2.0).ends()).collect();
        let steps = Curve { x, y: self.density.iter().flat_map(|&height| [height; 2]).collect() };
        Distribution::new(&[steps], &cells.data, cells.interval)
    }

    pub fn errors(&self) -> [(Statistic, f64); 3] {
        let Distances { l1, l2, greatest } = self.distances;
        [(Statistic::L1, l1), (Statistic::L2, l2), (Statistic::LInfinity, greatest)]
    }
}

pub fn answers_of(cx: &Context, cells: &Cells, fits: &[Fit]) -> Vec<Answers> {
    let of = |fit: &Fit| Some(Answers::new(cx, &fit.series, fit.pen, &fit.distribution(cells)?));
    fits.iter().filter(|_| answers::are_wanted(cx)).filter_map(of).collect()
}

/// Beside the default cut, a study also shows the best one.
pub fn trial(cx: &Context) -> Outcome<Trial> {
    let cells = Cells::new(cx)?;
    let equations = Equations::new(cx, &cells);
    let mut fits = Fit::all(&equations)?;
    let has_default_cut = cx.settings.shows(&TSVD) && cx.get(&CUT) == Tuned::By(CutRule::Automatic);
    if let Some(k) = equations.k_by(CutRule::Best).filter(|_| has_default_cut) {
        let variant = Variant::Rule { word: CutRule::Best.word().to_owned(), pen: TSVD.pen.dash(Dash::Dotted) };
        fits.push(Fit::new(&equations, &TSVD, variant, methods::truncated(&equations, k)));
    }
    let mut trial = Trial::at_level(answers::LEVEL);
    answers::score(cx, &answers_of(cx, &cells, &fits), &mut trial);
    for fit in &fits {
        for (statistic, value) in fit.errors() {
            trial.score(&fit.series, statistic, value);
        }
        if let Some(regulariser) = fit.solution.regulariser {
            trial.score(&fit.series, regulariser.statistic, regulariser.value);
        }
    }
    trial.curves = Some(CurveSet {
        x: cells.centres.clone(),
        x_label: cx.data.label(),
        y_label: msg!("axis.derivative.0"),
        truth: cells.truth.clone(),
        estimates: fits.into_iter().map(|fit| TrialCurve { series: fit.series, y: fit.density }).collect(),
    });
    Ok(trial)
}

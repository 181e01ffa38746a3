//! One replication of a study in the quantile lab.

use super::keys::{LEVEL, middle_tau};
use super::methods::CLASSICAL;
use super::regressor::Regressor;
use super::summary::{Effort, Run};
use crate::fitting::{Context, Line};
use crate::report::{CurveSet, Trial, TrialCurve};
use crate::setting::{Measure, Parameter, Statistic};
use crate::stats::diagnostics::Diagnostics;
use crate::stats::numeric::extent;
use crate::stats::vector::dot;
use crate::study::StudyPlan;
use crate::text::{Message, Outcome};

pub async fn trial(cx: &Context) -> Outcome<Trial> {
    let regressor = Regressor::new(cx)?;
    // The bootstrap and the Monte Carlo error cost more than the fit, so they are skipped unless they are tabulated.
    let measures = StudyPlan::measures(&cx.settings)?;
    let wants = |statistic: Statistic| measures.iter().any(|measure| measure.statistic() == Some(statistic));
    let wants_spread = wants(Statistic::Sd) || measures.iter().any(|measure| measure.is_coverage());
    let bootstrap = wants(Statistic::AdjustedCoverage) || (cx.settings.shows(&CLASSICAL) && wants_spread);
    let runs = regressor.runs(Effort { plan: Some(regressor.plan()?), bootstrap, share: 0.0 }).await?;

    let mut trial = Trial::at_level(cx.get(&LEVEL));
    for run in &runs {
        for index in 0..run.coefficients.len() {
            score_coefficient(run, index, bootstrap, &mut trial);
        }
        if let Some(sigma) = run.sigma {
            trial.estimate(&run.series, Parameter::Sigma, sigma.mean, None);
            trial.score(&run.series, Measure::Of(Parameter::Sigma, Statistic::Sd), sigma.sd);
        }
        for trace in run.traces.iter().filter(|_| wants(Statistic::Mcse)) {
            let mcse = Diagnostics::mcse(&trace.draws.kept()).unwrap_or(f64::NAN);
            trial.score(&run.series, Measure::Of(trace.parameter, Statistic::Mcse), mcse);
        }
    }
    trial.curves = lines(cx, &runs);
    Ok(trial)
}

fn score_coefficient(run: &Run, index: usize, has_bootstrap: bool, trial: &mut Trial) {
    let parameter = Parameter::Coefficient(index);
    let row = run.unit_row(index);
    let truth = run.true_coefficient(index);
    trial.estimate(&run.series, parameter, run.coefficients[index], truth);
    trial.score(&run.series, Measure::Of(parameter, Statistic::Sd), run.raw.sd(&row));
    for (statistic, spread) in [
        (Statistic::Coverage, Some(&run.raw)),
        (Statistic::AdjustedCoverage, has_bootstrap.then_some(&run.adjusted)),
        (Statistic::SandwichCoverage, run.sandwich.as_ref()),
    ] {
        if let Some(spread) = spread {
            trial.coverage(&run.series, Measure::Of(parameter, statistic), run.interval(spread, &row), truth);
        }
    }
}

/// The lines at the middle τ, where there is one predictor.
fn lines(cx: &Context, runs: &[Run]) -> Option<CurveSet> {
    let [term] = &cx.data.frame.terms[..] else { return None };
    let given = cx.resampled_from.as_ref().and_then(|data| extent(data.frame.terms[0].values.iter().copied()));
    let x = given.unwrap_or(Line::X_RANGE).points(21);
    let line = |coefficients: &[f64]| x.iter().map(|&x| dot(&[1.0, x], coefficients)).collect::<Vec<_>>();
    let shown: Vec<&Run> = runs.iter().filter(|run| run.tau == middle_tau(&cx.settings)).collect();
    Some(CurveSet {
        truth: shown.first()?.truth.as_deref().map(line),
        estimates: shown
            .iter()
            .map(|run| TrialCurve { series: run.series.clone(), y: line(&run.coefficients) })
            .collect(),
        x_label: Message::verbatim(&term.name),
        y_label: cx.data.label(),
        x,
    })
}

//! One replication of a study in the quantile lab.

use super::equal_slopes;
use super::fan::Fan;
use super::keys::{LEVEL, middle_tau};
use super::methods::CLASSICAL;
use super::prediction::Prediction;
use super::regressor::Regressor;
use super::summary::{Effort, FitAtTau};
use crate::fitting::{Context, Line};
use crate::report::{CurveSet, Trial, TrialCurve};
use crate::setting::{Measure, Parameter, Statistic};
use crate::stats::diagnostics::Diagnostics;
use crate::stats::numeric::{extent, midpoints};
use crate::study::StudyPlan;
use crate::terms::profile::Profile;
use crate::text::{Message, Outcome};

pub async fn trial(cx: &Context) -> Outcome<Trial> {
    let regressor = Regressor::new(cx).await?;
    let prediction = Prediction::new(&regressor)?;
    // The bootstrap and the Monte Carlo error cost more than the fit, so they are skipped unless they are tabulated.
    let measures = StudyPlan::measures(&cx.settings)?;
    let wants = |statistic: Statistic| measures.iter().any(|measure| measure.statistic() == Some(statistic));
    let wants_spread = wants(Statistic::Sd) || measures.iter().any(|measure| measure.is_coverage());
    let bootstrap = wants(Statistic::AdjustedCoverage)
        || wants(Statistic::Rejection)
        || (cx.settings.shows(&CLASSICAL) && wants_spread);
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
        if wants(Statistic::Mcse) {
            for trace in &run.traces {
                let mcse = Diagnostics::mcse(&trace.draws.kept()).unwrap_or(f64::NAN);
                trial.score(&run.series, Measure::Of(trace.parameter, Statistic::Mcse), mcse);
            }
        }
    }
    let fans = Fan::all(&runs, &cx.settings);
    if let Some(prediction) = prediction {
        prediction.score(&fans, &mut trial);
    }
    if bootstrap {
        equal_slopes::score(&regressor, &mut trial).await;
    }
    trial.curves = lines(&regressor, &fans);
    Ok(trial)
}

fn score_coefficient(run: &FitAtTau, index: usize, has_bootstrap: bool, trial: &mut Trial) {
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
            trial.coverage(
                &run.series,
                Measure::Of(parameter, statistic),
                run.coefficient_interval(spread, index),
                truth,
            );
        }
    }
}

/// The lines at the middle τ, along a predictor that holds numbers.
fn lines(regressor: &Regressor, fans: &[Fan]) -> Option<CurveSet> {
    let cx = regressor.cx;
    let tau = middle_tau(&cx.settings);
    let profile = Profile::new(regressor.covariates());
    let column = profile.column().filter(|column| !column.is_category())?;
    let given = extent(cx.population().frame.predictors[profile.focus?].values.iter().copied());
    let range = match given {
        Some(range) if cx.resampled_from.is_some() => range,
        _ => Line::X_RANGE,
    };
    let is_bent = cx.data.truth.is_some() && regressor.true_coefficients(tau).is_none();
    // Midpoints, since a logarithm has no value at 0.
    let x = if profile.is_curved() || is_bent { midpoints(range.low, range.high, 60) } else { range.points(21) };
    let rows = profile.rows(&x);
    let estimate = |fan: &Fan| {
        let place = fan.runs.iter().position(|run| run.tau == tau)?;
        Some(TrialCurve {
            series: fan.runs[place].series.clone(),
            y: rows.iter().map(|row| fan.values(row)[place]).collect(),
        })
    };
    Some(CurveSet {
        order: 0,
        truth: regressor.true_curve(tau).map(|curve| x.iter().copied().map(curve).collect()),
        estimates: fans.iter().filter_map(estimate).collect(),
        x_label: Message::verbatim(&column.name),
        y_label: cx.data.label(),
        x,
    })
    .filter(|set| !set.estimates.is_empty())
}

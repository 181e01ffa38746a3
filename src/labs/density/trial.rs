//! One replication of a study in the density lab.

use super::cutoff::SIGNIFICANCE;
use super::error::ErrorGrid;
use super::smoother::Band;
use super::summary::Summary;
use crate::fitting::peaks::Peaks;
use crate::fitting::{Context, answers, ties};
use crate::msg;
use crate::plots::density::natural_view;
use crate::report::{CurveSet, Trial, TrialCurve};
use crate::setting::Statistic;
use crate::stats::numeric::midpoints;
use crate::stats::sample::mean;
use crate::study::StudyPlan;
use crate::text::Outcome;

pub async fn trial(cx: &Context) -> Outcome<Trial> {
    let summary = Summary::new(cx).await?;
    let order = summary.target.order;
    let grid = summary.error_grid.as_ref();
    let x = grid.map_or_else(|| points_without_truth(cx), |grid| grid.points.clone());
    let mut trial = Trial::at_level(answers::LEVEL);
    answers::score(cx, &summary.answers(cx), &mut trial);
    let wants_modes = StudyPlan::measures(&cx.settings)?.contains(&Statistic::Modes.into());
    let mut estimates = Vec::new();
    for fit in &summary.fits {
        let y = fit.filled_curve(order, &x);
        if let Some(grid) = grid {
            trial.score(&fit.series, Statistic::Ise, grid.squared_error(&y));
            if let Some(band) = fit.smoother.band(order).await? {
                trial.score(&fit.series, Statistic::Coverage, coverage(&band, grid));
                trial.band_level = Some(band.level);
            }
        }
        trial.score(&fit.series, Statistic::Bandwidth, fit.bandwidth());
        if wants_modes {
            trial.score(
                &fit.series,
                Statistic::Modes,
                Peaks::new(fit.pieces(), &summary.target.data).modes.len() as f64,
            );
        }
        if let Some(jump) = fit.smoother.cutoff().and_then(|cutoff| cutoff.jump) {
            trial.score(&fit.series, Statistic::Rejection, f64::from(jump.p < SIGNIFICANCE));
        }
        estimates.push(TrialCurve { series: fit.series.clone(), y });
    }
    let truth = grid.map(|grid| x.iter().map(|&x| grid.truth_at(x)).collect());
    let y_label = msg!(format!("axis.derivative.{order}"));
    trial.curves = Some(CurveSet { x, x_label: cx.data.label(), y_label, order, truth, estimates });
    Ok(trial)
}

fn points_without_truth(cx: &Context) -> Vec<f64> {
    let view = natural_view(&ties::continuous(cx, cx.population()));
    midpoints(view.low, view.high, 100)
}

/// The share of the points where the band holds the truth. A uniform band must hold it at all of them.
fn coverage(band: &Band, grid: &ErrorGrid) -> f64 {
    let holds =
        |&x: &f64| Some((band.at)(x)).filter(|at| at.is_finite()).map(|at| f64::from(at.contains(grid.truth_at(x))));
    let share = mean(&grid.points.iter().filter_map(holds).collect::<Vec<_>>());
    if band.is_uniform { share.floor() } else { share }
}

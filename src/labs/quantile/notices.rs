//! What the quantile lab has to say of the data, and of its fits.

use super::fan::Fan;
use super::keys::REARRANGE;
use super::methods::{BUGS, CONSTANT};
use super::regressor::Regressor;
use super::summary::FitAtTau;
use crate::estimators::quantile::bugs::TrickLikelihood;
use crate::report::Report;
use crate::setting::Parameter;
use crate::stats::numeric::extent;
use crate::terms::naming::points;
use crate::{msg, note};

/// With fewer rows than this beyond a line, its intervals cover too seldom.
const LEAST_BEYOND: f64 = 15.0;

pub fn warn_of_leverage(regressor: &Regressor, report: &mut Report) {
    let frame = &regressor.cx.data.frame;
    if let Some(points) = points(frame, &regressor.design.rows_of_extreme_leverage(), &frame.predictors) {
        report.notice(note!("leverage", points));
    }
}

pub async fn warn_of_residuals(regressor: &Regressor<'_>, report: &mut Report) {
    let frame = &regressor.cx.data.frame;
    let has_sampler = regressor.sampler_runs() > 0;
    for &tau in &regressor.taus {
        let classical = regressor.classical(tau).await;
        if let Some(tie) = regressor.tie(&classical) {
            report.notice(note!("ties.line", tau, tie.observations));
        }
        if has_sampler
            && let Some(fence) = regressor.fence(&classical)
            && let Some(points) = points(frame, &fence.rows_beyond, std::slice::from_ref(&frame.variable))
        {
            report.notice(note!("wild-response", points));
        }
    }
    for &tau in &regressor.taus {
        let beyond = regressor.cx.data.weights.total() * tau.min(1.0 - tau);
        if has_sampler && beyond < LEAST_BEYOND - 1e-9 {
            report.notice(note!("extreme-quantile", tau, beyond.round()));
        }
    }
}

pub async fn warn_of_small_constant(regressor: &Regressor<'_>, runs: &[FitAtTau], report: &mut Report) {
    let Some(constant) = regressor.cx.get(&CONSTANT) else { return };
    for run in runs.iter().filter(|run| *run.estimator == BUGS) {
        let model = regressor.posterior(run.tau, &*regressor.classical(run.tau).await).model;
        let drawn = run.trace(Parameter::Sigma).and_then(|sigma| extent(sigma.draws.pooled()));
        let least = TrickLikelihood::least_constant(run.tau, drawn.map_or(model.expected_sigma(), |sigma| sigma.low));
        if constant < least {
            report.notice(note!("small-constant", constant, least).offer(msg!("fix.reset"), [CONSTANT.reset()]));
        }
    }
}

/// Warns of lines that cross within the data, or at these `rows` of the design, where they are drawn or predicted from.
pub fn warn_of_crossing(regressor: &Regressor, fans: &[Fan], rows: &[Vec<f64>], report: &mut Report) {
    let Some([lower, upper]) = fans.iter().find_map(|fan| fan.crossing(rows, 1e-6 * regressor.design.unit)) else {
        return;
    };
    let name = lower.estimator.name();
    report.notice(if regressor.cx.get(&REARRANGE) {
        note!("crossing.sorted", name, lower.tau, upper.tau).offer(msg!("fix.raw-lines"), [REARRANGE.to(false)])
    } else {
        note!("crossing", name, lower.tau, upper.tau).offer(msg!("fix.sorted-lines"), [REARRANGE.to(true)])
    });
}

//! What the quantile lab has to say of the data, and of its fits.

use super::methods::{BUGS, CONSTANT};
use super::regressor::Regressor;
use super::summary::Run;
use crate::data::{Column, Frame};
use crate::estimators::quantile::bugs::MadeUp;
use crate::fitting::Context;
use crate::report::Report;
use crate::setting::Parameter;
use crate::stats::numeric::extent;
use crate::text::{Message, show_number};
use crate::{msg, note};

const MOST_NAMED: usize = 5;
/// With fewer rows than this beyond a line, its intervals cover too seldom.
const LEAST_BEYOND: f64 = 15.0;

/// Each with the values that `columns` hold for it, and its row in the user's table if it has one.
fn points(frame: &Frame, rows: &[usize], columns: &[Column]) -> Option<Message> {
    let name = |&row: &usize| {
        let values: Vec<String> = columns.iter().map(|column| show_number(column.values[row], 4)).collect();
        match frame.source_rows[row] {
            Some(source) => msg!("source-row", source as usize + 1, values.join(", ")),
            None => msg!("point", row + 1, values.join(", ")),
        }
    };
    let more = (rows.len() > MOST_NAMED).then(|| msg!("more", rows.len() - MOST_NAMED));
    Message::list(rows.iter().take(MOST_NAMED).map(name).chain(more))
}

pub fn warn_of_leverage(cx: &Context, report: &mut Report) {
    let Ok(regressor) = Regressor::new(cx) else { return };
    if let Some(points) = points(&cx.data.frame, &regressor.design.rows_of_extreme_leverage(), &cx.data.frame.terms) {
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
        let fence = regressor.fence(&classical).filter(|_| has_sampler);
        if let Some(points) =
            fence.and_then(|fence| points(frame, &fence.rows_beyond, std::slice::from_ref(&frame.variable)))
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

pub async fn warn_of_small_constant(regressor: &Regressor<'_>, runs: &[Run], report: &mut Report) {
    let Some(constant) = regressor.cx.get(&CONSTANT) else { return };
    for run in runs.iter().filter(|run| *run.estimator == BUGS) {
        let model = regressor.posterior(run.tau, &*regressor.classical(run.tau).await).model;
        let drawn = run.trace(Parameter::Sigma).and_then(|sigma| extent(sigma.draws.pooled()));
        let least = MadeUp::least_constant(run.tau, drawn.map_or(model.expected_sigma(), |sigma| sigma.low));
        if constant < least {
            report.notice(note!("small-constant", constant, least).offer(msg!("fix.reset"), [CONSTANT.reset()]));
        }
    }
}

/// An estimator's neighbouring lines, of which the one for the lower τ lies higher at some row of the data.
pub struct Crossing<'r> {
    pub lower: &'r Run,
    pub upper: &'r Run,
}

pub fn crossings<'r>(regressor: &Regressor, runs: &'r [Run]) -> Vec<Crossing<'r>> {
    let mut crossings = Vec::new();
    for lower in runs {
        let Some(upper) = runs.iter().find(|other| other.estimator == lower.estimator && other.tau > lower.tau) else {
            continue;
        };
        if lower.residuals.iter().zip(&upper.residuals).any(|(a, b)| b - a > 1e-6 * regressor.design.unit) {
            crossings.push(Crossing { lower, upper });
        }
    }
    crossings
}

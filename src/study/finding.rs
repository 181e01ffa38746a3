//! The sentence that sums a study up: the charted measure of each estimator.

use super::moments::Measured;
use super::tally::Tally;
use crate::msg;
use crate::report::{Report, series_of_some, stressed_percent};
use crate::setting::{Measure, Statistic};
use crate::stats::numeric::argmin;
use crate::text::{Arg, Message};

const MOST_NAMED: usize = 3;

/// Gives the digits that the Monte Carlo error allows, and at most three.
fn said(measure: Measure, Measured { value, error, .. }: Measured) -> Message {
    if measure.is_coverage() || measure.statistic() == Some(Statistic::Rejection) {
        stressed_percent(value)
    } else {
        Message::stressed(Arg::Rounded(value, error.max(value.abs() / 100.0)))
    }
}

/// The measure at both ends of the sweep or, for an error that falls and rises again, at its minimum.
fn along_sweep(tally: &Tally, measure: Measure, cells: &[Measured]) -> Message {
    let sweep = &tally.plan.sweep;
    let Some(factor) = sweep.factor.filter(|_| cells.len() > 1) else { return said(measure, cells[0]) };
    let at = |place: usize| {
        let setting = msg!("series.level", factor.name(&tally.plan.settings), sweep.values[place].as_str());
        msg!("answer.study.at", said(measure, cells[place]), setting)
    };
    let last = cells.len() - 1;
    let is_clearly_below = |place: usize, end: usize| cells[place].two_errors().high < cells[end].two_errors().low;
    match argmin(&cells.iter().map(|cell| cell.value).collect::<Vec<_>>()) {
        Some(least) if measure.has_rate() && is_clearly_below(least, 0) && is_clearly_below(least, last) => {
            msg!("answer.study.minimum", at(least))
        }
        _ => msg!("answer.study.ends", at(0), at(last)),
    }
}

pub fn add(tally: &Tally, measure: Measure, report: &mut Report) {
    let mut values = Vec::new();
    for level in 0..tally.plan.by.values.len() {
        for series in tally.series() {
            let Some(cells) = tally.along(level, series, measure) else { continue };
            let value = if tally.plan.is_pooled() {
                said(measure, Measured::mean(&cells))
            } else {
                along_sweep(tally, measure, &cells)
            };
            values.push(msg!("answer.study.of", value, tally.style(level, series).name));
        }
    }
    let most = if tally.plan.sweep.values.len() > 1 && !tally.plan.is_pooled() { 2 } else { MOST_NAMED };
    let sentence = msg!("answer.study", tally.replications, tally.name_of(measure), series_of_some(values, most));
    report.find(sentence).revealing_truth(measure.is_error_from_truth());
}

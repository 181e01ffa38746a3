//! The inverse lab's answer for a signal or a matrix: how well the chosen solution fits, and how far off it is.

use super::equations::Equations;
use super::methods::Regulariser;
use super::problems;
use super::summary::Fit;
use crate::msg;
use crate::report::{Report, stressed_percent};
use crate::setting::Statistic;
use crate::stats::vector::dot;
use crate::text::{Arg, Message, rounded};

pub fn add(equations: &Equations, fit: &Fit, report: &mut Report) {
    let expansion = equations.expansion();
    let method = match fit.solution.regulariser {
        Some(Regulariser { statistic: Statistic::K, value }) => {
            msg!("answer.tuned.k", Message::stressed(value), expansion.singular_values().len())
        }
        Some(Regulariser { statistic: Statistic::Steps, value }) => {
            msg!("answer.tuned.steps", Message::stressed(value))
        }
        Some(Regulariser { value, .. }) => msg!("answer.tuned.lambda", Message::stressed(rounded(value, 2))),
        None => msg!("answer.tuned.none"),
    };
    let misfit = stressed_percent(
        fit.residual(equations) / dot(expansion.data(), expansion.data()).sqrt().max(f64::MIN_POSITIVE),
    );
    report.find(msg!("answer.misfit", method, misfit.clone())).compared(msg!("answer.misfit.groups"), misfit);

    let grid = &equations.grid;
    let error_of = |values: &[f64]| grid.distances(values).l2 / grid.distances(&vec![0.0; grid.count()]).l2;
    let sentence = match error_of(&fit.shown) {
        error if !error.is_finite() => return,
        error @ 2.0.. => msg!("answer.error.large", Message::stressed(Arg::Rounded(error, error / 10.0))),
        error if problems::description(&equations.cx.settings).has_data_like_unknown => {
            msg!("answer.error.blurred", stressed_percent(error), Arg::Percent(error_of(expansion.data())))
        }
        error => msg!("answer.error", stressed_percent(error)),
    };
    report.find(sentence).revealing_truth(true);
}

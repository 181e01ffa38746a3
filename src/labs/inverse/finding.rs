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

pub fn add(equations: &Equations, fit: &Fit, residual: f64, report: &mut Report) {
    let expansion = equations.expansion();
    let method = match fit.solution.regulariser {
        Some(Regulariser { statistic: Statistic::K, value }) => {
            msg!("answer.tuned.k", Message::stressed(value as usize), expansion.singular_values().len())
        }
        Some(Regulariser { statistic, value }) => {
            let value = if statistic == Statistic::Steps { value } else { rounded(value, 2) };
            msg!(format!("answer.tuned.{}", fit.series.estimator), Message::stressed(value))
        }
        None => msg!("answer.tuned.none"),
    };
    let misfit = stressed_percent(residual / dot(expansion.data(), expansion.data()).sqrt().max(f64::MIN_POSITIVE));
    report.find(msg!("answer.misfit", method, misfit.clone())).compared(msg!("answer.misfit.groups"), misfit);

    let sentence = match fit.distances.relative {
        error if !error.is_finite() => return,
        error @ 2.0.. => msg!("answer.error.large", Message::stressed(Arg::Rounded(error, error / 10.0))),
        error if problems::description(&equations.cx.settings).has_data_like_unknown => {
            let of_data = equations.grid.distances(expansion.data()).relative;
            msg!("answer.error.blurred", stressed_percent(error), Arg::Percent(of_data))
        }
        error => msg!("answer.error", stressed_percent(error)),
    };
    report.find(sentence).revealing_truth(true);
}

//! The density lab's scene as an R script.

use super::fit;
use crate::labs::Context;
use crate::labs::script::{Script, r_number, r_vector};
use crate::stats::numeric::linspace;
use crate::text::Outcome;

/// Where the script evaluates the curves.
pub fn points(cx: &Context) -> Vec<f64> {
    let (from, to) = cx.data.sample().bulk();
    cx.settings.numbers("at").map_or_else(|| linspace(from, to, 60), <[f64]>::to_vec)
}

pub fn r(cx: &Context) -> Outcome<String> {
    let (fit, mut script) = (fit(cx)?, Script::new(cx));
    let (lower, upper) = fit.problem.bounds;
    script.line(format!(
        "r <- {}  # the derivative\nlower <- {}\nupper <- {}",
        fit.problem.order,
        r_number(lower),
        r_number(upper)
    ));
    script.line(format!("at <- {}", r_vector(&points(cx))));
    for (estimator, smoother) in &fit.smoothers {
        script.section(estimator.id, &smoother.r_code());
        script.line(format!("results[[\"{}\"]] <- estimate", estimator.id));
    }
    Ok(script.plotting_curves("at"))
}

//! The density lab's scene as an R script.

use super::fit;
use crate::labs::script::{Script, r_number, r_vector};
use crate::labs::{Context, Dataset};
use crate::stats::numeric::linspace;
use crate::text::Outcome;

/// Where the script evaluates the curves.
pub fn points(cx: &Context, data: &Dataset) -> Vec<f64> {
    let (from, to) = data.sample().bulk();
    cx.settings.numbers("at").map_or_else(|| linspace(from, to, 100), <[f64]>::to_vec)
}

pub fn r(cx: &Context) -> Outcome<String> {
    let fit = fit(cx)?;
    let mut script = Script::new(cx);
    let (lower, upper) = fit.problem.bounds;
    let order = fit.problem.order;
    script.set_masses_apart(&cx.data, &fit.problem.data);
    script.line(format!("r <- {order}  # the derivative\nlower <- {}\nupper <- {}", r_number(lower), r_number(upper)));
    script.line(format!("at <- {}", r_vector(&points(cx, &fit.problem.data))));
    for (estimator, smoother) in &fit.smoothers {
        script.section(estimator.id, &smoother.r_code());
        if order > 0 {
            script.line(format!("results[[\"{}.density\"]] <- estimate(0)", estimator.id));
        }
        script.line(format!("results[[\"{}\"]] <- estimate(r)", estimator.id));
    }
    if order == 0 {
        script.plot("at", "results", "density");
    } else {
        script.line("\npar(mfrow = c(2, 1))\nis_density <- endsWith(names(results), \".density\")");
        script.plot("at", "results[is_density]", "density");
        script.plot("at", "results[!is_density]", &format!("derivative {order}"));
    }
    Ok(script.finished())
}

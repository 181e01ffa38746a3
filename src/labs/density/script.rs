//! The density lab's scene as an R script.

use super::keys::AT;
use super::summary::Summary;
use super::target::Target;
use crate::fitting::Context;
use crate::script::{Script, r_number, r_vector};
use crate::text::Outcome;

pub async fn r(cx: &Context) -> Outcome<String> {
    let summary = Summary::new(cx).await?;
    let Target { data, order, bounds, .. } = &summary.target;
    let asked = cx.get(&AT);
    let points = if asked.is_empty() { data.sample().bulk().points(100) } else { asked };
    let mut script = Script::of_variable(cx);
    script.answer_from_data(cx);
    script.set_masses_apart(&cx.data, data);
    script.line(format!(
        "r <- {order}  # the derivative\nlower <- {}\nupper <- {}",
        r_number(bounds.low),
        r_number(bounds.high)
    ));
    script.line(format!("at <- {}", r_vector(&points)));
    for fit in &summary.fits {
        let id = &fit.series.to_string();
        let Some(code) = fit.smoother.r_code(&points) else {
            script.section_without_code(id);
            continue;
        };
        script.section(id, &code);
        if *order > 0 {
            script.line(format!("results[[\"{id}.density\"]] <- estimate(0)"));
        }
        script.line(format!("results[[\"{id}\"]] <- estimate(r)"));
    }
    if *order == 0 {
        script.plot("at", "results", "density");
    } else {
        script.line("\npar(mfrow = c(2, 1))\nis_density <- endsWith(names(results), \".density\")");
        script.plot("at", "results[is_density]", "density");
        script.plot("at", "results[!is_density]", &format!("derivative {order}"));
    }
    Ok(script.finished())
}

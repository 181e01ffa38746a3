//! The inverse lab's scene as an R script.

use super::cells::Cells;
use super::equations::Equations;
use super::keys::{NOISE, PROJECT};
use super::summary::Fit;
use crate::estimators::inverse::cells::spreading;
use crate::fitting::Context;
use crate::script::{Script, r_logical, r_number, r_vector};
use crate::text::Outcome;

pub fn r(cx: &Context) -> Outcome<String> {
    let cells = Cells::new(cx)?;
    let equations = Equations::new(cx, &cells);
    let [lower, upper] = cells.interval.ends().map(r_number);
    let noise = if cx.get(&NOISE) > 0.0 { r_vector(&equations.system.data.added_noise()) } else { "0".to_owned() };
    let mut script = Script::of_variable(cx);
    script.answer_from_data(cx);
    script.set_masses_apart(&cx.data, &cells.data);
    script.line(format!("step <- {}", r_number(spreading(cells.data.sample(), cells.width))));
    script.line(format!("baseline <- {}", r_logical(equations.has_baseline)));
    script.line(format!("lower <- {lower}\nupper <- {upper}\nM <- {}", cells.count()));
    script.line(format!("noise <- {noise}\nproject <- {}", r_logical(cx.get(&PROJECT))));
    script.line(include_str!("../../../assets/scripts/inverse.R"));
    for fit in Fit::all(&equations)? {
        script.section(&fit.series.to_string(), &fit.solution.r_code);
        script.line(format!("results[[\"{}\"]] <- as_density(w)", fit.series));
    }
    script.plot("centres", "results", "density");
    Ok(script.finished())
}

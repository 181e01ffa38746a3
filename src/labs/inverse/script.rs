//! The inverse lab's scene as an R script.

use super::cells::Cells;
use super::equations::{Equations, Solver};
use super::keys::{NOISE, PROJECT};
use super::matrices::Matrix;
use super::summary::Fit;
use crate::estimators::inverse::cells::spreading;
use crate::estimators::inverse::operator::Operator;
use crate::fitting::Context;
use crate::script::{Script, r_logical, r_number, r_vector};
use crate::text::Outcome;

/// Of `M`, and of `offset`, which holds how many cells each row lies past each column.
fn entries(operator: Operator) -> String {
    match operator {
        Operator::Blur { width } => format!("dnorm(offset / M, 0, {}) / M", r_number(width)),
        Operator::Gravity { depth } => format!("{0} / ({0}^2 + (offset / M)^2)^1.5 / M", r_number(depth)),
        Operator::Shaw => include_str!("../../../assets/scripts/shaw.R").to_owned(),
        Operator::Integral => "(offset >= 0) / M".to_owned(),
        Operator::Sums => "(offset >= 0) * 1".to_owned(),
        Operator::NormalError { sd } => {
            format!("pnorm(0.5 - abs(offset), 0, {0}) - pnorm(-0.5 - abs(offset), 0, {0})", r_number(sd))
        }
        Operator::LaplaceError { sd } => format!(
            "local({{\n  below <- function(e) ifelse(e < 0, 0, 1) - sign(e) * exp(-sqrt(2) * abs(e) / {}) / 2\n  \
             below(0.5 - abs(offset)) - below(-0.5 - abs(offset))\n}})",
            r_number(sd)
        ),
    }
}

/// Leaves the data's running shares in `b`.
fn of_sample(cx: &Context, cells: &Cells) -> Script {
    let [lower, upper] = cells.grid.interval.ends().map(r_number);
    let mut script = Script::of_variable(cx);
    script.answer_from_data(cx);
    script.set_masses_apart(&cx.data, &cells.data);
    script.line(format!("step <- {}", r_number(spreading(cells.data.sample(), cells.grid.width))));
    script.line(format!("lower <- {lower}\nupper <- {upper}\nM <- {}", cells.grid.count()));
    script.line(format!("project <- {}", r_logical(cx.get(&PROJECT))));
    script.line(include_str!("../../../assets/scripts/cells.R"));
    script
}

fn of_series(Equations { cx, grid, .. }: &Equations) -> Script {
    let mut script = Script::of_regression(cx);
    script.line(format!("b <- y\nM <- {}\nshown <- identity", grid.count()));
    script.line(format!("centres <- {} + (seq_len(M) - 0.5) * {}", grid.interval.low, r_number(grid.width)));
    script
}

pub async fn r(cx: &Context) -> Outcome<String> {
    let equations = &Equations::new(cx).await?;
    let mut script = equations.cells.as_ref().map_or_else(|| of_series(equations), |cells| of_sample(cx, cells));
    match &equations.solver {
        Solver::Paper { system, .. } if cx.get(&NOISE) > 0.0 => {
            script.line(format!("b <- b + {}", r_vector(&system.data.added_noise())))
        }
        Solver::Dense(_) if equations.cells.is_some() => script.line("b <- diff(c(0, b))"),
        _ => {}
    }
    script.line(match equations.matrix {
        Matrix::BuiltIn { operator, .. } => {
            format!("offset <- outer(seq_len(M), seq_len(M), \"-\")\nK <- {}", entries(operator))
        }
        Matrix::Pasted => "K <- as.matrix(predictors)".to_owned(),
    });
    script.line(format!(
        "baseline <- {}",
        r_logical(matches!(equations.solver, Solver::Paper { has_baseline: true, .. }))
    ));
    script.line(include_str!("../../../assets/scripts/filtered.R"));
    for fit in Fit::all(equations).await? {
        script.section(&fit.series.to_string(), &fit.solution.r_code);
        script.line(format!("results[[\"{}\"]] <- shown(w)", fit.series));
    }
    script.plot("centres", "results", if equations.cells.is_some() { "density" } else { "x" });
    Ok(script.finished())
}

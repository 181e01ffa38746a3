//! The inverse lab's scene as an R script.

use super::cells::Cells;
use super::equations::{Equations, Solver};
use super::keys::{NOISE, PROJECT, thinning};
use super::matrices::Matrix;
use super::summary::Fit;
use crate::estimators::inverse::cells::spreading;
use crate::estimators::inverse::convolution::{Edges, Smear};
use crate::estimators::inverse::operator::Operator;
use crate::fitting::Context;
use crate::script::{Script, r_logical, r_number, r_vector};
use crate::text::Outcome;

/// Of `offset`, which counts cells.
fn weights(smear: Smear) -> String {
    let sd = r_number(smear.sd());
    match smear {
        Smear::Blur { .. } => format!("dnorm(offset, 0, {sd})"),
        Smear::NormalError { .. } => format!("pnorm(0.5 - abs(offset), 0, {sd}) - pnorm(-0.5 - abs(offset), 0, {sd})"),
        Smear::LaplaceError { .. } => format!(
            "local({{\n  below <- function(e) ifelse(e < 0, 0, 1) - sign(e) * exp(-sqrt(2) * abs(e) / {sd}) / 2\n  \
             below(0.5 - abs(offset)) - below(-0.5 - abs(offset))\n}})"
        ),
    }
}

/// Leaves the matrix in `K`, and its SVD in `parts`.
fn matrix_code(matrix: Matrix) -> String {
    let Matrix::BuiltIn { operator, .. } = matrix else {
        return "K <- as.matrix(predictors)\nparts <- svd(K)".to_owned();
    };
    let entries = match operator {
        Operator::Convolution { smear, edges: Edges::Mirror } => {
            let mirrored = include_str!("../../../assets/scripts/mirrored.R");
            return format!("offset <- (-100 * M):(100 * M)\nsmear <- {}\n{mirrored}", weights(smear));
        }
        Operator::Convolution { smear, edges: Edges::Zero } => weights(smear),
        Operator::Gravity { depth } => format!("{0} / ({0}^2 + (offset / M)^2)^1.5 / M", r_number(depth)),
        Operator::Shaw => include_str!("../../../assets/scripts/shaw.R").to_owned(),
        Operator::Integral => "(offset >= 0) / M".to_owned(),
        Operator::Sums => "(offset >= 0) * 1".to_owned(),
    };
    format!("offset <- outer(seq_len(M), seq_len(M), \"-\")\nK <- {entries}\nparts <- svd(K)")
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
    script.line(match thinning(&cx.settings) {
        1 => "b <- y".to_owned(),
        run => format!("b <- c(tapply(y, ceiling(seq_along(y) / {run}), mean))"),
    });
    script.line(format!("M <- {}\nshown <- identity", grid.count()));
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
        Solver::Dense { .. } if equations.cells.is_some() => script.line("b <- diff(c(0, b))"),
        Solver::Dense { earlier_total, .. } if *earlier_total != 0.0 => {
            script.line(format!("b <- b - {}", r_number(*earlier_total)))
        }
        _ => {}
    }
    script.line(matrix_code(equations.matrix));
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

//! The inverse lab's scene as an R script.

use super::cells::Cells;
use super::equations::Equations;
use super::keys::{PROJECT, thinning};
use super::pictures;
use super::summary::Fit;
use crate::estimators::inverse::cells::spreading;
use crate::estimators::inverse::convolution::{Edges, Smear};
use crate::fitting::Context;
use crate::part::{Part, Pictures};
use crate::script::{Script, r_logical, r_number};
use crate::setting::Export;
use crate::text::Outcome;

/// R code for the smear's weight at `offset`, which counts cells.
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

/// Leaves in `K` the `entries`, which may use `offset`, and in `parts` their SVD.
pub fn by_offset(entries: &str) -> String {
    format!("offset <- outer(seq_len(M), seq_len(M), \"-\")\nK <- {entries}\nparts <- svd(K)")
}

/// Leaves the convolution's matrix in `K`, and its SVD in `parts`.
pub fn convolution(smear: Smear, edges: Edges) -> String {
    let mirrored = include_str!("../../../assets/scripts/mirrored.R");
    match edges {
        Edges::Mirror => format!("offset <- (-100 * M):(100 * M)\nsmear <- {}\n{mirrored}", weights(smear)),
        Edges::Zero => by_offset(&weights(smear)),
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
    script.line(match thinning(&cx.settings) {
        1 => "b <- y".to_owned(),
        run => format!("b <- c(tapply(y, ceiling(seq_along(y) / {run}), mean))"),
    });
    script.line(format!("M <- {}\nshown <- identity", grid.count()));
    script.line(format!("centres <- {} + (seq_len(M) - 0.5) * {}", grid.interval.low, r_number(grid.width)));
    script
}

pub async fn export(cx: &Context, kind: Export) -> Outcome<String> {
    if kind == Export::Data {
        return Pictures::run(async { pictures::files::data(cx) }).await;
    }
    let equations = &Equations::of_scene(cx).await?;
    let mut script = match (&equations.picture, &equations.cells) {
        (Some(observation), _) => Pictures::run(async { pictures::files::script(cx, observation) }).await?,
        (_, Some(cells)) => of_sample(cx, cells),
        _ => of_series(equations),
    };
    equations.solver.write_r(&mut script);
    script.line(&equations.r_matrix);
    if equations.matrix.is_some() {
        script.line(include_str!("../../../assets/scripts/filtered.R"));
    }
    for fit in Fit::begun(equations).await? {
        script.section(&fit.series.to_string(), &fit.solution.r_code);
        script.line(format!("results[[\"{}\"]] <- shown(w)", fit.series));
    }
    if equations.picture.is_some() {
        script
            .line("\nfor (name in names(results)) {\n  pixels <- matrix(results[[name]], ncol(data))[, nrow(data):1]");
        script.line(
            "  image(pixels, col = grey(0:255 / 255), asp = nrow(data) / ncol(data), axes = FALSE, main = name)\n}",
        );
    } else {
        script.plot("centres", "results", if equations.cells.is_some() { "density" } else { "x" });
    }
    Ok(script.finished())
}

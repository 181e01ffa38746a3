//! The quantile lab's scene as an R script or a JAGS model, and its draws.

use super::jags::Jags;
use super::keys::{LEVEL, REARRANGE, middle_tau};
use super::methods::{self, CLASSICAL, ERROR_METHOD, ErrorMethod, LEAST_SQUARES};
use super::prediction::Prediction;
use super::regressor::Regressor;
use super::summary::{Effort, all_traces};
use crate::data::Column;
use crate::fitting::Context;
use crate::fitting::chains::{self, ChainPlan};
use crate::script::{Script, r_logical, r_number, r_string, r_vector};
use crate::setting::{Export, Settings};
use crate::stats::weights::WeightKind;
use crate::terms::cases::Point;
use crate::text::Outcome;

pub async fn export(cx: &Context, kind: Export) -> Outcome<String> {
    let regressor = Regressor::new(cx).await?;
    let plan = regressor.plan()?;
    match kind {
        Export::Jags => {
            let design: String = regressor.covariates().r_design().lines().map(|line| format!("# {line}\n")).collect();
            let model = Jags::new(&regressor, middle_tau(&cx.settings)).await.model();
            Ok(format!("# In R, X is design(d) for your data frame d:\n{design}{model}"))
        }
        Export::Draws => {
            let effort = Effort { plan: Some(plan), bootstrap: false, share: 0.8 };
            chains::csv(cx, async { Ok(all_traces(&regressor.runs(effort).await?)) }).await
        }
        _ => r_script(&regressor, plan).await,
    }
}

/// Each fit's quantiles at the two settings, one row a setting.
fn predictions(regressor: &Regressor, prediction: &Prediction) -> String {
    let column = |(place, column): (usize, &Column)| {
        let value =
            |point: &Point| column.level(point.values[place]).map_or_else(|| r_number(point.values[place]), r_string);
        format!(
            "settings[[{}]] <- c({})\n",
            r_string(&column.name),
            prediction.cases.points.each_ref().map(value).join(", ")
        )
    };
    let columns: String = regressor.cx.data.frame.predictors.iter().enumerate().map(column).collect();
    format!(
        "settings <- data.frame(row.names = c(\"A\", \"B\"))\n{columns}rearrange <- {}\n{}",
        r_logical(regressor.cx.get(&REARRANGE)),
        include_str!("../../../assets/scripts/predicted.R")
    )
}

/// R's own table of the classical fit at this τ, two of whose columns go into the results.
fn r_errors(settings: &Settings, tau: f64, name: &str) -> String {
    let (options, columns) = match settings.get(&ERROR_METHOD) {
        ErrorMethod::Rank => (format!("\"rank\", alpha = 1 - {}", settings.get(&LEVEL)), [("low", 2), ("high", 3)]),
        _ => ("\"nid\"".to_owned(), [("sd", 2), ("p", 4)]),
    };
    let fit = format!("quantreg::rq(response ~ X[rows, , drop = FALSE] - 1, tau = {tau}, weights = each)");
    let kept = columns.map(|(part, place)| format!("results[[\"{name}.{part}\"]] <- coefficients(table[, {place}])"));
    format!("table <- coef(summary({fit}, se = {options}))\n{}", kept.join("\n"))
}

async fn r_script(regressor: &Regressor<'_>, plan: ChainPlan) -> Outcome<String> {
    let settings = &regressor.cx.settings;
    let samplers: Vec<&str> = methods::samplers(settings).iter().map(|sampler| sampler.id).collect();
    let mut script = Script::of_regression(regressor.cx);
    script.line(regressor.covariates().r_design());
    script.line("X <- design(predictors)");
    script.line(include_str!("../../../assets/scripts/standardised.R"));
    let has_counts = regressor.cx.data.weights.kind() == Some(WeightKind::Counts);
    let compares_slopes = regressor.taus.len() > 1 && !regressor.terms.slopes.is_empty();
    if compares_slopes || methods::has_errors_as_in_r(settings) {
        script.line(format!(
            "has_counts <- {}\n{}",
            r_logical(has_counts),
            include_str!("../../../assets/scripts/observations.R")
        ));
    }
    for &tau in &regressor.taus {
        let at_tau = |id: &str| if regressor.taus.len() > 1 { format!("{id}@{tau}") } else { id.to_owned() };
        if settings.shows(&CLASSICAL) {
            let name = at_tau(CLASSICAL.id);
            let fit = format!("coef(quantreg::rq(y ~ Z - 1, tau = {tau}, weights = weight))");
            script.section(&name, &format!("results[[\"{name}\"]] <- coefficients(unstandardised({fit}))"));
            if methods::has_errors_as_in_r(settings) {
                script.line(r_errors(settings, tau, &name));
            }
        }
        if !samplers.is_empty() {
            let name = at_tau("posterior");
            let code = format!(
                "# There is no R code for the app's own samplers ({}). JAGS draws from the same posterior.\n{}\n\
                 results[[\"{name}\"]] <- coefficients(colMeans(draws)[seq_len(ncol(X))])",
                samplers.join(", "),
                Jags::new(regressor, tau).await.run(plan),
            );
            script.section(&name, &code);
        }
    }
    if settings.shows(&LEAST_SQUARES) {
        script.section(
            LEAST_SQUARES.id,
            "results$ols <- coefficients(unstandardised(lm.wfit(Z, y, weight)$coefficients))",
        );
    }
    if let Some(prediction) = Prediction::new(regressor)? {
        script.section("predictions", &predictions(regressor, &prediction));
    }
    if compares_slopes {
        let code = format!(
            "taus <- {}\n{}",
            r_vector(&regressor.taus),
            include_str!("../../../assets/scripts/equal_slopes.R")
        );
        script.section("equal slopes", &code);
    }
    Ok(script.printing_results())
}

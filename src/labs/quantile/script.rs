//! The quantile lab's scene as an R script or a JAGS model, and its draws.

use super::jags::Jags;
use super::keys::middle_tau;
use super::methods::{self, CLASSICAL, LEAST_SQUARES};
use super::regressor::Regressor;
use super::summary::{Effort, all_traces};
use crate::fitting::Context;
use crate::fitting::chains::{self, ChainPlan};
use crate::script::Script;
use crate::setting::Export;
use crate::text::Outcome;

pub async fn export(cx: &Context, kind: Export) -> Outcome<String> {
    let regressor = Regressor::new(cx)?;
    let plan = regressor.plan()?;
    match kind {
        Export::Jags => Ok(Jags::new(&regressor, middle_tau(&cx.settings)).await.model()),
        Export::Draws => {
            let effort = Effort { plan: Some(plan), bootstrap: false, share: 0.8 };
            chains::csv(cx, async { Ok(all_traces(&regressor.runs(effort).await?)) }).await
        }
        _ => Ok(r_script(&regressor, plan).await),
    }
}

async fn r_script(regressor: &Regressor<'_>, plan: ChainPlan) -> String {
    let settings = &regressor.cx.settings;
    let samplers: Vec<&str> = methods::samplers(settings).iter().map(|sampler| sampler.id).collect();
    let mut script = Script::of_regression(regressor.cx);
    script.line(include_str!("../../../assets/scripts/standardised.R"));
    for &tau in &regressor.taus {
        let at_tau = |id: &str| if regressor.taus.len() > 1 { format!("{id}@{tau}") } else { id.to_owned() };
        if settings.shows(&CLASSICAL) {
            let name = at_tau(CLASSICAL.id);
            let fit = format!("coef(quantreg::rq(y ~ Z - 1, tau = {tau}, weights = weight))");
            script.section(&name, &format!("results[[\"{name}\"]] <- coefficients(unstandardised({fit}))"));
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
    script.printing_results()
}

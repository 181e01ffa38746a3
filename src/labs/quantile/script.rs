//! The quantile lab's scene as an R script or a JAGS model, and its draws.

use super::fit::{Effort, Problem};
use super::{methods, middle_tau, priors};
use crate::estimators::quantile::model::{CoefficientPrior, ScalePrior};
use crate::labs::script::{Script, jags_prior, jags_run, r_number};
use crate::labs::{Context, Export, chains};
use crate::stats::law::Law;
use crate::text::Outcome;

pub async fn export(cx: &Context, kind: Export) -> Outcome<String> {
    let problem = Problem::new(cx)?;
    let plan = problem.plan()?;
    if kind == Export::Jags {
        return Ok(model(&problem, middle_tau(&cx.settings)).await);
    } else if kind == Export::Draws {
        let runs = problem.runs(Effort { plan: Some(plan), bootstrap: false }).await?;
        return chains::draws_csv(&runs.iter().flat_map(|run| problem.traced(run)).collect::<Vec<_>>());
    }
    let mut script = Script::new(cx);
    script.line("coefficients <- function(values) setNames(values, paste0(\"b\", seq_along(values) - 1))");
    for &tau in &problem.taus {
        let key = |id: &str| if problem.taus.len() > 1 { format!("{id}@{tau}") } else { id.to_owned() };
        if cx.settings.shows("classical") {
            let code = format!(
                "results[[\"{}\"]] <- coefficients(coef(quantreg::rq(y ~ X - 1, tau = {tau})))",
                key("classical")
            );
            script.section(&key("classical"), &code);
        }
        if methods::shows_sampler(&cx.settings) {
            let sampling = jags_run(
                &model(&problem, tau).await,
                "y = y, X = X, made_up = rep(MADE_UP, length(y))",
                "\"beta\"",
                plan,
            );
            let sampling = sampling.replace("MADE_UP", if trick(cx) == "ones" { "1" } else { "0" });
            script.section(
                &key("posterior"),
                &format!("{sampling}\nresults[[\"{}\"]] <- coefficients(colMeans(draws))", key("posterior")),
            );
        }
    }
    if cx.settings.shows("ols") {
        script.section("ols", "results$ols <- coefficients(lm.fit(X, y)$coefficients)");
    }
    Ok(script.printing_results())
}

/// The zeros trick stays on the log scale, so JAGS cannot underflow on it, whatever the data's units.
fn trick(cx: &Context) -> &str {
    if cx.settings.shows("bugs") { cx.settings.text("bugs.trick") } else { "zeros" }
}

async fn model(problem: &Problem<'_>, tau: f64) -> String {
    let (cx, classical) = (problem.cx, problem.classical(tau).await);
    let normal = |name: &str, mean: f64, sd: f64| jags_prior(name, &Law::Normal { mean, sd });
    let scaled = |level: f64, sd: f64| {
        let slopes =
            problem.design.spreads.iter().zip(2..).map(|(spread, j)| normal(&format!("beta[{j}]"), 0.0, sd / spread.1));
        let centring: String = problem
            .design
            .spreads
            .iter()
            .zip(2..)
            .map(|(spread, j)| format!(" - beta[{j}] * ({})", r_number(spread.0)))
            .collect();
        slopes
            .chain([normal("level", level, sd), format!("beta[1] <- level{centring}")])
            .collect::<Vec<_>>()
            .join("\n  ")
    };
    let coefficients = match priors::coefficients(cx, tau) {
        CoefficientPrior::Normal { mean, sd } => {
            format!("for (j in 1:{}) {{ {} }}", classical.len(), normal("beta[j]", mean, sd))
        }
        CoefficientPrior::Scaled { level, sd } => scaled(level, sd),
        CoefficientPrior::Flat => format!(
            "# JAGS has no flat prior; this one is all but flat.\n  {}",
            scaled(cx.data.mean, 1000.0 * cx.data.sd)
        ),
    };
    let (sigma, least_sigma) = match priors::scale(cx, problem.mean_loss(tau, &classical)) {
        ScalePrior::Fixed(sigma) => (format!("sigma <- {}", r_number(sigma)), sigma),
        ScalePrior::ChiSquared(df) => {
            (jags_prior("sigma", &Law::ChiSquared { df }), df.min(problem.mean_loss(tau, &classical)) / 1000.0)
        }
        ScalePrior::InverseGamma { shape, scale } => (
            jags_prior("sigma", &Law::InverseGamma { shape, scale }),
            (scale / shape).min(problem.mean_loss(tau, &classical)) / 1000.0,
        ),
    };
    let (made_up, likelihood) = match trick(cx) {
        "ones" => (1, "dbern(exp(loglik[i] - C))"),
        "negbin" => (0, "dnegbin(exp(loglik[i] - C), 1)"),
        _ => (0, "dpois(C - loglik[i])"),
    };
    format!(
        "# Data: y, the matrix X with ones in its first column, and made_up, a {made_up} for each row.\nmodel {{\n  tau <- {tau}\n  C <- {}\n  \
         for (i in 1:length(y)) {{\n    r[i] <- y[i] - inprod(X[i, ], beta)\n    \
         loglik[i] <- log(tau * (1 - tau) / sigma) - r[i] * (tau - step(-r[i])) / sigma\n    \
         made_up[i] ~ {likelihood}\n  }}\n  {coefficients}\n  {sigma}\n}}\n",
        r_number((tau * (1.0 - tau) / least_sigma).ln().ceil() + 1.0)
    )
}

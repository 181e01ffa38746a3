//! The Laplace lab's scene as an R script or a JAGS model, and its draws.

use super::{Fit, Problem, methods};
use crate::labs::chains::{self, Plan};
use crate::labs::script::{Script, jags_prior, r_number, r_vector};
use crate::labs::{Context, Export};
use crate::stats::law::Law;
use crate::text::Outcome;

pub async fn export(cx: &Context, kind: Export) -> Outcome<String> {
    let (problem, plan) = (Problem::new(cx)?, Plan::new(&cx.settings, 2)?);
    match kind {
        Export::Draws => chains::draws_csv(&Fit::new(&problem, plan).await?.traced()),
        Export::Jags => Ok(model(&problem)),
        _ => r_script(&problem, plan),
    }
}

fn model(problem: &Problem) -> String {
    let (mu, sigma) = (jags_prior("mu", &problem.priors.mu), jags_prior("sigma", &problem.priors.sigma));
    format!("model {{\n  for (i in 1:length(x)) {{ x[i] ~ ddexp(mu, 1 / sigma) }}\n  {mu}\n  {sigma}\n}}\n")
}

/// The log prior density of the R variable `name`, up to a constant.
fn log_prior(name: &str, law: &Law) -> String {
    match *law {
        Law::Normal { mean, sd } => format!("dnorm({name}, {}, {}, log = TRUE)", r_number(mean), r_number(sd)),
        Law::InverseGamma { shape, scale } => {
            format!("-{} * log({name}) - {} / {name}", r_number(shape + 1.0), r_number(scale))
        }
        _ => format!("0 * {name}"),
    }
}

fn r_script(problem: &Problem, plan: Plan) -> Outcome<String> {
    let (settings, mut script) = (&problem.cx.settings, Script::new(problem.cx));
    if settings.text("prior") == "bootstrap" {
        script.line(format!("# The values that did not go into the prior.\nx <- {}", r_vector(problem.data.values())));
    }
    script.line("n <- length(x)");
    let mut result = |id: &str, code: &str| {
        if settings.shows(id) {
            script.section(
                id,
                &format!("{}\nresults${id} <- c(mu = estimate[[1]], sigma = estimate[[2]])", code.trim_end()),
            );
        }
    };
    result("mle", "estimate <- c(median(x), mean(abs(x - median(x))))");
    result("moments", "estimate <- c(mean(x), sqrt(mean((x - mean(x))^2) / 2))");
    if let Some(prior) = methods::prior_moments(problem) {
        let (mean, covariance) = (r_vector(prior.mean.as_slice()), r_vector(prior.covariance.as_slice()));
        result(
            "linear",
            &format!(
                "prior_mean <- {mean}\nC <- matrix({covariance}, 2)\n{}",
                include_str!("../../../assets/scripts/linear.R")
            ),
        );
    }
    let exact = crate::estimators::laplace::exact::Exact::new(problem.posterior()?).estimate();
    let grid = |law: &Law, centre: f64, sd: f64| {
        let (lower, upper) = law.support();
        format!("midpoints({}, {})", r_number(lower.max(centre - 12.0 * sd)), r_number(upper.min(centre + 12.0 * sd)))
    };
    result(
        "exact",
        &format!(
            "midpoints <- function(from, to) from + (1:1000 - 0.5) * (to - from) / 1000\nmu <- {}\nsigma <- {}\nlog_prior <- outer({}, {}, \"+\")\n{}",
            grid(&problem.priors.mu, exact.mu, exact.mu_sd),
            grid(&problem.priors.sigma, exact.sigma, exact.sigma_sd),
            log_prior("mu", &problem.priors.mu),
            log_prior("sigma", &problem.priors.sigma),
            include_str!("../../../assets/scripts/exact.R")
        ),
    );
    let sampling = crate::labs::script::jags_run(&model(problem), "x = x", "\"mu\", \"sigma\"", plan);
    result("gibbs", &format!("{sampling}\nestimate <- colMeans(draws)"));
    Ok(script.printing_results())
}

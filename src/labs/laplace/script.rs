//! The Laplace lab's scene as an R script or a JAGS model, and its draws.

use super::{Fit, Problem, methods};
use crate::labs::chains::{self, Plan};
use crate::labs::script::{JagsRun, Script, jags_prior, jags_sigma_start, r_number, r_vector};
use crate::labs::{Context, Export, Method};
use crate::stats::law::Law;
use crate::text::Outcome;

pub async fn export(cx: &Context, kind: Export) -> Outcome<String> {
    let problem = Problem::new(cx)?;
    let plan = Plan::new(&cx.settings, 2)?;
    match kind {
        Export::Draws => chains::draws_csv(&Fit::new(&problem, plan).await?.traced()),
        Export::Jags => Ok(model(&problem)),
        _ => r_script(&problem, plan),
    }
}

fn model(problem: &Problem) -> String {
    let mu = jags_prior("mu", &problem.priors.mu);
    let sigma = jags_prior("sigma", &problem.priors.sigma);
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
    let settings = &problem.cx.settings;
    let mut script = Script::new(problem.cx);
    if settings.text("prior") == "bootstrap" {
        script.line(format!("# The values that did not go into the prior.\nx <- {}", r_vector(problem.data.values())));
    }
    script.line("n <- length(x)");
    let mut codes: Vec<(&str, String)> = Vec::new();
    let mut result = |id: &'static str, code: &str| codes.push((id, code.trim_end().to_owned()));
    result("mle", "estimate <- c(median(x), mean(abs(x - median(x))))");
    result("moments", "estimate <- c(mean(x), sqrt(mean((x - mean(x))^2) / 2))");
    if let Some(prior) = methods::prior_moments(problem) {
        let mean = r_vector(prior.mean.as_slice());
        let covariance = r_vector(prior.covariance.as_slice());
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
    let near = |law: &Law, centre: f64, sd: f64| {
        let (lower, upper) = law.support();
        let from = lower.midpoint(centre).max(centre - 2.0 * sd);
        let to = upper.midpoint(centre).min(centre + 2.0 * sd);
        format!("runif(1, {}, {})", r_number(from), r_number(to))
    };
    let start = format!(
        "mu = {}, {}",
        near(&problem.priors.mu, exact.mu, exact.mu_sd),
        jags_sigma_start(&problem.priors.sigma, &near(&problem.priors.sigma, exact.sigma, exact.sigma_sd))
    );
    let model = &model(problem);
    let seed = problem.cx.streams.seed;
    let sampling = JagsRun { model, data: "x = x", start: &start, monitored: "\"mu\", \"sigma\"", plan, seed }.code();
    result("gibbs", &format!("{sampling}\nestimate <- colMeans(draws)"));
    for method in Method::shown(&methods::ALL, settings) {
        let id = method.estimator.id;
        match codes.iter().find(|code| code.0 == id) {
            Some((_, code)) => {
                script.section(id, &format!("{code}\nresults${id} <- c(mu = estimate[[1]], sigma = estimate[[2]])"))
            }
            None => script.section_without_code(id),
        }
    }
    Ok(script.printing_results())
}

//! The R code of each estimator. Some take the exact posterior's estimate, to know where to look.

use super::inference::Inference;
use crate::estimators::laplace::Estimate;
use crate::fitting::chains::ChainPlan;
use crate::script::{JagsRun, jags_prior, jags_sigma_start, r_number, r_vector};
use crate::stats::interval::Interval;
use crate::stats::law::Law;

pub const MLE: &str = include_str!("../../../assets/scripts/mle.R");
pub const MOMENTS: &str = "estimate <- c(average(x), sqrt(average((x - average(x))^2) / 2))";

pub fn jags_model(inference: &Inference) -> String {
    let mu = jags_prior("mu", &inference.priors.mu.law());
    let sigma = jags_prior("sigma", &inference.priors.sigma.law());
    let likelihood = if inference.data.frame.weight.is_some() {
        format!(
            "# The zeros trick, with minus the weighted log-likelihood as the mean. Data: x, weight, and zero = 0.\n  \
             zero ~ dpois(sum(weight) * log(sigma / {}) + inprod(weight, abs(x - mu)) / sigma)",
            r_number(inference.deviations.mle.sigma)
        )
    } else {
        "for (i in 1:length(x)) { x[i] ~ ddexp(mu, 1 / sigma) }".to_owned()
    };
    format!("model {{\n  {likelihood}\n  {mu}\n  {sigma}\n}}\n")
}

pub fn linear(inference: &Inference) -> Option<String> {
    let prior = inference.prior_moments()?;
    let mean = r_vector(prior.mean.as_slice());
    let covariance = r_vector(prior.covariance.as_slice());
    Some(format!(
        "prior_mean <- {mean}\nC <- matrix({covariance}, 2)\n{}",
        include_str!("../../../assets/scripts/linear.R")
    ))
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

pub fn exact(inference: &Inference, exact: Estimate) -> Option<String> {
    let mu = inference.priors.mu.law();
    let sigma = inference.priors.sigma.law();
    let grid = |law: &Law, centre: f64, sd: f64| {
        let [from, to] = Interval::around(centre, 12.0 * sd).within(law.support()).ends().map(r_number);
        format!("midpoints({from}, {to})")
    };
    Some(format!(
        "midpoints <- function(from, to) from + (1:1000 - 0.5) * (to - from) / 1000\nmu <- {}\nsigma <- {}\n\
         log_prior <- outer({}, {}, \"+\")\n{}",
        grid(&mu, exact.mu, exact.mu_sd),
        grid(&sigma, exact.sigma, exact.sigma_sd),
        log_prior("mu", &mu),
        log_prior("sigma", &sigma),
        include_str!("../../../assets/scripts/exact.R")
    ))
}

pub fn gibbs(inference: &Inference, exact: Estimate) -> Option<String> {
    let near = |law: &Law, centre: f64, sd: f64| {
        let [low, high] = law.support().ends().map(|end| end.midpoint(centre));
        let [from, to] = Interval::around(centre, 2.0 * sd).within(Interval::new(low, high)).ends().map(r_number);
        format!("runif(1, {from}, {to})")
    };
    let sigma = inference.priors.sigma.law();
    let mu_start = near(&inference.priors.mu.law(), exact.mu, exact.mu_sd);
    let sigma_start = jags_sigma_start(&sigma, &near(&sigma, exact.sigma, exact.sigma_sd));
    let run = JagsRun {
        model: &jags_model(inference),
        data: if inference.data.frame.weight.is_some() { "x = x, weight = weight, zero = 0" } else { "x = x" },
        start: &format!("mu = {mu_start}, {sigma_start}"),
        monitored: "\"mu\", \"sigma\"",
        plan: ChainPlan::new(&inference.cx.settings, 2).ok()?,
        seed: inference.cx.streams.seed,
    };
    Some(format!("{}\nestimate <- colMeans(draws)", run.code()))
}

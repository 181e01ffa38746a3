//! The R code of each estimator. Some take the exact posterior's estimate, to know where to look.

use super::inference::Inference;
use super::keys::LEVEL;
use super::summary::{full_plan, part};
use crate::estimators::bayes::Estimate;
use crate::estimators::bayes::model::Model;
use crate::fitting::answers::BETWEEN;
use crate::script::{JagsRun, jags_prior, jags_sigma_start, r_number, r_vector};
use crate::setting::Parameter::{self, Mu, Sigma};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::sample::MeanAndSd;

pub const MOMENTS: &str = "estimate <- c(average(x), sqrt(average((x - average(x))^2) / 2))";

pub fn mle(model: Model) -> &'static str {
    match model {
        Model::Laplace => include_str!("../../../assets/scripts/mle.R"),
        Model::Normal => "estimate <- c(average(x), sqrt(average((x - average(x))^2)))",
        Model::Bernoulli | Model::Poisson => "estimate <- average(x)",
    }
}

/// Minus the weighted log-likelihood, shifted so that it is positive. R and JAGS read it alike.
fn misfit(inference: &Inference) -> String {
    let mle = inference.evidence.mle;
    let unit = r_number(mle.sigma);
    match inference.model {
        Model::Laplace => format!("sum(weight) * log(sigma / {unit}) + inprod(weight, abs(x - mu)) / sigma"),
        Model::Normal => format!("sum(weight) * log(sigma / {unit}) + inprod(weight, (x - mu)^2) / (2 * sigma^2)"),
        Model::Bernoulli => "1 - inprod(weight, x) * log(mu) - inprod(weight, 1 - x) * log(1 - mu)".to_owned(),
        Model::Poisson => {
            format!("1 + sum(weight) * mu - inprod(weight, x) * log(mu / {})", r_number(mle.mu.max(1e-9)))
        }
    }
}

pub fn jags_model(inference: &Inference) -> String {
    let priors: String = inference
        .parameters()
        .iter()
        .map(|&own| format!("  {}\n", jags_prior(&own.to_string(), &inference.prior(own))))
        .collect();
    let likelihood = if inference.evidence.weights.kind().is_some() {
        format!(
            "# The zeros trick, with minus the weighted log-likelihood as the mean. Data: x, weight, and zero = 0.\n  \
             zero ~ dpois({})",
            misfit(inference)
        )
    } else {
        let law = match inference.model {
            Model::Laplace => "ddexp(mu, 1 / sigma)",
            Model::Normal => "dnorm(mu, pow(sigma, -2))",
            Model::Bernoulli => "dbern(mu)",
            Model::Poisson => "dpois(mu)",
        };
        format!("for (i in 1:length(x)) {{ x[i] ~ {law} }}")
    };
    format!("model {{\n  {likelihood}\n{priors}}}\n")
}

pub fn linear(inference: &Inference) -> Option<String> {
    let prior = inference.prior_moments()?;
    let [m, v] = [prior.mean.x, prior.covariance.m11].map(r_number);
    let credibility = |within: &str| {
        format!("m <- {m}\nv <- {v}\nZ <- n * v / (n * v + {within})\nestimate <- m + Z * (average(x) - m)")
    };
    let with_scale = |variance: u8, kurtosis: u8| {
        format!(
            "prior_mean <- {}\nC <- matrix({}, 2)\nvariance_factor <- {variance}\nkurtosis <- {kurtosis}\n{}",
            r_vector(prior.mean.as_slice()),
            r_vector(prior.covariance.as_slice()),
            include_str!("../../../assets/scripts/linear.R")
        )
    };
    Some(match inference.model {
        Model::Laplace => with_scale(2, 6),
        Model::Normal => with_scale(1, 3),
        Model::Bernoulli => credibility("m * (1 - m) - v"),
        Model::Poisson => credibility("m"),
    })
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

/// Each leaves the posterior's distribution function for μ in `below`, and its inverse in `inverse`.
pub fn exact(inference: &Inference, exact: Estimate) -> Option<String> {
    let conjugate = |family: &str, a: f64, b: f64, added: &str, mean: &str| {
        format!(
            "a <- {} + sum(weight * x)\nb <- {} + {added}\nestimate <- {mean}\n\
             below <- function(at) p{family}(at, a, b)\ninverse <- function(p) q{family}(p, a, b)",
            r_number(a),
            r_number(b)
        )
    };
    let posterior = match inference.prior(Mu) {
        Law::Beta { a, b } => conjugate("beta", a, b, "sum(weight * (1 - x))", "a / (a + b)"),
        Law::Gamma { shape, rate } => conjugate("gamma", shape, rate, "n", "a / b"),
        _ => on_grid(inference, exact),
    };
    let level = inference.cx.get(&LEVEL);
    let probability = inference
        .cx
        .get(&BETWEEN)
        .map(|range| format!("\nprint(c(probability = diff(below({}))))", r_vector(&range.ends())));
    Some(format!(
        "{posterior}\nprint(c(interval = inverse((1 + c(-1, 1) * {level}) / 2))){}",
        probability.unwrap_or_default()
    ))
}

fn on_grid(inference: &Inference, exact: Estimate) -> String {
    let [from, to] =
        Interval::around(exact.mu, 12.0 * exact.mu_sd).within(inference.prior(Mu).support()).ends().map(r_number);
    let (sigma, sigma_prior) = match inference.priors.sigma {
        // On few data σ has a long tail, so its grid is even in log σ.
        Some(prior) => {
            let reach = (12.0 * exact.sigma_sd / exact.sigma).min(12.0).exp();
            let range = Interval::new(exact.sigma / reach, exact.sigma * reach).within(prior.law().support());
            let [from, to] = range.ends().map(|end| r_number(end.ln()));
            (format!("exp(midpoints({from}, {to}))"), format!("log(sigma) + {}", log_prior("sigma", &prior.law())))
        }
        None => ("NULL".to_owned(), "0".to_owned()),
    };
    format!(
        "midpoints <- function(from, to) from + (1:1000 - 0.5) * (to - from) / 1000\nmu <- midpoints({from}, {to})\nsigma <- {sigma}\n\
         log_prior <- outer({}, {sigma_prior}, \"+\")\ninprod <- function(a, b) sum(a * b)\nmisfit <- function(mu) {}\n{}",
        log_prior("mu", &inference.prior(Mu)),
        misfit(inference),
        include_str!("../../../assets/scripts/exact.R").trim_end()
    )
}

/// JAGS stands in for either sampler.
pub fn jags(inference: &Inference, exact: Estimate) -> Option<String> {
    let near = |parameter: Parameter| {
        let MeanAndSd { mean, sd } = part(exact, parameter);
        let [low, high] = inference.prior(parameter).support().ends().map(|end| end.midpoint(mean));
        let [from, to] = Interval::around(mean, 2.0 * sd).within(Interval::new(low, high)).ends().map(r_number);
        format!("runif(1, {from}, {to})")
    };
    let sigma_start = inference.priors.sigma.map(|prior| format!(", {}", jags_sigma_start(&prior.law(), &near(Sigma))));
    let run = JagsRun {
        model: &jags_model(inference),
        data: if inference.evidence.weights.kind().is_some() { "x = x, weight = weight, zero = 0" } else { "x = x" },
        start: &format!("mu = {}{}", near(Mu), sigma_start.unwrap_or_default()),
        monitored: if inference.model.has_scale() { "\"mu\", \"sigma\"" } else { "\"mu\"" },
        plan: full_plan(inference.cx).ok()?,
        seed: inference.cx.streams.seed,
    };
    Some(format!("{}\nestimate <- colMeans(draws)", run.code()))
}

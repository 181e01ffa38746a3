//! The R code of each estimator. Some take the exact posterior's estimate, to know where to look.

use super::inference::Inference;
use super::keys::LEVEL;
use super::models::ModelCode;
use super::summary::full_plan;
use crate::estimators::bayes::model::StandardModel;
use crate::fitting::answers::BETWEEN;
use crate::script::{JagsRun, jags_prior, jags_sigma_start, r_number, r_vector};
use crate::setting::Parameter;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::sample::MeanAndSd;

pub const MOMENTS: &str = "estimate <- c(average(x), sqrt(average((x - average(x))^2) / 2))";

fn model_code(inference: &Inference) -> Option<ModelCode> {
    inference.model.code(&inference.evidence.mle)
}

/// The parameters' names, as in `"mu", "sigma"`.
pub fn quoted_names(inference: &Inference) -> String {
    inference.parameters().iter().map(|parameter| format!("\"{}\"", parameter.id)).collect::<Vec<_>>().join(", ")
}

pub fn mle(inference: &Inference) -> Option<String> {
    Some(model_code(inference)?.maximum_likelihood.to_owned())
}

pub fn jags_model(inference: &Inference) -> Option<String> {
    let ModelCode { law, misfit, .. } = model_code(inference)?;
    let priors = inference.parameters().iter().zip(&inference.priors.laws);
    let priors: String = priors.map(|(own, prior)| format!("  {}\n", jags_prior(&own.id.to_string(), prior))).collect();
    let likelihood = if inference.evidence.weights.kind().is_some() {
        format!(
            "# The zeros trick, with minus the weighted log-likelihood as the mean. Data: x, weight, and zero = 0.\n  \
             zero ~ dpois({misfit})"
        )
    } else {
        format!("for (i in 1:length(x)) {{ x[i] ~ {law} }}")
    };
    Some(format!("model {{\n  {likelihood}\n{priors}}}\n"))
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
    Some(match inference.model.standard()? {
        StandardModel::Laplace => with_scale(2, 6),
        StandardModel::Normal => with_scale(1, 3),
        StandardModel::Bernoulli => credibility("m * (1 - m) - v"),
        StandardModel::Poisson => credibility("m"),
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
pub fn exact(inference: &Inference, exact: &[MeanAndSd]) -> Option<String> {
    let conjugate = |family: &str, a: f64, b: f64, added: &str, mean: &str| {
        format!(
            "a <- {} + sum(weight * x)\nb <- {} + {added}\nestimate <- {mean}\n\
             below <- function(at) p{family}(at, a, b)\ninverse <- function(p) q{family}(p, a, b)",
            r_number(a),
            r_number(b)
        )
    };
    let posterior = match inference.priors.laws[0] {
        Law::Beta { a, b } => conjugate("beta", a, b, "sum(weight * (1 - x))", "a / (a + b)"),
        Law::Gamma { shape, rate } => conjugate("gamma", shape, rate, "n", "a / b"),
        _ => on_grid(inference, exact, &model_code(inference)?.misfit),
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

/// R code for the posterior on a grid of μ and any σ.
fn on_grid(inference: &Inference, exact: &[MeanAndSd], misfit: &str) -> String {
    let priors = &inference.priors.laws;
    let [from, to] =
        Interval::around(exact[0].mean, 12.0 * exact[0].sd).within(priors[0].support()).ends().map(r_number);
    let (sigma, sigma_prior) = match priors.get(1) {
        // On few data σ has a long tail, so its grid is even in log σ.
        Some(prior) => {
            let reach = (12.0 * exact[1].sd / exact[1].mean).min(12.0).exp();
            let range = Interval::new(exact[1].mean / reach, exact[1].mean * reach).within(prior.support());
            let [from, to] = range.ends().map(|end| r_number(end.ln()));
            (format!("exp(midpoints({from}, {to}))"), format!("log(sigma) + {}", log_prior("sigma", prior)))
        }
        None => ("NULL".to_owned(), "0".to_owned()),
    };
    format!(
        "midpoints <- function(from, to) from + (1:1000 - 0.5) * (to - from) / 1000\nmu <- midpoints({from}, {to})\nsigma <- {sigma}\n\
         log_prior <- outer({}, {sigma_prior}, \"+\")\ninprod <- function(a, b) sum(a * b)\nmisfit <- function(mu) {}\n{}",
        log_prior("mu", &priors[0]),
        misfit,
        include_str!("../../../assets/scripts/exact.R").trim_end()
    )
}

/// JAGS stands in for either sampler.
pub fn jags(inference: &Inference, exact: &[MeanAndSd]) -> Option<String> {
    let start_of = |place: usize| {
        let (parameter, prior) = (inference.parameters()[place].id, &inference.priors.laws[place]);
        let MeanAndSd { mean, sd } = exact[place];
        let [low, high] = prior.support().ends().map(|end| end.midpoint(mean));
        let [from, to] = Interval::around(mean, 2.0 * sd).within(Interval::new(low, high)).ends().map(r_number);
        let near = format!("runif(1, {from}, {to})");
        if parameter == Parameter::Sigma { jags_sigma_start(prior, &near) } else { format!("{parameter} = {near}") }
    };
    let run = JagsRun {
        model: &jags_model(inference)?,
        data: if inference.evidence.weights.kind().is_some() { "x = x, weight = weight, zero = 0" } else { "x = x" },
        start: &(0..exact.len()).map(start_of).collect::<Vec<_>>().join(", "),
        monitored: &quoted_names(inference),
        plan: full_plan(inference.cx).ok()?,
        seed: inference.cx.streams.seed,
    };
    Some(format!("{}\nestimate <- colMeans(draws)", run.code()))
}

//! A regression as an R script or a JAGS model, and its draws.

use nalgebra::DMatrix;

use super::fit::{Fit, traces};
use super::setup::Regression;
use crate::estimators::bayes::model::StandardModel;
use crate::estimators::bayes::regression::Posterior;
use crate::estimators::bayes::target::Target;
use crate::fitting::chains::ChainPlan;
use crate::fitting::{Context, chains};
use crate::labs::bayes::methods::MLE;
use crate::labs::bayes::summary::plan_for;
use crate::script::{JagsRun, Script, jags_prior, jags_sigma_start, r_number, r_vector};
use crate::setting::Export;
use crate::stats::law::Law;
use crate::text::Outcome;

/// JAGS has no flat prior, so every precision gets this much.
const LEAST_PRECISION: f64 = 1e-10;

pub async fn export(cx: &Context, kind: Export) -> Outcome<String> {
    let regression = Regression::new(cx).await?;
    let posterior = regression.posterior()?;
    let plan = plan_for(cx, posterior.dimension())?;
    let sigma = regression.sigma_prior()?;
    match kind {
        Export::Draws => {
            let rerun = async {
                cx.pace.begin_stage(0.5);
                Ok(traces(&Fit::all(&regression, &posterior, Some(plan)).await?))
            };
            chains::csv(cx, rerun).await
        }
        Export::Jags => {
            let data: String = model_data(&regression, &posterior).lines().map(|line| format!("# {line}\n")).collect();
            Ok(format!(
                "# In R, with the response in y and the data frame `predictors`:\n{data}{}",
                jags_model(&regression, &posterior, sigma.as_ref())
            ))
        }
        _ => Ok(r_script(&regression, &posterior, sigma.as_ref(), plan)),
    }
}

fn r_matrix(matrix: &DMatrix<f64>) -> String {
    format!("matrix({}, {})", r_vector(matrix.as_slice()), matrix.nrows())
}

/// R code for the standardised design Z, the prior of its coefficients g, and the way from those to the raw ones.
fn model_data(regression: &Regression, posterior: &Posterior) -> String {
    let (likelihood, size) = (posterior.likelihood, regression.terms.coefficients());
    let (means, sds): (Vec<f64>, Vec<f64>) =
        likelihood.design.scales.iter().map(|scale| (scale.mean, scale.sd)).unzip();
    format!(
        "{}\nZ <- scale(design(predictors), {}, {})\nto_raw <- {}\nprior_mean <- {}\nprior_precision <- {}",
        regression.covariates().r_design(),
        r_vector(&means),
        r_vector(&sds),
        r_matrix(&likelihood.to_raw()),
        r_vector(posterior.prior.mean.as_slice()),
        r_matrix(&(&posterior.prior.precision + DMatrix::identity(size, size) * LEAST_PRECISION)),
    )
}

fn jags_model(regression: &Regression, posterior: &Posterior, sigma: Option<&Law>) -> String {
    let [level, unit] = [posterior.likelihood.level, posterior.likelihood.unit].map(r_number);
    let (link, law, arguments) = match regression.model {
        StandardModel::Normal => ("m[i]", "norm", "m[i], pow(sigma, -2)"),
        StandardModel::Laplace => ("m[i]", "dexp", "m[i], 1 / sigma"),
        StandardModel::Bernoulli => ("logit(m[i])", "bin", "m[i], exposure[i]"),
        StandardModel::Poisson => ("log(m[i])", "pois", "m[i] * exposure[i]"),
    };
    let observation = match regression.cx.data.weights.kind() {
        None => format!("y[i] ~ d{law}({arguments})\n  }}"),
        Some(_) => format!(
            "fit[i] <- weight[i] * logdensity.{law}(y[i], {arguments})\n  }}\n  \
             # The zeros trick takes in the weights. Data: zero = 0.\n  zero ~ dpois(1e8 - sum(fit))"
        ),
    };
    let size = regression.terms.coefficients();
    let of_sigma = sigma.map(|prior| format!("  {}\n", jags_prior("sigma", prior))).unwrap_or_default();
    format!(
        "model {{\n  for (i in 1:length(y)) {{\n    {link} <- {level} + {unit} * inprod(Z[i, ], g)\n    {observation}\n  \
         g ~ dmnorm(prior_mean, prior_precision)\n  for (j in 1:{size}) {{ b[j] <- inprod(to_raw[j, ], g) + equals(j, 1) * {level} }}\n{of_sigma}}}\n"
    )
}

fn r_script(regression: &Regression, posterior: &Posterior, sigma: Option<&Law>, plan: ChainPlan) -> String {
    let (cx, model, likelihood) = (regression.cx, regression.model, posterior.likelihood);
    let mut script = Script::of_regression(cx);
    if cx.data.frame.exposure.is_none() {
        script.line("exposure <- rep(1, length(y))");
    }
    script.line(model_data(regression, posterior));
    script.line("named <- function(b) setNames(as.vector(b), paste0(\"b\", seq_along(b) - 1))");
    if cx.settings.shows(&MLE) {
        let fit = match model {
            StandardModel::Normal => "lm.wfit(Z, y, weight)",
            StandardModel::Laplace => "quantreg::rq(y ~ Z - 1, weights = weight)",
            StandardModel::Bernoulli => "glm.fit(Z, y / exposure, weight * exposure, family = quasibinomial())",
            StandardModel::Poisson => "glm.fit(Z, y, weight, offset = log(exposure), family = poisson())",
        };
        script
            .section(MLE.id, &format!("results$mle <- named(to_raw %*% coef({fit}) / {})", r_number(likelihood.unit)));
    }
    if cx.settings.estimators().iter().any(|&estimator| *estimator != MLE) {
        let needs = [
            (!model.has_scale(), ", exposure = exposure"),
            (cx.data.weights.kind().is_some(), ", weight = weight, zero = 0"),
        ];
        let data: String = needs.iter().filter(|(is_needed, _)| *is_needed).map(|(_, code)| *code).collect();
        let of_sigma = sigma.zip(posterior.peak.sigma(likelihood)).map(|(prior, near)| {
            format!(", {}", jags_sigma_start(prior, &r_number(prior.support().widened(-1e-3 * near).clamp(near))))
        });
        let run = JagsRun {
            model: &jags_model(regression, posterior, sigma),
            data: &format!(
                "y = y, Z = Z, to_raw = to_raw, prior_mean = prior_mean, prior_precision = prior_precision{data}"
            ),
            start: &format!(
                "g = {} + rnorm(ncol(Z), 0, 1 / sqrt(sum(weight * exposure))){}",
                r_vector(posterior.peak.gamma.as_slice()),
                of_sigma.unwrap_or_default()
            ),
            monitored: if sigma.is_some() { "\"b\", \"sigma\"" } else { "\"b\"" },
            plan,
            seed: cx.streams.seed,
        };
        let code = format!(
            "# JAGS draws from the same posterior as the app's own estimators.\n{}\nresults$posterior <- named(colMeans(draws)[seq_len(ncol(Z))])",
            run.code()
        );
        script.section("posterior", &code);
    }
    script.printing_results()
}

//! The Laplace lab's scene as an R script or a JAGS model, and its draws.

use super::inference::Inference;
use super::keys::is_bootstrapped;
use super::methods::METHODS;
use super::r_code;
use super::summary::{Summary, full_plan};
use crate::estimators::laplace::exact::Exact;
use crate::fitting::{Context, Method, chains};
use crate::script::{Script, r_vector};
use crate::setting::Export;
use crate::text::Outcome;

pub async fn export(cx: &Context, kind: Export) -> Outcome<String> {
    let inference = Inference::new(cx)?;
    let plan = full_plan(cx)?;
    match kind {
        Export::Draws => {
            let rerun = async {
                cx.pace.begin_stage(0.5);
                Ok(Summary::new(&inference, plan).await?.posteriors.traces)
            };
            chains::csv(cx, rerun).await
        }
        Export::Jags => Ok(r_code::jags_model(&inference)),
        _ => r_script(&inference),
    }
}

fn r_script(inference: &Inference) -> Outcome<String> {
    let settings = &inference.cx.settings;
    let exact = Exact::new(inference.posterior()?).estimate();
    let mut script = Script::of_variable(inference.cx);
    if is_bootstrapped(settings) {
        let rest = &inference.data;
        script.line(format!("# The values that did not go into the prior.\nx <- {}", r_vector(rest.values())));
        script.line(format!("weight <- {}", rest.weights.listed().map_or("rep(1, length(x))".to_owned(), r_vector)));
    }
    script.line("n <- sum(weight)\naverage <- function(values) weighted.mean(values, weight)");
    for method in Method::shown(METHODS, settings) {
        let id = method.estimator.id;
        match (method.fit.r_code)(inference, exact) {
            Some(code) => {
                script.section(id, &code);
                script.line(format!("results${id} <- c(mu = estimate[[1]], sigma = estimate[[2]])"));
            }
            None => script.section_without_code(id),
        }
    }
    Ok(script.printing_results())
}

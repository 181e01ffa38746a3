//! The Bayes lab's scene as an R script or a JAGS model, and its draws.

use std::rc::Rc;

use super::inference::Inference;
use super::keys::{FIRST, is_bootstrapped};
use super::methods::METHODS;
use super::posterior::Posterior;
use super::r_code;
use super::summary::{Fit, all_traces, full_plan};
use crate::fitting::{Context, Method, chains};
use crate::note;
use crate::script::{Script, r_vector};
use crate::setting::Export;
use crate::text::Outcome;

pub async fn export(cx: &Context, kind: Export) -> Outcome<String> {
    let inference = Inference::new(cx)?;
    let posterior = Posterior::new(&inference)?;
    let plan = full_plan(cx)?;
    match kind {
        Export::Draws => {
            let rerun = async {
                cx.pace.begin_stage(0.5);
                Ok(all_traces(&Fit::all(&posterior, plan).await?))
            };
            chains::csv(cx, rerun).await
        }
        _ if inference.evidence.size() < 2.0 || inference.evidence.lacks_spread => {
            Err(note!("too-few-values.script").resetting(&FIRST))
        }
        Export::Jags => r_code::jags_model(&inference)
            .ok_or_else(|| note!("bad-setting.no-jags", inference.model.description().name())),
        _ => Ok(r_script(&posterior)),
    }
}

fn r_script(Posterior { inference, estimate, .. }: &Posterior) -> String {
    let Inference { cx, evidence, available, .. } = inference;
    let mut script = Script::of_variable(cx);
    if is_bootstrapped(&cx.settings) || !Rc::ptr_eq(evidence, available) {
        script.line(format!("# The values that the estimates use.\nx <- {}", r_vector(&evidence.values)));
        script
            .line(format!("weight <- {}", evidence.weights.listed().map_or("rep(1, length(x))".to_owned(), r_vector)));
    }
    if cx.data.frame.exposure.is_some() {
        script.line(
            "x <- x / exposure\nweight <- weight * exposure  # each trial, or unit of exposure, is one observation",
        );
    }
    script.line("n <- sum(weight)\naverage <- function(values) weighted.mean(values, weight)");
    for method in Method::shown(METHODS, &cx.settings) {
        let id = method.estimator.id;
        match (method.fit.r_code)(inference, estimate) {
            Some(code) => {
                script.section(id, &code);
                script.line(format!("results${id} <- setNames(estimate, c({}))", r_code::quoted_names(inference)));
            }
            None => script.section_without_code(id),
        }
    }
    script.printing_results()
}

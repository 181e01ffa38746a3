//! The Bayes lab's scene as an R script or a JAGS model, and its draws.

use std::rc::Rc;

use super::inference::Inference;
use super::keys::{FIRST, is_bootstrapped};
use super::methods::METHODS;
use super::r_code;
use super::summary::{Belief, all_traces, full_plan};
use crate::fitting::{Context, Method, chains};
use crate::note;
use crate::script::{Script, r_vector};
use crate::setting::Export;
use crate::text::Outcome;

pub async fn export(cx: &Context, kind: Export) -> Outcome<String> {
    let inference = Inference::new(cx)?;
    let belief = Belief::new(&inference)?;
    let plan = full_plan(cx)?;
    match kind {
        Export::Draws => {
            let rerun = async {
                cx.pace.begin_stage(0.5);
                Ok(all_traces(&belief.fits(plan).await?))
            };
            chains::csv(cx, rerun).await
        }
        _ if inference.evidence.size() < 2.0 || inference.evidence.mle.sigma == 0.0 => {
            Err(note!("too-few-values.script").resetting(&FIRST))
        }
        Export::Jags => Ok(r_code::jags_model(&inference)),
        _ => Ok(r_script(&belief)),
    }
}

fn r_script(Belief { inference, estimate, .. }: &Belief) -> String {
    let Inference { cx, evidence, available, .. } = inference;
    let mut script = Script::of_variable(cx);
    if is_bootstrapped(&cx.settings) || !Rc::ptr_eq(evidence, available) {
        script.line(format!("# The values that the estimates use.\nx <- {}", r_vector(&evidence.values)));
        script
            .line(format!("weight <- {}", evidence.weights.listed().map_or("rep(1, length(x))".to_owned(), r_vector)));
    }
    script.line("n <- sum(weight)\naverage <- function(values) weighted.mean(values, weight)");
    for method in Method::shown(METHODS, &cx.settings) {
        let id = method.estimator.id;
        match (method.fit.r_code)(inference, *estimate) {
            Some(code) => {
                script.section(id, &code);
                script.line(format!("results${id} <- setNames(estimate, c(\"mu\", \"sigma\")[seq_along(estimate)])"));
            }
            None => script.section_without_code(id),
        }
    }
    script.printing_results()
}

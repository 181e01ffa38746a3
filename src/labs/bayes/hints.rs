//! What the Bayes lab's controls need to know of the data, and what there is to say of the priors.

use super::evidence::Evidence;
use super::inference::Inference;
use super::keys::{self, FIRST, MU_MEAN, MU_SD, PRIOR_PART, PRIOR_SIZE, SIGMA_PRIOR, SQUARE_MEAN, SQUARE_SD};
use super::methods::{EMPIRICAL, LINEAR};
use super::models::ModelParameter;
use super::priors::{self, Bootstrap, LINEAR_SCALE};
use crate::estimators::bayes::linear::PriorMoments;
use crate::report::Report;
use crate::setting::{Kind, Parameter, Units, Value};
use crate::text::Message;
use crate::{msg, note};

pub fn describe_controls(inference: &Inference, report: &mut Report) {
    let Inference { cx, priors, model, available, .. } = inference;
    let prior_sd = priors.laws[0].mean_and_sd().sd;
    for (place, (parameter, prior)) in inference.parameters().iter().zip(&priors.laws).enumerate() {
        let units = match parameter.id {
            _ if place == 0 => model.slider_units(&available.mle, prior_sd),
            Parameter::Sigma => Units::of_scale(inference.unit()),
            _ => Units::default(),
        };
        let hint = report.hint(parameter.prior).measured_in(units).resolved_to(priors::stating(parameter, prior).value);
        if let Kind::Family(families) = parameter.prior.kind {
            let unsuited = families.iter().filter(|family| !parameter.prior_families.contains(&family.name));
            hint.barred = unsuited.map(|family| family.name.to_owned()).collect();
        }
    }
    let largest_group = cx.all_rows().groups.iter().map(|group| group.observations).max();
    let observations = largest_group.map_or(available.weights.observations().total(), |largest| largest as f64);
    report.hint(&FIRST).measured_in(Units::spanning(0.0, observations)).resolved_to(observations);
    if let Some(first) = cx.get(&FIRST).filter(|&first| largest_group.is_some_and(|largest| (first as u64) < largest)) {
        report.notice(note!("first-of-groups", first).offer(msg!("fix.use-all"), [FIRST.reset()]));
    }

    let implied = |part: fn(PriorMoments) -> f64| priors.moments.map_or(f64::NAN, part);
    let of_mu = model.slider_units(&available.mle, cx.get(&MU_SD).unwrap_or(prior_sd));
    let of_square = Units::of_scale(inference.unit().powi(2));
    report.hint(&MU_MEAN).measured_in(of_mu).resolved_to(implied(|prior| prior.mean.x));
    report.hint(&MU_SD).measured_in(of_mu).resolved_to(implied(|prior| prior.covariance.m11.sqrt()));
    report.hint(&SQUARE_MEAN).measured_in(of_square).resolved_to(implied(|prior| prior.mean.y));
    report.hint(&SQUARE_SD).measured_in(of_square).resolved_to(implied(|prior| prior.covariance.m22.sqrt()));

    let bootstrap = Bootstrap::new(cx);
    report.hint(&PRIOR_PART).resolved_to(bootstrap.part);
    report.hint(&PRIOR_SIZE).resolved_to(bootstrap.size);
}

pub fn describe_priors(inference: &Inference, report: &mut Report) {
    let Inference { cx, model, evidence, available, .. } = inference;
    let is_sigma_default = model.description().place_of(Parameter::Sigma).is_some() && cx.get(&SIGMA_PRIOR).is_none();
    let of_group = priors::of_group(cx).ok().flatten();
    let settings = of_group.as_ref().unwrap_or(&cx.settings);
    let is_default = |parameter: &ModelParameter| !matches!(settings.value(parameter.prior), Some(Value::Family(..)));
    if keys::is_bootstrapped(&cx.settings) {
        report.notice(note!("bootstrapped-prior", Bootstrap::new(cx).part, available.size() as u64));
    } else if evidence.sample.is_some() && inference.parameters().iter().any(is_default) {
        let vague = Message::series(
            inference.parameters().iter().filter(|own| is_default(own)).map(ModelParameter::name).collect(),
        );
        let has_own_default = cx.settings.shows(&LINEAR) && is_sigma_default && cx.split_from.is_none();
        let notice = if has_own_default {
            note!("default-priors.linear", vague, LINEAR_SCALE * inference.unit())
        } else {
            note!("default-priors", vague)
        };
        let tight = model.tight_priors(&Evidence::all(*model, cx.all_rows()));
        let changes =
            inference.parameters().iter().zip(&tight).map(|(parameter, prior)| priors::stating(parameter, prior));
        report.notice(notice.offer(msg!("fix.tight-priors"), changes.collect::<Vec<_>>()));
    }
    if cx.settings.shows(&EMPIRICAL)
        && let Some(&last) = evidence.values.last()
    {
        report.notice(note!("other-target", last));
    }
    report.notices.extend(inference.priors.conflict(*model, evidence));
    if cx.settings.shows(&LINEAR) && inference.prior_moments().is_none() {
        report.notice(inference.offer_fourth_moment(note!("no-fourth-moment")));
    }
}

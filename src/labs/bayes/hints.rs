//! What the Bayes lab's controls need to know of the data, and what there is to say of the priors.

use super::evidence::Evidence;
use super::inference::Inference;
use super::keys::{self, FIRST, MU_MEAN, MU_PRIOR, MU_SD, PRIOR_PART, PRIOR_SIZE, SIGMA_PRIOR, SQUARE_MEAN, SQUARE_SD};
use super::methods::{EMPIRICAL, LINEAR};
use super::priors::{self, Bootstrap, LINEAR_SCALE};
use crate::estimators::bayes::linear::PriorMoments;
use crate::estimators::bayes::model::Model;
use crate::report::Report;
use crate::setting::{Parametric, Units};
use crate::{msg, note};

/// For a prior with this SD.
fn units_of_mu(inference: &Inference, sd: f64) -> Units {
    let mle = inference.available.mle;
    let half_way = |middle: f64| Units { reach: middle / 6.0, ..Units::new(middle, middle) };
    match inference.model {
        Model::Bernoulli => half_way(0.5),
        Model::Poisson => half_way(mle.mu + 2.0 * inference.unit()),
        // A step of the slider must be small beside the prior's own spread, but the slider must still reach past the data's.
        _ => Units { reach: (2.0 * sd).max(mle.mu_sd / 2.0).min(mle.sigma), ..Units::new(mle.mu, mle.sigma) },
    }
}

pub fn describe_controls(inference: &Inference, report: &mut Report) {
    let Inference { cx, priors, model, available, .. } = inference;
    let prior_sd = priors.mu.law().mean_and_sd().map_or(f64::NAN, |prior| prior.sd);
    let hint = report.hint(&MU_PRIOR).measured_in(units_of_mu(inference, prior_sd)).resolved_to(priors.mu.into_value());
    hint.barred = priors::unsuited_families(*model).map(str::to_owned).to_vec();
    if let Some(sigma) = priors.sigma {
        report.hint(&SIGMA_PRIOR).measured_in(Units::of_scale(inference.unit())).resolved_to(sigma.into_value());
    }
    let largest_group = cx.all_rows().groups.iter().map(|group| group.observations).max();
    let observations = largest_group.map_or(available.weights.observations().total(), |largest| largest as f64);
    report.hint(&FIRST).measured_in(Units::spanning(0.0, observations)).resolved_to(observations);
    if let Some(first) = cx.get(&FIRST).filter(|&first| largest_group.is_some_and(|largest| (first as u64) < largest)) {
        report.notice(note!("first-of-groups", first).offer(msg!("fix.use-all"), [FIRST.reset()]));
    }

    let implied = |part: fn(PriorMoments) -> f64| priors.moments.map_or(f64::NAN, part);
    let of_mu = units_of_mu(inference, cx.get(&MU_SD).unwrap_or(prior_sd));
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
    let is_sigma_default = model.has_scale() && cx.get(&SIGMA_PRIOR).is_none();
    if keys::is_bootstrapped(&cx.settings) {
        report.notice(note!("bootstrapped-prior", Bootstrap::new(cx).part, available.size() as u64));
    } else if cx.get(&MU_PRIOR).is_none() || is_sigma_default {
        let has_own_default = cx.settings.shows(&LINEAR) && is_sigma_default && cx.split_from.is_none();
        let notice = if has_own_default {
            note!("default-priors.linear", LINEAR_SCALE * inference.unit())
        } else {
            note!("default-priors")
        };
        report.notice(
            notice.offer(msg!("fix.tight-priors"), priors::tight(*model, &Evidence::all(*model, cx.all_rows()))),
        );
    }
    if let Some(&last) = evidence.values.last().filter(|_| cx.settings.shows(&EMPIRICAL)) {
        report.notice(note!("other-target", last));
    }
    report.notices.extend(inference.priors.conflict(*model, evidence));
    if cx.settings.shows(&LINEAR) && inference.prior_moments().is_none() {
        report.notice(inference.offer_fourth_moment(note!("no-fourth-moment")));
    }
}

//! The Bayes lab's answer: where the posterior puts the first parameter.

use super::marginal::POSTERIOR;
use super::models::ConjugateUpdate;
use super::posterior::Posterior;
use super::summary::Fit;
use crate::fitting::answers::{BETWEEN, range_in_words};
use crate::msg;
use crate::report::{Report, Working, step_for, stressed_percent};
use crate::text::{Arg, Message, rounded};

pub fn add(posterior: &Posterior, fits: &[Fit], report: &mut Report) {
    let inference = posterior.inference;
    let cx = inference.cx;
    let Some(marginal) = posterior.marginal(0) else { return };
    let credible = marginal.credible(posterior.level());
    let said = |value: f64| cx.data.frame.variable.notation.rounded(value, step_for(credible));
    let subject = msg!("answer.subject").in_words_of(inference.model.description().id);
    let mean = Message::stressed(said(posterior.estimate[0].mean));
    let key = if inference.evidence.sample.is_some() { "answer.posterior" } else { "answer.prior" };
    report
        .find(msg!(
            key,
            subject.clone(),
            mean.clone(),
            said(credible.low),
            said(credible.high),
            100.0 * posterior.level()
        ))
        .compared(msg!("answer.posterior.groups", subject.clone()), mean);
    if let Some(range) = cx.get(&BETWEEN) {
        let chance = stressed_percent(marginal.probability(range));
        let range = range_in_words(cx.data.frame.variable.notation, range, 1e-3 * cx.all_rows().sd);
        report
            .find(msg!("answer.probability", range.clone(), chance.clone()))
            .compared(msg!("answer.probability.groups", subject, range), chance);
    }
    if let Some(update) = inference.evidence.likelihood.conjugate_update(&inference.priors.laws[0]) {
        return name_posterior(&update, &format!("marginal:{}", inference.parameters()[0].id), report);
    }
    let rivals: Vec<&Fit> = fits.iter().filter(|fit| !fit.is_posterior() && fit.estimate[0].mean.is_finite()).collect();
    if let Some(rival) = cx.settings.chosen_among(&rivals, |fit| &fit.series.estimator) {
        report.find(msg!("answer.rival", rival.series.name(), said(rival.estimate[0].mean)));
    }
}

fn name_posterior(ConjugateUpdate { family, prior, data }: &ConjugateUpdate, figure: &str, report: &mut Report) {
    // A sum of counts comes from their mean, and so is a hair off a whole number.
    let shown = |number: f64| Arg::Number(rounded(number, 12));
    let [first, second] = [0, 1].map(|place| shown(prior[place] + data[place]));
    let name = msg!("answer.family", msg!(format!("family.{family}")), first.clone(), second.clone());
    report.find(msg!("answer.conjugate", Message::stressed(name)));
    let numbers = vec![shown(prior[0]), shown(data[0]), shown(prior[1]), shown(data[1]), first, second];
    report.workings.push(Working::new(&format!("{family}-update"), figure, POSTERIOR, numbers));
}

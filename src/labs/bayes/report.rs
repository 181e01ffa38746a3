//! The Bayes lab's report, in the order in which its parts are worth waiting for.

use super::inference::Inference;
use super::keys::STEP;
use super::marginal::Update;
use super::methods::{self, LINEAR, WALK};
use super::summary::{Belief, Fit, all_traces, full_plan};
use super::{checks, figures, hints, model_choice, tables, walk_figure};
use crate::figure::{Scale, Size};
use crate::fitting::chains::Trace;
use crate::fitting::{Context, Gallery, chains, convergence};
use crate::plots::chains::{add_comparisons, add_trace};
use crate::plots::density::{Backdrop, natural_view};
use crate::report::{Completeness, Report, SeriesId};
use crate::setting::{Parameter, Units};
use crate::stats::interval::Interval;
use crate::text::Outcome;

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    let inference = &Inference::new(cx)?;
    let plan = full_plan(cx)?;
    report.record_detail(&SeriesId::named("data"), "used", inference.evidence.size());
    hints::describe_controls(inference, report);
    model_choice::describe(cx, report);
    hints::describe_priors(inference, report);
    let belief = &Belief::new(inference)?;
    if let Some(short) = plan.shortened(600).filter(|_| cx.pace.is_live() && methods::shows_sampler(&cx.settings)) {
        let mut draft = report.draft(Completeness::Provisional);
        describe_fits(belief, &belief.fits(short).await?, &mut draft).await;
        cx.pace.publish(&draft).await;
    }
    cx.pace.begin_stage(0.8);
    let fits = belief.fits(plan).await?;
    chains::keep(cx, &all_traces(&fits));
    describe_fits(belief, &fits, report).await;
    cx.pace.publish(report).await;
    cx.pace.begin_stage(1.0);
    predict(belief, &fits, report).await;
    checks::replicate(belief, report).await;
    checks::test_shape(inference, report).await;
    describe_chains(inference, &fits, report).await;
    Ok(())
}

/// The fit whose walk is drawn: the random walk's, or else Gibbs's.
fn walker(fits: &[Fit]) -> Option<&Fit> {
    fits.iter().rfind(|fit| fit.run.is_some())
}

/// A student who ticks the random walk, or nothing but a sampler, has come to see it.
fn watched_trace<'f>(cx: &Context, fits: &'f [Fit]) -> Option<&'f Trace> {
    walker(fits)?.trace(Parameter::Mu).filter(|_| cx.settings.shows(&WALK) || fits.len() == 1)
}

async fn describe_fits(belief: &Belief<'_>, fits: &[Fit], report: &mut Report) {
    let inference = belief.inference;
    let cx = inference.cx;
    let linear_prior = inference.prior_moments().filter(|_| cx.settings.shows(&LINEAR));
    let run = walker(fits).and_then(|fit| fit.run.as_ref());
    if let Some(proposals) = run.and_then(|run| run.proposals.as_ref()) {
        report.hint(&STEP).measured_in(Units::of_scale(inference.unit())).resolved_to(proposals.step);
    }
    tables::estimates(belief, fits, report);
    report.workings.extend(linear_prior.map(|prior| tables::working(inference, &prior)));
    report.posterior =
        cx.split_from.as_ref().and_then(|_| Update::new(belief, Parameter::Mu)).map(|update| update.density());
    convergence::diagnose(cx, &all_traces(fits), report).await;

    let watched = watched_trace(cx, fits);
    let mut gallery = Gallery::new(cx);
    if let Some(trace) = watched {
        gallery.add("contours", |blank| walk_figure::draw(blank.sized(Size::Beside), belief, run));
        add_trace(&mut gallery, trace, Size::Beside);
    }
    for (&parameter, size) in
        inference.parameters().iter().zip([Size::Main, if watched.is_some() { Size::Small } else { Size::Beneath }])
    {
        gallery.add_if_any(&format!("marginal:{parameter}"), move |blank| {
            Some(Update::new(belief, parameter)?.draw(blank.sized(size), fits))
        });
    }
    if !inference.model.has_scale() {
        let size = if watched.is_some() { Size::Small } else { Size::Beneath };
        gallery.add_if_any("next", move |blank| {
            Some(figures::next_count(blank.sized(size), belief, belief.predictive()?))
        });
    }
    if watched.is_none() && (inference.model.has_scale() || run.is_some()) {
        gallery.add("contours", |blank| walk_figure::draw(blank, belief, run));
    }
    if let Some(prior) = linear_prior {
        gallery.add("shrinkage", move |blank| figures::shrinkage(blank, inference, &prior));
    }
    gallery.hang(report).await;
}

async fn predict(belief: &Belief<'_>, fits: &[Fit], report: &mut Report) {
    let inference = belief.inference;
    let cx = inference.cx;
    let Some(predictive) = belief.predictive() else { return };
    let interval = predictive.interval(belief.level());
    tables::next_value(belief, interval, report);
    if inference.model.has_scale() {
        let view = Scale::or_unit(natural_view(&cx.data), false);
        let [first, second] = [(); 2].map(|()| Backdrop::new(cx, &cx.data, view, Interval::UNBOUNDED, report));
        let mut gallery = Gallery::new(cx);
        gallery.add("fitted", |blank| figures::fitted_densities(first.draw(cx, blank), inference, fits));
        gallery.add("next", |blank| figures::next_value(second.draw(cx, blank), belief, predictive, interval));
        gallery.hang(report).await;
    }
}

async fn describe_chains(inference: &Inference<'_>, fits: &[Fit], report: &mut Report) {
    let watched = watched_trace(inference.cx, fits);
    let mut gallery = Gallery::new(inference.cx);
    for &parameter in inference.parameters() {
        let traces: Vec<&Trace> = fits.iter().filter_map(|fit| fit.trace(parameter)).collect();
        for trace in traces.iter().filter(|&&trace| watched.is_none_or(|watched| !std::ptr::eq(watched, trace))) {
            add_trace(&mut gallery, trace, Size::Small);
        }
        add_comparisons(&mut gallery, &traces);
    }
    gallery.hang(report).await;
}

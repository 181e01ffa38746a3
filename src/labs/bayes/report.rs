//! The Bayes lab's report, in the order in which its parts are worth waiting for.

use super::inference::Inference;
use super::marginal::Update;
use super::methods::{self, LINEAR};
use super::posterior::Posterior;
use super::sampling::SamplerRun;
use super::summary::{Fit, all_traces, full_plan};
use super::{checks, figures, finding, hints, model_choice, row_checks, tables, watch};
use crate::figure::Scale;
use crate::fitting::chains::Trace;
use crate::fitting::{Context, Gallery, chains, convergence};
use crate::plots::chains::{add_comparisons, add_trace};
use crate::plots::density::{Backdrop, natural_view};
use crate::report::{Completeness, Report, SeriesId};
use crate::stats::interval::Interval;
use crate::text::Outcome;

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    let inference = &Inference::new(cx)?;
    let plan = full_plan(cx)?;
    report.record_detail(&SeriesId::named("data"), "used", inference.evidence.size());
    hints::describe_controls(inference, report);
    model_choice::describe(cx, report);
    hints::describe_priors(inference, report);
    let posterior = &Posterior::new(inference)?;
    if cx.pace.is_live()
        && methods::shows_sampler(&cx.settings)
        && let Some(short) = plan.shortened(600)
    {
        let mut draft = report.draft(Completeness::Provisional);
        describe_fits(posterior, &Fit::all(posterior, short).await?, &mut draft).await;
        cx.pace.publish(&draft).await;
    }
    cx.pace.begin_stage(0.8);
    let fits = Fit::all(posterior, plan).await?;
    chains::keep(cx, &all_traces(&fits));
    describe_fits(posterior, &fits, report).await;
    cx.pace.publish(report).await;
    cx.pace.begin_stage(1.0);
    predict(posterior, &fits, report).await;
    if cx.data.frame.exposure.is_some() {
        row_checks::of_exposures(posterior, report).await;
    } else {
        checks::replicate(posterior, report).await;
    }
    checks::test_shape(inference, report).await;
    describe_chains(inference, &fits, report).await;
    Ok(())
}

/// The last sampler in the lab's list that is shown.
fn walker(fits: &[Fit]) -> Option<&Fit> {
    fits.iter().rfind(|fit| fit.run.is_some())
}

/// The trace that follows a drag. The others wait for the full run.
fn leading_trace(fits: &[Fit]) -> Option<&Trace> {
    walker(fits)?.trace(0)
}

async fn describe_fits(posterior: &Posterior<'_>, fits: &[Fit], report: &mut Report) {
    let inference = posterior.inference;
    let cx = inference.cx;
    let linear =
        if cx.settings.shows(&LINEAR) { inference.model.standard().zip(inference.prior_moments()) } else { None };
    let runs: Vec<&SamplerRun> = fits.iter().flat_map(|fit| &fit.run).collect();
    runs.iter().for_each(|run| run.describe(posterior.estimate[0].sd.min(inference.unit()), report));
    finding::add(posterior, fits, report);
    tables::estimates(posterior, fits, report);
    report.workings.extend(linear.map(|(model, prior)| tables::working(model, &inference.evidence, &prior)));
    if cx.split_from.is_some() {
        report.posterior = Update::new(posterior, 0).map(|update| update.density(report.is_final()));
    }
    convergence::diagnose(cx, &all_traces(fits), report).await;
    watch::tell_convergence(cx, report);

    let mut gallery = Gallery::new(cx);
    for (place, parameter) in inference.parameters().iter().enumerate() {
        gallery.add_if_any(&format!("marginal:{}", parameter.id), move |blank| {
            Some(Update::new(posterior, place)?.draw(blank, fits))
        });
    }
    if let Some(trace) = leading_trace(fits) {
        add_trace(&mut gallery, trace);
    }
    if !inference.is_continuous() {
        gallery.add_if_any("next", move |blank| Some(figures::next_count(blank, posterior, posterior.predictive()?)));
    }
    watch::add(&mut gallery, posterior, &runs);
    if let Some((model, prior)) = linear {
        gallery.add("shrinkage", move |blank| figures::shrinkage(blank, model, inference, &prior));
    }
    gallery.build_figures(report).await;
}

async fn predict(posterior: &Posterior<'_>, fits: &[Fit], report: &mut Report) {
    let inference = posterior.inference;
    let cx = inference.cx;
    let Some(predictive) = posterior.predictive() else { return };
    let interval = predictive.interval(posterior.level());
    // The first parameter of a standard model is the mean of its law, which makes this exact.
    let mean = if inference.model.standard().is_some() { posterior.estimate[0].mean } else { predictive.mean() };
    tables::next_value(posterior, mean, interval, report);
    if inference.is_continuous() {
        let view = Scale::or_unit(natural_view(&cx.data), false);
        let [first, second] = [(); 2].map(|()| Backdrop::new(cx, &cx.data, view, Interval::UNBOUNDED, report));
        let mut gallery = Gallery::new(cx);
        gallery.add("fitted", |blank| figures::fitted_densities(first.draw(cx, blank), inference, fits));
        gallery.add("next", |blank| figures::next_value(second.draw(cx, blank), posterior, predictive, interval));
        gallery.build_figures(report).await;
    }
}

async fn describe_chains(inference: &Inference<'_>, fits: &[Fit], report: &mut Report) {
    let leading = leading_trace(fits);
    let mut gallery = Gallery::new(inference.cx);
    for place in 0..inference.parameters().len() {
        let traces: Vec<&Trace> = fits.iter().filter_map(|fit| fit.trace(place)).collect();
        for trace in traces.iter().filter(|&&trace| leading.is_none_or(|leading| !std::ptr::eq(leading, trace))) {
            add_trace(&mut gallery, trace);
        }
        add_comparisons(&mut gallery, &traces);
    }
    gallery.build_figures(report).await;
}

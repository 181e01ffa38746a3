//! A regression's report, in the order in which its parts are worth waiting for.

use super::fit::{Fit, traces};
use super::ground::Plane;
use super::lines::Lines;
use super::prediction::Prediction;
use super::setup::Regression;
use super::{figures, finding};
use crate::estimators::bayes::regression::Posterior;
use crate::estimators::bayes::target::Target;
use crate::figure::Style;
use crate::fitting::answers::{BETWEEN, range_name};
use crate::fitting::chains::Trace;
use crate::fitting::{Context, Gallery, chains, convergence};
use crate::labs::bayes::checks::REPLICAS;
use crate::labs::bayes::keys::{BETA_PRIOR, LEVEL, OTHER_ERRORS, SIGMA_PRIOR, SLOPE_PRIOR};
use crate::labs::bayes::methods::EXACT;
use crate::labs::bayes::models::SIGMA;
use crate::labs::bayes::sampling::SamplerRun;
use crate::labs::bayes::summary::plan_for;
use crate::labs::bayes::{model_choice, priors, row_checks, watch};
use crate::note;
use crate::plots::chains::{add_comparisons, add_trace};
use crate::report::{Completeness, Report, SeriesId, Table, TableCell, TableColumn};
use crate::setting::{Measure, Parameter, Statistic, Units};
use crate::stats::interval::Interval;
use crate::stats::sample::{MeanAndSd, means_of};
use crate::terms::cases::{self, Cases};
use crate::text::{Note, Outcome, write_number};

/// While its film is watched, a sampler this cheap follows a drag with a short run of its own.
const MOST_LIVE_COST: usize = 500;

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    let regression = &Regression::new(cx).await?;
    model_choice::describe(cx, report);
    let posterior = &regression.posterior()?;
    describe_controls(regression, posterior, report)?;
    let cases = Cases::new(regression.covariates())?;
    cases.iter().for_each(|cases| cases.warn_of_extrapolation(report));
    if regression.evidence.mle.is_none() {
        report.notice(if cx.data.sd == 0.0 { note!("separation.constant") } else { note!("separation") });
    }
    conflict(regression, posterior).into_iter().for_each(|notice| report.notice(notice));
    if cx.settings.shows(&EXACT) && regression.terms.coefficients() > 2 {
        report.notice(note!("no-quadrature", regression.terms.coefficients()));
    }
    let plan = plan_for(cx, posterior.dimension())?;
    if cx.pace.is_live() {
        let is_watched = cx.pace.detail.has_in_view("contours") && posterior.likelihood.cost() <= MOST_LIVE_COST;
        let fits = Fit::all(regression, posterior, plan.shortened(600).filter(|_| is_watched)).await?;
        let mut draft = report.draft(Completeness::Provisional);
        describe_fits(regression, posterior, &fits, cases.as_ref(), &mut draft).await?;
        cx.pace.publish(&draft).await;
    }
    cx.pace.begin_stage(0.9);
    let fits = Fit::all(regression, posterior, Some(plan)).await?;
    chains::keep(cx, &traces(&fits));
    describe_fits(regression, posterior, &fits, cases.as_ref(), report).await?;
    cx.pace.publish(report).await;
    cx.pace.begin_stage(1.0);
    check(regression, Fit::leading(&fits), report).await;
    describe_chains(regression, &fits, report).await;
    Ok(())
}

/// A notice for the first coefficient whose stated prior all but rules out what the data say.
fn conflict(regression: &Regression, posterior: &Posterior) -> Option<Note> {
    let (settings, likelihood) = (&regression.cx.settings, posterior.likelihood);
    let (of_data, of_prior) =
        (regression.evidence.mle.as_ref()?.estimate(likelihood), posterior.prior.marginals(likelihood)?);
    let with_own_prior = regression.covariates().slope_with_prior().filter(|_| !settings.is_unset(&SLOPE_PRIOR));
    let mut stated =
        (0..of_prior.len()).filter(|&place| !settings.is_unset(&BETA_PRIOR) || with_own_prior == Some(place));
    stated.find_map(|place| {
        let [plausible, allowed] =
            [of_data[place], of_prior[place]].map(|own| Interval::around(own.mean, priors::PLAUSIBLE_ERRORS * own.sd));
        priors::conflict_between(regression.parameters().swap_remove(place).1, plausible, allowed)
    })
}

fn describe_controls(regression: &Regression, posterior: &Posterior, report: &mut Report) -> Outcome<()> {
    let (covariates, likelihood) = (regression.covariates(), posterior.likelihood);
    report.hint(regression.cx.settings.lab.roles.terms_key()).resolved_to(&regression.terms.formula);
    cases::describe_control(covariates, report);
    let slope = covariates.slope_with_prior().unwrap_or(0);
    // A strong effect moves a measurement by about one SD for each SD of the predictor, and log odds by a few units.
    let strong = if regression.model.has_scale() { likelihood.unit } else { 2.5 };
    let hint = report.hint(&SLOPE_PRIOR).measured_in(Units::new(0.0, strong / likelihood.design.scales[slope].sd));
    if let Some(marginals) = posterior.prior.marginals(likelihood) {
        hint.resolved_to(format!(
            "normal({},{})",
            write_number(marginals[slope].mean),
            write_number(marginals[slope].sd)
        ));
    }
    report.hint(&BETA_PRIOR).measured_in(Units::new(0.0, strong));
    if let Some((prior, sigma)) = regression.sigma_prior()?.zip(posterior.peak.sigma(likelihood)) {
        let scale = regression.evidence.mle.as_ref().and_then(|mle| mle.sigma(likelihood)).unwrap_or(sigma);
        report
            .hint(&SIGMA_PRIOR)
            .measured_in(Units::of_scale(scale))
            .resolved_to(priors::stating(&SIGMA, &prior).value);
    }
    Ok(())
}

fn tabulate(regression: &Regression, fits: &[Fit], report: &mut Report) {
    let cx = regression.cx;
    let (level, focus) = (cx.get(&LEVEL), regression.covariates().slope_in_focus());
    let mut table = Table::new("coefficients");
    for (place, (parameter, name)) in regression.parameters().into_iter().enumerate() {
        for fit in fits {
            let (MeanAndSd { mean, sd }, interval) = (fit.estimate[place], fit.interval(place, level));
            report.record(&fit.series, parameter, mean);
            report.record(&fit.series, Measure::Of(parameter, Statistic::Sd), sd);
            report.record_interval(&fit.series, parameter, interval);
            let mut row = table.add_estimator(Style::estimate(fit.pen), fit.series.name());
            row.set(TableColumn::named("parameter"), TableCell::words(name.clone()))
                .set(TableColumn::named("estimate"), TableCell::measured(mean, sd))
                .set(TableColumn::of(Statistic::Sd), TableCell::number(sd))
                .set(TableColumn::interval(level), TableCell::interval(interval, interval.width()));
            if let Some(range) = cx.get(&BETWEEN).filter(|_| place == focus) {
                let probability = fit.probability(place, range);
                report.record(&fit.series, Parameter::Probability, probability);
                row.set(TableColumn::headed(range_name(range, "β", sd / 10.0)), TableCell::number(probability));
            }
        }
        if let Some(truth) = regression.truth() {
            table
                .add_truth()
                .set(TableColumn::named("parameter"), TableCell::words(name))
                .set(TableColumn::named("estimate"), TableCell::number(truth[place]));
        }
    }
    report.add_table(table);
}

async fn describe_fits(
    regression: &Regression<'_>,
    posterior: &Posterior<'_>,
    fits: &[Fit],
    cases: Option<&Cases<'_>>,
    report: &mut Report,
) -> Outcome<()> {
    let (cx, leading) = (regression.cx, Fit::leading(fits));
    let runs: Vec<&SamplerRun> = fits.iter().flat_map(|fit| &fit.run).collect();
    runs.iter().for_each(|run| run.describe(1.0, report));
    tabulate(regression, fits, report);
    let prediction = cases.and_then(|cases| Prediction::new(regression, cases, leading));
    prediction.iter().for_each(|prediction| prediction.tabulate(report));
    let other = (cx.settings.has_effect(&OTHER_ERRORS) && cx.get(&OTHER_ERRORS))
        .then(|| other_errors(regression, report))
        .transpose()?;
    finding::add(regression, leading, prediction.as_ref(), other.as_deref(), report);
    if cx.split_from.is_some() {
        report.posterior = figures::group_posterior(regression, leading);
    }
    convergence::diagnose(cx, &traces(fits), report).await;
    watch::tell_convergence(cx, report);

    let plane = Plane::new(regression, posterior);
    let mut gallery = Gallery::new(cx);
    gallery.add("regression", |blank| Lines { regression, posterior, fits, other: other.as_deref() }.draw(blank));
    for place in regression.places() {
        let id = format!("marginal:{}", regression.parameters()[place].0);
        gallery.add(&id, move |blank| figures::marginal(blank, regression, posterior, fits, place));
    }
    if let Some(prediction) = &prediction {
        gallery.add("predicted", |blank| prediction.draw(blank));
    }
    if !runs.is_empty() {
        watch::add(&mut gallery, &plane, &runs);
    }
    gallery.build_figures(report).await;
    Ok(())
}

/// The most probable coefficients under the other law of errors.
fn other_errors(regression: &Regression, report: &mut Report) -> Outcome<Vec<f64>> {
    let other = regression.with_other_errors()?;
    let peak = means_of(&other.posterior()?.peak.estimate(&other.evidence.likelihood));
    for (place, &value) in peak[..other.terms.coefficients()].iter().enumerate() {
        report.record(&SeriesId::named("other_errors"), Parameter::Coefficient(place), value);
    }
    Ok(peak)
}

async fn check(regression: &Regression<'_>, fit: &Fit, report: &mut Report) {
    let cx = regression.cx;
    let of_row = |row: usize| {
        regression.terms.row(&cx.data.frame.predictors.iter().map(|column| column.values[row]).collect::<Vec<_>>())
    };
    let design: Vec<Vec<f64>> = row_checks::rows(cx).into_iter().map(of_row).collect();
    let means_at = |draw: &[f64]| design.iter().map(|row| regression.mean_at(row, draw)).collect();
    if fit.is_posterior() {
        row_checks::add(cx, regression.model, &fit.some_draws(REPLICAS), &means_at, report).await;
    }
}

async fn describe_chains(regression: &Regression<'_>, fits: &[Fit], report: &mut Report) {
    let mut gallery = Gallery::new(regression.cx);
    for place in regression.places() {
        let traces: Vec<&Trace> = fits.iter().flat_map(|fit| &fit.run).map(|run| &run.traces[place]).collect();
        traces.iter().for_each(|trace| add_trace(&mut gallery, trace));
        add_comparisons(&mut gallery, &traces);
    }
    gallery.build_figures(report).await;
}

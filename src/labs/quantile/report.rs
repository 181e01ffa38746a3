//! The quantile lab's report: a short run first, and then the full one.

use super::fan::Fan;
use super::keys::tau_in_focus;
use super::prediction::Prediction;
use super::regressor::Regressor;
use super::scatter::Scatterplot;
use super::summary::{Effort, FitAtTau, all_traces};
use super::{equal_slopes, figures, finding, notices, priors, process, residuals, tables};
use crate::data::Formula;
use crate::data::keys::TERMS;
use crate::fitting::chains::{self, Trace};
use crate::fitting::{Context, Gallery, convergence};
use crate::plots::chains::{add_comparisons, add_trace};
use crate::report::{Completeness, Report};
use crate::setting::Parameter;
use crate::stats::sample::MeanAndSd;
use crate::terms::feature;
use crate::terms::profile::Profile;
use crate::text::Outcome;

/// How many rows of all the groups, times coefficients, a first answer may go over. About 2 ms of Gibbs steps.
const FIRST_ANSWER: usize = 250_000;

/// What the short run and the full one have in common.
struct Setup<'a> {
    regressor: &'a Regressor<'a>,
    prediction: Option<Prediction<'a>>,
    /// The prior of the slope in focus. `None` stands for a flat one.
    prior: Option<MeanAndSd>,
}

/// Gives the warnings that precede a study. Choosing a size would take too long here, so a curve that leaves it open
/// counts as a line.
pub fn warn(cx: &Context, report: &mut Report) {
    let Ok(stated) = Formula::of(&cx.settings, &cx.data.frame) else { return };
    let sized = stated.map(|own| if own.has_open_size() { own.sized(Some(1)) } else { own.clone() });
    if let Ok(regressor) = Regressor::of_size(cx, stated, sized) {
        notices::warn_of_leverage(&regressor, report);
        crate::terms::cases::describe_control(regressor.covariates(), report);
    }
}

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    let regressor = &Regressor::new(cx).await?;
    report.hint(&TERMS).resolved_to(&regressor.terms.formula);
    crate::terms::cases::describe_control(regressor.covariates(), report);
    let prediction = Prediction::new(regressor)?;
    let plan = regressor.plan()?;
    for &tau in [0.5].iter().chain(&regressor.taus) {
        cx.pace.begin_stage(0.1 / (1 + regressor.taus.len()) as f64);
        regressor.classical(tau).await;
    }
    let prior = priors::describe_controls(regressor, report).await.coefficient_prior.each
        [regressor.covariates().slope_in_focus()];
    residuals::warn_of_pattern(regressor, report).await;
    notices::warn_of_leverage(regressor, report);
    notices::warn_of_residuals(regressor, report).await;
    let setup = Setup { regressor, prediction, prior };

    if cx.pace.is_live() {
        let numbers = cx.all_rows().frame.rows() * regressor.terms.coefficients();
        let affordable = FIRST_ANSWER / (numbers * regressor.sampler_runs().max(1));
        // Where not even a few iterations are quick, the classical line stands in.
        let short = (affordable >= 8).then(|| plan.shortened(affordable.min(600)).unwrap_or(plan));
        let runs = regressor.runs(Effort { plan: short, bootstrap: false, share: 0.0 }).await?;
        let mut draft = report.draft(Completeness::Provisional);
        setup.describe(&runs, &mut draft).await;
        cx.pace.publish(&draft).await;
    }
    let runs = regressor.runs(Effort { plan: Some(plan), bootstrap: true, share: 0.95 }).await?;
    chains::keep(cx, &all_traces(&runs));
    notices::warn_of_small_constant(regressor, &runs, report).await;
    setup.describe(&runs, report).await;
    Ok(())
}

impl Setup<'_> {
    async fn describe(&self, runs: &[FitAtTau], report: &mut Report) {
        let Self { regressor, prediction, .. } = self;
        let cx = regressor.cx;
        let fans = Fan::all(runs, &cx.settings);
        notices::warn_of_crossing(regressor, &fans, &self.rows_shown(), report);
        if let Some(prediction) = prediction {
            prediction.cases.warn_of_extrapolation(report);
            prediction.tabulate(&fans, report);
        }
        finding::add(regressor, &fans, prediction.as_ref(), report);
        tables::coefficients(regressor, runs, report);
        if report.is_final() {
            equal_slopes::tabulate(regressor, report).await;
        }
        tables::lines(regressor, runs, report);
        tables::curves(regressor, &fans, report).await;
        let tau = tau_in_focus(&cx.settings);
        report.posterior = runs.iter().find(|run| run.tau == tau).and_then(|run| figures::posterior(regressor, run));
        convergence::diagnose(cx, &all_traces(runs), report).await;
        self.illustrate(runs, &fans, report).await;
    }

    /// The rows of the design at which quantiles are drawn or predicted.
    fn rows_shown(&self) -> Vec<Vec<f64>> {
        let profile = Profile::new(self.regressor.covariates());
        let range = profile.focus.map(|place| feature::sorted(&self.regressor.cx.data, place).range());
        let mut rows = profile.rows(&range.map(|range| profile.grid(range)).unwrap_or_default());
        rows.extend(
            self.prediction.iter().flat_map(|prediction| &prediction.cases.points).map(|point| point.row.clone()),
        );
        rows
    }

    /// The figures of a single fit are of the τ in focus, and the first trace is of the slope in focus.
    async fn illustrate(&self, runs: &[FitAtTau], fans: &[Fan<'_>], report: &mut Report) {
        let regressor = self.regressor;
        let tau = tau_in_focus(&regressor.cx.settings);
        let in_focus: Vec<&FitAtTau> = runs.iter().filter(|run| run.tau == tau).collect();
        let traces_of = |parameter| in_focus.iter().filter_map(|run| run.trace(parameter)).collect::<Vec<&Trace>>();
        let slope = regressor.covariates().slope_in_focus();
        let slope_traces = traces_of(Parameter::Coefficient(slope));
        let leading_trace = slope_traces.first().copied();
        let scatterplot = Scatterplot::new(regressor, fans).await;
        let classical = regressor.classical(tau).await;

        let mut gallery = Gallery::new(regressor.cx);
        gallery.add("scatter", |blank| scatterplot.draw(blank));
        if let Some(trace) = leading_trace {
            add_trace(&mut gallery, trace);
        }
        scatterplot.add_levels(&mut gallery);
        process::add_slope(&mut gallery, regressor, runs);
        if let Some(prediction) = &self.prediction {
            process::add_from(&mut gallery, regressor, "prediction", |blank, fits| prediction.draw(blank, fits, fans));
            process::add_from(&mut gallery, regressor, "quantile-function", |blank, fits| {
                prediction.draw_quantiles(blank, fits, fans)
            });
        }
        if !slope_traces.is_empty() {
            let estimate = regressor.raw(&classical)[slope];
            let sampled: Vec<&FitAtTau> = in_focus.iter().copied().filter(|run| !run.traces.is_empty()).collect();
            gallery.add("prior", move |blank| figures::prior(blank, regressor, self.prior, &sampled, estimate));
        }
        process::add_grid(&mut gallery, regressor, runs);
        if let Some(run) = in_focus.first() {
            residuals::add_figures(&mut gallery, regressor, run);
        }
        let is_leading = |trace: &Trace| leading_trace.is_some_and(|leading| std::ptr::eq(leading, trace));
        for trace in in_focus.iter().flat_map(|run| &run.traces).filter(|trace| !is_leading(trace)) {
            add_trace(&mut gallery, trace);
        }
        let mut compared = vec![Parameter::Coefficient(slope), Parameter::Coefficient(0), Parameter::Sigma];
        compared.dedup();
        for parameter in compared {
            add_comparisons(&mut gallery, &traces_of(parameter));
        }
        gallery.add("errors", |blank| figures::errors(blank, regressor, runs, tau, &classical));
        gallery.add("check-loss", |blank| figures::check_loss(blank, &regressor.taus));
        gallery.build_figures(report).await;
    }
}

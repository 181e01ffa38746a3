//! The shown estimators, fitted. The table, the figures, a study's trials and the saved draws all read this.

use super::inference::Inference;
use super::keys::model_name;
use super::methods::{self, METHODS, Route};
use super::posterior::Posterior;
use super::sampling::SamplerRun;
use crate::figure::Pen;
use crate::fitting::chains::{ChainPlan, Trace};
use crate::fitting::{Context, Method};
use crate::report::{SeriesId, Trial};
use crate::setting::{Measure, Statistic};
use crate::stats::diagnostics::Diagnostics;
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::sample::MeanAndSd;
use crate::study::StudyPlan;
use crate::text::Outcome;

pub struct Fit {
    pub series: SeriesId,
    pub pen: Pen,
    route: Route,
    /// The mean and SD of each parameter.
    pub estimate: Vec<MeanAndSd>,
    pub run: Option<SamplerRun>,
    /// The distance from the truth, in all the parameters together, or NaN where the truth is unknown.
    pub distance: f64,
}

pub fn full_plan(cx: &Context) -> Outcome<ChainPlan> {
    plan_for(cx, model_name(&cx.settings).0.parameters.len())
}

pub fn plan_for(cx: &Context, parameters: usize) -> Outcome<ChainPlan> {
    ChainPlan::new(&cx.settings, methods::samplers(&cx.settings).map(|sampler| sampler.readings(parameters)).sum())
}

pub fn all_traces(fits: &[Fit]) -> Vec<Trace> {
    fits.iter().flat_map(|fit| &fit.run).flat_map(|run| run.traces.iter().cloned()).collect()
}

impl Fit {
    pub async fn all(posterior: &Posterior<'_>, plan: ChainPlan) -> Outcome<Vec<Self>> {
        let inference = posterior.inference;
        let mut fits = Vec::new();
        for Method { estimator, fit } in Method::shown(METHODS, &inference.cx.settings) {
            let mut run = None;
            let estimate = match fit.route {
                Route::Formula(formula) => formula(inference)?,
                Route::MaximumLikelihood => inference.evidence.mle.clone(),
                Route::Exact => posterior.estimate.clone(),
                Route::Sampler(sampler) => {
                    let run = run.insert(posterior.sampling().run(sampler, estimator, plan).await);
                    run.traces.iter().map(|trace| trace.draws.mean_and_sd()).collect()
                }
            };
            let distance_from = |truth: &Vec<f64>| {
                estimate.iter().zip(truth).map(|(own, truth): (&MeanAndSd, _)| own.mean - truth).fold(0.0, f64::hypot)
            };
            let distance = inference.truth.as_ref().map_or(f64::NAN, distance_from);
            fits.push(Self {
                series: SeriesId::of(estimator),
                pen: estimator.pen,
                route: fit.route,
                estimate,
                run,
                distance,
            });
        }
        Ok(fits)
    }

    pub fn is_posterior(&self) -> bool {
        matches!(self.route, Route::Exact | Route::Sampler(_))
    }

    /// The trace of the parameter in this place.
    pub fn trace(&self, place: usize) -> Option<&Trace> {
        Some(&self.run.as_ref()?.traces[place])
    }

    /// The interval of the parameter in this place. A posterior's is the credible one, with equal tails.
    pub fn interval(&self, posterior: &Posterior, place: usize) -> Interval {
        let (inference, level) = (posterior.inference, posterior.level());
        let MeanAndSd { mean, sd } = self.estimate[place];
        match (self.route, self.trace(place)) {
            (_, Some(trace)) => Interval::of_draws(level, &trace.draws.pooled()),
            (Route::Exact, _) => {
                posterior.marginal(place).map_or(Interval::UNDEFINED, |marginal| marginal.credible(level))
            }
            _ if !(mean + sd).is_finite() => Interval::UNDEFINED,
            (Route::MaximumLikelihood, _) if place == 0 => {
                inference.model.plausible(&self.estimate, inference.evidence.size(), normal::critical(level))
            }
            _ => Interval::around(mean, normal::critical(level) * sd).within(inference.parameters()[place].range),
        }
    }

    /// Whether that interval holds this value, or `None` if it is undefined.
    fn covers(&self, posterior: &Posterior, place: usize, value: f64) -> Option<bool> {
        if matches!(self.route, Route::Exact) {
            return posterior.covers(place, value);
        }
        let interval = self.interval(posterior, place);
        interval.is_defined().then(|| interval.contains(value))
    }

    /// The probability that the first parameter lies in this range, or NaN unless the fit is a posterior.
    pub fn probability(&self, posterior: &Posterior, range: Interval) -> f64 {
        match (self.route, self.trace(0)) {
            (_, Some(trace)) => {
                let draws = trace.draws.pooled();
                draws.iter().filter(|&&draw| range.contains(draw)).count() as f64 / draws.len() as f64
            }
            (Route::Exact, _) => posterior.marginal(0).map_or(f64::NAN, |marginal| marginal.probability(range)),
            _ => f64::NAN,
        }
    }
}

pub async fn trial(cx: &Context) -> Outcome<Trial> {
    let inference = Inference::new(cx)?;
    let posterior = Posterior::new(&inference)?;
    // A credible interval costs more than the estimate, so it is skipped unless its coverage is tabulated.
    let wants_coverage = StudyPlan::measures(&cx.settings)?.iter().any(|measure| measure.is_coverage());
    let parameters = || inference.parameters().iter().map(|parameter| parameter.id).enumerate();
    let truth = |place: usize| Some(inference.truth.as_ref()?[place]);
    let first = inference.parameters()[0].id;
    let mut trial = Trial::at_level(posterior.level());
    for fit in &Fit::all(&posterior, full_plan(cx)?).await? {
        let Fit { series, estimate, distance, .. } = fit;
        for (place, parameter) in parameters() {
            trial.estimate(series, parameter, estimate[place].mean, truth(place));
        }
        trial.score(series, Statistic::Loss, distance.powi(2));
        trial.score(series, Statistic::Distance, *distance);
        if let Some(true_value) = truth(0) {
            trial.score(series, Measure::Of(first, Statistic::Distance), (estimate[0].mean - true_value).abs());
        }
        for (place, parameter) in parameters().filter(|_| wants_coverage || !fit.is_posterior()) {
            if let Some(covers) = truth(place).and_then(|truth| fit.covers(&posterior, place, truth)) {
                trial.score(series, Measure::Of(parameter, Statistic::Coverage), f64::from(covers));
            }
        }
        if let Some(SamplerRun { tuning: Some(tuning), traces, .. }) = &fit.run {
            let mcse = Diagnostics::mcse(&traces[0].draws.kept()).unwrap_or(f64::NAN);
            trial.score(series, Statistic::Accepted, tuning.accepted);
            trial.score(series, Measure::Of(first, Statistic::Mcse), mcse);
        }
    }
    Ok(trial)
}

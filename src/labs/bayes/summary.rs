//! The shown estimators, fitted. The table, the figures, a study's trials and the saved draws all read this.

use std::cell::OnceCell;

use super::inference::Inference;
use super::keys::LEVEL;
use super::methods::{self, METHODS, Route};
use super::sampling::{Run, Sampler};
use crate::estimators::bayes::Estimate;
use crate::estimators::bayes::marginal::Marginal;
use crate::estimators::bayes::predictive::Predictive;
use crate::estimators::bayes::target::Integrated;
use crate::figure::Pen;
use crate::fitting::chains::{ChainPlan, Trace};
use crate::fitting::{Context, Method};
use crate::report::{SeriesId, Trial};
use crate::setting::{Measure, Parameter, Statistic};
use crate::stats::diagnostics::Diagnostics;
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::order::sorted;
use crate::stats::sample::{MeanAndSd, quantile};
use crate::study::StudyPlan;
use crate::text::Outcome;

/// The exact posterior. Its marginals and predictions are worked out when they are first wanted.
pub struct Belief<'a> {
    pub inference: &'a Inference<'a>,
    pub integrated: Integrated<'a>,
    pub estimate: Estimate,
    mu: OnceCell<Option<Marginal>>,
    sigma: OnceCell<Option<Marginal>>,
    predictive: OnceCell<Option<Predictive>>,
}

pub struct Fit {
    pub series: SeriesId,
    pub pen: Pen,
    route: Route,
    pub estimate: Estimate,
    pub run: Option<Run>,
    /// From the truth, in μ and any σ together. NaN where that is unknown.
    pub distance: f64,
}

/// An estimate's part for μ, or else for σ.
pub fn part(estimate: Estimate, parameter: Parameter) -> MeanAndSd {
    match parameter {
        Parameter::Mu => MeanAndSd { mean: estimate.mu, sd: estimate.mu_sd },
        _ => MeanAndSd { mean: estimate.sigma, sd: estimate.sigma_sd },
    }
}

/// From the parts for μ and any σ.
fn joined(parts: impl Iterator<Item = MeanAndSd>) -> Estimate {
    let mut parts = parts.chain(std::iter::repeat(MeanAndSd { mean: f64::NAN, sd: f64::NAN }));
    let [mu, sigma] = [(); 2].map(|()| parts.next().expect("they never end"));
    Estimate { mu: mu.mean, sigma: sigma.mean, mu_sd: mu.sd, sigma_sd: sigma.sd }
}

pub fn full_plan(cx: &Context) -> Outcome<ChainPlan> {
    ChainPlan::new(&cx.settings, methods::samplers(&cx.settings).map(Sampler::readings).sum())
}

pub fn all_traces(fits: &[Fit]) -> Vec<Trace> {
    fits.iter().flat_map(|fit| &fit.run).flat_map(|run| run.traces.iter().cloned()).collect()
}

impl<'a> Belief<'a> {
    pub fn new(inference: &'a Inference<'a>) -> Outcome<Self> {
        let integrated = inference.target()?.integrated();
        let estimate = match inference.evidence.sample {
            Some(_) => integrated.estimate(),
            // A vague prior may have no mean, which quadrature would not show.
            None => {
                joined(inference.parameters().iter().filter_map(|&parameter| inference.prior(parameter).mean_and_sd()))
            }
        };
        if !estimate.mu.is_finite() {
            return Err(inference.unresolved());
        }
        Ok(Self {
            inference,
            integrated,
            estimate,
            mu: OnceCell::new(),
            sigma: OnceCell::new(),
            predictive: OnceCell::new(),
        })
    }

    /// `None` for a posterior too narrow for floating point.
    pub fn marginal(&self, parameter: Parameter) -> Option<&Marginal> {
        match parameter {
            Parameter::Mu => self.mu.get_or_init(|| self.integrated.mu()),
            _ => self.sigma.get_or_init(|| self.integrated.sigma()),
        }
        .as_ref()
    }

    pub fn predictive(&self) -> Option<&Predictive> {
        let predict = || Some(Predictive::new(self.inference.model, &self.integrated, self.marginal(Parameter::Mu)?));
        self.predictive.get_or_init(predict).as_ref()
    }

    pub fn level(&self) -> f64 {
        self.inference.cx.get(&LEVEL)
    }

    pub async fn fits(&self, plan: ChainPlan) -> Outcome<Vec<Fit>> {
        let inference = self.inference;
        let mut fits = Vec::new();
        for Method { estimator, fit } in Method::shown(METHODS, &inference.cx.settings) {
            let mut run = None;
            let estimate = match fit.route {
                Route::Formula(formula) => formula(inference)?,
                Route::MaximumLikelihood => inference.evidence.mle,
                Route::Exact => self.estimate,
                Route::Sampler(sampler) => {
                    let run =
                        run.insert(sampler.run(estimator, inference, inference.target()?, self.estimate, plan).await);
                    joined(run.traces.iter().map(|trace| trace.draws.mean_and_sd()))
                }
            };
            let miss =
                |truth: Estimate, &parameter: &Parameter| part(estimate, parameter).mean - part(truth, parameter).mean;
            let distance = inference.truth.map_or(f64::NAN, |truth| {
                inference.parameters().iter().map(|parameter| miss(truth, parameter)).fold(0.0, f64::hypot)
            });
            fits.push(Fit {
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
}

impl Fit {
    pub fn is_posterior(&self) -> bool {
        matches!(self.route, Route::Exact | Route::Sampler(_))
    }

    pub fn trace(&self, parameter: Parameter) -> Option<&Trace> {
        self.run.as_ref()?.traces.iter().find(|trace| trace.parameter == parameter)
    }

    /// A posterior's is the credible one, with equal tails.
    pub fn interval(&self, belief: &Belief, parameter: Parameter) -> Interval {
        let Inference { model, evidence, .. } = belief.inference;
        let level = belief.level();
        let MeanAndSd { mean, sd } = part(self.estimate, parameter);
        match (self.route, self.trace(parameter)) {
            (_, Some(trace)) => {
                let draws = sorted(&trace.draws.pooled());
                Interval::central(level, |p| quantile(&draws, p))
            }
            (Route::Exact, _) => {
                belief.marginal(parameter).map_or(Interval::UNDEFINED, |marginal| marginal.credible(level))
            }
            _ if !(mean + sd).is_finite() => Interval::UNDEFINED,
            (Route::MaximumLikelihood, _) if parameter == Parameter::Mu => {
                model.plausible(self.estimate, evidence.size(), normal::critical(level))
            }
            _ => Interval::around(mean, normal::critical(level) * sd).within(belief.inference.range(parameter)),
        }
    }

    /// That μ lies in this range. NaN unless it is a posterior.
    pub fn probability(&self, belief: &Belief, range: Interval) -> f64 {
        if let Some(trace) = self.trace(Parameter::Mu) {
            let draws = trace.draws.pooled();
            return draws.iter().filter(|&&draw| range.contains(draw)).count() as f64 / draws.len() as f64;
        }
        self.is_posterior()
            .then(|| belief.marginal(Parameter::Mu))
            .flatten()
            .map_or(f64::NAN, |mu| mu.probability(range))
    }
}

pub async fn trial(cx: &Context) -> Outcome<Trial> {
    let inference = Inference::new(cx)?;
    let belief = Belief::new(&inference)?;
    // A credible interval costs more than the estimate, so it is skipped unless its coverage is tabulated.
    let measures = StudyPlan::measures(&cx.settings)?;
    let truth = |parameter| inference.truth.map(|truth| part(truth, parameter).mean);
    let mut trial = Trial::at_level(belief.level());
    for fit in &belief.fits(full_plan(cx)?).await? {
        let Fit { series, estimate, distance, .. } = fit;
        for &parameter in inference.parameters() {
            trial.estimate(series, parameter, part(*estimate, parameter).mean, truth(parameter));
        }
        trial.score(series, Statistic::Loss, distance.powi(2));
        trial.score(series, Statistic::Distance, *distance);
        if let Some(mu) = truth(Parameter::Mu) {
            trial.score(series, Measure::Of(Parameter::Mu, Statistic::Distance), (estimate.mu - mu).abs());
        }
        for &parameter in inference.parameters().iter().filter(|_| inference.truth.is_some()) {
            if measures.iter().any(|measure| measure.is_coverage()) || !fit.is_posterior() {
                trial.coverage(
                    series,
                    Measure::Of(parameter, Statistic::Coverage),
                    fit.interval(&belief, parameter),
                    truth(parameter),
                );
            }
        }
        if let Some((proposals, trace)) =
            fit.run.as_ref().and_then(|run| run.proposals.as_ref()).zip(fit.trace(Parameter::Mu))
        {
            trial.score(series, Statistic::Accepted, proposals.accepted);
            trial.score(
                series,
                Measure::Of(Parameter::Mu, Statistic::Mcse),
                Diagnostics::mcse(&trace.draws.kept()).unwrap_or(f64::NAN),
            );
        }
    }
    Ok(trial)
}

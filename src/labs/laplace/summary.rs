//! The shown estimators, fitted. The table, the figures, a study's trials and the saved draws all read this.

use std::rc::Rc;

use super::inference::Inference;
use super::methods::{GIBBS, METHODS, Posteriors};
use crate::estimators::laplace::Estimate;
use crate::estimators::laplace::exact::Exact;
use crate::figure::Pen;
use crate::fitting::chains::{ChainPlan, Trace};
use crate::fitting::{Context, Method};
use crate::msg;
use crate::report::{SeriesId, Trial};
use crate::setting::{Measure, Parameter, Statistic};
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::sample::MeanAndSd;
use crate::text::{Message, Outcome};

pub const PARAMETERS: [Parameter; 2] = [Parameter::Mu, Parameter::Sigma];
const LEVEL: f64 = 0.95;

pub struct Summary<'a> {
    pub posteriors: Posteriors<'a>,
    pub fits: Vec<Fit>,
}

pub struct Fit {
    pub series: SeriesId,
    pub pen: Pen,
    pub estimate: Estimate,
    /// From the truth, in μ and σ together. NaN where that is unknown.
    pub distance: f64,
}

/// An estimate's part for μ, or else for σ.
pub fn part(estimate: Estimate, parameter: Parameter) -> MeanAndSd {
    match parameter {
        Parameter::Mu => MeanAndSd { mean: estimate.mu, sd: estimate.mu_sd },
        _ => MeanAndSd { mean: estimate.sigma, sd: estimate.sigma_sd },
    }
}

pub fn name(parameter: Parameter) -> Message {
    msg!(format!("parameter.{parameter}"))
}

pub fn full_plan(cx: &Context) -> Outcome<ChainPlan> {
    ChainPlan::new(&cx.settings, PARAMETERS.len())
}

impl<'a> Summary<'a> {
    pub async fn new(inference: &'a Inference<'a>, plan: ChainPlan) -> Outcome<Self> {
        let cx = inference.cx;
        let posterior = inference.posterior()?;
        let mut traces = Vec::new();
        if cx.settings.shows(&GIBBS) {
            let all =
                plan.run(cx, PARAMETERS.len(), 40, |index| Box::new(inference.start_chain(posterior, index))).await;
            for (draws, parameter) in all.into_iter().zip(PARAMETERS) {
                let series = SeriesId::of(&GIBBS);
                traces.push(Trace {
                    series,
                    pen: GIBBS.pen,
                    parameter,
                    parameter_name: name(parameter),
                    draws: Rc::new(draws),
                });
            }
        }
        let posteriors = Posteriors { inference, exact: Exact::new(posterior), traces };
        let mut fits = Vec::new();
        for method in Method::shown(METHODS, &cx.settings) {
            let estimate = (method.fit.estimate)(&posteriors)?;
            let distance =
                inference.truth.map_or(f64::NAN, |truth| (estimate.mu - truth.mu).hypot(estimate.sigma - truth.sigma));
            fits.push(Fit { series: SeriesId::of(method.estimator), pen: method.estimator.pen, estimate, distance });
        }
        Ok(Self { posteriors, fits })
    }
}

pub async fn trial(cx: &Context) -> Outcome<Trial> {
    let inference = Inference::new(cx)?;
    let truth = |parameter| inference.truth.map(|truth| part(truth, parameter).mean);
    let mut trial = Trial::at_level(LEVEL);
    for Fit { series, estimate, distance, .. } in &Summary::new(&inference, full_plan(cx)?).await?.fits {
        for parameter in PARAMETERS {
            trial.estimate(series, parameter, part(*estimate, parameter).mean, truth(parameter));
        }
        trial.score(series, Statistic::Loss, distance.powi(2));
        trial.score(series, Statistic::Distance, *distance);
        if let Some(mu) = truth(Parameter::Mu) {
            trial.score(series, Measure::Of(Parameter::Mu, Statistic::Distance), (estimate.mu - mu).abs());
        }
        for parameter in PARAMETERS {
            let MeanAndSd { mean, sd } = part(*estimate, parameter);
            let interval = Interval::around(mean, normal::critical(LEVEL) * sd);
            trial.coverage(series, Measure::Of(parameter, Statistic::Coverage), interval, truth(parameter));
        }
    }
    Ok(trial)
}

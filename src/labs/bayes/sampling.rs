//! Running a sampler: where its chains start, and what they leave.

use std::rc::Rc;

use super::inference::Inference;
use super::keys::{STARTS, STEP};
use crate::estimators::bayes::Estimate;
use crate::estimators::bayes::model::Model;
use crate::estimators::bayes::simple::moments;
use crate::estimators::bayes::target::{Start, Target};
use crate::estimators::bayes::walk::{Stride, Walk};
use crate::fitting::chains::{ChainPlan, Draws, Trace};
use crate::msg;
use crate::report::SeriesId;
use crate::setting::{Estimator, Parameter};
use crate::stats::chain::Chain;
use crate::stats::random::Purpose;
use crate::stats::sample::mean;
use crate::text::Message;

/// In posterior SDs.
const FARTHEST_START: f64 = 30.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Sampler {
    Gibbs,
    Walk,
}

pub struct Run {
    /// Of μ and any σ.
    pub traces: Vec<Trace>,
    /// Each chain's μ and σ before its first iteration.
    pub starts: Vec<[f64; 2]>,
    pub proposals: Option<Proposals>,
}

/// What a random walk tried.
pub struct Proposals {
    pub mu: Draws,
    pub sigma: Draws,
    /// The share of them, after the warm-up.
    pub accepted: f64,
    /// Its SD by then.
    pub step: f64,
}

pub fn name(parameter: Parameter) -> Message {
    msg!(format!("parameter.{parameter}"))
}

/// Where the link says. Otherwise the first chain starts at T, as in the paper, and the others around it.
fn start(sampler: Sampler, inference: &Inference, exact: Estimate, chain: usize) -> Start {
    let stated = inference.cx.get(&STARTS);
    if let Some(point) = stated.chunks_exact(inference.parameters().len()).nth(chain) {
        let sigma = point.get(1).map_or(f64::NAN, |log_sigma| log_sigma.clamp(-100.0, 100.0).exp());
        return Start { around: Estimate { mu: point[0], sigma, ..Estimate::UNDEFINED }, scatter: 0.0 };
    }
    let evidence = &inference.evidence;
    let around = match (&evidence.sample, &evidence.deviations) {
        (Some(sample), _) if inference.model == Model::Laplace && evidence.mle.sigma > 0.0 => moments(sample),
        (_, Some(deviations)) => deviations.units,
        (_, None) => exact,
    };
    // Where a prior has pulled the posterior far from the data, a walk could spend more than its warm-up getting there.
    let is_out_of_reach = sampler == Sampler::Walk && (around.mu - exact.mu).abs() > FARTHEST_START * exact.mu_sd;
    Start { around: if is_out_of_reach { exact } else { around }, scatter: if chain == 0 { 0.0 } else { 3.0 } }
}

impl Sampler {
    pub fn readings(self) -> usize {
        if self == Self::Walk { Walk::READINGS } else { 2 }
    }

    /// `exact` gives a random walk its first step, before tuning.
    pub async fn run(
        self,
        estimator: &Estimator,
        inference: &Inference<'_>,
        target: Target<'_>,
        exact: Estimate,
        plan: ChainPlan,
    ) -> Run {
        let cx = inference.cx;
        let stride = match cx.get(&STEP) {
            Some(sd) => Stride { sd, tuning: 0 },
            None => Stride { sd: (2.0 * exact.mu_sd).min(2.0 * inference.unit()), tuning: plan.warmup },
        };
        let begin = |chain: usize| -> Box<dyn Chain> {
            let start = start(self, inference, exact, chain);
            let rng = cx.streams.fast(Purpose::Chain, chain);
            if self == Self::Walk { Box::new(Walk::new(target, start, stride, rng)) } else { target.gibbs(start, rng) }
        };
        let start_of = |chain: usize| {
            let mut readings = vec![0.0; self.readings()];
            begin(chain).read(&mut readings);
            [readings[0], readings[1]]
        };
        let mut readings = plan.run(cx, self.readings(), 40, begin).await;
        let proposals = <[Draws; 3]>::try_from(readings.split_off(2)).ok().map(|[mu, sigma, step]| {
            let taken: Vec<f64> =
                mu.pooled().iter().zip(readings[0].pooled()).map(|(&tried, drawn)| f64::from(tried == drawn)).collect();
            Proposals { accepted: mean(&taken), step: mean(&step.pooled()), mu, sigma }
        });
        let trace = |(draws, &parameter): (Draws, &Parameter)| Trace {
            series: SeriesId::of(estimator),
            pen: estimator.pen,
            parameter,
            parameter_name: name(parameter),
            draws: Rc::new(draws),
        };
        let traces = readings.into_iter().zip(inference.parameters()).map(trace).collect();
        Run { traces, starts: (0..plan.chains).map(start_of).collect(), proposals }
    }
}

//! Running a sampler: where its chains start, and what they leave.

use std::rc::Rc;

use super::inference::Inference;
use super::keys::{STARTS, STEP};
use super::models::ModelParameter;
use crate::estimators::bayes::target::{Start, Target};
use crate::estimators::bayes::walk::{StepSize, Walk, WalkReadings};
use crate::fitting::chains::{ChainPlan, Draws, Trace};
use crate::report::SeriesId;
use crate::setting::Estimator;
use crate::stats::chain::Chain;
use crate::stats::random::Purpose;
use crate::stats::sample::{MeanAndSd, mean, means_of};

/// The distance is in posterior SDs.
const FARTHEST_START: f64 = 30.0;
/// A start on a linked scale is kept so far from overflow.
const GREATEST_LINKED: f64 = 100.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Sampler {
    Gibbs,
    Walk,
}

pub struct SamplerRun {
    /// There is one trace for each parameter.
    pub traces: Vec<Trace>,
    /// Each chain's parameters before its first iteration.
    pub starts: Vec<Vec<f64>>,
    pub proposals: Option<Proposals>,
}

/// What a random walk tried.
pub struct Proposals {
    /// The draws for each parameter.
    pub values: Vec<Draws>,
    /// 1 for each that was accepted, and otherwise 0.
    pub outcomes: Draws,
    /// The share that was accepted, after the warm-up.
    pub accepted: f64,
    /// The SD of a step by then.
    pub step: f64,
}

/// A chain starts where the link says. Otherwise the first starts at the model's first guess, and the others around it.
fn start(sampler: Sampler, inference: &Inference, posterior: &[MeanAndSd], chain: usize) -> Start {
    let parameters = inference.parameters();
    if let Some(stated) = inference.cx.get(&STARTS).chunks_exact(parameters.len()).nth(chain) {
        let unlinked =
            |place: usize| parameters[place].link.backward(stated[place].clamp(-GREATEST_LINKED, GREATEST_LINKED));
        return Start {
            around: [stated[0]].into_iter().chain((1..stated.len()).map(unlinked)).collect(),
            scatter: 0.0,
        };
    }
    // Where a prior has pulled the posterior far from the data, a walk could spend more than its warm-up getting there.
    let is_out_of_reach = |guess: &[f64]| {
        sampler == Sampler::Walk && (guess[0] - posterior[0].mean).abs() > FARTHEST_START * posterior[0].sd
    };
    let guess = inference.evidence.likelihood.first_guess().filter(|guess| !is_out_of_reach(guess));
    Start { around: guess.unwrap_or_else(|| means_of(posterior)), scatter: if chain == 0 { 0.0 } else { 3.0 } }
}

impl Sampler {
    /// How many numbers a chain keeps of each iteration.
    pub fn readings(self, parameters: usize) -> usize {
        if self == Self::Walk { Walk::readings(parameters) } else { parameters }
    }

    /// The `posterior`'s SD gives a random walk its first step, before tuning.
    pub async fn run(
        self,
        estimator: &Estimator,
        inference: &Inference<'_>,
        target: &dyn Target<'_>,
        posterior: &[MeanAndSd],
        plan: ChainPlan,
    ) -> SamplerRun {
        let (cx, parameters) = (inference.cx, inference.parameters());
        let step = match cx.get(&STEP) {
            Some(sd) => StepSize { sd, tuning: 0 },
            None => StepSize { sd: (2.0 * posterior[0].sd).min(2.0 * inference.unit()), tuning: plan.warmup },
        };
        let begin = |chain: usize| -> Box<dyn Chain> {
            let start = start(self, inference, posterior, chain);
            let rng = cx.streams.fast(Purpose::Chain, chain);
            if self == Self::Walk { Box::new(Walk::new(target, &start, step, rng)) } else { target.gibbs(&start, rng) }
        };
        let start_of = |chain: usize| {
            let mut readings = vec![0.0; self.readings(parameters.len())];
            begin(chain).read(&mut readings);
            readings[..parameters.len()].to_vec()
        };
        let readings = plan.run(cx, self.readings(parameters.len()), 40, begin).await;
        let (draws, proposals) = match self {
            Self::Gibbs => (readings, None),
            Self::Walk => {
                let WalkReadings { parameters, proposals, accepted, step } = WalkReadings::of(readings);
                let (share, step) = (mean(&accepted.pooled()), mean(&step.pooled()));
                (parameters, Some(Proposals { values: proposals, outcomes: accepted, accepted: share, step }))
            }
        };
        let trace = |(draws, parameter): (Draws, &ModelParameter)| Trace {
            series: SeriesId::of(estimator),
            pen: estimator.pen,
            parameter: parameter.id,
            parameter_name: parameter.name(),
            draws: Rc::new(draws),
        };
        let traces = draws.into_iter().zip(parameters).map(trace).collect();
        SamplerRun { traces, starts: (0..plan.chains).map(start_of).collect(), proposals }
    }
}

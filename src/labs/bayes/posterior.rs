//! The scene's posterior. Its marginals and predictions are worked out when they are first wanted.

use std::cell::OnceCell;

use super::inference::Inference;
use super::keys::{LEVEL, STARTS};
use super::sampling::{Sampler, Sampling};
use crate::estimators::bayes::marginal::Marginal;
use crate::estimators::bayes::predictive::Predictive;
use crate::estimators::bayes::target::{PosteriorSummary, Start, Target};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::sample::{MeanAndSd, means_of};
use crate::text::Outcome;

/// The distance is in posterior SDs.
const FARTHEST_START: f64 = 30.0;
/// A start on a linked scale is kept so far from overflow.
const GREATEST_LINKED: f64 = 100.0;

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

pub struct Posterior<'a> {
    pub inference: &'a Inference<'a>,
    pub target: Box<dyn Target<'a> + 'a>,
    summary: Box<dyn PosteriorSummary + 'a>,
    /// The mean and SD of each parameter.
    pub estimate: Vec<MeanAndSd>,
    marginals: Vec<OnceCell<Option<Marginal>>>,
    predictive: OnceCell<Option<Predictive>>,
}

impl<'a> Posterior<'a> {
    pub fn new(inference: &'a Inference<'a>) -> Outcome<Self> {
        let target = inference.target()?;
        let summary = target.summary(&Start { around: means_of(&inference.available.mle), scatter: 0.0 });
        let estimate: Vec<MeanAndSd> = match inference.evidence.sample {
            Some(_) => summary.means_and_sds(),
            // A vague prior may have no mean, which quadrature would not show.
            None => inference.priors.laws.iter().map(Law::mean_and_sd).collect(),
        };
        if !estimate[0].mean.is_finite() {
            return Err(inference.unresolved());
        }
        let marginals = estimate.iter().map(|_| OnceCell::new()).collect();
        Ok(Self { inference, target, summary, estimate, marginals, predictive: OnceCell::new() })
    }

    /// The marginal of the parameter in this place, or `None` for a posterior too narrow for floating point.
    pub fn marginal(&self, place: usize) -> Option<&Marginal> {
        self.marginals[place].get_or_init(|| self.summary.marginal(place)).as_ref()
    }

    /// Whether the credible interval holds this value. That is quicker to tell than where the interval ends.
    pub fn covers(&self, place: usize, value: f64) -> Option<bool> {
        let share = self.summary.share_below(place, value);
        share.is_finite().then(|| (share - 0.5).abs() <= self.level() / 2.0)
    }

    pub fn predictive(&self) -> Option<&Predictive> {
        let law = |values: &[f64]| self.inference.model.law(values);
        self.predictive.get_or_init(|| Some(Predictive::new(&*self.summary, self.marginal(0)?, law))).as_ref()
    }

    pub fn sampling(&self) -> Sampling<'_, 'a> {
        let inference = self.inference;
        let bulk = || {
            let ends = |p: f64| {
                (0..self.estimate.len())
                    .map(|place| self.marginal(place).map_or(f64::NAN, |own| own.quantile(p)))
                    .collect::<Vec<_>>()
            };
            let [low, high] = [0.16, 0.84].map(|p| self.target.point_of(&ends(p)));
            low.into_iter()
                .zip(high)
                .map(|(low, high)| if low < high { Interval::new(low, high) } else { Interval::UNIT })
                .collect()
        };
        Sampling {
            cx: inference.cx,
            target: &*self.target,
            parameters: inference.parameters().iter().map(|parameter| (parameter.id, parameter.name())).collect(),
            start: Box::new(move |sampler, chain| start(sampler, inference, &self.estimate, chain)),
            bulk: Box::new(bulk),
            first_step: (2.0 * self.estimate[0].sd).min(2.0 * inference.unit()),
            cost: 40,
        }
    }

    pub fn level(&self) -> f64 {
        self.inference.cx.get(&LEVEL)
    }
}

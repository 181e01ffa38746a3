//! The scene's posterior. Its marginals and predictions are worked out when they are first wanted.

use std::cell::OnceCell;

use super::inference::Inference;
use super::keys::LEVEL;
use crate::estimators::bayes::marginal::Marginal;
use crate::estimators::bayes::predictive::Predictive;
use crate::estimators::bayes::target::{PosteriorSummary, Start, Target};
use crate::stats::law::Law;
use crate::stats::sample::{MeanAndSd, means_of};
use crate::text::Outcome;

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

    pub fn predictive(&self) -> Option<&Predictive> {
        let law = |values: &[f64]| self.inference.model.law(values);
        self.predictive.get_or_init(|| Some(Predictive::new(&*self.summary, self.marginal(0)?, law))).as_ref()
    }

    pub fn level(&self) -> f64 {
        self.inference.cx.get(&LEVEL)
    }
}

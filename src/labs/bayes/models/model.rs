//! How a model computes. It must have a law, estimates without a prior, and default priors; the rest is optional.

use super::Description;
use crate::estimators::bayes::check::Feature;
use crate::estimators::bayes::general::{Coordinate, GeneralPosterior, log_likelihood};
use crate::estimators::bayes::model::StandardModel;
use crate::estimators::bayes::target::Target;
use crate::fitting::{Truth, laws};
use crate::labs::bayes::evidence::Evidence;
use crate::setting::{Settings, Units};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::random::Streams;
use crate::stats::sample::{MeanAndSd, Sample, means_of};
use crate::text::{Outcome, digits_to_resolve, rounded};

/// Lists of values, estimates and priors have one entry for each parameter.
pub trait Model: Sync {
    fn description(&self) -> &'static Description;

    /// The law of one observation.
    fn law(&self, values: &[f64]) -> Law;

    /// The parameters of a law that is one of this model's.
    fn values_of(&self, law: &Law) -> Option<Vec<f64>>;

    /// The estimates, with large-sample standard errors.
    fn maximum_likelihood(&self, sample: &Sample) -> Vec<MeanAndSd>;

    /// Vague ones, scaled to the data.
    fn default_priors(&self, mle: &[MeanAndSd]) -> Vec<Law>;

    /// A model with closed forms overrides this. `usual` gives the units where the sample is too small to.
    fn likelihood(&'static self, sample: Option<&Sample>, usual: &[MeanAndSd]) -> Box<dyn Likelihood> {
        let best = means_of(&sample.map_or(usual.to_vec(), |sample| self.maximum_likelihood(sample)));
        let (description, unit) = (self.description(), self.unit(usual));
        Box::new(GeneralLikelihood {
            description,
            unit,
            law: Box::new(|values| self.law(values)),
            sample: sample.cloned(),
            best,
        })
    }

    /// For linear Bayes and the test of the law's shape, which only these have.
    fn standard(&self) -> Option<StandardModel> {
        None
    }

    /// Where it ranks when the lab chooses a model, from 0 for the first. `None` if it does not suit the sample.
    fn preference(&self, _sample: &Sample) -> Option<u8> {
        None
    }

    fn allows(&self, _value: f64) -> bool {
        true
    }

    /// The law that data are generated from.
    fn truth(&self, settings: &Settings, streams: Streams) -> Outcome<Truth> {
        laws::chosen_law(settings, streams)
    }

    /// The values of the first parameter that lie within `z` standard errors of the `mle` from n observations.
    fn plausible(&self, mle: &[MeanAndSd], _n: f64, z: f64) -> Interval {
        Interval::around(mle[0].mean, z * mle[0].sd)
    }

    /// This is about the SD of one observation.
    fn unit(&self, mle: &[MeanAndSd]) -> f64 {
        self.description().scale_in(mle).unwrap_or(1.0)
    }

    /// The units for the sliders of a prior of the first parameter that has this SD.
    fn slider_units(&self, mle: &[MeanAndSd], prior_sd: f64) -> Units {
        // A step must be small beside the prior's own spread, but the slider must still reach past the data's.
        let reach = (2.0 * prior_sd).max(mle[0].sd / 2.0).min(self.unit(mle));
        Units { reach, ..Units::new(mle[0].mean, self.unit(mle)) }
    }

    /// Priors for the first few parameters that are worth as much as the data, so that dragging them pulls the estimates.
    fn tight_priors(&self, Evidence { mle, weights, .. }: &Evidence) -> Vec<Law> {
        let MeanAndSd { mean, sd } = mle[0];
        let of_location = Law::Normal { mean: rounded(mean, digits_to_resolve(mean, sd)), sd: rounded(sd, 3) };
        let shape = weights.total().clamp(5.0, 1e6);
        let of_scale = |sigma: f64| Law::InverseGamma { shape, scale: rounded((shape - 1.0) * sigma, 3) };
        std::iter::once(of_location).chain(self.description().scale_in(mle).map(of_scale)).collect()
    }

    /// What the model most often gets wrong, for the predictive check.
    fn telling_feature(&self, _evidence: &Evidence) -> Feature {
        Feature::Farthest
    }

    fn code(&self, _mle: &[MeanAndSd]) -> Option<ModelCode> {
        None
    }
}

/// What a model keeps of a sample.
pub trait Likelihood {
    /// The likelihood of one parameter, as a share of the maximum, with the others at their best.
    fn relative(&self, parameter: usize, value: f64) -> f64;

    /// Returns `None` for priors that cannot be resolved on the scale of the data.
    fn posterior(&self, priors: &[Law]) -> Option<Box<dyn Target<'_> + '_>>;

    /// Where the first chain starts. With `None` it starts at the posterior mean.
    fn first_guess(&self) -> Option<Vec<f64>>;

    /// Returns `None` unless the posterior is of the prior's own family.
    fn conjugate_update(&self, _prior: &Law) -> Option<ConjugateUpdate> {
        None
    }
}

/// The posterior's two parameters are the prior's plus the data's.
pub struct ConjugateUpdate {
    /// The family as a link names it.
    pub family: &'static str,
    pub prior: [f64; 2],
    pub data: [f64; 2],
}

/// A model in R and in JAGS.
pub struct ModelCode {
    /// R code that leaves the maximum likelihood estimate in `estimate`.
    pub maximum_likelihood: &'static str,
    /// The law of `x[i]` in JAGS.
    pub law: &'static str,
    /// Minus the weighted log-likelihood, shifted so that it is positive. R and JAGS read it alike.
    pub misfit: String,
}

struct GeneralLikelihood {
    description: &'static Description,
    unit: f64,
    law: Box<LawOfValues>,
    sample: Option<Sample>,
    best: Vec<f64>,
}

type LawOfValues = dyn Fn(&[f64]) -> Law;

impl Likelihood for GeneralLikelihood {
    /// The others stay at their maximum likelihood estimates.
    fn relative(&self, parameter: usize, value: f64) -> f64 {
        let mut moved = self.best.clone();
        moved[parameter] = value;
        let at =
            |values: &[f64]| self.sample.as_ref().map_or(0.0, |sample| log_likelihood(&(self.law)(values), sample));
        (at(&moved) - at(&self.best)).exp()
    }

    fn posterior(&self, priors: &[Law]) -> Option<Box<dyn Target<'_> + '_>> {
        // Only a parameter without bounds is in the data's units.
        let coordinate = |(parameter, prior): (&super::ModelParameter, &Law)| Coordinate {
            prior: prior.clone(),
            link: parameter.link,
            unit: if parameter.range == Interval::UNBOUNDED { self.unit } else { 1.0 },
        };
        let coordinates = self.description.parameters.iter().zip(priors).map(coordinate).collect();
        Some(Box::new(GeneralPosterior { coordinates, law: &self.law, sample: self.sample.as_ref() }))
    }

    fn first_guess(&self) -> Option<Vec<f64>> {
        Some(self.best.clone())
    }
}

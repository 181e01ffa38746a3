//! The Bernoulli and the Poisson model, whose one parameter is their mean μ.

use super::{ConjugateUpdate, Description, Likelihood, MU, Model, ModelCode, ModelParameter};
use crate::data::keys::{generating, is_generated};
use crate::estimators::bayes::Estimate;
use crate::estimators::bayes::check::Feature;
use crate::estimators::bayes::choice::suits;
use crate::estimators::bayes::marginal::Link;
use crate::estimators::bayes::model::StandardModel;
use crate::estimators::bayes::rate::Rate;
use crate::estimators::bayes::target::Target;
use crate::fitting::Truth;
use crate::labs::bayes::evidence::Evidence;
use crate::labs::bayes::keys::is_model;
use crate::labs::bayes::methods::{EXACT, LINEAR};
use crate::script::r_number;
use crate::setting::{DataKind, Key, Quantity, Settings, Units};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::random::Streams;
use crate::stats::sample::{MeanAndSd, Sample};
use crate::text::{Outcome, rounded};

static CHANCE: Key<f64> = generating(Key::number("chance", "0.3", Quantity::real(0.0, 1.0).within(0.0, 1.0)))
    .when(|settings| is_generated(settings) && is_model(settings, &BERNOULLI));
static RATE: Key<f64> = generating(Key::number("rate", "3", Quantity::positive(0.1, 100.0).within(0.0, 1e9)))
    .when(|settings| is_generated(settings) && is_model(settings, &POISSON));

pub static BERNOULLI: Description = Description {
    id: "bernoulli",
    parameters: &[ModelParameter {
        letter: "bernoulli:parameter.mu",
        range: Interval::UNIT,
        link: Link::Logit,
        prior_families: &["uniform", "beta"],
        ..MU
    }],
    data_kind: DataKind::Answers,
    estimators: &[&LINEAR, &EXACT],
    settings: &[&CHANCE.setting],
    measures: &[],
};
pub static POISSON: Description = Description {
    id: "poisson",
    parameters: &[ModelParameter {
        letter: "poisson:parameter.mu",
        range: Interval::new(0.0, f64::INFINITY),
        link: Link::Log,
        prior_families: &["uniform", "gamma"],
        ..MU
    }],
    data_kind: DataKind::Counts,
    estimators: &[&LINEAR, &EXACT],
    settings: &[&RATE.setting],
    measures: &[],
};

pub static BERNOULLI_MODEL: CountModel = CountModel {
    description: &BERNOULLI,
    standard: StandardModel::Bernoulli,
    preference: 0,
    true_mean: &CHANCE,
    default_prior: |_| Law::Beta { a: 1.0, b: 1.0 },
    tight_prior: |n, sum| Law::Beta { a: pseudo_count(sum), b: pseudo_count(n - sum) },
    unit: |_| 0.5,
    slider_middle: |_| 0.5,
    // Weighted rows are in no telling order.
    feature: |evidence| if evidence.weights.kind().is_none() { Feature::Switches } else { Feature::Mean },
    log_likelihood: |mean, mu| log_ratio(mean, mu) + log_ratio(1.0 - mean, 1.0 - mu),
    jags_law: "dbern(mu)",
    misfit: |_| "1 - inprod(weight, x) * log(mu) - inprod(weight, 1 - x) * log(1 - mu)".to_owned(),
};
pub static POISSON_MODEL: CountModel = CountModel {
    description: &POISSON,
    standard: StandardModel::Poisson,
    preference: 1,
    true_mean: &RATE,
    default_prior: |mean| Law::Gamma { shape: 1.0, rate: 0.1 / mean.max(1.0) },
    tight_prior: |n, sum| Law::Gamma {
        shape: pseudo_count(sum),
        rate: rounded(pseudo_count(sum) * n / (sum + 1.0), 3),
    },
    unit: |mean| mean.max(1.0).sqrt(),
    slider_middle: |mean| mean + 2.0 * mean.max(1.0).sqrt(),
    feature: |_| Feature::Sd,
    log_likelihood: |mean, mu| log_ratio(mean, mu) + mean - mu,
    jags_law: "dpois(mu)",
    misfit: |mean| format!("1 + sum(weight) * mu - inprod(weight, x) * log(mu / {})", r_number(mean.max(1e-9))),
};

/// A model of counts. Its functions of one number are given the data's mean.
pub struct CountModel {
    description: &'static Description,
    standard: StandardModel,
    preference: u8,
    true_mean: &'static Key<f64>,
    default_prior: fn(f64) -> Law,
    /// Makes a prior from the number of observations and their sum.
    tight_prior: fn(f64, f64) -> Law,
    unit: fn(f64) -> f64,
    slider_middle: fn(f64) -> f64,
    feature: fn(&Evidence) -> Feature,
    /// Takes the data's mean and μ. The result is for one observation, and is 0 at its maximum.
    log_likelihood: fn(f64, f64) -> f64,
    jags_law: &'static str,
    misfit: fn(f64) -> String,
}

struct CountLikelihood {
    model: &'static CountModel,
    n: f64,
    mean: f64,
}

fn pseudo_count(count: f64) -> f64 {
    rounded((count + 1.0).min(1e9), 3)
}

fn log_ratio(observed: f64, expected: f64) -> f64 {
    if observed > 0.0 { observed * (expected / observed).ln() } else { 0.0 }
}

impl Model for CountModel {
    fn description(&self) -> &'static Description {
        self.description
    }

    fn law(&self, values: &[f64]) -> Law {
        self.standard.law(values[0], f64::NAN)
    }

    fn values_of(&self, law: &Law) -> Option<Vec<f64>> {
        Some(vec![self.standard.parameters_of(law)?.mu])
    }

    fn maximum_likelihood(&self, sample: &Sample) -> Vec<MeanAndSd> {
        self.standard.maximum_likelihood(sample).parts(1)
    }

    fn default_priors(&self, mle: &[MeanAndSd]) -> Vec<Law> {
        vec![(self.default_prior)(mle[0].mean)]
    }

    fn likelihood(&'static self, sample: Option<&Sample>, _: &[MeanAndSd]) -> Box<dyn Likelihood> {
        Box::new(CountLikelihood {
            model: self,
            n: sample.map_or(0.0, Sample::size),
            mean: sample.map_or(0.0, |own| own.mean),
        })
    }

    fn standard(&self) -> Option<StandardModel> {
        Some(self.standard)
    }

    fn preference(&self, sample: &Sample) -> Option<u8> {
        suits(self.standard, sample).then_some(self.preference)
    }

    fn allows(&self, value: f64) -> bool {
        self.standard.allows(value)
    }

    fn truth(&self, settings: &Settings, _: Streams) -> Outcome<Truth> {
        Ok(Truth::of(self.law(&[settings.get(self.true_mean)])))
    }

    fn plausible(&self, mle: &[MeanAndSd], n: f64, z: f64) -> Interval {
        self.standard.plausible(Estimate { mu: mle[0].mean, ..Estimate::UNDEFINED }, n, z)
    }

    fn unit(&self, mle: &[MeanAndSd]) -> f64 {
        (self.unit)(mle[0].mean)
    }

    fn slider_units(&self, mle: &[MeanAndSd], _: f64) -> Units {
        let middle = (self.slider_middle)(mle[0].mean);
        Units { reach: middle / 6.0, ..Units::new(middle, middle) }
    }

    fn tight_priors(&self, evidence: &Evidence) -> Vec<Law> {
        vec![(self.tight_prior)(evidence.size(), evidence.size() * evidence.mle[0].mean)]
    }

    fn telling_feature(&self, evidence: &Evidence) -> Feature {
        (self.feature)(evidence)
    }

    fn code(&self, mle: &[MeanAndSd]) -> Option<ModelCode> {
        Some(ModelCode {
            maximum_likelihood: "estimate <- average(x)",
            law: self.jags_law,
            misfit: (self.misfit)(mle[0].mean),
        })
    }
}

impl Likelihood for CountLikelihood {
    fn relative(&self, _: usize, mu: f64) -> f64 {
        (self.n * (self.model.log_likelihood)(self.mean, mu)).exp()
    }

    fn posterior(&self, priors: &[Law]) -> Option<Box<dyn Target<'_> + '_>> {
        Some(Box::new(Rate::new(self.model.standard, &priors[0], self.n, self.mean * self.n)?))
    }

    fn first_guess(&self) -> Option<Vec<f64>> {
        None
    }

    fn conjugate_update(&self, prior: &Law) -> Option<ConjugateUpdate> {
        let sum = self.mean * self.n;
        let of_beta = |a, b| ConjugateUpdate { family: "beta", prior: [a, b], data: [sum, self.n - sum] };
        match (self.model.standard, prior) {
            (StandardModel::Bernoulli, &Law::Beta { a, b }) => Some(of_beta(a, b)),
            (StandardModel::Bernoulli, Law::Uniform { .. }) if prior.support() == Interval::UNIT => {
                Some(of_beta(1.0, 1.0))
            }
            (StandardModel::Poisson, &Law::Gamma { shape, rate }) => {
                Some(ConjugateUpdate { family: "gamma", prior: [shape, rate], data: [sum, self.n] })
            }
            _ => None,
        }
    }
}

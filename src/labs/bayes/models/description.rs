//! What the page needs to know of a model.

use crate::estimators::bayes::marginal::Link;
use crate::labs::bayes::keys::{MU_PRIOR, SIGMA_PRIOR};
use crate::msg;
use crate::setting::{DataKind, Estimator, Measure, Parameter, Setting};
use crate::stats::interval::Interval;
use crate::stats::sample::MeanAndSd;
use crate::text::Message;

pub struct Description {
    /// The model's word in a link and in the catalogue.
    pub id: &'static str,
    /// The first is the one that questions ask about and that groups are compared by.
    pub parameters: &'static [ModelParameter],
    pub data_kind: DataKind,
    /// The estimators that the model offers besides the samplers and maximum likelihood.
    pub estimators: &'static [&'static Estimator],
    /// The settings that only this model has.
    pub settings: &'static [&'static Setting],
    /// What a study can measure of its parameters beyond μ and σ.
    pub measures: &'static [Measure],
}

#[derive(Clone, Copy)]
pub struct ModelParameter {
    pub id: Parameter,
    /// The catalogue has its letter under this key.
    pub letter: &'static str,
    pub range: Interval,
    /// The link maps the range onto the whole line.
    pub link: Link,
    /// The setting that states its prior.
    pub prior: &'static Setting,
    /// The families of that setting which suit it.
    pub prior_families: &'static [&'static str],
}

pub const MU: ModelParameter = ModelParameter {
    id: Parameter::Mu,
    letter: "parameter.mu",
    range: Interval::UNBOUNDED,
    link: Link::Identity,
    prior: &MU_PRIOR.setting,
    prior_families: &["normal", "uniform", "flat"],
};

pub const SIGMA: ModelParameter = ModelParameter {
    id: Parameter::Sigma,
    letter: "parameter.sigma",
    range: Interval::new(0.0, f64::INFINITY),
    link: Link::Log,
    prior: &SIGMA_PRIOR.setting,
    prior_families: &["invgamma", "uniform", "jeffreys"],
};

impl Description {
    pub fn name(&self) -> Message {
        msg!(format!("word.model.{}", self.id))
    }

    /// Whether its values are measurements, rather than counts or answers.
    pub fn is_continuous(&self) -> bool {
        self.data_kind == DataKind::Sample
    }

    pub fn place_of(&self, parameter: Parameter) -> Option<usize> {
        self.parameters.iter().position(|other| other.id == parameter)
    }

    /// The estimated σ, if the model has one.
    pub fn scale_in(&self, estimate: &[MeanAndSd]) -> Option<f64> {
        Some(estimate[self.place_of(Parameter::Sigma)?].mean)
    }

    pub fn undefined_estimate(&self) -> Vec<MeanAndSd> {
        vec![MeanAndSd { mean: f64::NAN, sd: f64::NAN }; self.parameters.len()]
    }
}

impl ModelParameter {
    pub fn name(&self) -> Message {
        msg!(self.letter)
    }
}

//! The Laplace and the normal model, which have a location μ and a scale σ.

use super::{Description, Likelihood, MU, Model, ModelCode, SIGMA};
use crate::estimators::bayes::Estimate;
use crate::estimators::bayes::choice::suits;
use crate::estimators::bayes::model::StandardModel;
use crate::estimators::bayes::posterior::{Deviations, Posterior};
use crate::estimators::bayes::simple::moments;
use crate::estimators::bayes::target::Target;
use crate::labs::bayes::methods::{EMPIRICAL, EXACT, LINEAR, MOMENTS};
use crate::script::r_number;
use crate::setting::DataKind;
use crate::stats::law::Law;
use crate::stats::sample::{MeanAndSd, Sample, means_of};

pub static LAPLACE: Description = Description {
    id: "laplace",
    parameters: &[MU, SIGMA],
    data_kind: DataKind::Sample,
    // Under the other models, the moments give the maximum likelihood estimate.
    estimators: &[&LINEAR, &EXACT, &MOMENTS, &EMPIRICAL],
    settings: &[],
    measures: &[],
};
pub static NORMAL: Description = Description { id: "normal", estimators: &[&LINEAR, &EXACT], ..LAPLACE };

pub static LAPLACE_MODEL: LocationScale = LocationScale {
    description: &LAPLACE,
    standard: StandardModel::Laplace,
    preference: 2,
    code: |unit| ModelCode {
        maximum_likelihood: include_str!("../../../../assets/scripts/mle.R"),
        law: "ddexp(mu, 1 / sigma)",
        misfit: format!("sum(weight) * log(sigma / {unit}) + inprod(weight, abs(x - mu)) / sigma"),
    },
};
pub static NORMAL_MODEL: LocationScale = LocationScale {
    description: &NORMAL,
    standard: StandardModel::Normal,
    preference: u8::MAX,
    code: |unit| ModelCode {
        maximum_likelihood: "estimate <- c(average(x), sqrt(average((x - average(x))^2)))",
        law: "dnorm(mu, pow(sigma, -2))",
        misfit: format!("sum(weight) * log(sigma / {unit}) + inprod(weight, (x - mu)^2) / (2 * sigma^2)"),
    },
};

pub struct LocationScale {
    description: &'static Description,
    standard: StandardModel,
    preference: u8,
    /// The function is given the estimated σ.
    code: fn(String) -> ModelCode,
}

struct LocationScaleLikelihood {
    deviations: Deviations,
    first_guess: Estimate,
}

impl Model for LocationScale {
    fn description(&self) -> &'static Description {
        self.description
    }

    fn law(&self, values: &[f64]) -> Law {
        self.standard.law(values[0], values[1])
    }

    fn values_of(&self, law: &Law) -> Option<Vec<f64>> {
        Some(means_of(&self.standard.parameters_of(law)?.parts(2)))
    }

    fn maximum_likelihood(&self, sample: &Sample) -> Vec<MeanAndSd> {
        self.standard.maximum_likelihood(sample).parts(2)
    }

    fn default_priors(&self, mle: &[MeanAndSd]) -> Vec<Law> {
        let (mu, sigma) = (mle[0].mean, mle[1].mean);
        vec![Law::Normal { mean: mu, sd: 10.0 * sigma }, Law::InverseGamma { shape: 1.0, scale: sigma }]
    }

    fn likelihood(&self, sample: Option<&Sample>, usual: &[MeanAndSd]) -> Box<dyn Likelihood> {
        let usual = Estimate { mu: usual[0].mean, mu_sd: usual[0].sd, sigma: usual[1].mean, sigma_sd: usual[1].sd };
        let deviations = Deviations::of_any(self.standard, sample, usual);
        // The paper starts its chain at the moments.
        let of_paper = sample.filter(|sample| self.standard == StandardModel::Laplace && sample.min() < sample.max());
        Box::new(LocationScaleLikelihood { first_guess: of_paper.map_or(deviations.units, moments), deviations })
    }

    fn standard(&self) -> Option<StandardModel> {
        Some(self.standard)
    }

    fn preference(&self, sample: &Sample) -> Option<u8> {
        suits(self.standard, sample).then_some(self.preference)
    }

    fn code(&self, mle: &[MeanAndSd]) -> Option<ModelCode> {
        Some((self.code)(r_number(mle[1].mean)))
    }
}

impl Likelihood for LocationScaleLikelihood {
    fn relative(&self, parameter: usize, value: f64) -> f64 {
        if parameter == 0 {
            self.deviations.location_likelihood(value)
        } else {
            self.deviations.scale_likelihood(value)
        }
    }

    fn posterior(&self, priors: &[Law]) -> Option<Box<dyn Target<'_> + '_>> {
        Some(Box::new(Posterior::new(&self.deviations, &priors[0], &priors[1])?))
    }

    fn first_guess(&self) -> Option<Vec<f64>> {
        Some(vec![self.first_guess.mu, self.first_guess.sigma])
    }
}

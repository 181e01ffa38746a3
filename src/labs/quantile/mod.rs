//! The quantile-regression lab: Bayesian fits under the asymmetric Laplace likelihood, beside the classical one.

mod bootstrap;
mod figures;
mod jags;
mod keys;
mod methods;
mod notices;
mod regressor;
mod report;
mod sampling;
mod scatter;
mod script;
mod summary;
mod trial;
mod truth;

use crate::fitting::Computation;
use crate::setting::Measure::{Estimate, Of, Overall};
use crate::setting::Parameter::{self, Sigma};
use crate::setting::Statistic::{AdjustedCoverage, Coverage, Mcse, Mse, SandwichCoverage, Sd, SquaredBias, Variance};
use crate::setting::{Export, Lab};
use crate::{data, study};

const INTERCEPT: Parameter = Parameter::Coefficient(0);
const SLOPE: Parameter = Parameter::Coefficient(1);

pub static LAB: Lab = Lab {
    id: "quantile",
    opening: "lab=quantile&data=engel&show=gibbs,classical",
    on_given_data: "",
    roles: data::keys::REGRESSION,
    settings: &[keys::ALL, data::keys::COMMON, study::keys::COMMON],
    presets: keys::PRESETS,
    estimators: methods::ESTIMATORS,
    measures: &[Of(SLOPE, Mse), Estimate(SLOPE), Of(SLOPE, Sd), Of(SLOPE, Coverage), Of(SLOPE, AdjustedCoverage)],
    other_measures: &[&[
        Of(SLOPE, SquaredBias),
        Of(SLOPE, Variance),
        Of(SLOPE, Mcse),
        Of(SLOPE, SandwichCoverage),
        Estimate(INTERCEPT),
        Of(INTERCEPT, Sd),
        Of(INTERCEPT, Mcse),
        Of(INTERCEPT, Mse),
        Of(INTERCEPT, Coverage),
        Of(INTERCEPT, AdjustedCoverage),
        Estimate(Sigma),
        Of(Sigma, Sd),
        Of(Sigma, Mcse),
        Overall(SquaredBias),
        Overall(Variance),
    ]],
    compared: &["scatter", "process"],
    has_posteriors: true,
    exports: &[Export::R, Export::Jags, Export::Draws],
    presented_sliders: 1,
};

pub static COMPUTATION: Computation = Computation {
    lab: &LAB,
    truth: truth::truth,
    warn: notices::warn_of_leverage,
    report: |cx, report| Box::pin(report::report(cx, report)),
    trial: |cx| Box::pin(trial::trial(cx)),
    probe: |_, _| Box::pin(async { Ok(Vec::new()) }),
    export: |cx, kind| Box::pin(script::export(cx, kind)),
};

//! The quantile-regression lab: Bayesian fits under the asymmetric Laplace likelihood, beside the classical one.

mod bootstrap;
mod checked;
mod dots;
mod equal_slopes;
mod fan;
mod feature;
mod figures;
mod jags;
mod keys;
mod methods;
mod minimising;
mod naming;
mod notices;
mod prediction;
mod priors;
mod process;
mod profile;
mod regressor;
mod report;
mod residuals;
mod sampling;
mod scatter;
mod script;
mod sizing;
mod summary;
mod tables;
mod terms;
mod trial;
mod truth;

use crate::fitting::Computation;
use crate::setting::Measure::{Estimate, Of, Overall};
use crate::setting::Parameter::{self, Change, Predicted, Sigma, Versus};
use crate::setting::Statistic::{
    AdjustedCoverage, Coverage, Mcse, Mse, Rejection, SandwichCoverage, Sd, SquaredBias, Variance,
};
use crate::setting::{DataKind, Export, Lab};
use crate::{data, study};

const INTERCEPT: Parameter = Parameter::Coefficient(0);
const SLOPE: Parameter = Parameter::Coefficient(1);

pub static LAB: Lab = Lab {
    id: "quantile",
    opening: "lab=quantile&data=engel&show=gibbs,classical",
    first_lesson: "first-quantile",
    on_given_data: "",
    on_each_table: "",
    roles: data::keys::REGRESSION,
    data_kind: |_| DataKind::Sample,
    settings: &[keys::ALL, data::keys::COMMON, study::keys::COMMON],
    presets: keys::PRESETS,
    estimators: methods::ESTIMATORS,
    offers: |_, _| true,
    measures: &[
        Of(SLOPE, Mse),
        Overall(Mse),
        Estimate(SLOPE),
        Of(SLOPE, Sd),
        Of(SLOPE, Coverage),
        Of(SLOPE, AdjustedCoverage),
    ],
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
        Overall(Rejection),
        Estimate(Predicted),
        Of(Predicted, Mse),
        Of(Predicted, AdjustedCoverage),
        Estimate(Versus),
        Of(Versus, Mse),
        Of(Versus, AdjustedCoverage),
        Estimate(Change),
        Of(Change, Mse),
        Of(Change, AdjustedCoverage),
    ]],
    compared: &["scatter", "process"],
    has_posteriors: true,
    exports: &[Export::R, Export::Jags, Export::Draws],
    presented_sliders: 1,
};

pub static COMPUTATION: Computation = Computation {
    lab: &LAB,
    truth: truth::truth,
    resolve: |_, _| Vec::new(),
    warn: report::warn,
    report: |cx, report| Box::pin(report::report(cx, report)),
    trial: |cx| Box::pin(trial::trial(cx)),
    probe: |_, _| Box::pin(async { Ok(Vec::new()) }),
    export: |cx, kind| Box::pin(script::export(cx, kind)),
};

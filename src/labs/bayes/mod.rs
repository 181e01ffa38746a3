//! The Bayes lab: linear Bayes beside the exact posterior, three samplers, and the estimators that use no prior.

mod checks;
mod evidence;
mod figures;
mod finding;
mod hints;
mod inference;
mod keys;
mod knobs;
mod marginal;
mod methods;
mod model_choice;
mod models;
mod posterior;
mod priors;
mod r_code;
mod regression;
mod report;
mod row_checks;
mod sampling;
mod script;
mod summary;
mod tables;
mod views;
mod watch;
mod watched;

use crate::fitting::Computation;
use crate::part::{Part, Regression};
use crate::setting::Measure::{Estimate, Of, Overall};
use crate::setting::Parameter::{self, Mu, Sigma};
use crate::setting::Statistic::{Accepted, Coverage, Distance, Loss, Mcse, Mse, SquaredBias, Variance};
use crate::setting::{Export, Lab, Measure};

const INTERCEPT: Parameter = Parameter::Coefficient(0);
const SLOPE: Parameter = Parameter::Coefficient(1);

pub static LAB: Lab = Lab {
    // Links have it by the name of its first model.
    id: "laplace",
    opening: "lab=laplace&show=exact,linear,gibbs&model=normal&law=normal(1,1)&mu.prior=normal(-0.2,0.5)&sigma.prior=invgamma(6,5)",
    paper_scene: "lab=laplace&show=linear,gibbs,exact,mle&law=laplace(0.6,0.8)&mu.prior=uniform(-1,1)&sigma.prior=uniform(0.5,1)",
    first_lessons: &["first-posterior", "sampling"],
    on_given_data: "",
    on_each_table: "model=auto",
    on_sample: "",
    on_terms: methods::on_terms,
    roles: keys::ROLES,
    data_kind: keys::data_kind,
    settings: models::SETTINGS,
    main_settings: &[&keys::MU_PRIOR.setting, &keys::SLOPE_PRIOR.setting],
    views: views::VIEWS,
    wording: keys::wording,
    presets: keys::PRESETS,
    estimators: methods::ESTIMATORS,
    offers: methods::offers,
    measures: &[
        Overall(Loss),
        Of(Mu, SquaredBias),
        Of(Mu, Variance),
        Of(Sigma, SquaredBias),
        Of(Sigma, Variance),
        Of(Mu, Coverage),
        Estimate(SLOPE),
        Of(SLOPE, Mse),
        Of(SLOPE, Coverage),
    ],
    other_measures: models::MEASURES,
    compared: &["marginal", "regression"],
    has_posteriors: true,
    exports: &[Export::R, Export::Jags, Export::Draws],
    presented: &[&keys::MU_PRIOR.setting, &keys::SLOPE_PRIOR.setting, &keys::SIGMA_PRIOR.setting, &keys::FIRST.setting],
};

const OTHER_MEASURES: &[Measure] = &[
    Overall(Distance),
    Of(Mu, Distance),
    Estimate(Mu),
    Of(Mu, Mse),
    Estimate(Sigma),
    Of(Sigma, Mse),
    Of(Sigma, Coverage),
    Overall(Accepted),
    Of(Mu, Mcse),
    Of(SLOPE, SquaredBias),
    Of(SLOPE, Variance),
    Estimate(INTERCEPT),
    Of(INTERCEPT, Mse),
    Of(INTERCEPT, Coverage),
];

pub static COMPUTATION: Computation = Computation {
    lab: &LAB,
    truth: priors::truth,
    resolve: model_choice::resolve,
    warn: model_choice::describe,
    report: |cx, report| match keys::has_terms(&cx.settings) {
        true => Box::pin(Regression::run(regression::report(cx, report))),
        false => Box::pin(report::report(cx, report)),
    },
    trial: |cx| match keys::has_terms(&cx.settings) {
        true => Box::pin(Regression::run(regression::trial(cx))),
        false => Box::pin(summary::trial(cx)),
    },
    probe: |_, _| Box::pin(async { Ok(Vec::new()) }),
    export: |cx, kind| match keys::has_terms(&cx.settings) {
        true => Box::pin(Regression::run(regression::export(cx, kind))),
        false => Box::pin(script::export(cx, kind)),
    },
};

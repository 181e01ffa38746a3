//! The Bayes lab: linear Bayes beside the exact posterior, two samplers, and the estimators that use no prior.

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
mod report;
mod sampling;
mod script;
mod summary;
mod tables;
mod views;
mod walk_figure;

use crate::data;
use crate::fitting::Computation;
use crate::setting::Measure::{Estimate, Of, Overall};
use crate::setting::Parameter::{Mu, Sigma};
use crate::setting::Statistic::{Accepted, Coverage, Distance, Loss, Mcse, Mse, SquaredBias, Variance};
use crate::setting::{Export, Lab, Measure};

pub static LAB: Lab = Lab {
    // Links have it by the name of its first model.
    id: "laplace",
    opening: "lab=laplace&show=exact,linear,gibbs&model=normal&law=normal(1,1)&mu.prior=normal(-0.2,0.5)&sigma.prior=invgamma(6,5)",
    paper_scene: "lab=laplace&show=linear,gibbs,exact,mle&law=laplace(0.6,0.8)&mu.prior=uniform(-1,1)&sigma.prior=uniform(0.5,1)",
    first_lesson: "first-posterior",
    on_given_data: "",
    on_each_table: "model=auto",
    on_sample: "",
    roles: data::keys::ONE_VARIABLE,
    data_kind: keys::data_kind,
    settings: models::SETTINGS,
    main_setting: Some(&keys::MU_PRIOR.setting),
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
    ],
    other_measures: models::MEASURES,
    compared: &["marginal"],
    has_posteriors: true,
    exports: &[Export::R, Export::Jags, Export::Draws],
    presented: &[&keys::MU_PRIOR.setting, &keys::SIGMA_PRIOR.setting, &keys::FIRST.setting],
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
];

pub static COMPUTATION: Computation = Computation {
    lab: &LAB,
    truth: priors::truth,
    resolve: model_choice::resolve,
    warn: model_choice::describe,
    report: |cx, report| Box::pin(report::report(cx, report)),
    trial: |cx| Box::pin(summary::trial(cx)),
    probe: |_, _| Box::pin(async { Ok(Vec::new()) }),
    export: |cx, kind| Box::pin(script::export(cx, kind)),
};

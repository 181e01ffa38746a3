//! The quantile-regression lab: Bayesian fits under the asymmetric Laplace likelihood, beside the classical one.

mod bootstrap;
mod equal_slopes;
mod fan;
mod figures;
mod finding;
mod inference;
mod jags;
mod keys;
mod methods;
mod minimising;
mod notices;
mod prediction;
mod priors;
mod process;
mod regressor;
mod report;
mod residuals;
mod sampling;
mod scatter;
mod script;
mod sizing;
mod summary;
mod tables;
mod trial;
mod truth;

use crate::data::Formula;
use crate::fitting::Computation;
use crate::part::{Inference, Part};
use crate::setting::Measure::{Estimate, Of, Overall};
use crate::setting::Parameter::{self, Change, Predicted, Sigma, Versus};
use crate::setting::Statistic::{
    AdjustedCoverage, Coverage, Mcse, Mse, Rejection, SandwichCoverage, Sd, SquaredBias, Variance,
};
use crate::setting::{DataKind, Export, Lab, Offer, View};
use crate::{data, study};

const INTERCEPT: Parameter = Parameter::Coefficient(0);
const SLOPE: Parameter = Parameter::Coefficient(1);

static VIEWS: &[View] = &[
    View::single("chains", &["trace", "draws", "acf"])
        .offered(|settings| Offer::when(methods::shows_sampler(settings))),
    View::new("coefficients", &["process", "coefficient"]),
    View::new("levels", &["level"]).offered(|_| Offer::IfDrawn),
    View::new("prediction", &["prediction", "quantile-function"])
        .offered(|settings| Offer::asked_when(data::keys::asks_prediction(settings))),
    // One coefficient of a curve says little, so a curve opens on its residuals and not on that trace.
    View::new("fit", &["residuals", "errors", "check-loss"])
        .offered(|settings| if Formula::may_have_curve(settings) { Offer::Asked } else { Offer::Yes }),
    View::single("prior", &["prior"])
        .with(keys::PRIORS)
        .offered(|settings| Offer::when(methods::shows_sampler(settings))),
];

pub static LAB: Lab = Lab {
    id: "quantile",
    opening: "lab=quantile&data=engel&show=gibbs&tau=0.1,0.25,0.5,0.75,0.9",
    paper_scene: "lab=quantile&data=generated&show=bugs,classical&tau=0.75&beta.prior=normal(0,10)&sigma.prior=fixed(1)&draws=5000&warmup=5000",
    first_lessons: &["first-quantile"],
    on_given_data: "",
    on_each_table: "",
    on_sample: "",
    on_terms: |_| Vec::new(),
    roles: data::keys::REGRESSION,
    data_kind: |_| DataKind::Sample,
    settings: &[keys::ALL, data::keys::COMMON, study::keys::COMMON],
    main_settings: &[&keys::TAUS.setting],
    views: VIEWS,
    wording: |_| "quantile",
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
    presented: &[&keys::TAUS.setting],
};

pub static COMPUTATION: Computation = Computation {
    lab: &LAB,
    truth: truth::truth,
    resolve: |_, _| Vec::new(),
    warn: report::warn,
    report: |cx, report| Box::pin(report::report(cx, report)),
    trial: |cx| Box::pin(trial::trial(cx)),
    probe: |_, _| Box::pin(async { Ok(Vec::new()) }),
    export: |cx, kind| Box::pin(Inference::run(script::export(cx, kind))),
};

//! The density lab: a density and its derivatives by the paper's estimators, the histogram and our log-spline.

mod bands;
mod binned;
mod cutoff;
mod error;
mod figures;
mod first_look;
mod histogram;
mod joint;
mod kernel;
mod keys;
mod methods;
mod panel;
mod points;
mod poly;
mod report;
mod script;
mod side_figures;
mod smoother;
mod spline;
mod summary;
mod target;
mod trial;

use self::joint::keys::{has_one_variable, has_two_variables};
use self::keys::{DERIVATIVE, Derivative};
use crate::fitting::{Computation, Pattern, Truth, answers, laws, ties};
use crate::part::{Joint, Part};
use crate::setting::Statistic::{Bandwidth, Coverage, Ise, Modes, Rejection, SquaredBias, Variance};
use crate::setting::{DataKind, Export, Lab, Measure::Overall, Offer, Roles, View};
use crate::stats::law::Law;
use crate::{data, study};

static VIEWS: &[View] = &[
    View::new("margins", &["margin"]).offered(|settings| Offer::when(has_two_variables(settings))),
    View::single("derivative", &[keys::DERIVATIVE_FIGURE]).with(&[&DERIVATIVE.setting]).offered(|settings| {
        match settings.get(&DERIVATIVE) {
            _ if has_two_variables(settings) => Offer::No,
            Derivative::Density => Offer::After(DERIVATIVE.to(Derivative::First)),
            _ => Offer::Yes,
        }
    }),
    View::single("transformed", &["transformed"]).offered(|settings| {
        Offer::when(settings.shows(&kernel::ESTIMATOR) && settings.get(&kernel::SCALE) != kernel::KernelScale::Linear)
    }),
    View::new("bandwidth", &["tradeoff", "criterion"]).offered(|settings| {
        Offer::when(
            has_one_variable(settings)
                && settings.estimators().iter().any(|&estimator| *estimator != spline::ESTIMATOR),
        )
    }),
    View::single("peaks", &["sizer"]).offered(|settings| Offer::when(has_one_variable(settings))),
    View::single("smoothness", &["smoothness"]).offered(|settings| Offer::when(settings.shows(&spline::ESTIMATOR))),
    View::single("cdf", &["cdf"]).offered(|settings| Offer::when(has_one_variable(settings))),
];

pub static LAB: Lab = Lab {
    id: "density",
    opening: "lab=density&deriv=1&law=bimodal(3,0.6,0.4)&between=2,4",
    paper_scene: "lab=density&show=kernel,poly&deriv=1&law=uniform(-1,1)&n=500",
    first_lessons: &["tour"],
    on_given_data: "show=spline&deriv=0",
    on_each_table: "",
    on_sample: "",
    on_terms: |_| Vec::new(),
    roles: Roles { second: Some(&joint::keys::WITH), ..data::keys::ONE_VARIABLE },
    data_kind: |_| DataKind::Sample,
    settings: &[keys::ALL, data::keys::COMMON, study::keys::COMMON],
    main_settings: &[],
    views: VIEWS,
    wording: |_| "density",
    presets: joint::keys::PRESETS,
    estimators: methods::ESTIMATORS,
    offers: |settings, estimator| has_two_variables(settings) == (*estimator == joint::keys::ESTIMATOR),
    measures: &[Overall(Ise), Overall(SquaredBias), Overall(Variance), Overall(Bandwidth)],
    other_measures: &[&[Overall(Coverage), Overall(Rejection), Overall(Modes)], answers::MEASURES],
    compared: &["density", "derivative", "cdf", "joint", "margin"],
    has_posteriors: false,
    exports: &[Export::R],
    presented: &[],
};

pub static COMPUTATION: Computation = Computation {
    lab: &LAB,
    truth: |settings, streams| match settings.get(&joint::keys::SHAPE).blobs() {
        Some(blobs) => Ok(Truth { law: Law::Normal { mean: 0.0, sd: 1.0 }, pattern: Pattern::Pairs(blobs) }),
        None => laws::chosen_law(settings, streams),
    },
    resolve: |_, _| Vec::new(),
    warn: |cx, report| {
        if has_one_variable(&cx.settings) {
            ties::warn(cx, report)
        }
    },
    report: |cx, report| match has_two_variables(&cx.settings) {
        true => Box::pin(Joint::run(joint::report(cx, report))),
        false => Box::pin(report::report(cx, report)),
    },
    trial: |cx| match has_two_variables(&cx.settings) {
        true => Box::pin(Joint::run(async { joint::trial(cx) })),
        false => Box::pin(trial::trial(cx)),
    },
    probe: |cx, probe| match has_two_variables(&cx.settings) {
        true => Box::pin(Joint::run(async { joint::probe(cx, probe) })),
        false => Box::pin(figures::probe(cx, probe)),
    },
    export: |cx, _| match has_two_variables(&cx.settings) {
        true => Box::pin(Joint::run(async { joint::r_script(cx) })),
        false => Box::pin(script::r(cx)),
    },
};

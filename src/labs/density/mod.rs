//! The density lab: a density and its derivatives by the paper's estimators, the histogram and our log-spline.

mod bands;
mod binned;
mod error;
mod figures;
mod first_look;
mod histogram;
mod kernel;
mod keys;
mod methods;
mod panel;
mod poly;
mod report;
mod script;
mod side_figures;
mod smoother;
mod spline;
mod summary;
mod target;
mod trial;

use self::keys::{DERIVATIVE, Derivative};
use crate::fitting::{Computation, answers, laws, ties};
use crate::setting::Statistic::{Bandwidth, Coverage, Ise, SquaredBias, Variance};
use crate::setting::{DataKind, Export, Lab, Measure::Overall, Offer, View};
use crate::{data, study};

static VIEWS: &[View] = &[
    View::single("derivative", &[keys::DERIVATIVE_FIGURE]).with(&[&DERIVATIVE.setting]).offered(|settings| {
        match settings.get(&DERIVATIVE) {
            Derivative::Density => Offer::After(DERIVATIVE.to(Derivative::First)),
            _ => Offer::Yes,
        }
    }),
    View::new("bandwidth", &["tradeoff", "criterion"]).offered(|settings| {
        Offer::when(settings.estimators().iter().any(|&estimator| *estimator != spline::ESTIMATOR))
    }),
    View::single("peaks", &["sizer"]),
    View::single("smoothness", &["smoothness"]).offered(|settings| Offer::when(settings.shows(&spline::ESTIMATOR))),
    View::single("cdf", &["cdf"]),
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
    roles: data::keys::ONE_VARIABLE,
    data_kind: |_| DataKind::Sample,
    settings: &[keys::ALL, data::keys::COMMON, study::keys::COMMON],
    main_settings: &[],
    views: VIEWS,
    wording: |_| "density",
    presets: &[],
    estimators: methods::ESTIMATORS,
    offers: |_, _| true,
    measures: &[Overall(Ise), Overall(SquaredBias), Overall(Variance), Overall(Bandwidth)],
    other_measures: &[&[Overall(Coverage)], answers::MEASURES],
    compared: &["density", "derivative", "cdf"],
    has_posteriors: false,
    exports: &[Export::R],
    presented: &[],
};

pub static COMPUTATION: Computation = Computation {
    lab: &LAB,
    truth: laws::chosen_law,
    resolve: |_, _| Vec::new(),
    warn: ties::warn,
    report: |cx, report| Box::pin(report::report(cx, report)),
    trial: |cx| Box::pin(trial::trial(cx)),
    probe: |cx, probe| Box::pin(figures::probe(cx, probe)),
    export: |cx, _| Box::pin(script::r(cx)),
};

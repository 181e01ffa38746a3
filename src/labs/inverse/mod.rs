//! The inverse-problem lab: a density as the solution of Kw = F, with and without regularisation.

mod cells;
mod equations;
mod figures;
mod keys;
mod methods;
mod report;
mod script;
mod side_figures;
mod summary;
mod tuning;

use crate::fitting::{Computation, answers, laws, ties};
use crate::setting::Statistic::{K, L1, L2, LInfinity, Lambda, SquaredBias, Variance};
use crate::setting::{Export, Lab, Measure::Overall};
use crate::{data, study};

pub static LAB: Lab = Lab {
    id: "inverse",
    opening: "lab=inverse&show=tsvd,plain&law=bimodal(3,0.6,0.4)&n=400&noise=0.0001",
    on_given_data: "",
    roles: data::keys::ONE_VARIABLE,
    settings: &[keys::ALL, data::keys::COMMON, study::keys::COMMON],
    presets: &[],
    estimators: methods::ESTIMATORS,
    measures: &[Overall(L2), Overall(L1), Overall(LInfinity), Overall(K)],
    other_measures: &[&[Overall(SquaredBias), Overall(Variance), Overall(Lambda)], answers::MEASURES],
    compared: &["density"],
    has_posteriors: false,
    exports: &[Export::R],
    presented_sliders: 2,
};

pub static COMPUTATION: Computation = Computation {
    lab: &LAB,
    truth: laws::chosen_law,
    warn: ties::warn,
    report: |cx, report| Box::pin(report::report(cx, report)),
    trial: |cx| Box::pin(async { summary::trial(cx) }),
    probe: |cx, probe| Box::pin(async { side_figures::probe(cx, probe) }),
    export: |cx, _| Box::pin(async { script::r(cx) }),
};

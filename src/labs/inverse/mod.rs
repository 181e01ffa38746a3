//! The inverse-problem lab: Kx = b with and without regularisation, for the paper's K and for others.

mod bands;
mod cells;
mod cgls;
mod dense_solver;
mod equations;
mod figures;
mod finding;
mod grid;
mod keys;
mod matrices;
mod matrix_figures;
mod methods;
mod notices;
mod pictures;
mod probe;
mod problems;
mod report;
mod rule_figures;
mod script;
mod solver;
mod spectrum_figures;
mod summary;
mod total_variation;
mod truth;
mod tuner;

use crate::data;
use crate::data::keys::is_picture;
use crate::fitting::{Computation, answers};
use crate::setting::Statistic::{K, L1, L2, LInfinity, Lambda, RelativeError, SquaredBias, Steps, Variance};
use crate::setting::{Export, Lab, Measure::Overall, Offer, View};

static VIEWS: &[View] = &[
    View::new("cells", &["cells"]).offered(|settings| Offer::when(keys::has_several_lattices(settings))),
    View::single("spectrum", &["spectrum"]),
    View::new("vectors", &["vectors", "picard", "filter", "basis", "left-basis"]),
    View::new("truncation", &["error-by-k", "risk-by-k", "gcv:k", "discrepancy:k", "upre:k", "l-curve"])
        .offered(|settings| Offer::when(settings.shows(&methods::TSVD))),
    View::new(
        "damping",
        &["error-by-lambda", "risk-by-lambda", "gcv:lambda", "discrepancy:lambda", "upre:lambda", "l-curve:lambda"],
    )
    .offered(|settings| Offer::when(settings.shows(&methods::TIKHONOV))),
    View::single("iteration", &["cgls", "bregman"])
        .offered(|settings| Offer::when(settings.shows(&methods::CGLS) || settings.shows(&methods::BREGMAN))),
    View::new(
        "problem",
        &["sharp", "point-spread", "truth", "observed", "distribution", "matrix", "resolution", "solution"],
    ),
];

pub static LAB: Lab = Lab {
    id: "inverse",
    opening: "lab=inverse&problem=blur(0.1)",
    paper_scene: "lab=inverse&show=tsvd,plain&law=bimodal(3,0.6,0.4)&n=400&noise=0.0001",
    first_lessons: &["blur"],
    on_given_data: "",
    on_each_table: "",
    on_sample: "problem=cdf",
    on_terms: |_| Vec::new(),
    roles: data::keys::ONE_VARIABLE,
    data_kind: keys::data_kind,
    settings: problems::SETTINGS,
    main_settings: &[],
    views: VIEWS,
    wording: |settings| if is_picture(settings) { "picture" } else { "inverse" },
    presets: &[],
    estimators: methods::ESTIMATORS,
    offers: methods::offers,
    measures: &[Overall(L2), Overall(L1), Overall(LInfinity), Overall(K)],
    other_measures: &[
        &[Overall(SquaredBias), Overall(Variance), Overall(Lambda), Overall(Steps), Overall(RelativeError)],
        answers::MEASURES,
    ],
    compared: &["density", "solution"],
    has_posteriors: false,
    exports: &[Export::R],
    presented: &[&problems::distribution::NOISE.setting, &keys::NOISE_LEVEL.setting, &keys::NOISE_SD.setting],
};

pub static COMPUTATION: Computation = Computation {
    lab: &LAB,
    truth: |settings, streams| problems::chosen(settings).truth(settings, streams),
    resolve: problems::picture::resolve,
    warn: |cx, report| problems::chosen(&cx.settings).warn_of_data(cx, report),
    report: |cx, report| Box::pin(report::report(cx, report)),
    trial: |cx| Box::pin(summary::trial(cx)),
    probe: |cx, probe| Box::pin(probe::probe(cx, probe)),
    export: |cx, kind| Box::pin(script::export(cx, kind)),
};

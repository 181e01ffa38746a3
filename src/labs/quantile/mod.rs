//! The quantile-regression lab: Bayesian fits under the asymmetric Laplace likelihood, beside the classical one.

mod bootstrap;
mod figures;
mod fit;
mod methods;
mod priors;
mod report;
mod script;

use fit::{Effort, Problem};

use super::chains;
use super::dataset::Line;
use super::families::{self, DEGREES, SCALE, TAU};
use super::setting::{Family, Group, Kind, Quantity, Setting};
use super::study::{self, Trial};
use super::{Context, Export, Lab, Method, Settings, Truth, source};
use crate::data::examples::EXAMPLES;
use crate::stats::diagnostics::Diagnostics;
use crate::stats::law::Law;
use crate::stats::numeric::{extent, linspace};
use crate::stats::random::{Purpose, Streams};
use crate::stats::vector::dot;
use crate::text::{Message, Outcome};

pub static LAB: Lab = Lab {
    id: "quantile",
    opening: "lab=quantile&data=engel&show=gibbs,classical",
    settings: &[SETTINGS, priors::SETTINGS, &chains::settings(methods::shows_sampler)],
    presets: &[
        ("one-tau", "tau=0.5"),
        ("fan", "tau=0.1,0.25,0.5,0.75,0.9"),
        ("paper-priors", "beta.prior=normal(0,10)&sigma.prior=fixed(1)"),
        ("scaled-priors", "beta.prior=auto&sigma.prior=auto"),
    ],
    estimators: || Method::estimators(&methods::ALL),
    measures: [
        &["b1.mse", "b1", "b1.sd", "b1.coverage", "b1.adjusted_coverage"],
        &[
            "b1.bias2",
            "b1.variance",
            "b1.mcse",
            "b1.sandwich_coverage",
            "b0",
            "b0.sd",
            "b0.mcse",
            "b0.mse",
            "b0.coverage",
            "b0.adjusted_coverage",
            "sigma",
            "sigma.sd",
            "sigma.mcse",
            "bias2",
            "variance",
        ],
    ],
    is_regression: true,
    exports: &[Export::R, Export::Jags, Export::Draws],
    truth,
    warn: report::warn,
    report: |cx, report| Box::pin(report::report(cx, report)),
    trial: |cx| Box::pin(trial(cx)),
    probe: |_, _, _| Ok(Vec::new()),
    export: |cx, kind| Box::pin(script::export(cx, kind)),
};

const ERRORS: &[Family] = &[
    Family { name: "ald", parameters: &[SCALE.named("sigma", 1.0)] },
    Family { name: "normal", parameters: &[SCALE.named("sd", 1.0)] },
    Family {
        name: "hetero",
        parameters: &[
            SCALE.named("sd-at-zero", 0.5),
            Quantity::real(0.0, 2.0).within(0.0, 1e15).named("sd-growth", 0.5),
        ],
    },
    Family { name: "t", parameters: &[DEGREES] },
];

const fn generating(setting: Setting) -> Setting {
    setting.under(Group::Source).when(Settings::is_generated)
}

const SETTINGS: &[Setting] = &[
    source::data_setting("engel"),
    generating(Setting::new("errors", "ald(1)", Kind::Family(ERRORS))),
    source::size_setting("75"),
    generating(Setting::number("intercept", "1", Quantity::real(-10.0, 10.0).within(-1e15, 1e15))).folded(),
    generating(Setting::number("slope", "2", Quantity::real(-5.0, 5.0).within(-1e15, 1e15))).folded(),
    source::column_setting("y", Kind::Column),
    source::column_setting("x", Kind::Columns),
    Setting::new("show", "gibbs,classical", Kind::Estimators).under(Group::Unlisted),
    Setting::new("tau", "0.5", Kind::Numbers(TAU, 30)),
    Setting::choice("intervals", &["adjusted", "raw"]).folded().when(methods::shows_sampler),
    Setting::number("level", "0.95", Quantity::real(0.5, 0.99).within(0.5, 0.999)).folded(),
    Setting::new("focus", "", Kind::Column).under(Group::Source).when(has_several_predictors),
    study::TRUTH,
];

fn has_several_predictors(settings: &Settings) -> bool {
    let example = EXAMPLES.iter().find(|example| example.id == settings.text("data") && settings.text("x").is_empty());
    example.map_or(settings.text("x"), |example| example.regression.1).contains(',')
}

/// Ascending, and each once.
fn taus(settings: &Settings) -> Vec<f64> {
    let mut taus = crate::stats::sample::sorted(settings.numbers("tau").unwrap_or(&[0.5]));
    taus.dedup();
    taus
}

/// The τ that the figures of one fit show, and that generated ALD errors have.
fn middle_tau(settings: &Settings) -> f64 {
    let taus = taus(settings);
    taus[taus.len() / 2]
}

fn truth(settings: &Settings, streams: Streams) -> Outcome<Truth> {
    let ald = |scale: f64| Law::Ald { location: 0.0, scale, tau: middle_tau(settings) };
    if study::draws_truth(settings) {
        let rng = &mut streams.stream(Purpose::Truth);
        let coefficient = families::law(settings, "beta.prior").ok_or_else(study::needs_stated_priors)?;
        let line = Line { intercept: coefficient.draw(rng), slope: coefficient.draw(rng), fan: 0.0 };
        let sigma = match settings.family("sigma.prior") {
            Some(("fixed", &[sigma])) => sigma,
            _ => families::law(settings, "sigma.prior").ok_or_else(study::needs_stated_priors)?.draw(rng),
        };
        return Ok(Truth { law: ald(sigma), line: Some(line) });
    }
    let (law, fan) = match settings.family("errors") {
        Some(("normal", &[sd])) => (Law::Normal { mean: 0.0, sd }, 0.0),
        Some(("hetero", &[sd, growth])) => (Law::Normal { mean: 0.0, sd }, growth / sd),
        Some(("t", &[df])) => (Law::Student { df }, 0.0),
        other => (ald(other.map_or(1.0, |family| family.1[0])), 0.0),
    };
    Ok(Truth {
        law,
        line: Some(Line { intercept: settings.number("intercept"), slope: settings.number("slope"), fan }),
    })
}

async fn trial(cx: &Context) -> Outcome<Trial> {
    let problem = Problem::new(cx)?;
    let mut trial = Trial::at_level(cx.settings.number("level"));
    let wants = |ending: &str| study::measures(&cx.settings).iter().any(|measure| measure.ends_with(ending));
    // The bootstrap and the Monte Carlo error cost more than the fit, so they are skipped unless they are tabulated.
    let needs_bootstrap =
        wants("adjusted_coverage") || (cx.settings.shows("classical") && (wants("coverage") || wants(".sd")));
    let effort = Effort { plan: Some(problem.plan()?), bootstrap: needs_bootstrap };
    let is_line = cx.data.predictors().len() == 1;
    let range =
        cx.resampled_from.as_ref().and_then(|data| extent(data.columns[0].iter().copied())).unwrap_or(Line::X_RANGE);
    let line = |coefficients: &[f64]| {
        linspace(range.0, range.1, 21).iter().map(|&x| dot(&[1.0, x], coefficients)).collect::<Vec<_>>()
    };

    for run in problem.runs(effort).await? {
        let truth = cx.data.truth.as_ref().and_then(|truth| truth.quantile_line(run.tau));
        for (index, &value) in run.coefficients.iter().enumerate() {
            let name = format!("b{index}");
            let truth = truth.map(|truth| truth[index]);
            trial.estimate(&run.key, &name, value, truth);
            trial.score(&run.key, &format!("{name}.sd"), run.sd(&run.raw, index));
            let adjusted = if needs_bootstrap { &run.adjusted[..] } else { &[] };
            for (ending, spreads) in [
                ("coverage", &run.raw[..]),
                ("adjusted_coverage", adjusted),
                ("sandwich_coverage", run.sandwich.as_slice()),
            ] {
                trial.coverage(
                    &run.key,
                    &format!("{name}.{ending}"),
                    value - truth.unwrap_or(f64::NAN),
                    run.sd(spreads, index),
                );
            }
        }
        if let Some((mean, sd)) = run.sigma {
            trial.estimate(&run.key, "sigma", mean, None);
            trial.score(&run.key, "sigma.sd", sd);
        }
        for traced in problem.traced(&run).iter().filter(|_| wants("mcse")) {
            trial.score(
                &run.key,
                &format!("{}.mcse", traced.parameter),
                Diagnostics::mcse(&traced.series.kept()).unwrap_or(f64::NAN),
            );
        }
        if is_line && run.tau == middle_tau(&cx.settings) {
            trial.curves.push((run.key, line(&run.coefficients)));
            trial.x = linspace(range.0, range.1, 21);
            trial.truth = truth.map(|truth| line(&truth));
            trial.labels = Some((Message::verbatim(&cx.data.names[0]), cx.data.label()));
        }
    }
    Ok(trial)
}

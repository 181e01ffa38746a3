//! The quantile lab's report: a short run first, and then the full one.

use super::keys::{BETA_PRIOR, BetaPrior, SIGMA_PRIOR, ScaleChoice, middle_tau};
use super::methods::{self, CONSTANT};
use super::regressor::Regressor;
use super::scatter::Scatterplot;
use super::summary::{Effort, Run, all_traces};
use super::{figures, notices};
use crate::estimators::quantile::bugs::MadeUp;
use crate::estimators::quantile::model::ScalePrior;
use crate::figure::Size;
use crate::fitting::chains::{self, Trace};
use crate::fitting::{Context, Gallery, convergence};
use crate::note;
use crate::plots::chains::{add_comparisons, add_trace};
use crate::report::{Completeness, Report, Table};
use crate::setting::{Measure, Parameter, Parametric, Statistic, Units};
use crate::stats::interval::Interval;
use crate::text::{Arg, Outcome};

/// How many rows, times coefficients, a first answer may go over. About 5 ms of Gibbs steps.
const FIRST_ANSWER: usize = 250_000;

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    let mut units = Units::of_scale(cx.data.sd);
    if let Some(BetaPrior::Normal { sd, .. }) = cx.get(&BETA_PRIOR) {
        units.reach = units.scale.min(2.0 * sd);
    }
    report.hint(&BETA_PRIOR).measured_in(units);
    let regressor = Regressor::new(cx)?;
    let plan = regressor.plan()?;
    for &tau in [0.5].iter().chain(&regressor.taus) {
        cx.pace.begin_stage(0.1 / (1 + regressor.taus.len()) as f64);
        regressor.classical(tau).await;
    }
    describe_controls(&regressor, report).await;
    notices::warn_of_leverage(cx, report);
    notices::warn_of_residuals(&regressor, report).await;

    if cx.pace.is_live() {
        let affordable = FIRST_ANSWER / (regressor.design.regression.x.len() * regressor.sampler_runs().max(1));
        // Where not even a few iterations are quick, the classical line stands in.
        let short = (affordable >= 8).then(|| plan.shortened(affordable.min(600)).unwrap_or(plan));
        let runs = regressor.runs(Effort { plan: short, bootstrap: false, share: 0.0 }).await?;
        let mut draft = report.draft(Completeness::Provisional);
        describe(&regressor, &runs, &mut draft).await;
        cx.pace.publish(&draft).await;
    }
    let runs = regressor.runs(Effort { plan: Some(plan), bootstrap: true, share: 0.95 }).await?;
    chains::keep(cx, &all_traces(&runs));
    notices::warn_of_small_constant(&regressor, &runs, report).await;
    describe(&regressor, &runs, report).await;
    Ok(())
}

async fn describe_controls(regressor: &Regressor<'_>, report: &mut Report) {
    let settings = &regressor.cx.settings;
    let tau = middle_tau(settings);
    // Measured from the median fit, so that the slider's range holds still while τ moves.
    let usual_loss = regressor.mean_loss(0.5, &*regressor.classical(0.5).await);
    let posterior = regressor.posterior(tau, &*regressor.classical(tau).await);
    let hint = report.hint(&SIGMA_PRIOR).measured_in(Units::of_scale(usual_loss));
    if let ScalePrior::InverseGamma { shape, scale } = posterior.scale_prior {
        hint.resolved_to(ScaleChoice::InverseGamma { shape, scale }.into_value());
    }
    let least = MadeUp::least_constant(tau, posterior.model.expected_sigma());
    let constant = methods::made_up(settings, &posterior.model).constant;
    report
        .hint(&CONSTANT)
        .measured_in(Units::new(least.round(), 1.0))
        .resolved_to(constant)
        .tick("least-constant", least);
}

async fn describe(regressor: &Regressor<'_>, runs: &[Run], report: &mut Report) {
    let cx = regressor.cx;
    let tau = middle_tau(&cx.settings);
    tabulate_coefficients(regressor, runs, report);
    tabulate_lines(regressor, runs, report);
    let crossings = notices::crossings(regressor, runs);
    if let Some(first) = crossings.first() {
        report.notice(note!("crossing", first.lower.estimator.name(), first.lower.tau, first.upper.tau));
    }
    report.posterior = runs.iter().find(|run| run.tau == tau).and_then(|run| figures::posterior(regressor, run));
    convergence::diagnose(cx, &all_traces(runs), report).await;

    let mut parameters = vec![Parameter::Coefficient(regressor.focus()), Parameter::Coefficient(0), Parameter::Sigma];
    parameters.dedup();
    let traces_of =
        |parameter| runs.iter().filter(|run| run.tau == tau).filter_map(|run| run.trace(parameter)).collect();
    let traces: Vec<Vec<&Trace>> = parameters.into_iter().map(traces_of).collect();
    let scatterplot = Scatterplot::new(regressor, runs).await;
    let classical = regressor.classical(tau).await;

    let mut gallery = Gallery::new(cx);
    gallery.add("scatter", |blank| scatterplot.draw(blank, &crossings));
    // The first trace stands under the lines, where it can be watched while τ is dragged.
    if let Some(first) = traces[0].first() {
        add_trace(&mut gallery, first, Size::Beneath);
    }
    figures::add_process(&mut gallery, regressor, runs);
    for (place, of_parameter) in traces.iter().enumerate() {
        for trace in of_parameter.iter().skip(usize::from(place == 0)) {
            add_trace(&mut gallery, trace, Size::Small);
        }
        add_comparisons(&mut gallery, of_parameter);
    }
    gallery.add("errors", |blank| figures::errors(blank, regressor, runs, tau, &classical));
    gallery.add("check-loss", |blank| figures::check_loss(blank, &regressor.taus));
    gallery.hang(report).await;
}

fn tabulate_coefficients(regressor: &Regressor, runs: &[Run], report: &mut Report) {
    let mut table =
        Table::new("coefficients", &["estimator", "parameter", "estimate", "sd", "adjusted", "raw", "truth"]);
    for run in runs {
        for (index, &estimate) in run.coefficients.iter().enumerate() {
            let parameter = Parameter::Coefficient(index);
            let row = run.unit_row(index);
            let sd = run.raw.sd(&row);
            let interval = run.interval(&run.adjusted, &row);
            report.record(&run.series, parameter, estimate);
            report.record(&run.series, Measure::Of(parameter, Statistic::Sd), sd);
            report.record(&run.series, Measure::Of(parameter, Statistic::Low), interval.low);
            report.record(&run.series, Measure::Of(parameter, Statistic::High), interval.high);
            let mut raw = Interval::UNDEFINED;
            if let Some(sandwich) = &run.sandwich {
                report.record(&run.series, Measure::Of(parameter, Statistic::AdjustedSd), sandwich.sd(&row));
                raw = run.interval(&run.raw, &row);
            }
            let cells = [
                regressor.name(parameter).into(),
                Arg::Measured(estimate, sd),
                sd.into(),
                Table::interval(interval, sd),
                Table::interval(raw, sd),
                run.true_coefficient(index).unwrap_or(f64::NAN).into(),
            ];
            table.add(run.estimator.pen, run.series.name(), cells);
        }
        if let Some(sigma) = run.sigma {
            report.record(&run.series, Parameter::Sigma, sigma.mean);
            report.record(&run.series, Measure::Of(Parameter::Sigma, Statistic::Sd), sigma.sd);
        }
    }
    report.tables.push(table.compact());
}

fn tabulate_lines(regressor: &Regressor, runs: &[Run], report: &mut Report) {
    let mut table = Table::new("lines", &["estimator", "tau", "below", "loss"]);
    let weights = &regressor.cx.data.weights;
    let to_mean_one = weights.observations().total() / weights.total();
    for run in runs {
        // The classical line passes through some points, which lie on neither side.
        let is_below = |&(residual, _): &(&f64, f64)| *residual < -1e-7 * regressor.design.unit;
        let below = run.residuals.iter().zip(weights.iter()).filter(is_below).map(|(_, weight)| weight).sum::<f64>()
            / weights.total();
        let loss = regressor.design.regression.weighted_loss(&run.residuals, run.tau) * to_mean_one;
        report.record(&run.series, Statistic::Below, below);
        report.record(&run.series, Statistic::Loss, loss);
        table.add(run.estimator.pen, run.estimator.name(), [run.tau, below, loss].map(Arg::from));
    }
    report.tables.push(table);
}

//! The quantile lab's numbers and notices: a short run first, and then the full one.

use super::fit::{Effort, Problem, Run};
use super::{figures, methods, middle_tau};
use crate::estimators::quantile::bugs::MadeUp;
use crate::estimators::quantile::design::Uncertain;
use crate::estimators::quantile::model::ScalePrior;
use crate::figure::Size;
use crate::labs::chains::{self, Traced};
use crate::labs::report::Table;
use crate::labs::{Context, Report};
use crate::stats::normal;
use crate::stats::numeric::{extent, linspace};
use crate::stats::vector::total_loss;
use crate::text::{Arg, Message, Outcome, show_number};
use crate::{msg, note};

/// How many rows, times coefficients, a first answer may go over. About 5 ms of Gibbs steps.
const FIRST_ANSWER: usize = 250_000;

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    report.hint("beta.prior", (0.0, cx.data.sd), "");
    let problem = Problem::new(cx)?;
    let plan = problem.plan()?;
    let tau = middle_tau(&cx.settings);
    // Measured from the median fit, so that the slider's range holds still while τ moves.
    let usual_loss = problem.mean_loss(0.5, &*problem.classical(0.5).await);
    let posterior = problem.posterior(tau, &*problem.classical(tau).await);
    let resolved = match posterior.scale_prior {
        ScalePrior::InverseGamma { shape, scale } => format!("invgamma({shape},{scale})"),
        _ => String::new(),
    };
    report.hint("sigma.prior", (0.0, usual_loss), resolved);
    let least = MadeUp::least_constant(tau, posterior.model.expected_sigma());
    report.hint("bugs.c", (least.round(), 1.0), methods::made_up(&cx.settings, &posterior.model).constant).marks =
        vec![("least-constant".to_owned(), least)];
    warn(cx, report);
    warn_of_residuals(&problem, report).await;
    if let Some(&tau) = problem.taus.iter().find(|&&tau| problem.is_extreme(tau) && problem.sampler_runs() > 0) {
        report.notice(note!("extreme-quantile", tau, (cx.data.values().len() as f64 * tau.min(1.0 - tau)).round()));
    }

    let mut first = Report { is_provisional: true, ..report.clone() };
    if cx.pace.is_live {
        let affordable = FIRST_ANSWER / (problem.design.regression.x.len() * problem.sampler_runs().max(1));
        // Where not even a few iterations are quick, the classical line stands in.
        let short = (affordable >= 8).then(|| plan.shortened(affordable.min(600)).unwrap_or(plan));
        describe(&problem, &problem.runs(Effort { plan: short, bootstrap: false }).await?, &mut first).await;
        cx.pace.publish(&first).await;
    }
    let runs = problem.runs(Effort { plan: Some(plan), bootstrap: true }).await?;
    warn_of_small_constant(&problem, &runs, report).await;
    describe(&problem, &runs, report).await;
    Ok(())
}

/// Points as the editor numbers them, each with the values that `columns` hold for it.
fn points(rows: &[usize], columns: &[Vec<f64>]) -> Option<Message> {
    let values = |row: usize| columns.iter().map(|column| show_number(column[row], 4)).collect::<Vec<_>>().join(", ");
    let named = rows.iter().take(5).map(|&row| msg!("point", row + 1, values(row)));
    Message::list(named.chain((rows.len() > 5).then(|| msg!("more", rows.len() - 5))))
}

pub fn warn(cx: &Context, report: &mut Report) {
    let Ok(problem) = Problem::new(cx) else { return };
    if let Some(points) = points(&problem.design.rows_of_extreme_leverage(), cx.data.predictors()) {
        report.notice(note!("leverage", points));
    }
}

async fn warn_of_residuals(problem: &Problem<'_>, report: &mut Report) {
    let columns = &problem.cx.data.columns;
    for &tau in &problem.taus {
        let classical = problem.classical(tau).await;
        if let Some(tie) = problem.tie(&classical) {
            report.notice(note!("ties.line", tau, tie.rows));
        }
        let fence = problem.fence(&classical).filter(|_| problem.sampler_runs() > 0);
        if let Some(points) = fence.and_then(|fence| points(&fence.rows_beyond, &columns[columns.len() - 1..])) {
            report.notice(note!("wild-response", points));
        }
    }
}

async fn warn_of_small_constant(problem: &Problem<'_>, runs: &[Run], report: &mut Report) {
    let Some(constant) = problem.cx.settings.given("bugs.c") else { return };
    for run in runs.iter().filter(|run| run.estimator.id == methods::BUGS.estimator.id) {
        let model = problem.posterior(run.tau, &*problem.classical(run.tau).await).model;
        let drawn = run.series.get(model.size()).and_then(|sigma| extent(sigma.pooled()));
        let least = MadeUp::least_constant(run.tau, drawn.map_or(model.expected_sigma(), |sigma| sigma.0));
        if constant < least {
            report.notice(note!("small-constant", constant, least).offer(msg!("fix.reset"), &[("bugs.c", "auto")]));
        }
    }
}

async fn describe(problem: &Problem<'_>, runs: &[Run], report: &mut Report) {
    let cx = problem.cx;
    let tau = middle_tau(&problem.cx.settings);
    tabulate(problem, runs, report);
    let crossings = crossings(problem, runs);
    if let Some(&(lower, upper)) = crossings.first() {
        report.notice(note!("crossing", lower.estimator.name(), lower.tau, upper.tau));
    }
    report.figures.push(figures::scatter(problem, runs, &crossings).await);

    let traced: Vec<Vec<Traced>> = runs.iter().map(|run| problem.traced(run)).collect();
    let mut of_chains = Vec::new();
    for parameter in [problem.focus(), 0, cx.data.columns.len()].into_iter().skip(usize::from(problem.focus() == 0)) {
        let shown =
            traced.iter().zip(runs).filter(|(_, run)| run.tau == tau).filter_map(|(traced, _)| traced.get(parameter));
        of_chains.extend(chains::figures(&shown.collect::<Vec<_>>()));
    }
    // The first trace stands under the lines, where it can be watched while τ is dragged.
    report.figures.extend(of_chains.drain(..of_chains.len().min(1)).map(|trace| trace.sized(Size::Beneath)));
    let traced: Vec<Traced> = traced.into_iter().flatten().collect();
    if !traced.is_empty() {
        chains::diagnose(cx, &traced, report).await;
    }

    let grid = linspace(0.05, 0.95, 19);
    let sketch = async {
        let mut fits = Vec::new();
        for &tau in &grid {
            fits.push(problem.sketch(tau).await);
        }
        fits
    };
    // A provisional report does not wait for the fits at every τ.
    let key = format!("process {:?}", cx.streams);
    let process: Option<std::rc::Rc<Vec<Vec<f64>>>> =
        if report.is_provisional { cx.data.memo.peek(&key) } else { Some(cx.remember(&key, report, sketch).await) };
    report.figures.extend(process.map(|fits| figures::process(problem, runs, &grid, &fits)));
    report.figures.extend(of_chains);
    let sigma = runs.iter().filter(|run| run.tau == tau).find_map(|run| run.sigma);
    let classical = problem.classical(tau).await;
    report.figures.extend([
        figures::errors(problem, tau, &classical, sigma.map(|sigma| sigma.0)),
        figures::check_loss(&problem.taus),
    ]);
}

fn tabulate(problem: &Problem, runs: &[Run], report: &mut Report) {
    let cx = problem.cx;
    let critical = normal::critical(problem.cx.settings.number("level"));
    let mut coefficients =
        Table::new("coefficients", &["estimator", "parameter", "estimate", "sd", "adjusted", "raw", "truth"]);
    let mut lines = Table::new("lines", &["estimator", "tau", "below", "loss"]);
    let undefined = || Arg::from(f64::NAN);
    for run in runs {
        let truth =
            cx.data.truth.as_ref().filter(|_| run.tau.is_finite()).and_then(|truth| truth.quantile_line(run.tau));
        let mut value = |name: &str, value: f64| report.value(format!("{}.{name}", run.key), value);
        for (index, &estimate) in run.coefficients.iter().enumerate() {
            let (key, name) = problem.parameter(index);
            let sd = run.sd(&run.raw, index);
            let ends = |spreads: &[Uncertain]| {
                let sd = run.sd(spreads, index);
                [estimate - critical * sd, estimate + critical * sd]
            };
            let interval = |[low, high]: [f64; 2]| {
                if low.is_finite() {
                    msg!("interval", Arg::Measured(low, sd), Arg::Measured(high, sd)).into()
                } else {
                    undefined()
                }
            };
            value(&key, estimate);
            value(&format!("{key}.sd"), sd);
            ["low", "high"]
                .into_iter()
                .zip(ends(&run.adjusted))
                .for_each(|(end, at)| value(&format!("{key}.{end}"), at));
            run.sandwich
                .iter()
                .for_each(|sandwich| value(&format!("{key}.adjusted_sd"), sandwich.coefficient(index).1));
            let raw = if run.sandwich.is_some() { interval(ends(&run.raw)) } else { undefined() };
            let truth = truth.map_or(f64::NAN, |truth| truth[index]);
            let cells = vec![
                run.name.clone().into(),
                name.into(),
                Arg::Measured(estimate, sd),
                sd.into(),
                interval(ends(&run.adjusted)),
                raw,
                truth.into(),
            ];
            coefficients.add(Some(run.estimator.pen), cells);
        }
        if let Some((mean, sd)) = run.sigma {
            value("sigma", mean);
            value("sigma.sd", sd);
        }
        // The classical line passes through some points, which lie on neither side.
        let below = run.residuals.iter().filter(|&&r| r < -1e-7 * problem.design.unit).count() as f64
            / run.residuals.len() as f64;
        let loss = total_loss(&run.residuals, run.tau);
        value("below", below);
        value("loss", loss);
        lines
            .add(Some(run.estimator.pen), vec![run.estimator.name().into(), run.tau.into(), below.into(), loss.into()]);
    }
    report.tables.extend([coefficients.compact(), lines]);
}

/// The pairs of an estimator's neighbouring lines in which the lower τ lies higher at some row of the data.
fn crossings<'r>(problem: &Problem, runs: &'r [Run]) -> Vec<(&'r Run, &'r Run)> {
    let next = |run: &Run| runs.iter().find(|other| other.estimator.id == run.estimator.id && other.tau > run.tau);
    let cross = |(lower, upper): &(&Run, &Run)| {
        lower.residuals.iter().zip(&upper.residuals).any(|(a, b)| b - a > 1e-6 * problem.design.unit)
    };
    runs.iter().filter_map(|run| Some((run, next(run)?))).filter(cross).collect()
}

//! The quantile lab's figures.

use nalgebra::DVector;

use super::fit::{Problem, Run, widest};
use super::{methods, priors};
use crate::data::edit::MOST_POINTS;
use crate::estimators::quantile::design::Uncertain;
use crate::estimators::quantile::model::ScalePrior;
use crate::figure::{Figure, Ink, Mark, Pen, Shape, Size};
use crate::labs::pictures;
use crate::msg;
use crate::stats::law::{self, Law};
use crate::stats::normal;
use crate::stats::numeric::{extent, linspace, thin};
use crate::stats::sample::{Sample, sorted};
use crate::stats::vector::dot;
use crate::text::Message;

const MOST_DOTS: usize = 1500;

/// A fan is coloured by τ, and its estimators differ by dash.
fn pen(problem: &Problem, estimator: Pen, tau: f64) -> Pen {
    if problem.taus.len() > 1 && tau.is_finite() { Pen { ink: Ink::Ramp(tau as f32), ..estimator } } else { estimator }
}

fn interval<'r>(problem: &Problem, run: &'r Run) -> &'r [Uncertain] {
    if problem.cx.settings.text("intervals") == "raw" { &run.raw } else { &run.adjusted }
}

/// The response against the predictor in focus, with any others held at their means.
pub async fn scatter(problem: &Problem<'_>, runs: &[Run], crossings: &[(&Run, &Run)]) -> Figure {
    let data = &problem.cx.data;
    let focus = problem.focus();
    let row = |x: f64| -> Vec<f64> {
        let predictors =
            problem.design.spreads.iter().zip(1..).map(|(spread, index)| if index == focus { x } else { spread.0 });
        std::iter::once(1.0).chain(predictors).collect()
    };
    let raw = |coordinates: &DVector<f64>| problem.design.basis.raw(coordinates);
    // Taken from the median fit, so that the points hold still while τ moves.
    let median = raw(&*problem.classical(0.5).await);
    let point = |i: f64| {
        let i = i.round() as usize;
        let others =
            data.predictors().iter().zip(&problem.design.spreads).zip(1..).filter(|(_, index)| *index != focus);
        let explained: f64 = others.map(|((column, spread), index)| median[index] * (column[i] - spread.0)).sum();
        (if focus == 0 { (i + 1) as f64 } else { data.columns[focus - 1][i] }, data.values()[i] - explained)
    };
    let n = data.values().len();
    let (x, y): (Vec<f64>, Vec<f64>) = linspace(0.0, (n - 1) as f64, n.min(MOST_DOTS)).into_iter().map(point).unzip();

    let x_label = if focus == 0 { msg!("axis.row") } else { Message::verbatim(&data.names[focus - 1]) };
    let y_label = if data.predictors().len() > 1 { msg!("axis.partial", data.label()) } else { data.label() };
    let mut figure = Figure::new("scatter", x_label, y_label).sized(Size::Main);
    figure.editable = (data.predictors().len() == 1 && n <= MOST_POINTS).then_some(0);
    figure.add(
        Mark::points(&x, &y, Pen::DATA.width(if n > 500 { 2.0 } else { 3.2 }).opacity(0.6)).named(msg!("series.data")),
    );
    figure.fit();
    let (from, to) = extent(x).unwrap_or_default();
    let grid = linspace(from, to, 40);
    let ends = [from, to];
    for &tau in &problem.taus {
        let truth = data.truth.as_ref().and_then(|truth| truth.quantile_line(tau));
        figure.marks.extend(
            truth.map(|line| Mark::function(&ends, |x| line[0] + line[1] * x, Pen::TRUTH).named(msg!("series.truth"))),
        );
        if !runs.iter().any(|run| run.tau == tau) && methods::shows_sampler(&problem.cx.settings) {
            let line = raw(&*problem.classical(tau).await);
            let classical = &methods::CLASSICAL.estimator;
            figure.add(
                Mark::function(&ends, |x| dot(&row(x), line.as_slice()), pen(problem, classical.pen, tau))
                    .named(classical.name()),
            );
        }
    }
    let level = problem.cx.settings.number("level");
    let leader = runs.first().map(|run| run.estimator.id);
    let (leading, others): (Vec<&Run>, Vec<&Run>) = runs.iter().partition(|run| Some(run.estimator.id) == leader);
    for run in leading.into_iter().chain(others) {
        let pen = pen(problem, run.estimator.pen, run.tau);
        let leads = Some(run.estimator.id) == leader;
        // More bands than these would only hide each other.
        if leads && problem.taus.len() <= 5 {
            let limits = grid.iter().map(|&x| (run.at(&row(x)), widest(interval(problem, run), &row(x))));
            let (low, high) = limits
                .map(|(centre, sd)| (centre - normal::critical(level) * sd, centre + normal::critical(level) * sd))
                .unzip();
            figure.add(Mark::band(&grid, low, high, pen).named(msg!("series.pointwise", 100.0 * level)));
        }
        let name = if leads && problem.taus.len() > 1 { msg!("series.tau", run.tau) } else { run.estimator.name() };
        figure.add(Mark::function(&ends, |x| run.at(&row(x)), pen).named(name));
    }
    let meeting = |(lower, upper): &(&Run, &Run)| {
        let [left, right] = ends.map(|x| upper.at(&row(x)) - lower.at(&row(x)));
        let x = from + (to - from) * left / (left - right);
        (left * right < 0.0).then(|| (x, lower.at(&row(x))))
    };
    let (x, y): (Vec<f64>, Vec<f64>) = crossings.iter().filter_map(meeting).unzip();
    figure
        .marks
        .extend((!x.is_empty()).then(|| {
            Mark::points(&x, &y, Pen::new(Ink::Alert).width(6.0).opacity(0.8)).named(msg!("series.crossing"))
        }));
    figure
}

/// The coefficient in focus against τ. `fits` are classical, at the τ of `grid`.
pub fn process(problem: &Problem, runs: &[Run], grid: &[f64], fits: &[Vec<f64>]) -> Figure {
    let focus = problem.focus();
    let critical = normal::critical(problem.cx.settings.number("level"));
    let name = problem.parameter(focus).1;
    let classical = &methods::CLASSICAL.estimator;
    let mut figure = Figure::new("process", msg!("column.tau"), name.clone()).of(name).over((0.0, 1.0));
    if let Some(truth) = &problem.cx.data.truth {
        figure.add(
            Mark::function(grid, |tau| truth.quantile_line(tau).map_or(f64::NAN, |line| line[focus]), Pen::TRUTH)
                .named(msg!("series.truth")),
        );
    }
    let least_squares = problem.design.least_squares_fit().coefficient(focus).0;
    let ols = &methods::LEAST_SQUARES.estimator;
    figure.add(Mark::horizontal(least_squares, ols.pen.width(1.6)).named(ols.name()));
    figure.add(
        Mark::line(grid, &fits.iter().map(|fit| fit[focus]).collect::<Vec<_>>(), classical.pen.width(2.0))
            .named(classical.name()),
    );
    for run in runs.iter().filter(|run| !run.series.is_empty() || problem.sampler_runs() == 0) {
        let centre = run.coefficients[focus];
        let sd = run.sd(interval(problem, run), focus);
        let whisker =
            Shape::Whiskers { x: vec![run.tau], low: vec![centre - critical * sd], high: vec![centre + critical * sd] };
        figure.add(Mark::new(whisker, run.estimator.pen.width(1.8)));
        figure.add(
            Mark::points(&[run.tau], &[run.coefficients[focus]], run.estimator.pen.width(4.0))
                .named(run.estimator.name()),
        );
    }
    figure.fit();
    if problem.taus.len() == 1 { figure.dragging("tau") } else { figure }
}

/// The working likelihood beside the residuals that it stands for.
pub fn errors(problem: &Problem, tau: f64, classical: &DVector<f64>, posterior_sigma: Option<f64>) -> Figure {
    let residuals = thin(&problem.design.regression.residuals(classical.as_slice()), 5000);
    let residuals = Sample::new(&residuals.iter().map(|r| r * problem.design.unit).collect::<Vec<_>>());
    let mean_loss = problem.mean_loss(tau, classical);
    let scale = match priors::scale(problem.cx, mean_loss) {
        ScalePrior::Fixed(sigma) => sigma,
        _ => posterior_sigma.unwrap_or(mean_loss),
    };
    let law = Law::Ald { location: 0.0, scale, tau };
    let (low, high) = residuals.bulk();
    let view = (low - 0.15 * (high - low), high + 0.15 * (high - low));
    let mut figure = Figure::new("errors", msg!("axis.error"), msg!("axis.derivative.0")).of(tau).over(view);
    if !problem.design.is_perfect {
        figure.add(
            Mark::new(
                Shape::Tiles(pictures::histogram(&residuals, residuals.size(), view, pictures::UNBOUNDED, None).1),
                Pen::DATA.opacity(0.2),
            )
            .named(msg!("series.residuals")),
        );
        figure.add(
            Mark::function(&sorted(&[linspace(view.0, view.1, 150), vec![0.0]].concat()), |u| law.pdf(u), Pen::STRONG)
                .named(msg!("family.ald")),
        );
    }
    Figure { roams: true, ..figure.fitted() }
}

pub fn check_loss(taus: &[f64]) -> Figure {
    let mut figure = Figure::new("check-loss", msg!("axis.error"), msg!("axis.loss")).over((-1.0, 1.0));
    figure.y.range = (0.0, 1.0);
    for tau in thin(taus, 5) {
        let pen = Pen::new(Ink::Ramp(tau as f32));
        figure.add(Mark::function(&[-1.0, 0.0, 1.0], |u| law::check_loss(u, tau), pen).named(msg!("series.tau", tau)));
    }
    figure
}

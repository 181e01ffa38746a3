//! The quantile lab's smaller figures.

use nalgebra::DVector;

use super::keys::{INTERVALS, LEVEL, SIGMA_PRIOR, ScaleChoice, TAUS};
use super::methods::{CLASSICAL, LEAST_SQUARES};
use super::regressor::Regressor;
use super::summary::Run;
use crate::figure::{Figure, Ink, Mark, Pen, Scale, Shape};
use crate::fitting::Gallery;
use crate::plots::histogram::Histogram;
use crate::report::{Curve, Posterior};
use crate::setting::Parameter;
use crate::stats::interval::Interval;
use crate::stats::law::{self, Law};
use crate::stats::normal;
use crate::stats::numeric::{linspace, thin};
use crate::stats::random::Streams;
use crate::stats::sample::{Sample, sorted};
use crate::{msg, question};

question! {
    /// The classical coefficients at each τ of [`process_taus`].
    struct Process { streams: Streams } -> Vec<Vec<f64>>
}

fn process_taus() -> Vec<f64> {
    linspace(0.05, 0.95, 19)
}

/// The coefficient in focus against τ.
pub fn add_process<'a>(gallery: &mut Gallery<'a>, regressor: &'a Regressor, runs: &'a [Run]) {
    let sketches = async {
        let mut fits = Vec::new();
        for tau in process_taus() {
            fits.push(regressor.sketch(tau).await);
        }
        fits
    };
    let question = Process { streams: regressor.cx.streams };
    gallery.add_from("process", question, sketches, |blank, fits| Some(process(blank, regressor, runs, &fits)));
}

fn process(blank: Figure, regressor: &Regressor, runs: &[Run], fits: &[Vec<f64>]) -> Figure {
    let focus = regressor.focus();
    let taus = process_taus();
    let name = regressor.name(Parameter::Coefficient(focus));
    let mut figure = blank.labelled(msg!("column.tau"), name.clone()).of(name).over(Interval::UNIT);
    if let Some(truth) = &regressor.cx.data.truth {
        let at = |tau| truth.quantile_line(tau).map_or(f64::NAN, |line| line[focus]);
        figure.add(Mark::function(&taus, at, Pen::TRUTH).named(msg!("series.truth")));
    }
    let least_squares = regressor.raw(&regressor.design.least_squares)[focus];
    figure.add(Mark::horizontal(least_squares, LEAST_SQUARES.pen.width(1.6)).named(LEAST_SQUARES.name()));
    let classical: Vec<f64> = fits.iter().map(|fit| fit[focus]).collect();
    figure.add(Mark::line(&taus, &classical, CLASSICAL.pen.width(2.0)).named(CLASSICAL.name()));
    for run in runs.iter().filter(|run| !run.traces.is_empty() || regressor.sampler_runs() == 0) {
        let pen = run.estimator.pen;
        let interval = run.interval(run.spread(regressor.cx.get(&INTERVALS)), &run.unit_row(focus));
        figure.add(Mark::whiskers(&[run.tau], &[interval], pen.width(1.8)));
        figure.add(Mark::points(&[run.tau], &[run.coefficients[focus]], pen.width(4.0)).named(run.estimator.name()));
    }
    figure.fit();
    if regressor.taus.len() == 1 { figure.dragging(TAUS.key) } else { figure }
}

/// Of a group's coefficient in focus: the normal law that has the run's own interval. The sampler's raw draws would be
/// too sure of themselves wherever the working likelihood is wrong.
pub fn posterior(regressor: &Regressor, run: &Run) -> Option<Posterior> {
    let Regressor { cx, .. } = regressor;
    let focus = regressor.focus();
    let interval = run.interval(run.spread(cx.get(&INTERVALS)), &run.unit_row(focus));
    let sd = interval.width() / (2.0 * normal::critical(cx.get(&LEVEL)));
    let law = Law::Normal { mean: run.coefficients[focus], sd };
    let x = (cx.split_from.is_some() && sd > 0.0)
        .then(|| Interval::around(run.coefficients[focus], 6.0 * sd).points(301))?;
    let y = x.iter().map(|&x| law.pdf(x)).collect();
    let parameter = Parameter::Coefficient(focus);
    Some(Posterior {
        parameter,
        name: msg!("series.at-tau", regressor.name(parameter), run.tau),
        density: Curve { x, y },
    })
}

/// The working likelihood beside the residuals that it stands for.
pub fn errors(blank: Figure, regressor: &Regressor, runs: &[Run], tau: f64, classical: &DVector<f64>) -> Figure {
    let all = regressor.residuals(classical);
    let rows = thin(&(0..all.len()).collect::<Vec<_>>(), 5000);
    let residuals = Sample::weighted(&thin(&all, 5000), &regressor.cx.data.weights.select(&rows));
    let estimated = runs.iter().filter(|run| run.tau == tau).find_map(|run| run.sigma);
    let scale = match regressor.cx.get(&SIGMA_PRIOR) {
        Some(ScaleChoice::Fixed { sigma }) => sigma,
        _ => estimated.map_or_else(|| regressor.mean_loss(tau, classical), |sigma| sigma.mean),
    };
    let law = Law::Ald { location: 0.0, scale, tau };
    let view = residuals.bulk().padded(0.15);
    let mut figure = blank.labelled(msg!("axis.error"), msg!("axis.derivative.0")).of(tau).over(view);
    if !regressor.design.is_perfect {
        let histogram =
            Histogram::new(&residuals, residuals.size(), Scale::or_unit(view, false), Interval::UNBOUNDED, None);
        let grid = sorted(&[view.points(150), vec![0.0]].concat());
        figure.add(Mark::new(Shape::Tiles(histogram.bars), Pen::DATA.opacity(0.2)).named(msg!("series.residuals")));
        figure.add(Mark::function(&grid, |u| law.pdf(u), Pen::STRONG).named(msg!("family.ald")));
    }
    figure.roaming().fitted()
}

pub fn check_loss(blank: Figure, taus: &[f64]) -> Figure {
    let mut figure = blank.labelled(msg!("axis.error"), msg!("axis.loss")).over(Interval::new(-1.0, 1.0));
    figure.y.range = Interval::UNIT;
    for tau in thin(taus, 5) {
        let pen = Pen::new(Ink::Ramp(tau as f32));
        figure.add(Mark::function(&[-1.0, 0.0, 1.0], |u| law::check_loss(u, tau), pen).named(msg!("series.tau", tau)));
    }
    figure
}

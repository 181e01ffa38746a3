//! The coefficients against τ: the one in focus, and all of them in a grid.

use super::keys::{INTERVALS, LEVEL, TAUS};
use super::methods::{CLASSICAL, LEAST_SQUARES};
use super::regressor::Regressor;
use super::summary::FitAtTau;
use crate::data::Formula;
use crate::figure::{Figure, Mark, Style};
use crate::fitting::Gallery;
use crate::setting::Parameter;
use crate::stats::interval::Interval;
use crate::stats::numeric::midpoints;
use crate::stats::random::Streams;
use crate::{cache_key, msg};

cache_key! {
    /// The classical coefficients at each τ of the [`ladder`].
    struct Process { formula: Formula, streams: Streams } -> Vec<Vec<f64>>
}

pub fn ladder() -> Vec<f64> {
    midpoints(0.0, 1.0, 25)
}

/// A figure that is drawn from the classical coefficients at each τ of the [`ladder`].
pub fn add_from<'a>(
    gallery: &mut Gallery<'a>,
    regressor: &'a Regressor,
    id: &str,
    draw: impl FnOnce(Figure, &[Vec<f64>]) -> Figure + 'a,
) {
    let sketches = async {
        let mut fits = Vec::new();
        for tau in ladder() {
            fits.push(regressor.sketch(tau).await);
        }
        fits
    };
    let key = Process { formula: regressor.formula(), streams: regressor.cx.streams };
    gallery.add_from(id, key, sketches, |blank, fits| draw(blank, &fits));
}

pub fn add_slope<'a>(gallery: &mut Gallery<'a>, regressor: &'a Regressor, runs: &'a [FitAtTau]) {
    add_from(gallery, regressor, "process", move |blank, fits| {
        let figure = draw(blank, regressor, runs, fits, regressor.covariates().slope_in_focus());
        if regressor.taus.len() == 1 { figure.dragging(TAUS.key) } else { figure }
    });
}

pub fn add_grid<'a>(gallery: &mut Gallery<'a>, regressor: &'a Regressor, runs: &'a [FitAtTau]) {
    if regressor.terms.coefficients() > 1 {
        for index in 0..regressor.terms.coefficients() {
            add_from(
                gallery,
                regressor,
                &format!("coefficient:{}", Parameter::Coefficient(index)),
                move |blank, fits| Figure {
                    is_duplicate: index == regressor.covariates().slope_in_focus(),
                    ..draw(blank, regressor, runs, fits, index)
                },
            );
        }
    }
}

fn draw(blank: Figure, regressor: &Regressor, runs: &[FitAtTau], fits: &[Vec<f64>], index: usize) -> Figure {
    // The outermost rest on so few rows that they would flatten the picture.
    let inner = 1..fits.len() - 1;
    let taus = &ladder()[inner.clone()];
    let name = regressor.covariates().name(Parameter::Coefficient(index));
    let mut figure = blank.labelled(msg!("column.tau"), name.clone()).of(name).over(Interval::UNIT);
    if regressor.true_coefficients(0.5).is_some() {
        let at = |tau| regressor.true_coefficients(tau).map_or(f64::NAN, |line| line[index]);
        figure.add(Mark::function(taus, at, Style::TRUTH).named(msg!("series.truth")));
    }
    let least_squares = regressor.least_squares();
    let row = least_squares.unit_row(index);
    let band = Mark::band(
        &[0.0, 1.0],
        &[least_squares.interval(&least_squares.raw, &row); 2],
        Style::estimate(LEAST_SQUARES.pen),
    );
    figure.add(band.named_quietly(msg!("column.interval", 100.0 * regressor.cx.get(&LEVEL))));
    figure.add(
        Mark::horizontal(least_squares.coefficients[index], Style::estimate(LEAST_SQUARES.pen.width(1.6)))
            .named(LEAST_SQUARES.name()),
    );
    let classical: Vec<f64> = fits[inner].iter().map(|fit| fit[index]).collect();
    figure.add(Mark::line(taus, &classical, Style::estimate(CLASSICAL.pen.width(2.0))).named(CLASSICAL.name()));
    for run in runs.iter().filter(|run| !run.traces.is_empty() || regressor.sampler_runs() == 0) {
        let pen = run.estimator.pen;
        let interval = run.coefficient_interval(run.spread(regressor.cx.get(&INTERVALS)), index);
        figure.add(Mark::whiskers(&[run.tau], &[interval], Style::estimate(pen.width(1.8))));
        figure.add(
            Mark::points(&[run.tau], &[run.coefficients[index]], Style::estimate(pen.width(4.0)))
                .named(run.estimator.name()),
        );
    }
    figure.fitted()
}

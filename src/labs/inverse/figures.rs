//! The inverse lab's figures of the estimates.

use super::cells::Cells;
use super::equations::Equations;
use super::keys::PROJECT;
use super::methods::{BREGMAN, PLAIN};
use super::summary::Fit;
use crate::figure::{Dash, Figure, Mark, Pen};
use crate::fitting::Context;
use crate::msg;
use crate::plots::density::fit_with_truth;
use crate::stats::interval::Interval;
use crate::stats::numeric::{cumulative, linspace, thin};

/// More points than this add nothing to a small figure.
const DETAIL: usize = 250;

pub fn view(cells: &Cells) -> Interval {
    cells.data.including_masses(cells.interval).padded(if cells.data.masses.is_empty() { 0.0 } else { 0.02 })
}

/// The unregularised solutions may run off the figure: fitting the axis to them would flatten all the others.
pub fn estimates(mut figure: Figure, cx: &Context, fits: &[Fit], cells: &Cells) -> Figure {
    let line = |fit: &Fit| Mark::line(&cells.centres, &fit.density, fit.pen).named(fit.series.name());
    let has_regularised = fits.iter().any(|fit| fit.solution.regulariser.is_some());
    let (contained, overflowing): (Vec<&Fit>, Vec<&Fit>) =
        fits.iter().partition(|fit| fit.solution.regulariser.is_some() || !has_regularised);
    let beneath = figure.marks.len();
    figure.marks.extend(contained.into_iter().map(line));
    fit_with_truth(&mut figure, cx.data.law(), 0);
    if !overflowing.is_empty() {
        let Interval { low, high } = figure.y.range;
        figure.y.range = Interval::new(if cx.get(&PROJECT) { low } else { low.min(-0.6 * high) }, 1.5 * high);
        figure.marks.splice(beneath..beneath, overflowing.into_iter().map(line));
    }
    figure
}

pub fn distribution(blank: Figure, equations: &Equations, fits: &[Fit]) -> Figure {
    let cells = equations.cells;
    let edges: Vec<f64> = thin(&cells.centres, DETAIL).iter().map(|centre| centre + cells.width / 2.0).collect();
    let mut figure = blank.labelled(equations.cx.data.label(), msg!("axis.distribution")).over(cells.interval);
    let observed = thin(&equations.system.distribution, DETAIL);
    figure.add(Mark::points(&edges, &observed, Pen::DATA.width(1.8)).named(msg!("series.observed")));
    for fit in fits {
        let fitted = thin(&cumulative(&fit.solution.shares), DETAIL);
        figure.add(Mark::line(&edges, &fitted, fit.pen.width(fit.pen.width.min(2.2))).named(fit.series.name()));
    }
    figure.fitted()
}

pub fn bregman_by_step(blank: Figure, equations: &Equations) -> Figure {
    let cells = equations.cells;
    let plain = equations.system.plain();
    let distance = |shares: &[f64]| match cells.truth {
        Some(_) => cells.distances(&cells.density(shares, false)).l2,
        None => (shares.iter().zip(&plain).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / cells.width).sqrt(),
    };
    let errors: Vec<f64> = equations.bregman_steps().map(|shares| distance(&shares)).collect();
    let steps = linspace(1.0, errors.len() as f64, errors.len());
    let y_label = msg!(if cells.truth.is_some() { "column.l2" } else { "axis.from-plain" });
    let mut figure = blank.labelled(msg!("axis.step"), y_label).counted().logarithmic(true, false);
    figure.add(Mark::horizontal(distance(&plain), Pen::GUIDE).named(PLAIN.name()));
    figure.add(Mark::line(&steps, &errors, BREGMAN.pen.dash(Dash::Solid).width(2.2)).named(BREGMAN.name()));
    figure.fitted()
}

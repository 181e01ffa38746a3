//! The inverse lab's three pictures: the truth, the data, and what is recovered.

use super::cells::Cells;
use super::equations::Equations;
use super::keys::{CGLS_STEPS, HEIGHTS, PROJECT, SIGNAL, Signal};
use super::methods::{CGLS, KERNEL};
use super::summary::Fit;
use super::{bands, problems, truth};
use crate::data::keys::is_generated;
use crate::figure::{Dash, Figure, Mark, Pen, Scale, Sketch, Style};
use crate::fitting::Context;
use crate::fitting::answers::{self, Answers};
use crate::plots::density::{Backdrop, fit_with_truth};
use crate::report::Report;
use crate::stats::interval::Interval;
use crate::stats::numeric::{extent, linspace, thin};
use crate::{msg, plots};

/// More points than this add nothing to a small figure.
const DETAIL: usize = 250;
const DRAWN_POINTS: usize = 50;

pub fn backdrop(cx: &Context, Cells { data, grid, .. }: &Cells, report: &mut Report) -> Backdrop {
    let view = data.including_masses(grid.interval).padded(if data.masses.is_empty() { 0.0 } else { 0.02 });
    Backdrop::new(cx, data, Scale::or_unit(view, false), grid.interval, report)
}

fn over_grid(blank: Figure, Equations { grid, .. }: &Equations) -> Figure {
    let mut figure = blank.labelled(grid.x_label.clone(), grid.y_label.clone()).over(grid.interval);
    figure.x.whole = grid.is_numbered;
    figure
}

/// Only the first filtered solution has its band drawn.
fn band(equations: &Equations, fits: &[Fit]) -> Option<Mark> {
    let (fit, limits) = fits.iter().find_map(|fit| Some((fit, bands::limits(equations, fit)?)))?;
    Some(Mark::band(&equations.grid.centres, &limits, Style::estimate(fit.pen)).named(msg!("series.noise-band")))
}

/// The unregularised solutions may run off the figure: fitting the axis to them would flatten all the others.
fn add_estimates(figure: &mut Figure, equations: &Equations, fits: &[Fit], fit_axes: impl FnOnce(&mut Figure)) {
    let line =
        |fit: &Fit| Mark::line(&equations.grid.centres, &fit.shown, Style::estimate(fit.pen)).named(fit.series.name());
    let has_regularised = fits.iter().any(|fit| fit.solution.regulariser.is_some());
    let (contained, overflowing): (Vec<&Fit>, Vec<&Fit>) =
        fits.iter().partition(|fit| fit.solution.regulariser.is_some() || !has_regularised);
    let beneath = figure.marks.len();
    figure.marks.extend(band(equations, fits));
    figure.marks.extend(contained.iter().copied().map(line));
    // A few unknowns are better seen as points.
    if equations.grid.count() <= 20 {
        for fit in &contained {
            figure.add(Mark::points(&equations.grid.centres, &fit.shown, Style::estimate(fit.pen.width(4.0))));
        }
    }
    fit_axes(figure);
    if overflowing.is_empty() {
        return;
    }
    let Interval { low, high } = figure.y.range;
    let is_positive = equations.cells.is_some() && equations.cx.get(&PROJECT);
    let reach = 0.5 * high.abs().max(low.abs());
    figure.y.range = Interval::new(if is_positive { low } else { low.min(-1.2 * reach) }, high + reach);
    let far = figure.y.range.padded(5.0);
    // A solution that is off the figure nearly everywhere shows as a curtain of lines, which must not hide the others.
    let faded = |fit: &Fit| match fit.shown.iter().all(|&value| far.contains(value)) {
        true => line(fit),
        false => Mark { pen: fit.pen.opacity(0.25), ..line(fit) },
    };
    figure.marks.splice(beneath..beneath, overflowing.into_iter().map(faded));
}

/// `figure` has the histogram.
pub fn density(mut figure: Figure, equations: &Equations, cells: &Cells, fits: &[Fit], answers: &[Answers]) -> Figure {
    let Equations { cx, grid, .. } = equations;
    if cells.error_sd.is_some() && !cx.settings.shows(&KERNEL) {
        let ordinary = grid.drawn(&cells.smoothed(cells.data.plugin_bandwidth(0)));
        figure.add(
            Mark::line(&grid.centres, &ordinary, Style::estimate(KERNEL.pen.dash(Dash::Short).width(1.8)))
                .named(msg!("series.ordinary")),
        );
    }
    add_estimates(&mut figure, equations, fits, |figure| fit_with_truth(figure, cx.data.law(), 0));
    if let Some(chosen) = answers::chosen(cx, answers)
        && let Some(fit) = fits.iter().find(|fit| fit.series == chosen.series)
    {
        plots::answers::add(&mut figure, cx, chosen, &grid.centres, &fit.shown);
    }
    figure.with_probe().dragging(answers::BETWEEN.key)
}

pub fn solution(blank: Figure, equations: &Equations, fits: &[Fit]) -> Figure {
    let grid = &equations.grid;
    let mut figure = over_grid(blank, equations).with_probe();
    let is_drawable = grid.truth.is_some() && is_generated(&equations.cx.settings);
    let name = msg!(if is_drawable { "series.drawable.truth" } else { "series.truth" });
    figure.marks.extend(grid.truth.as_ref().map(|truth| Mark::line(&grid.centres, truth, Style::TRUTH).named(name)));
    if problems::description(&equations.cx.settings).has_data_like_unknown {
        figure.marks.insert(0, observations(equations).named(msg!("series.blurred.data")));
    }
    add_estimates(&mut figure, equations, fits, Figure::fit);
    if is_drawable { drawable(figure.captioned(msg!("caption.solution.drawable")), equations.cx) } else { figure }
}

fn observations(equations: &Equations) -> Mark {
    let [x, y] = [&equations.rows.places[..], equations.expansion().data()].map(|values| thin(values, DETAIL));
    Mark::points(&x, &y, Style::data(Pen::MUTED.width(2.0)))
}

/// Dragging across the figure then draws the true signal.
fn drawable(figure: Figure, cx: &Context) -> Figure {
    let heights = truth::signal(&cx.settings, DRAWN_POINTS);
    Figure {
        sketch: Some(Sketch { key: HEIGHTS.key.to_owned(), heights, choosing: SIGNAL.to(Signal::Drawn) }),
        ..figure
    }
}

/// A signal can be drawn over.
pub fn truth(blank: Figure, equations: &Equations, truth: &[f64]) -> Figure {
    let Equations { cx, grid, cells, .. } = equations;
    let mut figure = over_grid(blank, equations);
    figure.add(
        Mark::line(&thin(&grid.centres, 2 * DETAIL), &thin(truth, 2 * DETAIL), Style::TRUTH.opacity(0.6))
            .named_quietly(msg!("series.truth")),
    );
    if cells.is_some() || !is_generated(&cx.settings) {
        return figure.fitted();
    }
    figure.title = msg!("figure.truth.drawable");
    figure.y.range = extent(truth.iter().copied().chain([-0.4, 1.3])).unwrap_or_default();
    drawable(figure, cx)
}

/// b, and what each solution makes of it.
pub fn data(blank: Figure, equations: &Equations, fits: &[Fit]) -> Figure {
    let Equations { grid, rows, .. } = equations;

    let mut figure = blank.labelled(rows.x_label.clone(), rows.y_label.clone()).over(rows.range);
    figure.x.whole = grid.is_numbered;
    let x = thin(&rows.places, DETAIL);
    figure.add(observations(equations).named_quietly(msg!("series.data")));
    figure.fit();
    for fit in fits {
        let fitted = thin(&equations.expansion().image(&fit.solution.values), DETAIL);
        figure.add(
            Mark::line(&x, &fitted, Style::estimate(fit.pen.width(fit.pen.width.min(1.8))))
                .named_quietly(fit.series.name()),
        );
    }
    figure
}

/// Draws an iteration's error, step by step.
pub fn course(blank: Figure, equations: &Equations, fit: &Fit) -> Figure {
    let course = &fit.solution.course;
    let steps = linspace(1.0, course.len() as f64, course.len());
    let y_label = msg!(if equations.grid.truth.is_some() { "column.l2" } else { "column.residual" });
    let mut figure = blank
        .labelled(msg!("axis.step"), y_label)
        .counted()
        .logarithmic(problems::description(&equations.cx.settings).has_power_spectrum, false);
    let pen = fit.pen.dash(Dash::Solid).width(2.2);
    figure.add(
        Mark::line(&thin(&steps, 2 * DETAIL), &thin(course, 2 * DETAIL), Style::estimate(pen)).named(fit.series.name()),
    );
    figure.fit();
    let Some(steps) = fit.solution.regulariser.filter(|_| fit.series.estimator == CGLS.id) else { return figure };
    figure.add(Mark::vertical(steps.value, Style::GUIDE.width(2.0)).named(msg!("tuning.steps", steps.value)));
    figure.dragging(CGLS_STEPS.key)
}

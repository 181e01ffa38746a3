//! A large sample takes a while to sort. Meanwhile, a Gaussian estimate that needs no sorting is something to look at.

use super::figures::{self, DENSITY_FIGURE};
use super::kernel::{self, KERNEL_BANDWIDTH, KernelScale, SCALE, SHAPE};
use super::keys::{DERIVATIVE, DERIVATIVE_FIGURE, LOG_AXIS};
use super::panel::GRID;
use super::target::declared_bounds;
use crate::estimators::density::condensed::condensed;
use crate::estimators::density::kernel::{Kernel, Shape};
use crate::figure::{Figure, Mark, Pen, Scale, Style};
use crate::fitting::Context;
use crate::plots::density::{fit_with_truth, natural_view, over_variable};
use crate::report::{Completeness, Report};
use crate::stats::interval::Interval;
use crate::stats::numeric::thin;
use crate::stats::sample::Sample;

const LEAST_VALUES: usize = 200_000;
/// The bandwidth and the view are taken from so many.
const FEW: usize = 2000;

/// Returns `None` where a first look is not needed, or would not resemble the final picture.
pub fn report(cx: &Context, chosen_view: Option<Scale>, so_far: &Report) -> Option<Report> {
    let values = cx.data.values();
    let is_plain = cx.data.frame.weight.is_none()
        && cx.settings.shows(&kernel::ESTIMATOR)
        && cx.get(&SHAPE) == Shape::Gaussian
        && cx.get(&SCALE) == KernelScale::Linear
        && !cx.get(&LOG_AXIS)
        && declared_bounds(cx) == Interval::UNBOUNDED;
    if !cx.pace.is_live() || !is_plain || values.len() < LEAST_VALUES || cx.data.is_sorted_yet() {
        return None;
    }
    let mut few = cx.data.with_sample(Sample::new(&thin(values, FEW))).ok()?;
    few.truth.clone_from(&cx.data.truth);
    let order = cx.get(&DERIVATIVE).order();
    let shrink = (FEW as f64 / values.len() as f64).powf(1.0 / (2 * order + 5) as f64);
    let h = cx.get(&KERNEL_BANDWIDTH).given().unwrap_or_else(|| shrink * few.plugin_bandwidth(order));
    let view = chosen_view.unwrap_or_else(|| Scale::or_unit(natural_view(&few), false));
    let grid = view.points(GRID);
    let tree = condensed(values, h, view.range())?;
    let curve = |order: usize| Kernel::gaussian(h).curve(&tree, order, &grid);

    let mut report = so_far.draft(Completeness::Provisional);
    let mut draw = |mut figure: Figure, order: usize| {
        figure.add(
            Mark::line(&grid, &curve(order), Style::estimate(kernel::ESTIMATOR.pen)).named(kernel::ESTIMATOR.name()),
        );
        fit_with_truth(&mut figure, cx.data.law(), order);
        report.figures.push(figure);
    };
    let mut density = over_variable(Figure::blank(DENSITY_FIGURE), &cx.data, view);
    density.add(Mark::horizontal(0.0, Style::guide(Pen::MUTED.faint(0.8))));
    draw(density, 0);
    if order > 0 {
        draw(figures::derivative(Figure::blank(DERIVATIVE_FIGURE), cx, order, view), order);
    }
    Some(report)
}

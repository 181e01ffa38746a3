//! The density lab's main figures.

use super::cutoff::CUTOFF;
use super::keys::DERIVATIVE_FIGURE;
use super::panel::{FittedCurve, Panel, PlottedBand};
use super::summary::Summary;
use super::target::Target;
use crate::figure::{Dash, Figure, Ink, Mark, Pen, Scale, Shape, Style};
use crate::fitting::answers::{self, Answers, BETWEEN};
use crate::fitting::{Context, Gallery, Overlay, Probe};
use crate::plots::density::{Backdrop, fit_with_truth, over_variable};
use crate::stats::interval::Interval;
use crate::stats::numeric::extent;
use crate::text::Outcome;
use crate::{msg, plots};

pub const DENSITY_FIGURE: &str = "density";

pub fn add<'a>(
    gallery: &mut Gallery<'a>,
    cx: &'a Context,
    target: &'a Target,
    panels: &'a [Panel],
    answers: &'a [Answers],
    backdrop: Backdrop,
    view: Scale,
) {
    gallery.add(DENSITY_FIGURE, move |blank| {
        let mut figure = with_curves(backdrop.draw(cx, blank), cx, target, &panels[0]);
        let curve_of = |first: &Answers| panels[0].curves.iter().find(|curve| curve.fit.series == first.series);
        if let Some((first, curve)) = answers::chosen(cx, answers).and_then(|first| Some((first, curve_of(first)?))) {
            plots::answers::add(&mut figure, cx, first, &curve.x, &curve.y());
        }
        let has_cutoff = panels[0].curves.iter().any(|curve| curve.fit.smoother.cutoff().is_some());
        figure.dragging(if has_cutoff { CUTOFF.key } else { BETWEEN.key })
    });
    if let Some(panel) = panels.get(1) {
        gallery.add(DERIVATIVE_FIGURE, move |blank| {
            with_curves(derivative(blank, cx, panel.order, view), cx, target, panel)
        });
    }
}

pub fn derivative(blank: Figure, cx: &Context, order: usize, view: Scale) -> Figure {
    let mut figure = over_variable(blank, &cx.data, view).of(msg!(format!("order.{order}")));
    figure.y.label = msg!(format!("axis.derivative.{order}"));
    figure.y.name = format!("derivative{order}.y");
    figure.add(Mark::horizontal(0.0, Style::guide(Pen::MUTED.faint(0.8))));
    figure
}

fn with_curves(mut figure: Figure, cx: &Context, target: &Target, panel: &Panel) -> Figure {
    for curve in &panel.curves {
        figure.add(Mark::line(&curve.x, &curve.y(), Style::estimate(curve.fit.pen)).named(curve.fit.series.name()));
    }
    fit_with_truth(&mut figure, cx.data.law(), panel.order);
    for curve in &panel.curves {
        if panel.order == 0 {
            if curve.fit.smoother.is_histogram() {
                figure.add(Mark::area(&curve.x, &curve.y(), Style::estimate(curve.fit.pen)));
            }
            figure.marks.extend(negative_part(curve, target.support));
        } else {
            figure.marks.extend(curve.fit.smoother.forced_stretches().into_iter().map(forced));
        }
    }
    for cutoff in panel.curves.iter().filter_map(|curve| curve.fit.smoother.cutoff()) {
        figure.add(
            Mark::vertical(cutoff.place, Style::guide(Pen::STRONG.dash(Dash::Long).width(1.5)))
                .named(msg!("series.cutoff")),
        );
        // The sentence gives these, and they need not lie on the curve.
        if let Some(jump) = cutoff.jump.filter(|_| panel.order == 0) {
            let heights = Shape::Points { x: vec![cutoff.place; 2], y: jump.limits.to_vec() };
            figure.add(Mark::new(heights, Style::guide(Pen::STRONG.width(4.0))).named(msg!("series.tested-heights")));
        }
    }
    for bound in target.bounds.ends() {
        if figure.x.range.contains(bound) {
            figure.add(Mark::vertical(bound, Style::GUIDE).named(msg!("series.bound")));
        }
    }
    for curve in &panel.curves {
        if let Some(PlottedBand { band, x, limits }) = &curve.band {
            let label =
                msg!(if band.is_uniform { "series.simultaneous" } else { "series.pointwise" }, 100.0 * band.level);
            make_room(&mut figure, limits);
            figure.add(Mark::band(x, limits, Style::estimate(curve.fit.pen)).named(label));
        }
    }
    figure.with_probe()
}

fn forced(stretch: Interval) -> Mark {
    Mark::new(Shape::Span(stretch), Style::guide(Pen::MUTED.dash(Dash::Short).opacity(0.16)))
        .named(msg!("series.forced"))
}

fn negative_part(curve: &FittedCurve, support: Interval) -> Option<Mark> {
    let depth: Vec<f64> = curve.y().into_iter().map(|y| if y > 0.0 { 0.0 } else { y }).collect();
    let shade = Mark::area(&curve.x, &depth, Style::backdrop(Pen::new(Ink::Alert))).named(msg!("series.negative"));
    depth.iter().any(|&y| y < -1e-6 / support.width()).then(|| shade.with_opacity(0.4))
}

/// Widens the y axis for a band, but not for its ends, where it flares and would flatten the curves.
fn make_room(figure: &mut Figure, limits: &[Interval]) {
    let defined: Vec<Interval> = limits.iter().copied().filter(|at| at.low.is_finite()).collect();
    let end = defined.len() / 8;
    let Some(needed) = extent(defined[end..defined.len() - end].iter().flat_map(|at| at.ends())) else { return };
    let current = figure.y.range;
    let mut most = current.padded(0.4);
    if current.low == 0.0 {
        most.low = 0.0;
    }
    figure.y.range = needed.widened(0.02 * current.width()).within(most).including(current.low).including(current.high);
}

pub async fn probe(cx: &Context, probe: &Probe) -> Outcome<Vec<Overlay>> {
    let summary = Summary::new(cx).await?;
    let order = if probe.figure == DENSITY_FIGURE { 0 } else { summary.target.order };
    let marks = summary.fits.iter().flat_map(|fit| fit.smoother.contributions_at(order, probe.x, fit.pen));
    Ok(vec![Overlay::new(&probe.figure, marks.collect())])
}

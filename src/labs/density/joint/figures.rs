//! The contours of two variables with their kernel, the two margins, and the way uphill from the pointer.

use super::keys::{ARROWS, BANDWIDTH, COLOURED, ESTIMATOR, SIZE};
use super::pairs::{Pairs, rows};
use super::{Fit, truth};
use crate::estimators::density::kernel::Kernel;
use crate::estimators::density::tree::Tree;
use crate::estimators::joint::plugin::normal_rule;
use crate::estimators::joint::surface::Surface;
use crate::estimators::joint::{Pair, moved};
use crate::figure::{Dash, DragMap, Field, Figure, Knob, Mark, Pen, Point, Shape, Style, Tile};
use crate::fitting::{Context, Gallery, Overlay, Probe};
use crate::report::Report;
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::numeric::{linspace, midpoints, thin};
use crate::stats::sample::Sample;
use crate::text::{Message, Outcome, rounded};
use crate::{cache_key, msg, note};

const SHARES: [f64; 4] = [0.25, 0.5, 0.75, 0.95];
/// The kernel is outlined at so many of its SDs.
const OUTLINE: f64 = 2.0;
/// There are so many arrows across and up.
const ARROW_COUNTS: [usize; 2] = [26, 14];
/// More would hide the contours, and slow a drag.
const MOST_DOTS: usize = 1000;
const PEN: Pen = ESTIMATOR.pen;

cache_key!(struct TrueContours {} -> Vec<Pair>);
cache_key!(struct SecondTree {} -> Tree);

pub fn label(cx: &Context, axis: usize) -> Message {
    if axis == 0 { cx.data.label() } else { Message::verbatim(&cx.data.frame.predictors[0].name) }
}

fn line(points: &[Pair], style: Style) -> Mark {
    let (x, y) = points.iter().map(|&[x, y]| (x, y)).unzip();
    Mark::new(Shape::Line { x, y }, style)
}

fn dots(points: &[Pair], style: Style) -> Mark {
    let (x, y) = points.iter().map(|&[x, y]| (x, y)).unzip();
    Mark::new(Shape::Points { x, y }, style)
}

pub fn add<'a>(gallery: &mut Gallery<'a>, cx: &'a Context, fit: &'a Fit, report: &mut Report) -> Outcome<()> {
    let whole = Pairs::of(cx.all_rows())?;
    let view = whole.bulk.map(|range| range.padded(0.16));
    let is_unseen = |([x, y], _): &(Pair, f64)| !view[0].contains(*x) || !view[1].contains(*y);
    if cx.data.truth.is_none() && cx.data.frame.rows() == fit.pairs.few.len() {
        let unseen = rows(&cx.data).iter().filter(is_unseen).count();
        report.notices.extend((unseen > 0).then(|| note!("out-of-view", unseen)));
    }

    gallery.add("joint", move |blank| {
        let mut figure = contours(over_pairs(blank, cx, view), cx, fit);
        add_kernel(&mut figure, cx, fit, emptiest_corner(&whole.few, view));
        figure
    });
    for axis in [0, 1] {
        gallery.add(["margin:x", "margin:y"][axis], move |blank| margin(blank, cx, fit, axis, view[axis]));
    }
    Ok(())
}

fn emptiest_corner(points: &[Pair], view: [Interval; 2]) -> Pair {
    let place = |shares: Pair| [0, 1].map(|axis| view[axis].low + shares[axis] * view[axis].width());
    let is_near =
        |one: &Pair, other: &Pair| (0..2).all(|axis| (one[axis] - other[axis]).abs() < 0.25 * view[axis].width());
    let corners = [[0.14, 0.8], [0.86, 0.8], [0.86, 0.2], [0.14, 0.2]].map(place);
    corners.into_iter().min_by_key(|corner| points.iter().filter(|at| is_near(at, corner)).count()).unwrap_or_default()
}

fn over_pairs(blank: Figure, cx: &Context, view: [Interval; 2]) -> Figure {
    let mut figure = Figure { is_map: true, ..blank.labelled(label(cx, 0), label(cx, 1)).over(view[0]).with_probe() };
    figure.y.range = view[1];
    (figure.x.notation, figure.y.notation) = (cx.data.frame.variable.notation, cx.data.frame.predictors[0].notation);
    figure
}

/// One line for each of the [`SHARES`], with a gap between its loops.
fn outlines(surface: &Surface) -> [Vec<Pair>; 4] {
    let ([x, y], columns, heights) = surface.cells();
    let field = Field::of_values(Tile { x, y }, columns, heights);
    let with_gap =
        |closed: Vec<Point>| closed.into_iter().map(|at| surface.coloured([at.x, at.y])).chain([[f64::NAN; 2]]);
    surface.heights_holding(SHARES).map(|height| field.contour(height).into_iter().flat_map(with_gap).collect())
}

fn contours(mut figure: Figure, cx: &Context, fit: &Fit) -> Figure {
    let (surface, modes) = (fit.surface(), &fit.basins().modes);
    if let Some(blobs) = truth(cx) {
        let usual = || Surface::new(&fit.pairs.cloud, normal_rule(fit.pairs.spread, 100.0));
        let lines = cx.data.memo.get(TrueContours {}, || outlines(&usual().of_truth(blobs)).concat());
        figure.add(line(&lines, Style::TRUTH.width(3.0).opacity(0.2)).named(msg!("series.truth")));
    }
    add_points(&mut figure, cx, fit);
    if cx.get(&ARROWS) {
        figure.add(arrows(surface, [figure.x.range, figure.y.range]));
    }
    for ((outline, share), width) in outlines(surface).iter().zip(SHARES).zip([2.6, 2.1, 1.6, 1.1]) {
        // The legend has its own entries, so that a pin is named once and not for each contour.
        let (style, name) = (Style::estimate(PEN.width(width)), msg!("series.holding", 100.0 * share));
        figure.keys.push(line(&[], style).named(name.clone()));
        figure.add(line(outline, style).named_quietly(name));
    }
    figure.add(dots(modes, Style::estimate(PEN.width(4.5))).named(msg!("series.mode")));
    figure
}

fn add_points(figure: &mut Figure, cx: &Context, fit: &Fit) {
    let few = &thin(&fit.pairs.few, MOST_DOTS);
    let (width, opacity) = if few.len() > 600 { (1.3, 0.4) } else { (2.2, 0.6) };
    let style = |pen: Pen| Style::data(pen.width(width).opacity(opacity));
    if !cx.get(&COLOURED) {
        return figure.add(dots(few, style(Pen::MUTED)).named_quietly(msg!("series.data")));
    }
    let count = fit.basins().modes.len();
    let mut by_mode = vec![Vec::new(); count + 1];
    few.iter().for_each(|&at| by_mode[fit.basins().reached_from(fit.surface(), at).unwrap_or(count)].push(at));
    for (mode, points) in by_mode.iter().enumerate().filter(|(_, points)| !points.is_empty()) {
        let (pen, name) = match mode < count {
            true => (Pen::series(1 + mode % 6), msg!("series.rising-to", mode + 1)),
            false => (Pen::MUTED, msg!("series.data")),
        };
        figure.add(dots(points, style(pen).opacity(0.8)).named_quietly(name));
    }
}

/// An arrow's length grows with the root of the slope, so that gentle slopes show too. The longest fills its cell.
fn arrows(surface: &Surface, view: [Interval; 2]) -> Mark {
    let [across, up] = [0, 1].map(|axis| midpoints(view[axis].low, view[axis].high, ARROW_COUNTS[axis]));
    let in_cells = |step: Pair| {
        let [x, y] = [0, 1].map(|axis| step[axis] * ARROW_COUNTS[axis] as f64 / view[axis].width());
        x.hypot(y)
    };
    let ascents: Vec<(Pair, Pair)> =
        across.iter().flat_map(|&x| up.iter().map(move |&y| ([x, y], surface.ascent([x, y])))).collect();
    let steepest = ascents.iter().map(|&(_, ascent)| in_cells(ascent)).fold(0.0, f64::max);
    let arrow = |&(at, ascent): &(Pair, Pair)| {
        let length = Some((in_cells(ascent) / steepest).sqrt()).filter(|&length| length > 0.2)?;
        let end = |side: f64| moved(at, ascent.map(|step| side * length * step / in_cells(ascent)));
        Some([-0.48, 0.48].map(end).map(|[x, y]| Point::new(x, y)))
    };
    let shape = Shape::Arrows(ascents.iter().filter_map(arrow).collect());
    Mark::new(shape, Style::estimate(Pen::STRONG.width(1.1).opacity(0.7))).named_quietly(msg!("series.uphill"))
}

/// The outline has a knob at its furthest point along each axis. Along that axis a knob stretches the kernel, and along
/// the other it turns it.
fn add_kernel(figure: &mut Figure, cx: &Context, fit: &Fit, centre: Pair) {
    let (factor, rho) = (OUTLINE * cx.get(&SIZE), fit.stated.rho);
    let outline = fit.stated.scaled(factor);
    let on_outline = |angle: f64| moved(centre, outline.coloured([angle.cos(), angle.sin()]));
    let points: Vec<Pair> = linspace(0.0, std::f64::consts::TAU, 61).into_iter().map(on_outline).collect();
    let pen = Pen::STRONG.dash(Dash::Short).width(1.5);
    figure.add(line(&points, Style::guide(pen)).named(msg!("series.kernel")));

    let setting = BANDWIDTH.to(fit.as_typed());
    let per = |axis: usize, unit: f64, place: usize| DragMap::linear(unit.recip(), -centre[axis] / unit, place);
    let stretch = |axis: usize| {
        let least = rounded(fit.pairs.bulk[axis].width() / (100.0 * factor), 1);
        vec![per(axis, factor, axis).rounded_within(Interval::new(least, f64::INFINITY))]
    };
    let turn =
        |axis: usize| vec![per(axis, outline.sds[axis], 2).rounded_within(Interval::around(0.0, rho.abs().max(0.9)))];
    for (shares, across, up) in [([1.0, rho], stretch(0), turn(1)), ([rho, 1.0], turn(0), stretch(1))] {
        let [x, y] = moved(centre, [0, 1].map(|axis| shares[axis] * outline.sds[axis]));
        figure.knobs.push(Knob { x, y, reach: Interval::UNBOUNDED, pen, setting: setting.clone(), across, up });
    }
}

/// A margin of the estimate is the kernel estimate of that variable alone, with the kernel's SD along it.
fn margin(blank: Figure, cx: &Context, fit: &Fit, axis: usize, view: Interval) -> Figure {
    let mut figure = blank.labelled(label(cx, axis), msg!("axis.derivative.0")).of(label(cx, axis)).over(view);
    let column = [&cx.data.frame.variable, &cx.data.frame.predictors[0]][axis];
    figure.x.notation = column.notation;
    let x = view.points(300);
    if let Some(blobs) = truth(cx) {
        let of_blob = |x: f64, weight: f64, mean: f64, sd: f64| weight * normal::pdf((x - mean) / sd) / sd;
        let density =
            |x| blobs.iter().map(|blob| of_blob(x, blob.weight, blob.mean[axis], blob.spread.sds[axis])).sum();
        figure.add(Mark::function(&x, density, Style::TRUTH).named(msg!("series.truth")));
    }
    let kernel = Kernel::gaussian(fit.surface().kernel.sds[axis]);
    let second = || Tree::new(&Sample::weighted(&column.values, &cx.data.weights));
    let y = match axis {
        0 => kernel.curve(cx.data.tree(), 0, &x),
        _ => kernel.curve(&cx.data.memo.get(SecondTree {}, second), 0, &x),
    };
    figure.add(Mark::area(&x, &y, Style::estimate(PEN)));
    figure.add(Mark::line(&x, &y, Style::estimate(PEN)).named_quietly(msg!("axis.derivative.0")));
    figure.fitted()
}

pub fn probe(cx: &Context, probe: &Probe) -> Outcome<Vec<Overlay>> {
    let path = Fit::new(cx)?.surface().uphill([probe.x, probe.y]);
    let pen = Pen::series(1).dash(Dash::Solid);
    let ends = dots(&[path[0], path[path.len() - 1]], Style::guide(pen.width(4.5)));
    Ok(vec![Overlay::new(
        &probe.figure,
        vec![line(&path, Style::guide(pen.width(2.5))).named(msg!("series.uphill")), ends],
    )])
}

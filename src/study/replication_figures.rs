//! The single replications in a study's last cell.

use super::Tally;
use super::cell::{Cell, Readings};
use super::keys::{MEASURE, draws_truth};
use crate::figure::{Figure, Mark, Style};
use crate::msg;
use crate::setting::{Measure, Parameter};
use crate::stats::interval::Interval;
use crate::stats::numeric::thin;
use crate::stats::sample::Sample;

const CURVE_POINTS: usize = 150;

pub fn all(tally: &Tally, charted: Measure) -> Vec<Figure> {
    let Some(cell) = tally.cells.last() else { return Vec::new() };
    let mut figures = [cloud(tally, cell).or_else(|| scatter(tally, cell)), histogram(tally, cell, charted)];
    // Someone who names a measure wants to see it first.
    if !tally.plan.settings.get(&MEASURE).is_empty() {
        figures.reverse();
    }
    figures.into_iter().flatten().map(|figure| naming_cell(tally, figure)).collect()
}

/// Says which cell a figure shows, where there are several.
fn naming_cell(tally: &Tally, mut figure: Figure) -> Figure {
    for dimension in [&tally.plan.sweep, &tally.plan.by] {
        if let (Some(factor), Some(value)) = (dimension.factor, dimension.values.last()) {
            let level = msg!("series.level", factor.name(&tally.plan.settings), value.as_str());
            figure.title = msg!("series.variant", figure.title, level);
        }
    }
    figure
}

fn cloud(tally: &Tally, cell: &Cell) -> Option<Figure> {
    let axes = cell.axes.as_ref()?;
    let view = Interval::new(*axes.x.first()?, *axes.x.last()?);
    let mut figure = Figure::blank("cloud").labelled(axes.x_label.clone(), axes.y_label.clone()).over(view);
    let x = thin(&axes.x, CURVE_POINTS);
    let line = |y: &[f64], style: Style| Mark::line(&x, &thin(y, CURVE_POINTS), style);
    if !draws_truth(&tally.plan.settings)
        && let Some(truth) = axes.truth.as_ref()
    {
        figure.add(line(truth, Style::TRUTH.opacity(0.4)).named(msg!("series.truth")));
    }
    let mut singles = Vec::new();
    for curves in &cell.curves {
        let pen = tally.pen(&curves.series);
        figure.add(
            line(&curves.mean(), Style::estimate(pen.width(3.0))).named(msg!("series.mean-of", curves.series.name())),
        );
        singles.extend(curves.kept.iter().map(|curve| line(curve, Style::estimate(pen.faint(0.25)))));
    }
    figure.fit();
    let fitted = figure.y.range;
    let roomy = fitted.padded(0.25);
    figure.y.range = if fitted.low < -0.1 * fitted.high { roomy } else { Interval::new(fitted.low, roomy.high) };
    figure.marks.splice(0..0, singles);
    Some(figure)
}

/// Each replication's errors in the first two parameters, or its estimates where the truth is unknown.
fn scatter(tally: &Tally, cell: &Cell) -> Option<Figure> {
    let &[first, second, ..] = &cell.parameters()[..] else { return None };
    let errors = |readings: &Readings| -> Vec<f64> {
        readings.kept.iter().take(400).map(|reading| reading.value - reading.truth.unwrap_or(0.0)).collect()
    };
    let of_first = cell.readings.iter().filter(|readings| readings.measure == first.into());
    let has_truth = of_first.flat_map(|readings| &readings.kept).any(|reading| reading.truth.is_some());
    let label = |parameter: Parameter| {
        let name = tally.name_of(parameter.into());
        if has_truth { msg!("axis.error-in", name) } else { name }
    };
    let mut figure = Figure::blank("estimates").labelled(label(first), label(second));
    for series in tally.series() {
        if let (Some(x), Some(y)) = (cell.find(series, first.into()), cell.find(series, second.into())) {
            let pen = tally.pen(series).width(2.6).opacity(0.55);
            figure.add(Mark::points(&errors(x), &errors(y), Style::estimate(pen)).named(series.name()));
        }
    }
    if has_truth {
        figure.marks.extend([Mark::vertical(0.0, Style::GUIDE), Mark::horizontal(0.0, Style::GUIDE)]);
    }
    Some(figure.fitted())
}

/// Outlines of histograms on shared bins, since filled bars would hide each other.
fn histogram(tally: &Tally, cell: &Cell, charted: Measure) -> Option<Figure> {
    let is_read = |measure: &Measure| cell.readings.iter().any(|readings| readings.measure == *measure);
    let candidates = [Some(charted).filter(|charted| !charted.is_coverage()), charted.parameter().map(Measure::from)];
    let measure = candidates.into_iter().flatten().find(is_read)?;
    let shown: Vec<&Readings> = cell.readings.iter().filter(|readings| readings.measure == measure).collect();
    let all = Sample::new(&shown.iter().flat_map(|readings| readings.values()).collect::<Vec<_>>());
    let range = Some(Interval::new(all.min(), all.quantile(0.99))).filter(|range| range.width() > 0.0)?;
    let bins = (1.2 * (shown[0].kept.len() as f64).sqrt()).clamp(5.0, 40.0) as usize;
    let edges = range.points(bins + 1);
    let x: Vec<f64> = edges.iter().flat_map(|&edge| [edge, edge]).collect();
    let mut figure =
        Figure::blank("spread").labelled(tally.name_of(measure), msg!("axis.share")).of(tally.name_of(measure));
    for readings in shown {
        let own = Sample::new(&readings.values());
        let mut y = vec![0.0];
        for bin in edges.windows(2) {
            let share = (own.count_below(bin[1]) - own.count_below(bin[0])) / own.size();
            y.extend([share, share]);
        }
        y.push(0.0);
        figure.add(
            Mark::line(&x, &y, Style::estimate(tally.pen(&readings.series).width(2.2))).named(readings.series.name()),
        );
    }
    Some(figure.fitted())
}

//! The inverse lab's figures of the singular values, their vectors, and the filters on them.

use super::equations::Equations;
use super::keys::{CUT, Rule};
use super::methods::TSVD;
use super::problems;
use super::summary::Fit;
use crate::estimators::inverse::expansion::Filter;
use crate::estimators::inverse::noise::Noise;
use crate::figure::{Dash, Figure, Mark, Pen, Shape, Style};
use crate::msg;
use crate::stats::interval::Interval;
use crate::stats::numeric::{argmin, cumulative, linspace, logspace, thin};
use crate::text::Message;

const MOST_DRAWN: usize = 200;
const KEPT: Pen = TSVD.pen.width(2.0);

/// The indices count from 1. Where they are too many to draw, they are evenly spread on a logarithmic axis.
pub fn shown_indices(count: usize) -> Vec<f64> {
    let mut indices: Vec<f64> =
        if count > MOST_DRAWN { logspace(1.0, count as f64, 260) } else { linspace(1.0, count as f64, count) };
    indices = indices.into_iter().map(f64::round).collect();
    indices.dedup();
    indices
}

/// The same, of the first `count` of K's vectors. A picture's are so many that only those near its cut are drawn.
fn drawn_indices(equations: &Equations, count: usize) -> Vec<f64> {
    if equations.picture.is_none() || count <= MOST_DRAWN {
        return shown_indices(count);
    }
    let chosen = equations.cut.chosen(&equations.cx.settings).map_or(0.0, Filter::tuning);
    let last = (3.0 * equations.cut.default.tuning()).max(chosen).clamp(MOST_DRAWN as f64, count as f64);
    linspace(1.0, last, MOST_DRAWN).into_iter().map(f64::round).collect()
}

fn at_indices(indices: &[f64], value: impl Fn(usize) -> f64) -> Vec<f64> {
    indices.iter().map(|&index| value(index as usize - 1)).collect()
}

/// A figure on which the cut can be dragged.
fn by_index(blank: Figure, equations: &Equations, y_label: Message) -> Figure {
    blank
        .labelled(msg!("axis.index"), y_label)
        .counted()
        .logarithmic(problems::description(&equations.cx.settings).has_power_spectrum, true)
        .dragging(CUT.key)
}

/// `cut` is `None` where the truncated SVD is not shown.
fn with_cut(mut figure: Figure, cut: Option<Filter>) -> Figure {
    figure.marks.extend(
        cut.map(|cut| Mark::vertical(cut.tuning(), Style::estimate(KEPT)).named(msg!("series.cut", cut.tuning()))),
    );
    figure
}

/// A logarithmic axis has no place for a singular value of exactly 0, so that stands well below the rounding error.
pub fn drawn_value(equations: &Equations, index: usize) -> f64 {
    let values = equations.expansion().singular_values();
    values[index].max(equations.solver.rounding_error().map_or(0.0, |error| error / 1e4))
}

pub fn spectrum(blank: Figure, equations: &Equations, cut: Option<Filter>) -> Figure {
    let mut figure = by_index(blank, equations, msg!("axis.singular-value")).with_probe();
    let indices = drawn_indices(equations, equations.expansion().singular_values().len());
    let (kept, dropped) =
        indices.split_at(indices.partition_point(|&index| cut.is_none_or(|cut| index <= cut.tuning())));
    let dots = |indices: &[f64], pen| {
        Mark::points(indices, &at_indices(indices, |i| drawn_value(equations, i)), Style::estimate(pen))
    };
    if cut.is_some() {
        figure.add(dots(kept, KEPT.width(3.5)).named(msg!("series.kept")));
        figure.add(dots(dropped, Pen::MUTED.width(2.0)).named_quietly(msg!("series.dropped")));
    } else {
        figure.add(dots(kept, Pen::STRONG.width(2.5)).named_quietly(msg!("series.singular-values")));
    }
    figure.fit();
    if let Some(rounding_error) = equations.solver.rounding_error().filter(|&error| error > figure.y.range.low) {
        let lost = [Interval::new(figure.y.range.low, rounding_error); 2];
        let [from, to] = figure.x.range.padded(-1e-9).ends();
        figure.add(
            Mark::band(&[from, to], &lost, Style::backdrop(Pen::STRONG))
                .with_opacity(0.1)
                .named(msg!("series.rounding")),
        );
    }
    let Some(cut) = cut else { return figure };
    figure.add(Mark::new(
        Shape::Span(Interval::new(cut.tuning(), figure.x.range.high)),
        Style::guide(Pen::MUTED.opacity(0.08)),
    ));
    for (rule, series) in [Rule::CrossValidation, Rule::Morozov, Rule::Corner].into_iter().zip(2..) {
        if let Some(cut) = equations.cut.by(rule) {
            figure.add(Mark::vertical(cut.tuning(), Style::guide(Pen::series(series).width(1.5))).named(rule.name()));
        }
    }
    with_cut(figure, Some(cut)).captioned(msg!("caption.spectrum.cut"))
}

pub fn picard(blank: Figure, equations: &Equations, cut: Option<Filter>) -> Figure {
    let expansion = equations.expansion();
    let values = expansion.singular_values();
    // A part that is 0 by symmetry would stretch the axis.
    let least = 1e-8
        * (0..expansion.rank()).map(|i| expansion.data_part(i).abs()).fold(0.0, f64::max)
        * values[expansion.rank() - 1]
        / values[0];
    let data_part = |i: usize| expansion.data_part(i).abs().max(least);
    let indices = drawn_indices(equations, expansion.rank());
    let along = |value: &dyn Fn(usize) -> f64| at_indices(&indices, value);
    let mut figure = by_index(blank, equations, msg!("axis.size")).with_probe();
    figure.add(
        Mark::line(&indices, &along(&|i| values[i]), Style::backdrop(Pen::STRONG))
            .named(msg!("series.singular-values")),
    );
    figure.add(
        Mark::line(&indices, &along(&data_part), Style::estimate(Pen::series(0).width(1.3)))
            .named(msg!("series.data-part")),
    );
    figure.add(
        Mark::points(&indices, &along(&|i| data_part(i) / values[i]), Style::estimate(Pen::series(2).width(2.2)))
            .named(msg!("series.coefficients")),
    );
    if let Some(knee) = knee(equations) {
        let noise = along(&|i| equations.noise.sd_along(expansion, i));
        figure.add(
            Mark::line(&indices, &noise, Style::guide(Pen::MUTED.dash(Dash::Short))).named(msg!("series.noise-floor")),
        );
        figure.add(Mark::vertical(knee, Style::GUIDE.width(2.0)).named(msg!("series.knee")));
        // Far past the knee the coefficients are so large that they would flatten it.
        let last = (2.0 * knee + 6.0).max(cut.map_or(0.0, Filter::tuning)).min(expansion.rank() as f64);
        figure.x.range = Interval::new(if figure.x.log { 0.9 } else { 0.5 }, last + 0.5);
    }
    with_cut(figure, cut).fitted()
}

/// The last index before the data's parts level off at the noise. There is none without noise.
fn knee(equations: &Equations) -> Option<f64> {
    /// A part counts as signal where its square is so many times the noise's variance.
    const CHARGE: f64 = 3.0;
    /// Noise that is not white is slow to work out along each vector.
    const MOST_COLOURED: usize = 200;
    let (expansion, noise) = (equations.expansion(), &equations.noise);
    let count = if let Noise::White { .. } = noise { expansion.rank() } else { expansion.rank().min(MOST_COLOURED) };
    let cost = |i: usize| CHARGE - (expansion.data_part(i) / noise.sd_along(expansion, i)).powi(2).min(1e6);
    let costs = cumulative(&(0..count).map(cost).collect::<Vec<_>>());
    argmin(&costs).filter(|_| equations.cut.expected_noise > 0.0).map(|place| place as f64 + 1.0)
}

pub fn vectors(blank: Figure, equations: &Equations, cut: Option<Filter>) -> Figure {
    let grid = &equations.grid;
    let count = equations.expansion().singular_values().len();
    let mut figure = blank.labelled(grid.x_label.clone(), msg!("axis.vector")).over(grid.interval);
    let last_kept = cut.map(|cut| (cut.tuning() as usize, KEPT));
    for (index, pen) in [(1, Pen::MUTED.width(1.3)), (count.min(2), Style::GUIDE.pen)].into_iter().chain(last_kept) {
        let x = thin(&grid.centres, 12 * index.max(8));
        let y = thin(&equations.expansion().vector(index - 1), 12 * index.max(8));
        figure.add(Mark::line(&x, &y, Style::estimate(pen)).named(msg!("series.vector", index)));
    }
    figure.fitted()
}

/// The share of each vector that each solution keeps. Those that a penalty does not see come first.
pub fn filters(blank: Figure, equations: &Equations, fits: &[Fit]) -> Figure {
    let mut figure = by_index(blank, equations, msg!("axis.filter-factor")).logarithmic(true, false);
    figure.y.range = Interval::new(-0.05, 1.05);
    for fit in fits {
        let Some((filter, tuner)) = fit.filtering(equations) else { continue };
        let values = tuner.expansion.singular_values();
        let free = tuner.expansion.unpenalised();
        let indices =
            drawn_indices(equations, (free + values.len()).min(equations.expansion().singular_values().len()));
        let factors = at_indices(&indices, |i| i.checked_sub(free).map_or(1.0, |i| filter.factor(i, values[i])));
        figure.add(Mark::line(&indices, &factors, Style::estimate(fit.pen.width(2.2))).named(fit.series.name()));
    }
    figure.fitted()
}

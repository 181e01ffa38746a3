//! The inverse lab's figures of the singular values, their vectors, and the cut.

use super::cells::Cells;
use super::equations::Equations;
use super::keys::{CUT, CutRule};
use super::methods::TSVD;
use crate::figure::{Figure, Ink, Mark, Pen, Shape, Size};
use crate::fitting::{Context, Overlay, Probe};
use crate::msg;
use crate::setting::Words;
use crate::stats::interval::Interval;
use crate::stats::numeric::{logspace, thin};
use crate::text::{Message, Outcome};

const KEPT: Pen = TSVD.pen.width(2.0);

/// Indices from 1, evenly spread on a logarithmic axis.
fn spread_indices(count: usize) -> Vec<f64> {
    let mut indices: Vec<f64> =
        logspace(1.0, count as f64, if count > 100 { 130 } else { 500 }).into_iter().map(f64::round).collect();
    indices.dedup();
    indices
}

fn at_indices(indices: &[f64], value: impl Fn(usize) -> f64) -> Vec<f64> {
    indices.iter().map(|&index| value(index as usize - 1)).collect()
}

/// A log–log figure against the index, on which the cut can be dragged.
fn by_index(blank: Figure, y_label: Message) -> Figure {
    blank.labelled(msg!("axis.index"), y_label).counted().logarithmic(true, true).dragging(CUT.key)
}

fn with_cut(mut figure: Figure, k: usize) -> Figure {
    figure.add(Mark::vertical(k as f64, KEPT).named(msg!("series.cut", k)));
    figure
}

fn rule_name(rule: CutRule) -> Message {
    msg!(format!("word.{}", rule.word()))
}

pub fn spectrum(blank: Figure, equations: &Equations, k: usize) -> Figure {
    let values = &equations.cells.svd.singular_values;
    let mut figure = by_index(blank, msg!("axis.singular-value")).sized(Size::Beneath).with_probe();
    let indices = spread_indices(values.len());
    let (kept, dropped) = indices.split_at(indices.partition_point(|&index| index <= k as f64));
    let dots = |indices: &[f64], pen| Mark::points(indices, &at_indices(indices, |i| values[i]), pen);
    figure.add(dots(kept, KEPT.width(4.5)).named(msg!("series.kept")));
    figure.add(dots(dropped, Pen::DATA.width(2.3)).named(msg!("series.dropped")));
    figure.fit();
    figure.add(Mark::new(Shape::Span(Interval::new(k as f64, figure.x.range.high)), Pen::DATA.opacity(0.08)));
    for (rule, series) in [CutRule::CrossValidation, CutRule::Discrepancy, CutRule::Corner].into_iter().zip(2..) {
        if let Some(k) = equations.k_by(rule) {
            figure.add(Mark::vertical(k as f64, Pen::series(series).width(1.5)).named(rule_name(rule)));
        }
    }
    with_cut(figure, k)
}

pub fn picard(blank: Figure, equations: &Equations, k: usize) -> Figure {
    let values = &equations.cells.svd.singular_values;
    let size = |i: usize| equations.system.coefficients[i].abs().max(1e-8);
    let indices = spread_indices(values.len());
    let mut figure = by_index(blank, msg!("axis.size")).with_probe();
    figure.add(
        Mark::line(&indices, &at_indices(&indices, |i| values[i]), Pen::STRONG).named(msg!("series.singular-values")),
    );
    let data_part = at_indices(&indices, |i| size(i) * values[i]);
    figure.add(Mark::line(&indices, &data_part, Pen::series(0).width(1.3)).named(msg!("series.data-part")));
    figure.add(
        Mark::points(&indices, &at_indices(&indices, size), Pen::series(2).width(2.2))
            .named(msg!("series.coefficients")),
    );
    with_cut(figure, k).fitted()
}

pub fn vectors(blank: Figure, cells: &Cells, k: usize) -> Figure {
    let mut figure = blank.labelled(msg!("axis.position"), msg!("axis.vector")).over(cells.interval);
    for (index, pen) in [(1, Pen::DATA.width(1.3)), (2, Pen::GUIDE), (k, KEPT)] {
        let x = thin(&cells.centres, 12 * index.max(8));
        let y = thin(&cells.svd.right_vector(index - 1), 12 * index.max(8));
        figure.add(Mark::line(&x, &y, pen).named(msg!("series.vector", index)));
    }
    figure.fitted()
}

pub fn error_by_k(blank: Figure, errors: &[f64], k: usize) -> Figure {
    let mut figure = by_index(blank, msg!("column.l2"));
    let indices = spread_indices(errors.len());
    figure.add(Mark::line(&indices, &at_indices(&indices, |i| errors[i]), Pen::STRONG).named(msg!("column.l2")));
    with_cut(figure.fitted(), k)
}

pub fn risk_by_k(blank: Figure, risks: &[f64], k: usize) -> Figure {
    let mut figure = by_index(blank, msg!("axis.criterion")).logarithmic(true, false);
    let indices: Vec<f64> = (1..=risks.len()).map(|k| k as f64).collect();
    figure.add(Mark::line(&indices, risks, Pen::STRONG).named(msg!("axis.criterion")));
    with_cut(figure.fitted(), k)
}

pub fn l_curve(blank: Figure, equations: &Equations, k: usize) -> Figure {
    let residuals = equations.system.squared_residuals();
    let norms = equations.system.squared_norms();
    let dot = |k: usize, pen: Pen| Mark::points(&[residuals[k - 1].sqrt()], &[norms[k - 1].sqrt()], pen);
    let indices = spread_indices(residuals.len() * 9 / 10);
    let x = at_indices(&indices, |i| residuals[i].sqrt());
    let y = at_indices(&indices, |i| norms[i].sqrt());
    let mut figure = blank.labelled(msg!("axis.residual"), msg!("axis.solution-size")).logarithmic(true, true);
    figure.add(Mark::line(&x, &y, Pen::STRONG).named(msg!("figure.l-curve")));
    figure.fit();
    if let Some(corner) = equations.k_by(CutRule::Corner) {
        figure.add(dot(corner, Pen::series(4).width(7.0).opacity(0.6)).named(rule_name(CutRule::Corner)));
    }
    figure.add(dot(k, KEPT.width(4.5)).named(msg!("series.cut", k)));
    figure
}

/// Pointing at a singular value shows its vector, on the figure of vectors and over the estimates.
pub fn probe(cx: &Context, probe: &Probe) -> Outcome<Vec<Overlay>> {
    let cells = Cells::new(cx)?;
    let index = (probe.x.round() as usize).clamp(1, cells.count());
    let vector = cells.svd.right_vector(index - 1);
    let pen = Pen::new(Ink::Series(0));
    let name = msg!("series.vector", index);
    // Over the estimates only its shape matters, so it is drawn to a visible height.
    let height = 0.75 / cells.interval.width();
    let peak = vector.iter().copied().fold(0.0, f64::max);
    let raised: Vec<f64> = vector.iter().map(|value| height * (1.0 + value / peak)).collect();
    Ok(vec![
        Overlay::new(
            "spectrum",
            vec![Mark::points(&[index as f64], &[cells.svd.singular_values[index - 1]], pen.width(6.5))],
        ),
        Overlay::new("vectors", vec![Mark::line(&cells.centres, &vector, pen).named(name.clone())]),
        Overlay::new("density", vec![Mark::line(&cells.centres, &raised, pen.width(2.0)).named(name)]),
    ])
}

//! A figure in words and numbers: the read-out at the pointer, and the summary for those who cannot see it.

use super::{Figure, Mark, Pen, Picture, Point, Scale, Shape};
use crate::msg;
use crate::stats::interval::Interval;
use crate::stats::numeric::{extent, interpolate};
use crate::text::{Catalogue, Message};

/// The series' column, and those of [`Datum::cells`](super::Datum::cells) that the figure can fill.
pub fn column_names(figure: &Figure, words: &Catalogue) -> Vec<String> {
    let has_cells = figure.is_album || figure.raster().is_some();
    let further: &[&str] = if has_cells { &["column.value"] } else { &["column.low", "column.high"] };
    let names = [msg!("column.series"), figure.x.label.clone(), figure.y.label.clone()];
    names.into_iter().chain(further.iter().map(|&key| msg!(key))).map(|name| words.say(&name)).collect()
}

pub struct Reading {
    pub pen: Pen,
    pub label: Message,
    pub value: Message,
}

/// A read-out longer than this would cover its figure.
const MOST_READINGS: usize = 12;

/// What each labelled curve or band says at x. Where they are many, the bands go, and then the minor curves.
pub fn read_out(figure: &Figure, at: f64) -> Vec<Reading> {
    let reaches =
        |x: &[f64]| x.is_sorted() && x.first().is_some_and(|&x| x <= at) && x.last().is_some_and(|&x| x >= at);
    let read = |x: &[f64], y: &[f64]| Some(interpolate(x, y, at)).filter(|y| y.is_finite());
    let entry = |mark: &Mark| {
        let label = mark.label.clone()?;
        let value = match &mark.shape {
            Shape::Line { x, y } if reaches(x) => msg!("verbatim", read(x, y)?),
            Shape::Points { x, y } if figure.x.whole && reaches(x) => msg!("verbatim", read(x, y)?),
            Shape::Band { x, low, high } if reaches(x) && read(x, low) != read(x, high) => {
                msg!("interval", read(x, low)?, read(x, high)?)
            }
            _ => return None,
        };
        Some(Reading { pen: mark.pen, label, value })
    };
    let mut readings: Vec<(&Mark, Reading)> =
        figure.marks.iter().filter_map(|mark| Some((mark, entry(mark)?))).collect();
    let dispensable: [fn(&Mark) -> bool; 2] = [|mark| matches!(mark.shape, Shape::Band { .. }), |mark| mark.is_minor];
    for is_dispensable in dispensable {
        if readings.len() > MOST_READINGS && !readings.iter().all(|(mark, _)| is_dispensable(mark)) {
            readings.retain(|(mark, _)| !is_dispensable(mark));
        }
    }
    readings.into_iter().map(|(_, reading)| reading).take(3 * MOST_READINGS).collect()
}

/// The middle of the raster's cell at this point, and what it holds.
pub fn read_cell(figure: &Figure, at: Point) -> Option<(Point, Reading)> {
    let (mark, field) = figure.raster()?;
    let (middle, value) = field.cell_at(at)?;
    Some((middle, Reading { pen: mark.pen, label: mark.label.clone()?, value: msg!("verbatim", value) }))
}

pub fn summary(figure: &Figure, x_scale: Scale, words: &Catalogue) -> String {
    if figure.is_album {
        let describe = |(mark, own): (&Mark, &Picture)| {
            Some(msg!("summary.picture", mark.label.clone()?, own.columns, own.rows()))
        };
        return figure
            .pictures()
            .filter_map(describe)
            .take(8)
            .map(|sentence| words.say(&sentence))
            .collect::<Vec<_>>()
            .join(" ");
    }
    let view = x_scale.range();
    let describe = |mark: &Mark| {
        let label = mark.label.clone()?;
        let mut data = mark.data();
        data.retain(|datum| !datum.is_outside(view));
        match &mark.shape {
            Shape::Vertical(at) | Shape::Horizontal(at) | Shape::Stem { x: at, .. } | Shape::Estimate { x: at, .. } => {
                Some(msg!("summary.rule", label, *at))
            }
            Shape::Line { .. } | Shape::Points { .. } if !figure.is_map => {
                let Interval { low, high } = extent(data.iter().map(|datum| datum.y))?;
                Some(msg!("summary.curve", label, low, high, data.iter().find(|datum| datum.y == high)?.x))
            }
            Shape::Raster(field) => {
                Some(msg!("summary.raster", label, field.value_range().low, field.value_range().high))
            }
            _ => {
                // A band may run the whole way, and have height only here and there.
                data.retain(|datum| datum.low < datum.high || !matches!(mark.shape, Shape::Band { .. }));
                let Interval { low, high } = extent(data.iter().map(|datum| datum.x))?;
                Some(msg!("summary.region", label, low, high))
            }
        }
    };
    let axes = msg!("summary.axes", figure.y.label.clone(), figure.x.label.clone(), view.low, view.high);
    let sentences = std::iter::once(axes).chain(figure.marks.iter().filter_map(describe).take(8));
    sentences.map(|sentence| words.say(&sentence)).collect::<Vec<_>>().join(" ")
}

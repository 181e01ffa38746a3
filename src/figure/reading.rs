//! A figure in words and numbers: the read-out at the pointer, and the summary for those who cannot see it.

use super::{Figure, Mark, Pen, Scale, Shape};
use crate::msg;
use crate::stats::numeric::{extent, interpolate};
use crate::text::{Catalogue, Message};

pub fn column_names(figure: &Figure, words: &Catalogue) -> [String; 5] {
    let names = [&msg!("column.series"), &figure.x.label, &figure.y.label, &msg!("column.low"), &msg!("column.high")];
    names.map(|name| words.say(name))
}

/// What each labelled curve or band says at x.
pub fn read_out(figure: &Figure, at: f64) -> Vec<(Pen, Message, Message)> {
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
        Some((mark.pen, label, value))
    };
    figure.marks.iter().filter_map(entry).take(8).collect()
}

pub fn summary(figure: &Figure, (x_scale, _): (Scale, Scale), words: &Catalogue) -> String {
    let (from, to) = x_scale.range();
    let describe = |mark: &Mark| {
        let label = mark.label.clone()?;
        let mut rows = mark.rows();
        rows.retain(|row| !(row[0] < from || row[0] > to));
        match &mark.shape {
            Shape::Vertical(at) | Shape::Horizontal(at) | Shape::Stem { x: at, .. } => {
                Some(msg!("summary.rule", label, *at))
            }
            Shape::Line { .. } | Shape::Points { .. } => {
                let (low, high) = extent(rows.iter().map(|row| row[1]))?;
                Some(msg!("summary.curve", label, low, high, rows.iter().find(|row| row[1] == high)?[0]))
            }
            _ => {
                // A band may run the whole way, and have height only here and there.
                rows.retain(|row| row[2] < row[3] || !matches!(mark.shape, Shape::Band { .. }));
                let (low, high) = extent(rows.iter().map(|row| row[0]))?;
                Some(msg!("summary.region", label, low, high))
            }
        }
    };
    let axes = msg!("summary.axes", figure.y.label.clone(), figure.x.label.clone(), from, to);
    let sentences = std::iter::once(axes).chain(figure.marks.iter().filter_map(describe).take(8));
    sentences.map(|sentence| words.say(&sentence)).collect::<Vec<_>>().join(" ")
}

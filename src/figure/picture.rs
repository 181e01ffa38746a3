//! Grey pictures: side by side in a figure of their own, or as an inset in a plot.

use std::cmp::Reverse;

use plotters::prelude::{DrawingBackend, FontTransform};
use plotters::style::text_anchor::HPos;
use serde::{Deserialize, Serialize};

use super::axis_label::shortened;
use super::{Drawing, Figure, Mark, Plot, Point, Shape};
use crate::stats::interval::Interval;
use crate::text::Catalogue;

/// The share of a plot's height that an inset takes.
const INSET: f64 = 0.8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub columns: usize,
    /// Row after row from the top, with 0 for black.
    #[serde(with = "serde_bytes")]
    pub greys: Vec<u8>,
}

/// Puts a picture between two corners of a surface. Plotters' backends would draw it a pixel at a time.
pub type PaintPicture = Box<dyn Fn(&Picture, [Point; 2])>;

impl Picture {
    /// The ends of `range` are black and white.
    pub fn new(values: &[f64], columns: usize, range: Interval) -> Self {
        let factor = 255.0 / range.width().max(f64::MIN_POSITIVE);
        Self { columns, greys: values.iter().map(|value| ((value - range.low) * factor + 0.5) as u8).collect() }
    }

    /// 0 is a middle grey.
    pub fn signed(values: &[f64], columns: usize) -> Self {
        Self::new(values, columns, Interval::around(0.0, values.iter().fold(0.0, |most, own| own.abs().max(most))))
    }

    pub fn rows(&self) -> usize {
        self.greys.len() / self.columns
    }

    /// Whether its pixels are so large at this width that they should show as squares.
    pub fn is_coarse_at(&self, width: f64) -> bool {
        width >= 4.0 * self.columns as f64
    }

    /// The greatest size of its shape that fits in `room`.
    fn size_within(&self, room: Point) -> Point {
        let zoom = (room.x / self.columns as f64).min(room.y / self.rows() as f64).max(0.0);
        Point::new((zoom * self.columns as f64).floor(), (zoom * self.rows() as f64).floor())
    }
}

impl Figure {
    pub fn pictures(&self) -> impl Iterator<Item = (&Mark, &Picture)> {
        self.marks
            .iter()
            .filter_map(|mark| if let Shape::Picture(own) = &mark.shape { Some((mark, own)) } else { None })
    }
}

impl<B: DrawingBackend> Drawing<B> {
    /// The inset stands in the lower left corner, which falling singular values leave empty.
    pub(super) fn inset(&mut self, plot: &Plot, picture: &Picture) {
        let size = picture.size_within(Point::new(plot.width / 2.0, INSET * plot.height));
        let foot = plot.pixel(Point::default()).moved(4.0, -4.0);
        (self.paint_picture)(picture, [foot.moved(0.0, -size.y), foot.moved(size.x, 0.0)]);
    }

    /// Lays the pictures out in as many columns as let them be largest. Each has its label above it, given `words`.
    pub(super) fn album(&mut self, plot: &Plot, figure: &Figure, font: f64, words: Option<&Catalogue>) {
        let pictures: Vec<(&Mark, &Picture)> = figure.pictures().collect();
        let Some((_, first)) = pictures.first() else { return };
        let (gap, heading) = (0.7 * font, if words.is_some() { 1.7 * font } else { 0.0 });
        let size_in = |columns: usize| {
            let rows = pictures.len().div_ceil(columns) as f64;
            first.size_within(Point::new((plot.width + gap) / columns as f64 - gap, plot.height / rows - heading))
        };
        // Of two layouts with pictures as large, the one with fewer gaps wins.
        let merit = |&columns: &usize| (size_in(columns).x as usize, Reverse(pictures.len().next_multiple_of(columns)));
        let columns = (1..=pictures.len()).max_by_key(merit).unwrap_or(1);
        let (size, rows) = (size_in(columns), pictures.len().div_ceil(columns));
        // Narrow pictures stand further apart, to leave room for their labels.
        let for_label = (6.0 * heading).min(plot.width / columns as f64);
        let step = Point::new((size.x + gap).max(for_label), size.y + heading);
        let left = plot.left + (plot.width - size.x - (columns - 1) as f64 * step.x) / 2.0;
        let top = plot.top + (plot.height - rows as f64 * step.y) / 2.0 + heading;
        for (place, (mark, picture)) in pictures.iter().enumerate() {
            let [across, down] = [place % columns, place / columns].map(|count| count as f64);
            let corner = Point::new((left + across * step.x).round(), (top + down * step.y).round());
            (self.paint_picture)(picture, [corner, corner.moved(size.x, size.y)]);
            if let Some((words, label)) = words.zip(mark.label.as_ref()) {
                let text = shortened(words.say(label), font, step.x);
                let at = corner.moved(size.x / 2.0, -0.75 * font);
                self.text(&text, at, font, HPos::Center, self.theme.colour(mark.pen.ink), FontTransform::None);
            }
        }
    }
}

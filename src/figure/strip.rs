//! The rows of estimates between a plot and its x axis.

use plotters::prelude::{DrawingBackend, FontTransform};
use plotters::style::text_anchor::HPos;

use super::axis_label::text_width;
use super::{Dash, Drawing, Figure, Mark, Plot, Point, Shape};
use crate::text::Catalogue;

pub struct Strip<'a> {
    marks: Vec<&'a Mark>,
    /// The height is in pixels.
    row_height: f64,
}

impl<'a> Strip<'a> {
    /// The strip takes at most half of the `room` that it shares with the plot.
    pub fn new(figure: &'a Figure, font: f64, room: f64) -> Self {
        let marks: Vec<&Mark> =
            figure.marks.iter().filter(|mark| matches!(mark.shape, Shape::Estimate { .. })).collect();
        Self { row_height: (1.25 * font).min(0.5 * room / marks.len() as f64), marks }
    }

    pub fn height(&self) -> f64 {
        if self.marks.is_empty() { 0.0 } else { self.row_height * (self.marks.len() as f64 + 0.3) }
    }
}

impl<B: DrawingBackend> Drawing<B> {
    /// Each label stands beside its interval or, where neither side has room, over its right end.
    pub(super) fn strip(&mut self, strip: &Strip, plot: &Plot, words: &Catalogue) {
        let font = 0.8 * strip.row_height.max(11.0);
        for (row, mark) in strip.marks.iter().enumerate() {
            let Shape::Estimate { x, interval } = mark.shape else { continue };
            let y = plot.top + plot.height + strip.row_height * (row as f64 + 0.8);
            let across = |x: f64| plot.left + plot.width * plot.x.share(x).clamp(0.0, 1.0);
            let [from, to] = if interval.is_finite() { interval.ends() } else { [x; 2] }.map(across);
            self.stroke(vec![Point::new(from, y), Point::new(to, y)], mark.pen.dash(Dash::Solid).width(2.0));
            if plot.x.range().contains(x) {
                self.dot(Point::new(across(x), y), mark.pen.width(4.0));
            }
            let text = mark.label.as_ref().map(|label| words.say(label)).unwrap_or_default();
            let gap = 0.6 * font;
            let width = text_width(&text, font);
            let last = (plot.left + plot.width - width).max(0.0);
            let at = if to + gap <= last || from - gap < width { last.min(to + gap) } else { from - gap - width };
            if at < to && at + width > from {
                let corner = Point::new(at - gap, y - strip.row_height / 2.0);
                self.rectangle(corner, corner.moved(width + gap, strip.row_height), self.theme.background());
            }
            self.text(&text, Point::new(at, y), font, HPos::Left, self.theme.colour(mark.pen.ink), FontTransform::None);
        }
    }
}

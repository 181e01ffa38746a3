//! The rows of estimates between a plot and its x axis.

use plotters::prelude::{DrawingBackend, FontTransform};
use plotters::style::text_anchor::HPos;

use super::axis_label::{shortened, text_width};
use super::{Dash, Drawing, Figure, Mark, Plot, Point, Shape};
use crate::text::Catalogue;

pub struct Strip<'a> {
    marks: Vec<&'a Mark>,
    /// In pixels.
    row_height: f64,
}

impl<'a> Strip<'a> {
    /// It takes at most half of the `room` that there is for it and the plot.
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
    /// Each label stands on the side of its interval that has more room.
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
            let room_on_right = plot.left + plot.width - to;
            let is_right = room_on_right >= (text_width(&text, font) + gap).min(from);
            let (at, room, align) =
                if is_right { (to + gap, room_on_right, HPos::Left) } else { (from - gap, from, HPos::Right) };
            let colour = self.theme.colour(mark.pen.ink);
            self.text(&shortened(text, font, room - gap), Point::new(at, y), font, align, colour, FontTransform::None);
        }
    }
}

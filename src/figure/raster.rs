//! Drawing a raster, and the colour scale beside it.

use plotters::prelude::{DrawingBackend, FontTransform};
use plotters::style::text_anchor::HPos;

use super::axis_label::text_width;
use super::{Drawing, Field, Figure, Pen, Plot, Point, Shape};
use crate::stats::interval::Interval;
use crate::text::show_number;

/// Each sign has this many shades. Neighbours of one shade are drawn as one rectangle.
const SHADES: f64 = 32.0;

/// The range of a figure's raster, which has 0 in the colour of the background.
#[derive(Clone, Copy)]
pub struct ColourScale(Interval);

impl ColourScale {
    pub fn of(figure: &Figure) -> Option<Self> {
        figure.marks.iter().find_map(|mark| match &mark.shape {
            Shape::Raster(field) => Some(Self(field.value_range())),
            _ => None,
        })
    }

    /// Maps a value to a shade from −1 to 1.
    fn shade(self, value: f64) -> f64 {
        let greatest = self.0.high.max(-self.0.low).max(f64::MIN_POSITIVE);
        (SHADES * value / greatest).round() / SHADES
    }

    fn labels(self) -> [String; 2] {
        self.0.ends().map(|end| show_number(end, 2))
    }

    /// The pixels that the scale takes on the right of the plot.
    pub fn width(self, font: f64) -> f64 {
        1.8 * font + self.labels().iter().map(|label| text_width(label, font)).fold(0.0, f64::max)
    }
}

impl<B: DrawingBackend> Drawing<B> {
    pub(super) fn raster(&mut self, plot: &Plot, field: &Field) {
        let scale = ColourScale(field.value_range());
        let shade = |&(column, row): &(usize, usize)| scale.shade(field.value(column, row));
        let places: Vec<(usize, usize)> = field.places().collect();
        for run in places.chunk_by(|one, next| one.1 == next.1 && shade(one) == shade(next)) {
            let [first, last] = [run[0], run[run.len() - 1]].map(|(column, row)| field.cell(column, row));
            let corners = [plot.place(first.x.low, first.y.low), plot.place(last.x.high, last.y.high)];
            if shade(&run[0]) != 0.0
                && let Some([from, to]) = plot.whole_pixels(corners)
            {
                self.rectangle(from, to, self.theme.shade(shade(&run[0])));
            }
        }
    }

    /// Also frames the raster, whose zeros have the colour of the background.
    pub(super) fn colour_scale(&mut self, plot: &Plot, scale: ColourScale, font: f64) {
        let corners = [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)].map(|(x, y)| plot.pixel(Point::new(x, y)));
        self.stroke(corners.to_vec(), Pen::MUTED.width(1.0));
        let left = (plot.left + plot.width + 0.7 * font).round();
        let at_height = |share: f64| (plot.top + (1.0 - share) * plot.height).round();
        for step in 0..SHADES as u32 {
            let [low, high] = [step, step + 1].map(|edge| f64::from(edge) / SHADES);
            let colour = self.theme.shade(scale.shade(scale.0.low + low.midpoint(high) * scale.0.width()));
            self.rectangle(Point::new(left, at_height(low)), Point::new(left + 0.8 * font, at_height(high)), colour);
        }
        let [low, high] = scale.labels();
        let (bottom, top) = (at_height(0.0) - 0.4 * font, at_height(1.0) + 0.4 * font);
        let zero = at_height(-scale.0.low / scale.0.width());
        let has_room_for_zero = top + font < zero && zero < bottom - font;
        for (label, y) in
            [(low, bottom), (high, top)].into_iter().chain(has_room_for_zero.then(|| ("0".to_owned(), zero)))
        {
            self.text(
                &label,
                Point::new(left + 1.1 * font, y),
                font,
                HPos::Left,
                self.theme.text(),
                FontTransform::None,
            );
        }
    }
}

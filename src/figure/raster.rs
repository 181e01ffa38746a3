//! Drawing a raster, and the colour scale beside it.

use plotters::prelude::{DrawingBackend, FontTransform};
use plotters::style::text_anchor::HPos;

use super::axis_label::text_width;
use super::{Drawing, Field, Figure, Ink, Pen, Plot, Point};
use crate::stats::interval::Interval;
use crate::text::show_number;

/// Each sign has this many shades. Neighbours of one shade are drawn as one rectangle.
const SHADES: f64 = 32.0;

/// The range of a figure's raster, which has 0 in the colour of the background.
#[derive(Clone, Copy)]
pub struct ColourScale(Interval);

impl ColourScale {
    pub fn of(figure: &Figure) -> Option<Self> {
        figure.raster().map(|(_, field)| Self(field.value_range()))
    }

    /// Maps a value to a shade from −1 to 1.
    fn shade(self, value: f64) -> f64 {
        (SHADES * value / self.greatest()).round() / SHADES
    }

    /// Rounds to the last place of the greatest value's first two or three digits.
    fn rounded(self, value: f64) -> f64 {
        let step = 10f64.powf((self.greatest() / 20.0).log10().floor());
        (value / step).round() * step + 0.0
    }

    fn greatest(self) -> f64 {
        self.0.high.max(-self.0.low).max(1e-300)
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
        self.cell_numbers(plot, field, scale);
    }

    /// Writes each value into its cell, where the cells are large enough.
    fn cell_numbers(&mut self, plot: &Plot, field: &Field, scale: ColourScale) {
        let font = 11.0 * self.theme.zoom;
        let first = field.cell(0, 0);
        if plot.width * first.x.width() / plot.x.range().width() < 2.6 * font {
            return;
        }
        for (column, row) in field.places() {
            let (middle, value) = (field.middle(column, row), field.value(column, row));
            let (at, shade) = (plot.place(middle.x, middle.y), scale.shade(value).abs());
            let text = show_number(scale.rounded(value), 3);
            let colour = if shade > 0.6 { self.theme.background() } else { self.theme.colour(Ink::Strong) };
            if at.is_in_unit_square() {
                self.text(&text, plot.pixel(at), font, HPos::Center, colour, FontTransform::None);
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

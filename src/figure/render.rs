//! Drawing a figure on any plotters backend.

use plotters::prelude::{DrawingBackend, FontDesc, FontFamily, FontStyle, FontTransform};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, RGBColor, ShapeStyle};

use super::clip::{Point, dashes, inside_unit_square, simplified};
use super::{Dash, Figure, Ink, Mark, Pen, Scale, Shape, Theme};
use crate::text::Catalogue;

/// Plotters has whole-number coordinates, so it is given finer ones and the surface is scaled back.
pub const OVERSAMPLING: f64 = 8.0;
const FONT: &str = "Inter, system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";

/// Where the plot lies on the surface, in pixels, and what its edges stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plot {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
    pub x: Scale,
    pub y: Scale,
}

impl Plot {
    /// A pixel as shares of the axes.
    pub fn shares(&self, (x, y): Point) -> Point {
        ((x - self.left) / self.width, 1.0 - (y - self.top) / self.height)
    }

    pub fn pixel(&self, (x, y): Point) -> Point {
        (self.left + x * self.width, self.top + (1.0 - y) * self.height)
    }

    pub fn place(&self, x: f64, y: f64) -> Point {
        (self.x.share(x), self.y.share(y))
    }
}

/// A backend with a theme, taking coordinates in pixels.
/// Neither backend in use can fail to draw, so their results are dropped.
pub struct Drawing<B> {
    pub backend: B,
    pub theme: Theme,
    /// What a font size must be multiplied by to come out right on this backend.
    pub font_factor: f64,
}

fn fine((x, y): Point) -> (i32, i32) {
    ((x * OVERSAMPLING).round() as i32, (y * OVERSAMPLING).round() as i32)
}

/// An estimate, as measuring needs the DOM. Chinese characters are about square.
pub(super) fn text_width(text: &str, size: f64) -> f64 {
    text.chars().map(|c| if c >= '\u{2E80}' { size } else { 0.58 * size }).sum()
}

impl<B: DrawingBackend> Drawing<B> {
    fn style(&self, pen: Pen) -> ShapeStyle {
        let width = f64::from(pen.width) * self.theme.zoom * OVERSAMPLING;
        self.theme.colour(pen.ink).mix(pen.opacity.into()).stroke_width(width as u32)
    }

    pub(super) fn rectangle(&mut self, from: Point, to: Point, colour: impl Color) {
        let corner = (from.0.min(to.0), from.1.min(to.1));
        let opposite = (from.0.max(to.0), from.1.max(to.1));
        _ = self.backend.draw_rect(fine(corner), fine(opposite), &colour.filled(), true);
    }

    pub(super) fn text(
        &mut self,
        text: &str,
        at: Point,
        size: f64,
        align: HPos,
        colour: RGBColor,
        turn: FontTransform,
    ) {
        let font = FontDesc::new(FontFamily::Name(FONT), size * self.font_factor * OVERSAMPLING, FontStyle::Normal);
        // XML has no way to write most control characters.
        let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ");
        _ = self.backend.draw_text(
            &text,
            &font.transform(turn).color(&colour).pos(Pos::new(align, VPos::Center)),
            fine(at),
        );
    }

    fn label(&mut self, text: &str, at: Point, size: f64, align: HPos) {
        self.text(text, at, size, align, self.theme.text(), FontTransform::None);
    }

    pub(super) fn stroke(&mut self, line: Vec<Point>, pen: Pen) {
        let pattern: Vec<f64> = pen.dash.pattern().iter().map(|length| length * self.theme.zoom).collect();
        let style = self.style(pen);
        for stroke in dashes(line, &pattern) {
            _ = self.backend.draw_path(stroke.into_iter().map(fine), &style);
        }
    }

    pub(super) fn dot(&mut self, at: Point, pen: Pen) {
        let style = self.style(pen);
        _ = self.backend.draw_circle(fine(at), style.stroke_width, &style.stroke_width(0), true);
    }

    /// Draws the axes of `figure` into the box at `top` of this `size`, and says where its marks belong.
    pub fn axes(
        &mut self,
        figure: &Figure,
        (x, y): (Scale, Scale),
        top: f64,
        size: Point,
        is_large: bool,
        words: &Catalogue,
    ) -> Plot {
        let font = self.theme.zoom * if is_large && size.0 > 560.0 { 14.0 } else { 12.0 };
        let height = (size.1 - 4.1 * font).max(1.0);
        let y_ticks = y.ticks(((height / (3.0 * font)) as usize).max(3));
        let widest = |ticks: &[(f64, String)]| ticks.iter().map(|tick| text_width(&tick.1, font)).fold(0.0, f64::max);
        // Large figures stand one above the other, and a common least margin keeps their x axes in line.
        let left = 2.3 * font + widest(&y_ticks).max(if is_large { 3.5 * font } else { 0.0 });
        let plot = Plot { left, top: top + 0.7 * font, width: (size.0 - left - font).max(1.0), height, x, y };
        let x_ticks = x.ticks((plot.width / (widest(&x.ticks(6)) + 2.2 * font).max(4.0 * font)) as usize);

        let bottom = plot.top + plot.height;
        for (value, text) in &y_ticks {
            let at = plot.pixel((0.0, y.share(*value))).1.round();
            self.rectangle((left, at - 0.5), (left + plot.width, at + 0.5), self.theme.grid());
            self.label(text, (left - 0.5 * font, at), font, HPos::Right);
        }
        for (value, text) in &x_ticks {
            let at = plot.pixel((x.share(*value), 0.0)).0.round();
            self.rectangle((at - 0.5, plot.top), (at + 0.5, bottom), self.theme.grid());
            self.label(text, (at.min(size.0 - text_width(text, font) / 2.0), bottom + 1.05 * font), font, HPos::Center);
        }
        self.stroke(vec![(left, bottom), (left + plot.width, bottom)], Pen::new(Ink::Muted).width(1.0));
        self.label(&words.say(&figure.x.label), (left + plot.width / 2.0, bottom + 2.55 * font), font, HPos::Center);
        let y_label = words.say(&figure.y.label);
        let at = (0.8 * font, plot.top + height / 2.0);
        self.text(&y_label, at, font, HPos::Center, self.theme.text(), FontTransform::Rotate270);
        plot
    }

    fn polyline(&mut self, plot: &Plot, shares: &[Point], pen: Pen) {
        for run in inside_unit_square(shares) {
            self.stroke(simplified(&run.into_iter().map(|point| plot.pixel(point)).collect::<Vec<_>>()), pen);
        }
    }

    fn shade(&mut self, plot: &Plot, from: Point, to: Point, pen: Pen) {
        let [from, to] = [from, to].map(|(x, y)| plot.pixel((x.clamp(0.0, 1.0), y.clamp(0.0, 1.0))));
        if (to.0 - from.0).abs() > 0.0 && (to.1 - from.1).abs() > 0.0 {
            // Whole pixels, so that neighbouring tiles meet without a seam.
            let [from, to] = [from, to].map(|(x, y)| (x.round(), y.round()));
            self.tile(from, to, pen);
        }
    }

    /// Striped if the pen is dashed.
    pub(super) fn tile(&mut self, from: Point, to: Point, pen: Pen) {
        self.rectangle(from, to, self.style(pen).color);
        if pen.dash != Dash::Solid {
            for stripe in (from.0.min(to.0) / 6.0).ceil() as i32..(from.0.max(to.0) / 6.0).ceil() as i32 {
                let at = f64::from(6 * stripe);
                self.rectangle((at, from.1), (at + 1.0, to.1), self.theme.background().mix(0.7));
            }
        }
    }

    fn band(&mut self, plot: &Plot, rows: &[[f64; 4]], pen: Pen) {
        let is_drawn = |row: &[f64; 4]| (0.0..=1.0).contains(&plot.x.share(row[0])) && (row[2] + row[3]).is_finite();
        let style = self.style(pen).filled();
        for run in rows.split(|row| !is_drawn(row)).filter(|run| run.len() > 1) {
            let outline = run.iter().map(|row| (row[0], row[2])).chain(run.iter().rev().map(|row| (row[0], row[3])));
            let corners = outline.map(|(x, y)| plot.pixel((plot.x.share(x), above_floor(plot.y.share(y)).min(1.0))));
            _ = self.backend.fill_polygon(simplified(&corners.collect::<Vec<_>>()).into_iter().map(fine), &style);
        }
    }

    fn stem(&mut self, plot: &Plot, across: f64, share: f64, pen: Pen) {
        if !(0.0..=1.0).contains(&across) {
            return;
        }
        let (x, y) = plot.pixel((across, share));
        self.stroke(vec![plot.pixel((across, 0.0)), (x, y)], pen);
        self.dot((x, y), pen.width(5.0));
        let (offset, align) = if across < 0.5 { (10.0, HPos::Left) } else { (-10.0, HPos::Right) };
        let at = (x + offset * self.theme.zoom, y - 8.0 * self.theme.zoom);
        let text = format!("{:.0}%", 100.0 * share);
        self.text(&text, at, 14.0 * self.theme.zoom, align, self.theme.colour(pen.ink), FontTransform::None);
    }

    /// `walked` is how many steps of a walk to show.
    pub fn mark(&mut self, plot: &Plot, mark: &Mark, walked: usize) {
        let pen = mark.pen;
        let placed = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(&x, &y)| plot.place(x, y)).collect::<Vec<_>>();
        let is_inside = |&(x, y): &Point| (0.0..=1.0).contains(&x) && (0.0..=1.0).contains(&y);
        match &mark.shape {
            Shape::Line { x, y } => self.polyline(plot, &placed(x, y), pen),
            Shape::Points { x, y } => {
                for at in placed(x, y).into_iter().filter(is_inside) {
                    self.dot(plot.pixel(at), pen);
                }
            }
            Shape::Band { .. } => self.band(plot, &mark.rows(), pen),
            Shape::Whiskers { x, low, high } => {
                for (low, high) in placed(x, low).into_iter().zip(placed(x, high)) {
                    self.polyline(plot, &[(low.0, above_floor(low.1)), high], pen.dash(Dash::Solid));
                }
            }
            Shape::Tiles(tiles) => {
                for tile in tiles {
                    self.shade(plot, plot.place(tile.x.0, tile.y.0), plot.place(tile.x.1, tile.y.1), pen);
                }
            }
            Shape::Rug(x) => {
                let length = 9.0 * self.theme.zoom;
                let half = f64::from(pen.width) * self.theme.zoom / 2.0;
                for (x, foot) in x.iter().map(|&x| (plot.x.share(x), 0.0)).filter(is_inside).map(|at| plot.pixel(at)) {
                    self.rectangle((x - half, foot - length), (x + half, foot), self.style(pen).color);
                }
            }
            Shape::Stem { x, share } => self.stem(plot, plot.x.share(*x), *share, pen),
            Shape::Vertical(x) => self.polyline(plot, &[0.0, 1.0].map(|y| (plot.x.share(*x), y)), pen),
            Shape::Horizontal(y) => self.polyline(plot, &[0.0, 1.0].map(|x| (x, plot.y.share(*y))), pen),
            Shape::Span(from, to) => self.shade(plot, (plot.x.share(*from), 0.0), (plot.x.share(*to), 1.0), pen),
            Shape::Walk { x, y } if walked > 0 => {
                let path = placed(&x[..x.len().min(walked + 1)], y);
                self.polyline(plot, &path, pen.faint(0.45));
                self.polyline(plot, &path[path.len().saturating_sub(5)..], pen);
                if let Some(&at) = path.last().filter(|at| is_inside(at)) {
                    self.dot(plot.pixel(at), pen.width(5.0));
                }
            }
            Shape::Walk { .. } => {}
        }
    }
}

/// An interval that reaches below a logarithmic axis runs to its foot.
fn above_floor(share: f64) -> f64 {
    if share > 0.0 { share } else { 0.0 }
}

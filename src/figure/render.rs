//! Drawing a figure on any plotters backend.

use plotters::prelude::{DrawingBackend, FontDesc, FontFamily, FontStyle, FontTransform};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, RGBColor, ShapeStyle};

use super::axis_label::{AxisLabel, shortened, text_width};
use super::clip::{dashes, inside_unit_square, is_scribble, simplified};
use super::raster::ColourScale;
use super::scale::AxisTick;
use super::strip::Strip;
use super::{Dash, Datum, Figure, Ink, Mark, PaintPicture, Pen, Point, Scale, Scales, Shape, Theme};
use crate::stats::interval::Interval;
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
    pub fn shares(&self, Point { x, y }: Point) -> Point {
        Point::new((x - self.left) / self.width, 1.0 - (y - self.top) / self.height)
    }

    pub fn pixel(&self, Point { x, y }: Point) -> Point {
        Point::new(self.left + x * self.width, self.top + (1.0 - y) * self.height)
    }

    pub fn place(&self, x: f64, y: f64) -> Point {
        Point::new(self.x.share(x), self.y.share(y))
    }

    /// The part of a rectangle, given in shares, that lies inside the plot. On whole pixels, neighbours meet without a seam.
    pub(super) fn whole_pixels(&self, corners: [Point; 2]) -> Option<[Point; 2]> {
        let is_defined = !corners[1].x.is_nan() && !corners[1].y.is_nan();
        let [from, to] =
            corners.map(|Point { x, y }| self.pixel(Point::new(above_floor(x).min(1.0), above_floor(y).min(1.0))));
        let has_area = from.x != to.x && from.y != to.y;
        (is_defined && has_area).then(|| [from, to].map(|Point { x, y }| Point::new(x.round(), y.round())))
    }

    /// The largest part of it in which a step of 1 is as long across as up, but no thinner than a quarter of its length.
    fn with_square_cells(self) -> Self {
        let aspect = (self.x.range().width() / self.y.range().width()).clamp(0.25, 4.0);
        let width = self.width.min(self.height * aspect);
        let height = width / aspect;
        Self {
            left: self.left + (self.width - width) / 2.0,
            top: self.top + (self.height - height) / 2.0,
            width,
            height,
            ..self
        }
    }
}

pub type SetDash = Box<dyn Fn(&[f64])>;

/// A backend with a theme, taking coordinates in pixels.
/// Neither backend in use can fail to draw, so their results are dropped.
pub struct Drawing<B> {
    pub backend: B,
    pub theme: Theme,
    /// What a font size must be multiplied by to come out right on this backend.
    pub font_factor: f64,
    /// Sets the lengths of the strokes and gaps of the paths to come, on a surface that can dash by itself.
    pub set_dash: Option<SetDash>,
    pub paint_picture: PaintPicture,
}

fn fine(Point { x, y }: Point) -> (i32, i32) {
    ((x * OVERSAMPLING).round() as i32, (y * OVERSAMPLING).round() as i32)
}

impl<B: DrawingBackend> Drawing<B> {
    fn style(&self, pen: Pen) -> ShapeStyle {
        let width = f64::from(pen.width) * self.theme.zoom * OVERSAMPLING;
        self.theme.colour(pen.ink).mix(pen.opacity.into()).stroke_width(width as u32)
    }

    pub fn rectangle(&mut self, from: Point, to: Point, colour: impl Color) {
        let corner = Point::new(from.x.min(to.x), from.y.min(to.y));
        let opposite = Point::new(from.x.max(to.x), from.y.max(to.y));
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
        let pattern = if is_scribble(&line) { &[] } else { pen.dash.pattern() };
        let scaled = |factor: f64| pattern.iter().map(|length| length * factor).collect::<Vec<f64>>();
        let strokes = match &self.set_dash {
            Some(set_dash) => {
                set_dash(&scaled(self.theme.zoom * OVERSAMPLING));
                vec![line]
            }
            None => dashes(line, &scaled(self.theme.zoom)),
        };
        let style = self.style(pen);
        for stroke in strokes {
            _ = self.backend.draw_path(stroke.into_iter().map(fine), &style);
        }
    }

    pub(super) fn dot(&mut self, at: Point, pen: Pen) {
        let style = self.style(pen);
        _ = self.backend.draw_circle(fine(at), style.stroke_width, &style.stroke_width(0), true);
    }

    /// The size of the type in a figure of this size.
    pub fn font(&self, size: Point, is_large: bool) -> f64 {
        self.theme.zoom * if is_large && size.x > 560.0 { 14.0 } else { 12.0 }
    }

    /// Draws the axes of `figure` into the box at `top` of this `size`, and says where its marks belong.
    pub fn axes(
        &mut self,
        figure: &Figure,
        Scales { x, y }: Scales,
        top: f64,
        size: Point,
        is_large: bool,
        words: &Catalogue,
    ) -> Plot {
        let font = self.font(size, is_large);
        if figure.is_album {
            return Plot { left: 0.0, top, width: size.x, height: size.y, x, y };
        }
        let room = (size.y - 4.1 * font).max(1.0);
        let strip = Strip::new(figure, font, room);
        let height = room - strip.height();
        let mut y_ticks = figure.y.ticks(y, ((height / (3.0 * font)) as usize).max(3));
        y_ticks.retain(|tick| !figure.y.whole || tick.value.fract() == 0.0);
        let widest = |ticks: &[AxisTick]| ticks.iter().map(|tick| text_width(&tick.label, font)).fold(0.0, f64::max);
        // Large figures stand one above the other, and a common least margin keeps their x axes in line.
        let left = 2.3 * font + widest(&y_ticks).max(if is_large { 3.5 * font } else { 0.0 });
        let colours = ColourScale::of(figure);
        let right = font + colours.map_or(0.0, |colours| colours.width(font));
        let plot = Plot { left, top: top + 0.7 * font, width: (size.x - left - right).max(1.0), height, x, y };
        let plot = if figure.has_square_cells { plot.with_square_cells() } else { plot };
        let (indent, left, height) = (plot.left - left, plot.left, plot.height);
        let mut x_ticks = match &figure.x.levels[..] {
            [] => {
                figure.x.ticks(x, (plot.width / (widest(&figure.x.ticks(x, 6)) + 2.2 * font).max(4.0 * font)) as usize)
            }
            levels => level_ticks(levels, &plot, font),
        };
        x_ticks.retain(|tick| !figure.x.whole || tick.value.fract() == 0.0);

        let foot = plot.top + plot.height;
        let bottom = foot + strip.height();
        // Lines would show through a raster's empty cells.
        let has_grid = colours.is_none();
        for AxisTick { value, label: text } in &y_ticks {
            let at = plot.pixel(Point::new(0.0, y.share(*value))).y.round();
            if has_grid {
                self.rectangle(Point::new(left, at - 0.5), Point::new(left + plot.width, at + 0.5), self.theme.grid());
            }
            self.label(text, Point::new(left - 0.5 * font, at), font, HPos::Right);
        }
        for AxisTick { value, label: text } in &x_ticks {
            let at = plot.pixel(Point::new(x.share(*value), 0.0)).x.round();
            self.rectangle(
                Point::new(at - 0.5, bottom),
                Point::new(at + 0.5, bottom + 0.3 * font),
                self.theme.colour(Ink::Muted),
            );
            self.label(
                text,
                Point::new(at.min(size.x - text_width(text, font) / 2.0), bottom + 1.05 * font),
                font,
                HPos::Center,
            );
        }
        self.stroke(vec![Point::new(left, foot), Point::new(left + plot.width, foot)], Pen::new(Ink::Muted).width(1.0));
        self.strip(&strip, &plot, words);
        if let Some(colours) = colours {
            self.colour_scale(&plot, colours, font);
        }
        let across =
            AxisLabel::new(words.say(&figure.x.label), font, left + plot.width / 2.0, Interval::new(0.0, size.x));
        self.label(&across.text, Point::new(across.middle, bottom + 2.55 * font), across.font, HPos::Center);
        let up =
            AxisLabel::new(words.say(&figure.y.label), font, plot.top + height / 2.0, Interval::new(top, top + size.y));
        self.text(
            &up.text,
            Point::new(indent + 0.8 * font, up.middle),
            up.font,
            HPos::Center,
            self.theme.text(),
            FontTransform::Rotate270,
        );
        plot
    }

    pub(super) fn polyline(&mut self, plot: &Plot, shares: &[Point], pen: Pen) {
        for run in inside_unit_square(shares) {
            self.stroke(simplified(&run.into_iter().map(|point| plot.pixel(point)).collect::<Vec<_>>()), pen);
        }
    }

    fn shade(&mut self, plot: &Plot, from: Point, to: Point, pen: Pen) {
        if let Some([from, to]) = plot.whole_pixels([from, to]) {
            self.tile(from, to, pen);
        }
    }

    /// Striped if the pen is dashed.
    pub(super) fn tile(&mut self, from: Point, to: Point, pen: Pen) {
        self.rectangle(from, to, self.style(pen).color);
        if pen.dash != Dash::Solid {
            for stripe in (from.x.min(to.x) / 6.0).ceil() as i32..(from.x.max(to.x) / 6.0).ceil() as i32 {
                let at = f64::from(6 * stripe);
                self.rectangle(Point::new(at, from.y), Point::new(at + 1.0, to.y), self.theme.background().mix(0.7));
            }
        }
    }

    fn band(&mut self, plot: &Plot, data: &[Datum], pen: Pen) {
        let is_drawn =
            |datum: &Datum| (0.0..=1.0).contains(&plot.x.share(datum.x)) && (datum.low + datum.high).is_finite();
        let corner = |x: f64, y: f64| plot.pixel(Point::new(plot.x.share(x), above_floor(plot.y.share(y)).min(1.0)));
        let style = self.style(pen).filled();
        for run in data.split(|datum| !is_drawn(datum)).filter(|run| run.len() > 1) {
            let mut outline: Vec<Point> = run.iter().map(|datum| corner(datum.x, datum.low)).collect();
            outline.extend(run.iter().rev().map(|datum| corner(datum.x, datum.high)));
            _ = self.backend.fill_polygon(simplified(&outline).into_iter().map(fine), &style);
        }
    }

    fn stem(&mut self, plot: &Plot, across: f64, share: f64, pen: Pen) {
        if !(0.0..=1.0).contains(&across) {
            return;
        }
        let tip = plot.pixel(Point::new(across, share));
        self.stroke(vec![plot.pixel(Point::new(across, 0.0)), tip], pen);
        self.dot(tip, pen.width(5.0));
        let (offset, align) = if across < 0.5 { (10.0, HPos::Left) } else { (-10.0, HPos::Right) };
        let at = tip.moved(offset * self.theme.zoom, -8.0 * self.theme.zoom);
        let text = format!("{:.0}%", 100.0 * share);
        self.text(&text, at, 14.0 * self.theme.zoom, align, self.theme.colour(pen.ink), FontTransform::None);
    }

    fn arrow(&mut self, [tail, tip]: [Point; 2], pen: Pen) {
        let neck = tip.towards(tail, (5.0 * self.theme.zoom / tip.distance_to(tail)).min(0.6));
        let (across, down) = ((tip.y - neck.y) / 2.0, (neck.x - tip.x) / 2.0);
        self.stroke(vec![tail, tip], pen);
        self.stroke(vec![neck.moved(across, down), tip, neck.moved(-across, -down)], pen);
    }

    /// Without `words`, an album's pictures have no labels.
    pub fn marks(&mut self, plot: &Plot, figure: &Figure, font: f64, words: Option<&Catalogue>) {
        if figure.is_album {
            self.album(plot, figure, font, words);
        } else {
            figure.marks.iter().for_each(|mark| self.mark(plot, mark));
        }
    }

    pub fn mark(&mut self, plot: &Plot, mark: &Mark) {
        let pen = mark.pen;
        let placed = |x: &[f64], y: &[f64]| x.iter().zip(y).map(|(&x, &y)| plot.place(x, y)).collect::<Vec<_>>();
        let is_inside = |point: &Point| point.is_in_unit_square();
        match &mark.shape {
            Shape::Line { x, y } => self.polyline(plot, &placed(x, y), pen),
            Shape::Points { x, y } => {
                for at in placed(x, y).into_iter().filter(is_inside) {
                    self.dot(plot.pixel(at), pen);
                }
            }
            Shape::Band { .. } => self.band(plot, &mark.data(), pen),
            Shape::Whiskers { x, low, high } => {
                for (low, high) in placed(x, low).into_iter().zip(placed(x, high)) {
                    self.polyline(plot, &[Point::new(low.x, above_floor(low.y)), high], pen.dash(Dash::Solid));
                }
            }
            Shape::Tiles(tiles) => {
                for tile in tiles {
                    self.shade(plot, plot.place(tile.x.low, tile.y.low), plot.place(tile.x.high, tile.y.high), pen);
                }
            }
            Shape::Raster(field) => self.raster(plot, field),
            Shape::Picture(picture) => self.inset(plot, picture),
            Shape::Contour { field, level } => {
                for line in field.contour(*level) {
                    self.polyline(plot, &line.iter().map(|at| plot.place(at.x, at.y)).collect::<Vec<_>>(), pen);
                }
            }
            Shape::Arrows(arrows) => {
                let placed = arrows.iter().map(|ends| ends.map(|at| plot.place(at.x, at.y)));
                placed
                    .filter(|ends| ends.iter().all(is_inside))
                    .for_each(|ends| self.arrow(ends.map(|at| plot.pixel(at)), pen));
            }
            Shape::Rug(x) => {
                let length = 9.0 * self.theme.zoom;
                let half = f64::from(pen.width) * self.theme.zoom / 2.0;
                for foot in
                    x.iter().map(|&x| Point::new(plot.x.share(x), 0.0)).filter(is_inside).map(|at| plot.pixel(at))
                {
                    self.rectangle(foot.moved(-half, -length), foot.moved(half, 0.0), self.style(pen).color);
                }
            }
            Shape::Stem { x, share } => self.stem(plot, plot.x.share(*x), *share, pen),
            Shape::Vertical(x) => self.polyline(plot, &[0.0, 1.0].map(|y| Point::new(plot.x.share(*x), y)), pen),
            Shape::Horizontal(y) => self.polyline(plot, &[0.0, 1.0].map(|x| Point::new(x, plot.y.share(*y))), pen),
            Shape::Span(span) => {
                self.shade(plot, Point::new(plot.x.share(span.low), 0.0), Point::new(plot.x.share(span.high), 1.0), pen)
            }
            // These are drawn with the axes.
            Shape::Estimate { .. } => {}
        }
    }
}

/// Names are shortened to their room. Where that is under a few letters, only every so-manyth has a tick.
fn level_ticks(levels: &[String], plot: &Plot, font: f64) -> Vec<AxisTick> {
    let room = plot.width / plot.x.range().width();
    let needed = levels.iter().map(|level| text_width(level, font) + 0.6 * font).fold(0.0, f64::max).min(5.0 * font);
    let every = (needed / room).ceil().max(1.0);
    let tick = |(value, level): (f64, &String)| AxisTick {
        value,
        label: shortened(level.clone(), font, every * room - 0.5 * font),
    };
    let placed = (1..).map(f64::from).zip(levels).step_by(every as usize);
    placed.filter(|(value, _)| plot.x.range().contains(*value)).map(tick).collect()
}

/// An interval that reaches below a logarithmic axis runs to its foot.
fn above_floor(share: f64) -> f64 {
    if share > 0.0 { share } else { 0.0 }
}

//! A figure that stands alone, with its title and legend.

use std::cell::RefCell;
use std::rc::Rc;

use base64::prelude::{BASE64_STANDARD, Engine};
use plotters::prelude::{DrawingBackend, FontTransform, SVGBackend};
use plotters::style::text_anchor::HPos;

use super::axis_label::{text_width, wrapped};
use super::{CurveLabels, Drawing, Figure, Ink, Mark, OVERSAMPLING, Picture, Plot, Point, Scales, Shape, Theme};
use crate::stats::interval::Interval;
use crate::text::Catalogue;

/// The size of a saved figure in pixels, unless the user chooses another.
pub const SIZE: Point = Point::new(900.0, 560.0);
/// What either side may be. Three times the greatest is still a canvas that a phone will make.
pub const SIDES: Interval = Interval::new(300.0, 1600.0);

/// Each label once, with the mark that first bears it.
pub fn legend<'a>(figure: &'a Figure, words: &Catalogue) -> Vec<(String, &'a Mark)> {
    let mut entries: Vec<(String, &Mark)> = Vec::new();
    let is_blank =
        |mark: &Mark| matches!(&mark.shape, Shape::Line { y, .. } if !y.is_empty() && y.iter().all(|y| y.is_nan()));
    for mark in figure.keys.iter().chain(&figure.marks).filter(|mark| !mark.is_minor && !is_blank(mark)) {
        let text = mark.label.as_ref().map(|label| words.say(label));
        entries.extend(text.filter(|text| entries.iter().all(|entry| entry.0 != *text)).map(|text| (text, mark)));
    }
    entries
}

pub fn draw<B: DrawingBackend>(
    drawing: &mut Drawing<B>,
    figure: &Figure,
    scales: Scales,
    size: Point,
    words: &Catalogue,
) {
    const MARGIN: f64 = 18.0;
    const TITLE_FONT: f64 = 19.0;
    const MOST_TITLE_LINES: usize = 5;
    let theme = drawing.theme;
    let upright = FontTransform::None;
    drawing.rectangle(Point::default(), size, theme.background());
    let mut y = 26.0;
    for line in wrapped(&words.say(&figure.title), TITLE_FONT, size.x - 2.0 * MARGIN, MOST_TITLE_LINES) {
        drawing.text(&line, Point::new(MARGIN, y), TITLE_FONT, HPos::Left, theme.colour(Ink::Strong), upright.clone());
        y += 24.0;
    }
    y += 6.0;
    let mut x = MARGIN;
    for (text, mark) in legend(figure, words) {
        let width = 54.0 + text_width(&text, 13.0);
        if x + width > size.x && x > MARGIN {
            x = MARGIN;
            y += 21.0;
        }
        match mark.shape {
            Shape::Points { .. } => drawing.dot(Point::new(x + 16.0, y), mark.pen.width(4.0)),
            Shape::Band { .. } | Shape::Tiles(_) | Shape::Span(..) => {
                drawing.tile(Point::new(x + 10.0, y - 6.0), Point::new(x + 32.0, y + 6.0), mark.pen)
            }
            _ => drawing.stroke(vec![Point::new(x, y), Point::new(x + 32.0, y)], mark.pen),
        }
        drawing.text(&text, Point::new(x + 38.0, y), 13.0, HPos::Left, theme.text(), upright.clone());
        x += width;
    }
    let top = y + 16.0;
    let plot = drawing.axes(figure, scales, top, Point::new(size.x - 8.0, size.y - top - 8.0), true, words);
    drawing.marks(&plot, figure, drawing.font(size, true), Some(words));
    let labels = CurveLabels::of(figure, &plot, drawing.font(size, true), words).of_tags(figure);
    drawing.curve_labels(figure, &plot, &labels.placed(figure, &plot));
}

/// The marks alone, filling a small picture.
pub fn thumbnail(figure: &Figure, size: Point, theme: Theme) -> String {
    let [x, y] = [&figure.x, &figure.y].map(|axis| axis.scale(None));
    let plot = Plot { left: 0.0, top: 0.0, width: size.x, height: size.y, x, y };
    as_svg(size, theme, |drawing| drawing.marks(&plot, figure, drawing.font(size, false), None))
}

pub fn svg(figure: &Figure, scales: Scales, size: Point, theme: Theme, words: &Catalogue) -> String {
    as_svg(size, theme, |drawing| draw(drawing, figure, scales, size, words))
}

/// The picture as a file, at its own size.
pub fn png(picture: &Picture) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder = png::Encoder::new(&mut file, picture.columns as u32, picture.rows() as u32);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&picture.greys));
    written.expect("a picture has whole rows, and is written to memory");
    file
}

fn image(picture: &Picture, [from, to]: [Point; 2]) -> String {
    let [x, y, width, height] = [from.x, from.y, to.x - from.x, to.y - from.y].map(|length| length * OVERSAMPLING);
    let rendering = if picture.is_coarse_at(to.x - from.x) { "pixelated" } else { "auto" };
    format!(
        "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" image-rendering=\"{rendering}\" href=\"data:image/png;base64,{}\"/>\n",
        BASE64_STANDARD.encode(png(picture))
    )
}

fn as_svg(size: Point, theme: Theme, paint: impl FnOnce(&mut Drawing<SVGBackend>)) -> String {
    let mut text = String::new();
    let fine = ((size.x * OVERSAMPLING) as u32, (size.y * OVERSAMPLING) as u32);
    let images = Rc::new(RefCell::new(String::new()));
    let gathered = Rc::clone(&images);
    let paint_picture = Box::new(move |picture: &Picture, corners| *gathered.borrow_mut() += &image(picture, corners));
    // The SVG backend divides font sizes by 1.24, and ends the document when it is dropped.
    paint(&mut Drawing {
        backend: SVGBackend::with_string(&mut text, fine),
        theme,
        font_factor: 1.24,
        set_dash: None,
        paint_picture,
    });
    text.insert_str(text.rfind("</svg>").unwrap_or(text.len()), &images.borrow());
    let natural_size = format!(r#"width="{}" height="{}" stroke-linejoin="round""#, size.x, size.y);
    text.replacen(&format!(r#"width="{}" height="{}""#, fine.0, fine.1), &natural_size, 1)
}

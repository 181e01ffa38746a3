//! A figure that stands alone, with its title and legend, and the numbers behind it.

use plotters::prelude::{DrawingBackend, FontTransform, SVGBackend};
use plotters::style::text_anchor::HPos;

use super::render::text_width;
use super::{Drawing, Figure, Ink, Mark, OVERSAMPLING, Scale, Shape, Theme};
use crate::text::{Catalogue, write_number};

/// In pixels.
pub const SIZE: (f64, f64) = (900.0, 560.0);

/// Each label once, with the mark that first bears it.
pub fn legend<'a>(figure: &'a Figure, words: &Catalogue) -> Vec<(String, &'a Mark)> {
    let mut entries: Vec<(String, &Mark)> = Vec::new();
    for mark in figure.marks.iter().filter(|mark| !mark.is_minor) {
        let text = mark.label.as_ref().map(|label| words.say(label));
        entries.extend(text.filter(|text| entries.iter().all(|entry| entry.0 != *text)).map(|text| (text, mark)));
    }
    entries
}

pub fn draw<B: DrawingBackend>(drawing: &mut Drawing<B>, figure: &Figure, scales: (Scale, Scale), words: &Catalogue) {
    const MARGIN: f64 = 18.0;
    let theme = drawing.theme;
    let upright = FontTransform::None;
    drawing.rectangle((0.0, 0.0), SIZE, theme.background());
    drawing.text(
        &words.say(&figure.title),
        (MARGIN, 26.0),
        19.0,
        HPos::Left,
        theme.colour(Ink::Strong),
        upright.clone(),
    );
    let mut x = MARGIN;
    let mut y = 56.0;
    for (text, mark) in legend(figure, words) {
        let width = 54.0 + text_width(&text, 13.0);
        if x + width > SIZE.0 && x > MARGIN {
            x = MARGIN;
            y += 21.0;
        }
        match mark.shape {
            Shape::Points { .. } => drawing.dot((x + 16.0, y), mark.pen.width(4.0)),
            Shape::Band { .. } | Shape::Tiles(_) | Shape::Span(..) => {
                drawing.tile((x + 10.0, y - 6.0), (x + 32.0, y + 6.0), mark.pen)
            }
            _ => drawing.stroke(vec![(x, y), (x + 32.0, y)], mark.pen),
        }
        drawing.text(&text, (x + 38.0, y), 13.0, HPos::Left, theme.text(), upright.clone());
        x += width;
    }
    let top = y + 16.0;
    let plot = drawing.axes(figure, scales, top, (SIZE.0 - 8.0, SIZE.1 - top - 8.0), true, words);
    for mark in figure.marks.iter() {
        drawing.mark(&plot, mark, 0);
    }
}

pub fn svg(figure: &Figure, scales: (Scale, Scale), theme: Theme, words: &Catalogue) -> String {
    let mut text = String::new();
    let fine = ((SIZE.0 * OVERSAMPLING) as u32, (SIZE.1 * OVERSAMPLING) as u32);
    // The SVG backend divides font sizes by 1.24, and ends the document when it is dropped.
    draw(
        &mut Drawing { backend: SVGBackend::with_string(&mut text, fine), theme, font_factor: 1.24 },
        figure,
        scales,
        words,
    );
    let natural_size = format!(r#"width="{}" height="{}" stroke-linejoin="round""#, SIZE.0, SIZE.1);
    text.replacen(&format!(r#"width="{}" height="{}""#, fine.0, fine.1), &natural_size, 1)
}

/// A cell for a spreadsheet: text that would be taken for a formula gets an apostrophe in front.
pub fn text_cell(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}

pub fn number_cell(number: f64) -> String {
    if number.is_finite() { write_number(number) } else { String::new() }
}

pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("writing to memory");
    }
    String::from_utf8(writer.into_inner().expect("writing to memory")).expect("the cells were text")
}

/// The labelled marks, one row a point.
pub fn numbers(figure: &Figure, words: &Catalogue) -> String {
    let header = super::reading::column_names(figure, words).iter().map(|name| text_cell(name)).collect();
    let rows = figure.marks.iter().flat_map(|mark| {
        let name = mark.label.as_ref().map(|label| text_cell(&words.say(label)));
        mark.rows()
            .into_iter()
            .filter_map(move |row| Some([name.clone()?].into_iter().chain(row.map(number_cell)).collect()))
    });
    csv(std::iter::once(header).chain(rows))
}

//! Fitting an axis's label, or a title, into the room that there is for it.

use crate::stats::interval::Interval;

/// Text of fewer pixels than this cannot be read.
const LEAST_FONT: f64 = 9.0;

pub struct AxisLabel {
    pub text: String,
    pub font: f64,
    /// The label's centre, along the axis.
    pub middle: f64,
}

impl AxisLabel {
    /// A long label moves off the axis's `middle`, then shrinks, and at last loses the middle of its text.
    pub fn new(text: String, font: f64, middle: f64, room: Interval) -> Self {
        let font = (font * room.width() / text_width(&text, font)).clamp(LEAST_FONT.min(font), font);
        let text = shortened(text, font, room.width());
        let half = (text_width(&text, font) / 2.0).min(room.width() / 2.0);
        Self { text, font, middle: middle.min(room.high - half).max(room.low + half) }
    }
}

pub fn shortened(text: String, font: f64, room: f64) -> String {
    let share = (room + 0.5) / text_width(&text, font);
    if share >= 1.0 {
        return text;
    }
    let letters: Vec<char> = text.chars().collect();
    let each_end = ((share * letters.len() as f64) as usize).saturating_sub(2) / 2;
    letters[..each_end].iter().chain(&['…']).chain(&letters[letters.len() - each_end..]).collect()
}

/// Breaks the text into lines, at a space where there is one. What is left for the last line is shortened.
pub fn wrapped(text: &str, font: f64, room: f64, most_lines: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut rest = text.trim();
    while lines.len() + 1 < most_lines && text_width(rest, font) > room {
        let fitting = rest.char_indices().skip(1).take_while(|&(end, _)| text_width(&rest[..end], font) <= room);
        let Some((end, _)) = fitting.last() else { break };
        let (line, after) = rest.split_at(rest[..end].rfind(' ').unwrap_or(end));
        lines.push(line.to_owned());
        rest = after.trim_start();
    }
    lines.push(shortened(rest.to_owned(), font, room));
    lines
}

/// An estimate, as measuring needs the DOM. Chinese characters are about square.
pub fn text_width(text: &str, size: f64) -> f64 {
    text.chars().map(|c| if c >= '\u{2E80}' { size } else { 0.58 * size }).sum()
}

//! A photograph is kept as the text of a plain PGM file, so that it is stored and shared like any other data.

use super::{Column, Frame};

/// A larger photograph is scaled down to this many pixels.
pub const LONGEST_SIDE: usize = 512;
/// One with more pixels is refused before it is decoded, which could take all of a phone's memory.
pub const MOST_DECODED: usize = 120_000_000;
pub const WHITE: f64 = 255.0;
/// The scene that a photograph opens in.
pub const SCENE: &str = "lab=inverse&problem=picture(2)";

/// The columns and rows that the text declares, and the words after them.
fn header(text: &str) -> Option<([usize; 2], impl Iterator<Item = &str>)> {
    let (size, rest) = text.strip_prefix("P2\n")?.split_once("\n255\n")?;
    let (columns, rows) = size.split_once(' ')?;
    Some(([columns.parse().ok()?, rows.parse().ok()?], rest.split_ascii_whitespace()))
}

pub fn is_one(text: &str) -> bool {
    header(text).is_some()
}

/// Returns `None` if the pixels are not those that the text declares.
pub fn read(text: &str) -> Option<Frame> {
    let ([columns, rows], words) = header(text)?;
    let pixels: Vec<f64> = words.map(|word| word.parse::<u8>().ok().map(f64::from)).collect::<Option<_>>()?;
    (!pixels.is_empty() && Some(pixels.len()) == columns.checked_mul(rows)).then(|| Frame::of_pixels(&pixels, columns))
}

impl Frame {
    /// The pixels lie row by row.
    pub fn of_pixels(pixels: &[f64], columns: usize) -> Self {
        let column = |place: usize| {
            Column::new(&format!("x{}", place + 1), pixels[place..].iter().step_by(columns).copied().collect())
        };
        Self::new(column(columns - 1), (0..columns - 1).map(column).collect())
    }

    pub fn pixels(&self) -> Vec<f64> {
        let columns: Vec<&Column> = self.columns().collect();
        (0..self.rows()).flat_map(|row| columns.iter().map(move |column| column.values[row])).collect()
    }
}

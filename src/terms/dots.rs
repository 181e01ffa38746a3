//! The rows as dots in a figure.

use crate::figure::{Mark, Pen, Style};
use crate::fitting::Dataset;
use crate::stats::numeric::linspace;

/// Takes at most `most` rows, evenly through the table.
pub fn shown_rows(data: &Dataset, most: usize) -> Vec<usize> {
    let n = data.frame.rows();
    linspace(0.0, (n - 1) as f64, n.min(most)).iter().map(|row| row.round() as usize).collect()
}

pub fn pen(rows: usize) -> Pen {
    Pen::MUTED.width(if rows > 400 { 2.0 } else { 3.2 }).opacity(0.6)
}

/// A dot's area follows its row's weight, in a few steps, each of which is one mark.
pub fn dots(data: &Dataset, rows: &[usize], pen: Pen, x: impl Fn(usize) -> f64, y: impl Fn(usize) -> f64) -> Vec<Mark> {
    let mean = data.weights.total() / data.frame.rows() as f64;
    let step_of = |row: usize| (data.weights.of(row) / mean).log2().round().clamp(-2.0, 3.0) as i32;
    let of_step = |step: i32| {
        let (x, y): (Vec<f64>, Vec<f64>) =
            rows.iter().filter(|&&row| step_of(row) == step).map(|&row| (x(row), y(row))).unzip();
        (!x.is_empty()).then(|| Mark::points(&x, &y, Style::data(pen.width(pen.width * 2f32.powi(step).sqrt()))))
    };
    (-2..=3).filter_map(of_step).collect()
}

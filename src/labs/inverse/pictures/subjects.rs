//! The built-in pictures, from black at 0 to white at [`WHITE`].

use std::f64::consts::PI;

use crate::data::photograph::WHITE;
use crate::labs::inverse::problems::picture::Subject;

pub const SIDE: usize = 256;
/// A binary PGM file, whose last bytes are its pixels.
const ASTRONAUT: &[u8] = include_bytes!("../../../../assets/pictures/astronaut.pgm");

/// Flat shapes, and bars that narrow until no method can part them. Both coordinates run from 0 to 1.
fn shapes(x: f64, y: f64) -> f64 {
    let is_in_disc = |across: f64, down: f64, radius: f64| (x - across).hypot(y - down) < radius;
    if is_in_disc(0.3, 0.27, 0.06) {
        0.35
    } else if is_in_disc(0.27, 0.3, 0.19) {
        0.9
    } else if (0.1..0.48).contains(&y) && (x - 0.74).abs() < 0.5 * (y - 0.1) {
        0.6
    } else if (0.08..0.36).contains(&x) && (0.6..0.9).contains(&y) {
        0.05
    } else if (0.46..0.92).contains(&x) && (0.6..0.9).contains(&y) && (6.0 * (2.0 * (x - 0.46)).exp()).fract() < 0.5 {
        0.95
    } else {
        0.25
    }
}

/// Rings that grow finer outwards, so that the waves which are lost show as a circle.
fn rings(x: f64, y: f64) -> f64 {
    0.5 + 0.4 * (0.45 * PI * SIDE as f64 * ((x - 0.5).powi(2) + (y - 0.5).powi(2))).cos()
}

pub fn pixels(subject: Subject) -> Vec<f64> {
    let drawn = |brightness: fn(f64, f64) -> f64| {
        let middle = |count: usize| (count as f64 + 0.5) / SIDE as f64;
        (0..SIDE * SIDE).map(|place| WHITE * brightness(middle(place % SIDE), middle(place / SIDE))).collect()
    };
    match subject {
        Subject::Astronaut => ASTRONAUT[ASTRONAUT.len() - SIDE * SIDE..].iter().copied().map(f64::from).collect(),
        Subject::Shapes => drawn(shapes),
        Subject::Rings => drawn(rings),
    }
}

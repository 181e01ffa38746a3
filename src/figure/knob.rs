//! A point on a figure that can be dragged, and what that does to a setting.

use serde::{Deserialize, Serialize};

use super::Pen;
use crate::text::Change;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Knob {
    pub x: f64,
    pub y: f64,
    pub pen: Pen,
    /// The setting as it stands, with any `auto` written out.
    pub setting: Change,
    pub across: Option<Lever>,
    pub up: Option<Lever>,
}

/// It sets one of a setting's numbers to (a·c + b)/(d·c + e), for the knob's coordinate c.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lever {
    pub place: usize,
    numerator: [f64; 2],
    denominator: [f64; 2],
}

impl Lever {
    pub fn distance_from(origin: f64, place: usize) -> Self {
        Self { place, numerator: [1.0, -origin], denominator: [0.0, 1.0] }
    }

    /// `factor` times the odds of the share c/`whole`.
    pub fn odds(whole: f64, factor: f64, place: usize) -> Self {
        Self { place, numerator: [factor, 0.0], denominator: [-1.0, whole] }
    }

    /// Infinite past the pole, if there is one.
    pub fn value(self, coordinate: f64) -> f64 {
        let [above, below] = [self.numerator, self.denominator].map(|[slope, offset]| slope * coordinate + offset);
        if below > 0.0 { above / below } else { f64::INFINITY }
    }
}

//! A point on a figure that can be dragged, and what that does to a setting.

use serde::{Deserialize, Serialize};

use super::Pen;
use crate::stats::interval::Interval;
use crate::text::{Change, rounded};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Knob {
    pub x: f64,
    pub y: f64,
    /// How far it can be dragged across.
    pub reach: Interval,
    pub pen: Pen,
    /// The setting as it stands, with any `auto` written out.
    pub setting: Change,
    /// `across` sets numbers from the knob's x, and `up` from its y.
    pub across: Vec<DragMap>,
    pub up: Vec<DragMap>,
}

/// Sets one of a setting's numbers to ((a·c + b)/(d·c + e))^`power` + `offset`, for the knob's coordinate c.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DragMap {
    pub place: usize,
    numerator: [f64; 2],
    denominator: [f64; 2],
    power: i32,
    offset: f64,
    /// Where there are any, the number is also rounded.
    limits: Option<Interval>,
}

impl DragMap {
    fn ratio(numerator: [f64; 2], denominator: [f64; 2], place: usize) -> Self {
        Self { place, numerator, denominator, power: 1, offset: 0.0, limits: None }
    }

    pub fn linear(slope: f64, at_zero: f64, place: usize) -> Self {
        Self::ratio([slope, at_zero], [0.0, 1.0], place)
    }

    pub fn distance_from(origin: f64, place: usize) -> Self {
        Self::linear(1.0, -origin, place)
    }

    /// `factor` times the odds of the share c/`whole`.
    pub fn odds(whole: f64, factor: f64, place: usize) -> Self {
        Self::ratio([factor, 0.0], [-1.0, whole], place)
    }

    /// Maps c to `factor`/c.
    pub fn reciprocal(factor: f64, place: usize) -> Self {
        Self::ratio([0.0, factor], [1.0, 0.0], place)
    }

    /// `factor`/(c − `origin`)² + `offset`, as a shape depends on an SD.
    pub fn inverse_square(factor: f64, origin: f64, offset: f64, place: usize) -> Self {
        Self { power: 2, offset, ..Self::ratio([0.0, factor.sqrt()], [1.0, -origin], place) }
    }

    pub fn rounded_within(self, limits: Interval) -> Self {
        Self { limits: Some(limits), ..self }
    }

    /// Infinite past the pole, if there is one.
    pub fn value(self, coordinate: f64) -> f64 {
        let [above, below] = [self.numerator, self.denominator].map(|[slope, offset]| slope * coordinate + offset);
        let value = if below > 0.0 { (above / below).powi(self.power) + self.offset } else { f64::INFINITY };
        self.limits.map_or(value, |limits| limits.clamp(rounded(value, 3)))
    }
}

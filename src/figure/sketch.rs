//! A curve that the user can draw over, and the setting that holds it.

use serde::{Deserialize, Serialize};

use super::Point;
use crate::stats::interval::Interval;
use crate::stats::numeric::interpolate;
use crate::text::{Change, write_number};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sketch {
    pub key: String,
    /// The heights stand at the middles of equal parts of [0, 1].
    pub heights: Vec<f64>,
    /// What else must hold for the drawing to count.
    pub choosing: Change,
}

impl Sketch {
    /// Lays the curve along a straight stroke, as far as that goes.
    pub fn stroke(&mut self, from: Point, to: Point) {
        let [left, right] = if from.x < to.x { [from, to] } else { [to, from] };
        let parts = self.heights.len() as f64;
        let reached = Interval::new(left.x, right.x).widened(0.5 / parts);
        for (place, height) in self.heights.iter_mut().enumerate() {
            let x = (place as f64 + 0.5) / parts;
            if reached.contains(x) {
                *height = interpolate(&[left.x, right.x], &[left.y, right.y], x);
            }
        }
    }

    pub fn changes(&self) -> [Change; 2] {
        let heights: Vec<String> =
            self.heights.iter().map(|height| write_number((100.0 * height).round() / 100.0)).collect();
        [self.choosing.clone(), Change { key: self.key.clone(), value: heights.join(",") }]
    }
}

//! The places that the unknown has a value for, and its true values there.

use crate::stats::interval::Interval;
use crate::stats::numeric::midpoints;
use crate::stats::vector::dot;
use crate::text::Message;

#[derive(Clone)]
pub struct Grid {
    pub interval: Interval,
    pub width: f64,
    pub centres: Vec<f64>,
    /// The truth as it is drawn, which for a law is its density.
    pub truth: Option<Vec<f64>>,
    /// A solution divided by this is as it is drawn.
    pub unit: f64,
    /// Whether the unknowns are told apart by their numbers, and lie at no places.
    pub is_numbered: bool,
    /// Where the unknowns make a picture, how many lie in each of its rows.
    pub columns: Option<usize>,
    pub x_label: Message,
    pub y_label: Message,
}

/// A solution's distances from the truth.
#[derive(Clone, Copy)]
pub struct Distances {
    pub l1: f64,
    pub l2: f64,
    pub greatest: f64,
    /// The l₂ distance, as a share of the truth's own size.
    pub relative: f64,
}

impl Grid {
    pub fn new(interval: Interval, cells: usize, x_label: Message, y_label: Message) -> Self {
        let centres = midpoints(interval.low, interval.high, cells);
        Self {
            interval,
            width: interval.width() / cells as f64,
            centres,
            truth: None,
            unit: 1.0,
            is_numbered: false,
            columns: None,
            x_label,
            y_label,
        }
    }

    pub fn count(&self) -> usize {
        self.centres.len()
    }

    pub fn row_length(&self) -> usize {
        self.columns.unwrap_or(self.count())
    }

    /// The truth in the units of a solution.
    pub fn true_solution(&self) -> Option<Vec<f64>> {
        Some(self.truth.as_ref()?.iter().map(|value| value * self.unit).collect())
    }

    /// The one that holds x, or the nearest.
    pub fn cell_at(&self, x: f64) -> usize {
        (((x - self.interval.low) / self.width) as usize).min(self.count() - 1)
    }

    pub fn drawn(&self, solution: &[f64]) -> Vec<f64> {
        solution.iter().map(|value| value / self.unit).collect()
    }

    /// The l₂ size, as it is drawn, of a solution with this sum of squares.
    pub fn l2(&self, squares: f64) -> f64 {
        (self.width * squares).sqrt() / self.unit
    }

    /// Returns NaN where the truth is unknown.
    pub fn distances(&self, drawn: &[f64]) -> Distances {
        let Some(truth) = &self.truth else {
            return Distances { l1: f64::NAN, l2: f64::NAN, greatest: f64::NAN, relative: f64::NAN };
        };
        let (mut sum, mut squares, mut greatest) = (0.0, 0.0, 0.0);
        for gap in drawn.iter().zip(truth).map(|(estimate, truth)| (estimate - truth).abs()) {
            (sum, squares, greatest) = (sum + gap, squares + gap * gap, if gap > greatest { gap } else { greatest });
        }
        let relative = (squares / dot(truth, truth)).sqrt();
        Distances { l1: self.width * sum, l2: (self.width * squares).sqrt(), greatest, relative }
    }
}

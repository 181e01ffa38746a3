//! The cubic spline through given points that is straight beyond the outer ones.

use nalgebra::{DMatrix, DVector};

use crate::stats::numeric::gaps;

pub struct NaturalSpline {
    knots: Vec<f64>,
    values: Vec<f64>,
    /// The second derivative at each knot.
    bends: Vec<f64>,
}

impl NaturalSpline {
    /// There must be two knots or more, strictly ascending.
    pub fn through(knots: &[f64], values: Vec<f64>) -> Self {
        let count = knots.len();
        let gaps = gaps(knots);
        let slope = |gap: usize| (values[gap + 1] - values[gap]) / gaps[gap];
        // The slopes agree at each inner knot, and the outer ones have no bend.
        let mut equations = DMatrix::identity(count, count);
        let mut turns = DVector::zeros(count);
        for knot in 1..count - 1 {
            let span = gaps[knot - 1] + gaps[knot];
            equations[(knot, knot - 1)] = gaps[knot - 1] / (2.0 * span);
            equations[(knot, knot + 1)] = gaps[knot] / (2.0 * span);
            turns[knot] = 3.0 * (slope(knot) - slope(knot - 1)) / span;
        }
        let bends = equations.lu().solve(&turns).expect("the diagonal dominates");
        Self { knots: knots.to_vec(), values, bends: bends.data.into() }
    }

    pub fn knots(&self) -> &[f64] {
        &self.knots
    }

    pub fn at(&self, x: f64) -> f64 {
        let Self { knots, values, bends } = self;
        let right = knots.partition_point(|&knot| knot < x).clamp(1, knots.len() - 1);
        let left = right - 1;
        let gap = knots[right] - knots[left];
        let share = (x - knots[left]) / gap;
        // Past an outer knot only the far end's bend counts, and it adds a straight line.
        let sag = |share: f64| share.clamp(0.0, 1.0).powi(3) - share;
        let chord = values[left] + share * (values[right] - values[left]);
        chord + gap * gap / 6.0 * (bends[left] * sag(1.0 - share) + bends[right] * sag(share))
    }
}

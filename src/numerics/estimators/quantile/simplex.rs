//! Minimising the loss by going from vertex to vertex (Barrodale and Roberts 1973). From a fit that is near, as a
//! resample's is to the sample's own, that takes a few pivots, where an interior point method would start afresh.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use nalgebra::{DMatrix, DVector};

use super::regression::Regression;
use crate::stats::interval::Interval;
use crate::stats::matrix::{add_multiple, add_outer_product, projected};
use crate::stats::order::sort_key;

/// The rows are [scaled](Regression::scaled) ones, and no two may be equal.
pub struct Simplex<'a> {
    regression: &'a Regression,
    tau: f64,
    pub coefficients: DVector<f64>,
    residuals: Vec<f64>,
    /// The rows that the fit passes through. `None` is a direction that no row holds yet.
    basis: Vec<Option<usize>>,
    /// Column j raises the fit by 1 at basis row j, and leaves it alone at the others.
    edges: DMatrix<f64>,
    pivots: usize,
    /// What is minimised is the loss, less the product of this with the coefficients.
    tilt: DVector<f64>,
}

/// A way down: along one edge, forwards or backwards.
struct Descent {
    edge: usize,
    sign: f64,
    slope: f64,
}

impl<'a> Simplex<'a> {
    pub fn new(regression: &'a Regression, tau: f64, start: &DVector<f64>) -> Self {
        let size = start.len();
        Self {
            tau,
            coefficients: start.clone(),
            residuals: regression.residuals(start.as_slice()),
            basis: vec![None; size],
            // A category's levels are then settled one at a time, in fewer pivots.
            edges: regression.x.stored_directions(),
            pivots: 0,
            tilt: DVector::zeros(size),
            regression,
        }
    }

    pub fn tilted(self, tilt: DVector<f64>) -> Self {
        Self { tilt, ..self }
    }

    /// How many times `more` could be added to the tilt, with this vertex still the least. Returns `None` if it is not.
    pub fn leeway(&self, more: &DVector<f64>) -> Option<Interval> {
        let (pulls, changes) = (self.pulls(), self.edges.tr_mul(more));
        let narrowed = |leeway: Interval, (pull, change): (&f64, &f64)| {
            let [one, other] = [-self.tau, 1.0 - self.tau].map(|limit| (limit - pull) / change);
            Interval::new(leeway.low.max(one.min(other)), leeway.high.min(one.max(other)))
        };
        // Where the fit is not unique, an edge lies at its limit, and rounding error must not pass for a change of it.
        let changed = pulls.iter().zip(&changes).filter(|(_, change)| change.abs() > 1e-9 * changes.amax());
        self.steepest_descent().is_none().then(|| changed.fold(Interval::UNBOUNDED, narrowed))
    }

    /// Takes one step, and says whether another is needed.
    pub fn step(&mut self) -> bool {
        if self.pivots >= 100 * self.basis.len() {
            return false;
        }
        let Some(descent) = self.steepest_descent() else { return false };
        let direction = self.edges.column(descent.edge) * descent.sign;
        let change = self.regression.x.remainder(&vec![0.0; self.residuals.len()], direction.as_slice());
        let Some(row) = self.row_where_level(&change, descent.slope) else { return false };
        let length = -self.residuals[row] / change[row];
        self.coefficients += direction * length;
        add_multiple(&mut self.residuals, length, &change);
        self.pivot(descent.edge, row);
        true
    }

    /// How fast the rows outside the basis, and the tilt, would make the loss fall along each edge.
    fn pulls(&self) -> Vec<f64> {
        let mut scores: Vec<f64> = self.residuals.iter().map(|&r| self.tau - f64::from(r < 0.0)).collect();
        for &row in self.basis.iter().flatten() {
            scores[row] = 0.0;
        }
        projected(&self.edges, (self.regression.x.project(&scores) + &self.tilt).as_slice())
    }

    fn steepest_descent(&self) -> Option<Descent> {
        let pulls = self.pulls();
        let both_ways = |edge: usize| {
            let own_cost = f64::from(self.basis[edge].is_some());
            [
                Descent { edge, sign: 1.0, slope: own_cost * (1.0 - self.tau) - pulls[edge] },
                Descent { edge, sign: -1.0, slope: own_cost * self.tau + pulls[edge] },
            ]
        };
        let descents = (0..self.basis.len()).flat_map(both_ways).filter(|descent| descent.slope < -1e-9);
        descents.min_by(|a, b| a.slope.total_cmp(&b.slope))
    }

    /// The loss flattens at each row that the fit crosses. This is the row past which it would rise.
    fn row_where_level(&self, change: &[f64], mut slope: f64) -> Option<usize> {
        let is_ahead = |&row: &usize| (self.residuals[row] < 0.0) == (change[row] > 0.0) && change[row].abs() > 1e-9;
        let crossing = |row: usize| Reverse((sort_key((self.residuals[row] / change[row]).abs()), row));
        let mut crossings: BinaryHeap<_> = (0..change.len()).filter(is_ahead).map(crossing).collect();
        while let Some(Reverse((_, row))) = crossings.pop() {
            if !self.basis.contains(&Some(row)) {
                slope += change[row].abs();
                if slope >= 0.0 {
                    return Some(row);
                }
            }
        }
        None
    }

    fn pivot(&mut self, edge: usize, row: usize) {
        let effects = projected(&self.edges, self.regression.x.row(row).as_slice());
        let scaled = self.edges.column(edge) / effects[edge];
        add_outer_product(&mut self.edges, (-&scaled).as_slice(), &effects);
        self.edges.set_column(edge, &scaled);
        self.basis[edge] = Some(row);
        self.pivots += 1;
    }
}

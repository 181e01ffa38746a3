//! Only the rows near a fit shape the loss around it. Those above them add up to one row, and so do those below, for as
//! long as the fit crosses none (Portnoy and Koenker 1997). All rows here are [scaled](Regression::scaled) ones.

use nalgebra::{DMatrix, DVector};

use super::design::Regression;
use crate::stats::order::sorted_places;
use crate::stats::vector::{dot, update};
use crate::stats::weights::Weights;

/// Fewer rows than this are quick enough as they are.
pub const LEAST_NARROWED: usize = 1000;

pub struct Band {
    /// The rows within the band, and then the sums of the others. Their loss is never more than that of all the rows.
    pub rows: Regression,
    /// While the coefficients stay this near the centre, the two losses are equal.
    pub radius: f64,
    /// Every row of the table has 1 if it lies above the band, −1 below it, and 0 within.
    sides: Vec<f64>,
}

/// The length of each row of predictors.
pub fn norms(whole: &Regression) -> Vec<f64> {
    let mut squares = vec![0.0; whole.y.len()];
    for column in whole.columns() {
        update(&mut squares, column, column, |sum, x, _| sum + x * x);
    }
    squares.into_iter().map(f64::sqrt).collect()
}

/// How far the coefficients must move from `centre` for the fit to reach each row, with the sign of its residual.
pub fn clearances(whole: &Regression, norms: &[f64], centre: &[f64]) -> Vec<f64> {
    let mut residuals = whole.residuals(centre);
    update(&mut residuals, norms, norms, |residual, norm, _| residual / norm);
    residuals
}

impl Band {
    pub fn new(whole: &Regression, clearances: &[f64], radius: f64) -> Self {
        let sides: Vec<f64> = clearances
            .iter()
            .map(|&clearance| f64::from(clearance > radius) - f64::from(clearance < -radius))
            .collect();
        let near: Vec<usize> = (0..sides.len()).filter(|&row| sides[row] == 0.0).collect();
        let order = sorted_places(&near.iter().map(|&row| clearances[row]).collect::<Vec<_>>());
        let near: Vec<usize> = order.into_iter().map(|place| near[place]).collect();
        // Equal rows add up too, which shrinks a tie that lies on the fit.
        let are_equal = |&a: &usize, &b: &usize| whole.y[a] == whole.y[b] && whole.x.row(a) == whole.x.row(b);
        let ties: Vec<&[usize]> = near.chunk_by(are_equal).collect();
        let members = |side: f64| sides.iter().map(|&other| f64::from(other == side)).collect::<Vec<f64>>();
        let far: Vec<Vec<f64>> = [1.0, -1.0].into_iter().filter(|side| sides.contains(side)).map(members).collect();
        let narrowed = |column: &[f64]| -> Vec<f64> {
            let within = ties.iter().map(|rows| column[rows[0]] * rows.len() as f64);
            within.chain(far.iter().map(|members| dot(members, column))).collect()
        };
        Self { rows: summed(whole, narrowed), radius, sides }
    }

    /// The rows outside the band that the fit with these `residuals` has crossed. Without any, the two losses are equal.
    pub fn crossed(&self, residuals: &[f64]) -> Vec<usize> {
        (0..residuals.len()).filter(|&row| residuals[row] * self.sides[row] < 0.0).collect()
    }
}

/// Adds up the rows that lie on the same side of each of these `fits`. The loss then falls short by very little near
/// them, even for a tie on the line whose rows all differ in their predictors.
pub fn pooled(rows: &Regression, fits: &[DVector<f64>; 64]) -> Regression {
    let mut sides = vec![0u64; rows.y.len()];
    for fit in fits {
        for (sides, residual) in sides.iter_mut().zip(rows.residuals(fit.as_slice())) {
            *sides = *sides << 1 | u64::from(residual > 0.0);
        }
    }
    let mut order: Vec<usize> = (0..sides.len()).collect();
    order.sort_by_key(|&row| sides[row]);
    let pools: Vec<&[usize]> = order.chunk_by(|&a, &b| sides[a] == sides[b]).collect();
    summed(rows, |column| pools.iter().map(|pool| pool.iter().map(|&row| column[row]).sum()).collect())
}

/// Replaces each column, and the response, by its `sums`.
fn summed(rows: &Regression, sums: impl Fn(&[f64]) -> Vec<f64>) -> Regression {
    let y = sums(&rows.y);
    let x = DMatrix::from_vec(y.len(), rows.x.ncols(), rows.columns().flat_map(sums).collect());
    Regression { x, weights: Weights::equal(y.len()), y }
}

//! Only the rows near a fit shape the loss around it. Those above them add up to one row, and so do those below, for as
//! long as the fit crosses none (Portnoy and Koenker 1997). All rows here are [scaled](Regression::scaled) ones.

use nalgebra::DVector;

use super::regression::Regression;
use crate::stats::order::{sorted_places, sorted_places_of_keys};
use crate::stats::vector::update;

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
        let on_side = |side: f64| (0..sides.len()).filter(|&row| sides[row] == side).collect::<Vec<usize>>();
        let [near, above, below] = [0.0, 1.0, -1.0].map(on_side);
        let order = sorted_places(&near.iter().map(|&row| clearances[row]).collect::<Vec<_>>());
        let near: Vec<usize> = order.into_iter().map(|place| near[place]).collect();
        // Equal rows add up too, which shrinks a tie that lies on the fit.
        let stored = &whole.x.stored;
        let are_equal = |&a: &usize, &b: &usize| whole.y[a] == whole.y[b] && stored.row(a) == stored.row(b);
        let far = [&above[..], &below[..]].into_iter().filter(|rows| !rows.is_empty());
        Self { rows: whole.summed(&near.chunk_by(are_equal).chain(far).collect::<Vec<_>>()), radius, sides }
    }

    /// The rows outside the band that the fit with these `residuals` has crossed. Without any, the two losses are equal.
    pub fn crossed(&self, residuals: &[f64]) -> Vec<usize> {
        (0..residuals.len()).filter(|&row| residuals[row] * self.sides[row] < 0.0).collect()
    }
}

/// Adds up the rows that lie on the same side of each of these `fits`. The loss then falls short by very little near
/// them, even for a tie on the line whose rows all differ in their predictors.
pub fn pooled(rows: &Regression, fits: &[DVector<f64>; 64]) -> Regression {
    let mut sides = vec![0i64; rows.y.len()];
    for fit in fits {
        for (sides, residual) in sides.iter_mut().zip(rows.residuals(fit.as_slice())) {
            *sides = *sides << 1 | i64::from(residual > 0.0);
        }
    }
    let order = sorted_places_of_keys(sides.iter().copied());
    let pools: Vec<&[usize]> = order.chunk_by(|&a, &b| sides[a] == sides[b]).collect();
    rows.summed(&pools)
}

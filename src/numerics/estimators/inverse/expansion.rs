//! Solutions as sums of singular vectors, of each of which a filter keeps a share.

use crate::stats::numeric::logspace;
use crate::stats::vector::update;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Filter {
    /// Keeps the first k.
    Cut(usize),
    /// Tikhonov's, with this λ.
    Damping(f64),
}

/// The squared residual, and the squared size that Tikhonov's method penalises.
#[derive(Clone, Copy, Debug)]
pub struct Misfit {
    pub residual: f64,
    pub size: f64,
}

impl Filter {
    /// The share that is kept of the vector with this index, counted from 0. A singular value of 0 cannot be divided
    /// by, so nothing of it is kept.
    pub fn factor(self, index: usize, singular_value: f64) -> f64 {
        match self {
            _ if singular_value == 0.0 => 0.0,
            Self::Cut(k) => f64::from(index < k),
            Self::Damping(lambda) => 1.0 / (1.0 + (lambda / singular_value).powi(2)),
        }
    }

    /// The filter's k or its λ.
    pub fn tuning(self) -> f64 {
        match self {
            Self::Cut(k) => k as f64,
            Self::Damping(lambda) => lambda,
        }
    }
}

/// One K and one b.
pub trait Expansion {
    /// The values are in descending order.
    fn singular_values(&self) -> &[f64];

    /// How many of them stand clear of rounding error.
    fn rank(&self) -> usize;

    /// How many unknowns no filter touches.
    fn unpenalised(&self) -> usize;

    /// The data b.
    fn data(&self) -> &[f64];

    /// The product uᵢ'b.
    fn data_part(&self, index: usize) -> f64;

    fn vector(&self, index: usize) -> Vec<f64>;

    /// The sum of the leading vectors times these coefficients.
    fn combine(&self, coefficients: &[f64]) -> Vec<f64>;

    /// The product of each vector with a solution.
    fn project(&self, solution: &[f64]) -> Vec<f64>;

    fn solve(&self, filter: Filter) -> Vec<f64>;

    /// The product Kx.
    fn image(&self, solution: &[f64]) -> Vec<f64>;

    /// The effective number of coefficients that the filter fits.
    fn fitted(&self, filter: Filter) -> f64 {
        match filter {
            Filter::Cut(k) => k as f64,
            Filter::Damping(_) => {
                self.singular_values().iter().enumerate().map(|(i, &value)| filter.factor(i, value)).sum()
            }
        }
    }

    /// The filters are all cuts, or all dampings.
    fn misfits(&self, filters: &[Filter]) -> Vec<Misfit>;

    /// ‖x − `truth`‖² for each filter's solution x.
    fn squared_errors(&self, truth: &[f64], filters: &[Filter]) -> Vec<f64>;

    /// The weights with which the solution in one cell averages the truth.
    fn resolution(&self, filter: Filter, cell: usize) -> Vec<f64>;

    /// The weight that each cell of the solution at the cut k gives to its own true value.
    fn resolution_diagonal(&self, k: usize) -> Vec<f64> {
        let mut sums = vec![0.0; self.vector(0).len()];
        for index in (0..k).filter(|&index| self.singular_values()[index] > 0.0) {
            let vector = self.vector(index);
            update(&mut sums, &vector, &vector, |sum, entry, _| sum + entry * entry);
        }
        sums
    }

    /// The SD that the noise gives the solution in these cells. A picture has no band, and so no use for it.
    fn spread(&self, filter: Filter, cells: &[usize]) -> Option<Vec<f64>>;

    /// The cuts that keep no rounding error.
    fn cuts(&self) -> Vec<Filter> {
        (1..=self.rank().max(1)).map(Filter::Cut).collect()
    }

    /// The filters run from a λ that damps everything to one that damps nothing but rounding error.
    fn dampings(&self) -> Vec<Filter> {
        const STEPS_A_DECADE: f64 = 10.0;
        let values = &self.singular_values()[..self.rank()];
        // A blur far wider than its picture leaves only zeros.
        let greatest = values.first().copied().filter(|&greatest| greatest > 1e-100).unwrap_or(1.0);
        let least = (1e-3 * values.last().unwrap_or(&greatest)).max(1e-14 * greatest);
        let steps = (STEPS_A_DECADE * (10.0 * greatest / least).log10()).round() as usize;
        logspace(10.0 * greatest, least, steps + 1).into_iter().map(Filter::Damping).collect()
    }
}

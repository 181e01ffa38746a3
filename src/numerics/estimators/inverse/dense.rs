//! One right-hand side for a decomposed matrix: its regularised solutions, and the default rules for them.

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use super::decomposition::Decomposition;
use super::expansion::{Expansion, Filter, Misfit};
use super::noise::Noise;
use crate::stats::numeric::{argmin, cumulative};
use crate::stats::vector::{dot, update};

/// What a kept vector must explain, in variances of its noise. Mallows's 2 lets noise in too often where the next
/// singular value is a tenth of the last.
const PRICE: f64 = 4.0;
/// A matrix this well conditioned leaves no part of b that is only noise.
const LEAST_CONDITION: f64 = 10.0;

pub struct Dense {
    pub parts: Rc<Decomposition>,
    data: Vec<f64>,
    pub noise: Noise,
    /// uᵢ'b.
    data_parts: Vec<f64>,
    /// The part of the solution that no filter touches.
    free: Vec<f64>,
    /// The squared size of what no solution can explain.
    unexplained: f64,
}

pub(super) fn columns(matrix: &DMatrix<f64>) -> impl Iterator<Item = &[f64]> {
    matrix.as_slice().chunks_exact(matrix.nrows())
}

/// The sum of the columns times these weights.
pub(super) fn combined(matrix: &DMatrix<f64>, weights: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut sum = vec![0.0; matrix.nrows()];
    for (column, weight) in columns(matrix).zip(weights).filter(|(_, weight)| *weight != 0.0) {
        update(&mut sum, column, column, |sum, entry, _| sum + entry * weight);
    }
    sum
}

/// The dot product of each column with `vector`.
pub(super) fn projected(matrix: &DMatrix<f64>, vector: &[f64]) -> Vec<f64> {
    columns(matrix).map(|column| dot(column, vector)).collect()
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum()
}

impl Dense {
    pub fn new(parts: Rc<Decomposition>, data: Vec<f64>, noise: Noise) -> Self {
        let b = DVector::from_column_slice(&data);
        let free_parts = parts.free_left.tr_mul(&b);
        let rest = b - &parts.free_left * &free_parts;
        let data_parts = projected(&parts.left, rest.as_slice());
        let unexplained = squared_distance(rest.as_slice(), &combined(&parts.left, data_parts.iter().copied()));
        Self { free: (&parts.free_right * free_parts).data.into(), parts, data, noise, data_parts, unexplained }
    }

    /// From the rows that a tall matrix has to spare, or else from the last third of uᵢ'b.
    pub fn estimated_noise_sd(&self) -> Option<f64> {
        let count = self.data_parts.len();
        let spare = self.data.len() - count;
        if spare >= 3 {
            return Some((self.unexplained / spare as f64).sqrt());
        }
        let last = &self.data_parts[count - count / 3..];
        (last.len() >= 3 && self.parts.condition() > LEAST_CONDITION)
            .then(|| (dot(last, last) / last.len() as f64).sqrt())
    }

    /// Of each uᵢ'b within the rank. Even exact data carry rounding error.
    fn variances(&self) -> Vec<f64> {
        let rounding = (16.0 * f64::EPSILON).powi(2) * dot(&self.data, &self.data) + f64::MIN_POSITIVE;
        columns(&self.parts.left).take(self.rank().max(1)).map(|left| self.noise.variance(left).max(rounding)).collect()
    }

    /// For each of the cuts, the price of the kept vectors less what they explain. The default cut has the least.
    pub fn risks_by_cut(&self) -> Vec<f64> {
        let terms: Vec<f64> = self
            .variances()
            .iter()
            .zip(&self.data_parts)
            .map(|(variance, part)| PRICE - part * part / variance)
            .collect();
        cumulative(&terms)
    }

    pub fn default_cut(&self) -> Filter {
        Filter::Cut(argmin(&self.risks_by_cut()).unwrap_or(0) + 1)
    }

    /// The squared error of each filter, were `pilot` the truth.
    pub fn risks(&self, pilot: &[f64], filters: &[Filter]) -> Vec<f64> {
        let exact = Self::new(Rc::clone(&self.parts), self.image(pilot), Noise::White { sd: 0.0 });
        let spreads: Vec<f64> = columns(&self.parts.right)
            .zip(self.variances())
            .map(|(right, variance)| variance * dot(right, right))
            .collect();
        let variance =
            |filter| self.gains(filter).zip(&spreads).map(|(gain, spread)| gain * gain * spread).sum::<f64>();
        exact
            .squared_errors(pilot, filters)
            .iter()
            .zip(filters)
            .map(|(bias, &filter)| bias + variance(filter))
            .collect()
    }

    fn factors(&self, filter: Filter) -> impl Iterator<Item = f64> {
        self.parts.values.iter().enumerate().map(move |(index, &value)| filter.factor(index, value))
    }

    /// What each uᵢ'b is multiplied by. Dropping those that are damped to nothing spares their vectors' sums.
    fn gains(&self, filter: Filter) -> impl Iterator<Item = f64> {
        self.factors(filter)
            .zip(&self.parts.values)
            .map(|(factor, value)| if factor < 1e-20 { 0.0 } else { factor / value })
    }

    fn coefficients(&self, filter: Filter) -> impl Iterator<Item = f64> {
        self.gains(filter).zip(&self.data_parts).map(|(gain, part)| gain * part)
    }

    /// With which the solution in one cell sums b.
    fn weights(&self, gains: &[f64], cell: usize) -> Vec<f64> {
        let Decomposition { left, right, free_left, free_right, .. } = &*self.parts;
        let filtered = combined(left, right.row(cell).iter().zip(gains).map(|(entry, gain)| entry * gain));
        let free = combined(free_left, free_right.row(cell).iter().copied());
        filtered.iter().zip(free).map(|(filtered, free)| filtered + free).collect()
    }
}

impl Expansion for Dense {
    fn singular_values(&self) -> &[f64] {
        &self.parts.values
    }

    fn rank(&self) -> usize {
        self.parts.rank()
    }

    fn unpenalised(&self) -> usize {
        self.parts.free_left.ncols()
    }

    fn data(&self) -> &[f64] {
        &self.data
    }

    fn data_part(&self, index: usize) -> f64 {
        self.data_parts[index]
    }

    fn vector(&self, index: usize) -> Vec<f64> {
        self.parts.right.column(index).iter().copied().collect()
    }

    fn solve(&self, filter: Filter) -> Vec<f64> {
        combined(&self.parts.right, self.coefficients(filter))
            .iter()
            .zip(&self.free)
            .map(|(x, free)| x + free)
            .collect()
    }

    fn image(&self, solution: &[f64]) -> Vec<f64> {
        combined(&self.parts.matrix, solution.iter().copied())
    }

    fn misfits(&self, filters: &[Filter]) -> Vec<Misfit> {
        let misfit = |&filter: &Filter| {
            let left_out =
                self.factors(filter).zip(&self.data_parts).map(|(factor, part)| ((1.0 - factor) * part).powi(2));
            Misfit {
                residual: self.unexplained + left_out.sum::<f64>(),
                size: self.coefficients(filter).map(|c| c * c).sum(),
            }
        };
        filters.iter().map(misfit).collect()
    }

    fn squared_errors(&self, truth: &[f64], filters: &[Filter]) -> Vec<f64> {
        if self.unpenalised() > 0 {
            return filters.iter().map(|&filter| squared_distance(&self.solve(filter), truth)).collect();
        }
        let wanted = projected(&self.parts.right, truth);
        let out_of_reach = squared_distance(truth, &combined(&self.parts.right, wanted.iter().copied()));
        let error = |&filter: &Filter| {
            self.coefficients(filter).zip(&wanted).map(|(c, wanted)| (c - wanted).powi(2)).sum::<f64>()
        };
        filters.iter().map(|filter| out_of_reach + error(filter)).collect()
    }

    fn resolution(&self, filter: Filter, cell: usize) -> Vec<f64> {
        projected(&self.parts.matrix, &self.weights(&self.gains(filter).collect::<Vec<_>>(), cell))
    }

    fn spread(&self, filter: Filter, cells: &[usize]) -> Vec<f64> {
        let gains: Vec<f64> = self.gains(filter).collect();
        cells.iter().map(|&cell| self.noise.variance(&self.weights(&gains, cell)).sqrt()).collect()
    }
}

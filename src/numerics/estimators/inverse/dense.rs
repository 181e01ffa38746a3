//! One right-hand side for a decomposed matrix, and its regularised solutions.

use std::rc::Rc;

use nalgebra::DVector;

use super::decomposition::Decomposition;
use super::expansion::{Expansion, Filter, Misfit};
use super::noise::Noise;
use super::triplets::Triplets;
use crate::stats::matrix::{combined, projected};
use crate::stats::vector::sum_over;

pub struct Dense {
    pub parts: Rc<Decomposition>,
    data: Vec<f64>,
    pub noise: Noise,
    /// The products uᵢ'b.
    data_parts: Vec<f64>,
    /// The part of the solution that no filter touches.
    free: Vec<f64>,
    /// The squared size of what no solution can explain.
    unexplained: f64,
}

pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    sum_over(a, b, |a, b| (a - b) * (a - b))
}

impl Dense {
    pub fn new(parts: Rc<Decomposition>, data: Vec<f64>, noise: Noise) -> Self {
        let b = DVector::from_column_slice(&data);
        let free_parts = parts.free_left.tr_mul(&b);
        let rest = b - &parts.free_left * &free_parts;
        let data_parts = projected(&parts.triplets.left, rest.as_slice());
        let unexplained =
            squared_distance(rest.as_slice(), &combined(&parts.triplets.left, data_parts.iter().copied()));
        Self { free: (&parts.free_right * free_parts).data.into(), parts, data, noise, data_parts, unexplained }
    }

    fn factors(&self, filter: Filter) -> impl Iterator<Item = f64> {
        self.parts.triplets.values.iter().enumerate().map(move |(index, &value)| filter.factor(index, value))
    }

    /// What each uᵢ'b is multiplied by. Dropping those that are damped to nothing spares their vectors' sums.
    fn gains(&self, filter: Filter) -> impl Iterator<Item = f64> {
        self.factors(filter)
            .zip(&self.parts.triplets.values)
            .map(|(factor, value)| if factor < 1e-20 { 0.0 } else { factor / value })
    }

    fn coefficients(&self, filter: Filter) -> impl Iterator<Item = f64> {
        self.gains(filter).zip(&self.data_parts).map(|(gain, part)| gain * part)
    }

    /// The weights with which the solution in one cell sums b.
    fn weights(&self, gains: &[f64], cell: usize) -> Vec<f64> {
        let Decomposition { triplets: Triplets { left, right, .. }, free_left, free_right, .. } = &*self.parts;
        let filtered = combined(left, right.row(cell).iter().zip(gains).map(|(entry, gain)| entry * gain));
        let free = combined(free_left, free_right.row(cell).iter().copied());
        filtered.iter().zip(free).map(|(filtered, free)| filtered + free).collect()
    }
}

impl Expansion for Dense {
    fn singular_values(&self) -> &[f64] {
        &self.parts.triplets.values
    }

    fn rank(&self) -> usize {
        self.parts.triplets.rank()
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
        self.parts.triplets.right.column(index).iter().copied().collect()
    }

    fn combine(&self, coefficients: &[f64]) -> Vec<f64> {
        combined(&self.parts.triplets.right, coefficients.iter().copied())
    }

    fn project(&self, solution: &[f64]) -> Vec<f64> {
        projected(&self.parts.triplets.right, solution)
    }

    fn solve(&self, filter: Filter) -> Vec<f64> {
        combined(&self.parts.triplets.right, self.coefficients(filter))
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
        let wanted = self.project(truth);
        let out_of_reach = squared_distance(truth, &self.combine(&wanted));
        let error = |&filter: &Filter| {
            self.coefficients(filter).zip(&wanted).map(|(c, wanted)| (c - wanted).powi(2)).sum::<f64>()
        };
        filters.iter().map(|filter| out_of_reach + error(filter)).collect()
    }

    fn resolution(&self, filter: Filter, cell: usize) -> Vec<f64> {
        projected(&self.parts.matrix, &self.weights(&self.gains(filter).collect::<Vec<_>>(), cell))
    }

    fn spread(&self, filter: Filter, cells: &[usize]) -> Option<Vec<f64>> {
        let gains: Vec<f64> = self.gains(filter).collect();
        let Decomposition { triplets, free_right, .. } = &*self.parts;
        let variance = |&cell: &usize| match self.noise {
            // The left vectors are orthonormal, so white noise needs no sum over them.
            Noise::White { sd } => {
                let filtered: f64 =
                    triplets.right.row(cell).iter().zip(&gains).map(|(entry, gain)| (entry * gain).powi(2)).sum();
                sd * sd * (filtered + free_right.row(cell).norm_squared())
            }
            _ => self.noise.variance(&self.weights(&gains, cell)),
        };
        Some(cells.iter().map(variance).map(f64::sqrt).collect())
    }
}

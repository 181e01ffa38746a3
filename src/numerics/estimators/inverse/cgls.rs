//! Conjugate gradients on the normal equations, from 0 (Hestenes and Stiefel 1952). Among the singular vectors K is
//! diagonal, so a step is a few passes over their coefficients.

use super::dense::squared_distance;
use super::expansion::Expansion;
use crate::stats::vector::{dot, update};

/// A gradient that has shrunk by so much is rounding error.
const SOLVED: f64 = 1e-15;

pub struct Cgls<'a> {
    values: &'a [f64],
    /// The solution's parts along the right singular vectors.
    pub coefficients: Vec<f64>,
    residual: Vec<f64>,
    direction: Vec<f64>,
    scratch: Vec<f64>,
    /// The squared lengths of the gradient now and at the start.
    gradient: f64,
    first_gradient: f64,
    /// The squared length of what no solution can explain.
    unexplained: f64,
}

impl<'a> Cgls<'a> {
    pub fn new(expansion: &'a dyn Expansion) -> Self {
        let values = &expansion.singular_values()[..expansion.rank()];
        let residual: Vec<f64> = (0..values.len()).map(|index| expansion.data_part(index)).collect();
        let direction: Vec<f64> = residual.iter().zip(values).map(|(part, value)| part * value).collect();
        let gradient = dot(&direction, &direction);
        let unexplained = (dot(expansion.data(), expansion.data()) - dot(&residual, &residual)).max(0.0);
        let zeros = vec![0.0; values.len()];
        Self {
            values,
            coefficients: zeros.clone(),
            residual,
            direction,
            scratch: zeros,
            gradient,
            first_gradient: gradient,
            unexplained,
        }
    }

    /// Takes a step, unless the least-squares solution has been reached.
    pub fn advance(&mut self) -> bool {
        if self.gradient <= SOLVED * SOLVED * self.first_gradient {
            return false;
        }
        let Self { values, coefficients, residual, direction, scratch, .. } = self;
        update(scratch, values, direction, |_, value, direction| value * direction);
        let length = self.gradient / dot(scratch, scratch);
        update(coefficients, direction, direction, |own, direction, _| own + direction * length);
        update(residual, scratch, scratch, |own, moved, _| own - moved * length);
        update(scratch, values, residual, |_, value, residual| value * residual);
        let earlier = std::mem::replace(&mut self.gradient, dot(scratch, scratch));
        let carried = self.gradient / earlier;
        update(direction, scratch, scratch, |own, gradient, _| gradient + own * carried);
        true
    }

    pub fn squared_residual(&self) -> f64 {
        self.unexplained + dot(&self.residual, &self.residual)
    }
}

/// A solution that the steps are measured against.
pub struct Goal {
    coefficients: Vec<f64>,
    /// The squared length of its part that no step can reach.
    out_of_reach: f64,
}

impl Goal {
    pub fn new(expansion: &dyn Expansion, solution: &[f64]) -> Self {
        let mut coefficients = expansion.project(solution);
        coefficients.truncate(expansion.rank());
        Self { out_of_reach: squared_distance(solution, &expansion.combine(&coefficients)), coefficients }
    }

    pub fn squared_distance(&self, iteration: &Cgls) -> f64 {
        self.out_of_reach + squared_distance(&iteration.coefficients, &self.coefficients)
    }
}

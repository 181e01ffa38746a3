//! The least ½‖Kx − b‖² + λ·Σ‖∇x‖, by split Bregman iteration (Goldstein and Osher 2009).
//!
//! The unknowns lie on a lattice, which for a signal has one row. Each step shrinks the gradient, and then finds the
//! solution that best fits both the data and that gradient. Only the second half knows K.

use nalgebra::{DMatrix, DVector};
use wide::f32x4;

use crate::stats::matrix::columns;
use crate::stats::sample::mean;
use crate::stats::vector::dot;

/// A gradient shorter than so many typical ones is shrunk to 0. This sets the speed, and not the result.
const THRESHOLD: f64 = 8.0;
/// Over-relaxation (Eckstein and Bertsekas 1992) halves the steps that are needed.
const RELAXATION: f32 = 1.8;
/// The iteration ends once a step changes the gradient by less than this share of it.
const TOLERANCE: f32 = 1e-4;
/// Or else it ends after so many steps times unknowns, within the limits on the steps. A picture has stopped changing
/// to the eye long before it meets the tolerance.
const MOST_WORK: usize = 1_300_000;
const LEAST_STEPS: usize = 20;
const MOST_STEPS: usize = 2000;

/// The half of a step that knows K. It turns ∇′g into the solution that best fits the data and the gradient g. That
/// solution is left without its mean, which is returned in the data's own units.
pub type Smoother = Box<dyn FnMut(&mut [f32]) -> f64>;

/// The mean length of the gradient of values that lie in rows of so many `columns`.
pub fn mean_gradient(values: &[f64], columns: usize) -> f64 {
    let mut sum = 0.0;
    for (start, row) in (0..).step_by(columns).zip(values.chunks(columns)) {
        let below = values.get(start + columns..start + 2 * columns).unwrap_or(row);
        let right = row[1..].iter().chain(row.last());
        let length =
            |((own, below), right): ((&f64, &f64), &f64)| ((below - own).powi(2) + (right - own).powi(2)).sqrt();
        sum += row.iter().zip(below).zip(right).map(length).sum::<f64>();
    }
    sum / values.len() as f64
}

/// What an iteration is asked for.
pub struct Penalty<'a> {
    pub lambda: f64,
    /// A first solution, and the typical length of its gradient.
    pub start: &'a [f64],
    pub typical_gradient: f64,
    pub columns: usize,
    pub greatest_singular_value: f64,
}

/// Below this, a step could not be solved in floating point. It is still so small that exact data are fitted exactly.
pub fn least_lambda(greatest_singular_value: f64, typical_gradient: f64) -> f64 {
    1e-10 * greatest_singular_value.powi(2) * THRESHOLD * typical_gradient
}

impl Penalty<'_> {
    /// The weight ρ of the gradient in a step, within the limits of floating point.
    pub fn weight(&self) -> f64 {
        let lambda = self.lambda.max(least_lambda(self.greatest_singular_value, self.typical_gradient));
        (lambda / (THRESHOLD * self.typical_gradient)).min(1e6 * self.greatest_singular_value.powi(2))
    }
}

/// The state of four unknowns that follow one another.
#[derive(Clone, Copy, Default)]
struct Block {
    /// The gradient across and down, with the sum of its earlier shrinkings.
    sums: [f32x4; 2],
    /// The share of that which the last shrinking kept.
    kept: f32x4,
    /// Each is 1 where there is a neighbour that way, and otherwise 0.
    has_neighbour: [f32x4; 2],
}

pub struct SplitBregman {
    smoother: Smoother,
    count: usize,
    columns: usize,
    unit: f64,
    level: f64,
    threshold: f32,
    blocks: Vec<Block>,
    /// The solution in `unit`s less its level, and then enough zeros for the last block's neighbours.
    values: Vec<f32>,
    /// The gradient to aim for, across and down. Each begins with a row of zeros.
    aims: [Vec<f32>; 2],
    steps: usize,
    has_settled: bool,
}

#[inline(always)]
fn four(values: &[f32], from: usize) -> f32x4 {
    f32x4::from_array(*values[from..].first_chunk().expect("the buffers are padded"))
}

impl SplitBregman {
    /// `smoother` is given the weight ρ of the gradient, and the unit that solutions are in.
    pub fn new(penalty: &Penalty, smoother: impl FnOnce(f64, f64) -> Smoother) -> Self {
        let &Penalty { lambda, start, typical_gradient: unit, columns, .. } = penalty;
        let (weight, count) = (penalty.weight(), start.len());
        let block = |first: usize| {
            let flags =
                |holds: &dyn Fn(usize) -> bool| f32x4::from_array(std::array::from_fn(|i| f32::from(holds(first + i))));
            let has_neighbour = [flags(&|at| at < count && (at + 1) % columns != 0), flags(&|at| at + columns < count)];
            Block { has_neighbour, ..Block::default() }
        };
        let level = mean(start);
        let mut values: Vec<f32> = start.iter().map(|value| ((value - level) / unit) as f32).collect();
        values.resize(count.next_multiple_of(4) + columns, 0.0);
        let mut iteration = Self {
            smoother: smoother(weight, unit),
            count,
            columns,
            unit,
            level,
            // A λ below the least one acts as that.
            threshold: (lambda / (weight * unit)).clamp(THRESHOLD, 1e15) as f32,
            blocks: (0..count).step_by(4).map(block).collect(),
            aims: [(); 2].map(|()| vec![0.0; values.len()]),
            values,
            steps: 0,
            has_settled: false,
        };
        iteration.shrink(1.0);
        iteration
    }

    /// Says whether the gradient has settled.
    fn shrink(&mut self, relaxation: f32) -> bool {
        let Self { values, columns, aims: [across, down], .. } = self;
        let (mut change, mut size) = (f32x4::ZERO, f32x4::ZERO);
        let aims = across[*columns..].as_chunks_mut().0.iter_mut().zip(down[*columns..].as_chunks_mut().0);
        for ((block, at), (across, down)) in self.blocks.iter_mut().zip((0..).step_by(4)).zip(aims) {
            let own = four(values, at);
            let gradient = [four(values, at + 1) - own, four(values, at + *columns) - own];
            let mut squares = f32x4::ZERO;
            for ((sum, gradient), has_neighbour) in block.sums.iter_mut().zip(gradient).zip(block.has_neighbour) {
                let miss = gradient * has_neighbour - *sum * block.kept;
                *sum += miss * relaxation;
                change += miss * miss;
                squares += *sum * *sum;
            }
            size += squares;
            block.kept = f32x4::ONE - self.threshold / squares.sqrt().fast_max(f32x4::splat(self.threshold));
            let reflected = block.kept + block.kept - f32x4::ONE;
            (*across, *down) = ((block.sums[0] * reflected).to_array(), (block.sums[1] * reflected).to_array());
        }
        change.reduce_add() <= TOLERANCE * TOLERANCE * size.reduce_add()
    }

    pub fn advance(&mut self) {
        let Self { values, columns, aims: [across, down], .. } = self;
        for (pull, at) in values.as_chunks_mut().0[..self.blocks.len()].iter_mut().zip((*columns..).step_by(4)) {
            *pull = (four(across, at - 1) - four(across, at) + four(down, at - *columns) - four(down, at)).to_array();
        }
        self.level = (self.smoother)(&mut values[..self.count]);
        self.steps += 1;
        self.has_settled = self.shrink(RELAXATION);
    }

    /// The share of the steps that have been taken, which is 1 at the end.
    pub fn progress(&self) -> f64 {
        let most = (MOST_WORK / self.count).clamp(LEAST_STEPS, MOST_STEPS);
        if self.has_settled { 1.0 } else { self.steps as f64 / most as f64 }
    }

    pub fn solution(&self) -> Vec<f64> {
        self.values[..self.count].iter().map(|&value| self.level + self.unit * f64::from(value)).collect()
    }
}

/// The [`Smoother`] of any matrix, whose unknowns lie in rows of so many `across`.
pub fn dense_smoother(matrix: &DMatrix<f64>, data: &[f64], across: usize, weight: f64, unit: f64) -> Smoother {
    let count = matrix.ncols();
    let all: Vec<&[f64]> = columns(matrix).collect();
    // The factorisation reads only the lower triangle.
    let mut normal = DMatrix::from_fn(count, count, |i, j| if i >= j { dot(all[i], all[j]) } else { 0.0 });
    // A matrix may be blind to a constant, as the gradient is.
    let ridge = 1e-14 * (normal.trace() + weight);
    for own in 0..count {
        normal[(own, own)] += ridge;
        let right = ((own + 1) % across != 0).then_some(own + 1);
        for other in right.into_iter().chain((own + across < count).then_some(own + across)) {
            normal[(own, own)] += weight;
            normal[(other, other)] += weight;
            normal[(other, own)] -= weight;
        }
    }
    let factor = normal.cholesky().expect("the ridge keeps it positive definite");
    let from_data = DVector::from_iterator(count, all.iter().map(|column| dot(column, data) / unit));
    Box::new(move |values| {
        let mut solution = from_data.map_with_location(|i, _, own| own + weight * f64::from(values[i]));
        factor.solve_mut(&mut solution);
        let level = solution.mean();
        values.iter_mut().zip(&solution).for_each(|(value, own)| *value = (own - level) as f32);
        unit * level
    })
}

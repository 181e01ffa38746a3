//! The system Kx = b that every estimator solves.

use std::rc::Rc;

use super::cells::Cells;
use super::grid::Grid;
use super::keys::{PROJECT, order};
use super::matrices::Matrix;
use super::problems;
use super::solver::Solver;
use super::tuner::{Tuner, TunerInputs};
use crate::estimators::inverse::dense::Dense;
use crate::estimators::inverse::expansion::Expansion;
use crate::estimators::inverse::noise::Noise;
use crate::fitting::Context;
use crate::msg;
use crate::stats::interval::Interval;
use crate::stats::numeric::linspace;
use crate::text::{Message, Outcome};

/// How b is drawn.
pub struct Rows {
    /// The id of its figure.
    pub figure: &'static str,
    pub places: Vec<f64>,
    pub range: Interval,
    pub x_label: Message,
    pub y_label: Message,
}

impl Rows {
    pub fn at_cells(grid: &Grid, y_label: Message) -> Self {
        let x_label = grid.x_label.clone();
        Self { figure: "observed", places: grid.centres.clone(), range: grid.interval, x_label, y_label }
    }

    pub fn numbered(count: usize, y_label: Message) -> Self {
        let places = linspace(1.0, count as f64, count);
        Self { figure: "observed", places, range: Interval::counting(count), x_label: msg!("axis.row"), y_label }
    }
}

/// How a problem sets up its equations.
pub struct Formulation {
    pub grid: Grid,
    /// Only a density has cells.
    pub cells: Option<Cells>,
    pub rows: Rows,
    pub matrix: Matrix,
    /// R code that leaves the matrix in `K`, and its SVD in `parts`.
    pub r_matrix: String,
}

pub struct Equations<'a> {
    pub cx: &'a Context,
    pub grid: Grid,
    pub cells: Option<Cells>,
    pub rows: Rows,
    matrix: Matrix,
    pub r_matrix: String,
    pub solver: Box<dyn Solver>,
    pub noise: Noise,
    pub cut: Tuner,
}

impl<'a> Equations<'a> {
    pub async fn of_scene(cx: &'a Context) -> Outcome<Self> {
        problems::chosen(&cx.settings).equations(cx).await
    }

    pub fn new(cx: &'a Context, formulation: Formulation, solver: impl Solver + 'static) -> Self {
        let Formulation { grid, cells, rows, matrix, r_matrix } = formulation;
        let noise = solver.noise();
        let allowance = noise.allowance(rows.places.len());
        let cut =
            solver.cut(TunerInputs { grid: &grid, noise: allowance, least_free_share: solver.least_free_share() });
        Self { cx, grid, cells, rows, matrix, r_matrix, solver: Box::new(solver), noise, cut }
    }

    /// b in K's own singular vectors.
    pub fn expansion(&self) -> &dyn Expansion {
        self.cut.expansion.as_ref()
    }

    /// The tuner of Tikhonov's method. A penalty on differences needs a decomposition of its own.
    pub async fn damping(&self) -> Outcome<Tuner> {
        let least_free_share = self.solver.least_free_share();
        let inputs = TunerInputs { grid: &self.grid, noise: self.cut.noise, least_free_share };
        let order = order(&self.cx.settings) as usize;
        if order == 0 {
            return Ok(self.solver.damping(inputs));
        }
        let decomposition = self.matrix.penalised(self.cx, order).await?;
        let dense = Rc::new(Dense::new(decomposition, self.expansion().data().to_vec(), self.noise.clone()));
        let filters = dense.dampings();
        Ok(Tuner::nearest(inputs, dense, filters, &self.solver.pilot()))
    }

    /// A solution as it is shown, which for a density may be projected.
    pub fn shown(&self, solution: &[f64]) -> Vec<f64> {
        match &self.cells {
            Some(cells) if self.cx.get(&PROJECT) => cells.projected(solution),
            _ => self.grid.drawn(solution),
        }
    }
}

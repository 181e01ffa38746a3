//! The system Kx = b that every estimator solves.

use std::rc::Rc;

use super::cells::Cells;
use super::grid::Grid;
use super::keys::{PROJECT, order};
use super::matrices::Matrix;
use super::pictures::Observation;
use super::problems;
use super::solver::Solver;
use super::tuner::{Tuner, TunerInputs};
use crate::estimators::inverse::dense::Dense;
use crate::estimators::inverse::expansion::Expansion;
use crate::estimators::inverse::noise::Noise;
use crate::fitting::{Context, Memo};
use crate::stats::interval::Interval;
use crate::stats::numeric::linspace;
use crate::text::{Message, Outcome};
use crate::{cache_key, msg};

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
    pub grid: Rc<Grid>,
    /// Only a density has cells.
    pub cells: Option<Cells>,
    pub rows: Rows,
    /// A picture's is too large to write out.
    pub matrix: Option<Matrix>,
    /// R code that leaves the matrix in `K`, and its SVD in `parts`.
    pub r_matrix: String,
}

pub struct Equations<'a> {
    pub cx: &'a Context,
    pub grid: Rc<Grid>,
    pub cells: Option<Cells>,
    pub picture: Option<Rc<Observation>>,
    pub rows: Rows,
    pub matrix: Option<Matrix>,
    pub r_matrix: String,
    pub solver: Box<dyn Solver>,
    pub memo: Rc<Memo>,
    pub noise: Noise,
    pub cut: Rc<Tuner>,
}

cache_key!(struct Cuts {} -> Tuner);
cache_key!(struct Dampings { order: usize } -> Tuner);

impl<'a> Equations<'a> {
    pub async fn of_scene(cx: &'a Context) -> Outcome<Self> {
        problems::chosen(&cx.settings).equations(cx).await
    }

    pub fn new(cx: &'a Context, formulation: Formulation, solver: impl Solver + 'static) -> Self {
        let Formulation { grid, cells, rows, matrix, r_matrix } = formulation;
        let (noise, memo) = (solver.noise(), solver.memo());
        let inputs = TunerInputs { grid: &grid, noise: &noise, least_free_share: solver.least_free_share() };
        let cut = memo.get(Cuts {}, || solver.cut(inputs));
        Self { cx, grid, cells, picture: None, rows, matrix, r_matrix, solver: Box::new(solver), memo, noise, cut }
    }

    /// b in K's own singular vectors.
    pub fn expansion(&self) -> &dyn Expansion {
        self.cut.expansion.as_ref()
    }

    /// The tuner of Tikhonov's method.
    pub async fn damping(&self) -> Outcome<Rc<Tuner>> {
        let inputs =
            TunerInputs { grid: &self.grid, noise: &self.noise, least_free_share: self.solver.least_free_share() };
        let order = order(&self.cx.settings) as usize;
        if let Some(known) = self.memo.peek(&Dampings { order }) {
            return Ok(known);
        } else if order == 0 {
            return Ok(self.memo.keep(Dampings { order }, self.solver.damping(inputs)));
        }
        let expansion = self.penalised(order).await?;
        let filters = expansion.dampings();
        Ok(self.memo.keep(Dampings { order }, Tuner::nearest(inputs, expansion, filters, &self.solver.pilot())))
    }

    /// A penalty on differences needs a decomposition of its own.
    async fn penalised(&self, order: usize) -> Outcome<Rc<dyn Expansion>> {
        let Some(matrix) = &self.matrix else {
            return Ok(self.solver.penalised(order).expect("a solver without a matrix has its own penalties"));
        };
        let decomposition = matrix.penalised(self.cx, order).await?;
        Ok(Rc::new(Dense::new(decomposition, self.expansion().data().to_vec(), self.noise.clone())))
    }

    /// A solution as it is shown, which for a density may be projected.
    pub fn shown(&self, solution: &[f64]) -> Vec<f64> {
        match &self.cells {
            Some(cells) if self.cx.get(&PROJECT) => cells.projected(solution),
            _ => self.grid.drawn(solution),
        }
    }
}

//! What the problems share whose unknown is a signal on [0, 1], and whose data are a series.

use nalgebra::DVector;

use super::Problem;
use crate::estimators::inverse::operator::Operator;
use crate::estimators::inverse::pilot::Prior;
use crate::fitting::{Context, Pattern, Truth, Work};
use crate::labs::inverse::dense_solver::{DenseSolver, Observations};
use crate::labs::inverse::equations::{Equations, Formulation, Rows};
use crate::labs::inverse::grid::Grid;
use crate::labs::inverse::keys::{CELLS, NOISE_LEVEL, PROBLEM};
use crate::labs::inverse::matrices::{self, Matrix};
use crate::labs::inverse::truth;
use crate::msg;
use crate::setting::Settings;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::random::Streams;
use crate::text::Outcome;

pub struct SignalProblem {
    /// The function is given the values of the problem's parameters, and the number of cells.
    pub operator: fn(&Settings, &[f64], usize) -> Operator,
    /// R code that leaves the matrix in `K` and its SVD in `parts`. It is given the same.
    pub r_matrix: fn(&Settings, &[f64], usize) -> String,
    /// Allows for what lies beyond the window of the data.
    pub allow_for_edges: fn(&Settings, &[Prior], &mut Observations),
}

/// Leaves the data as they are, for a problem to which nothing beyond the window matters.
pub fn without_edges(_: &Settings, _: &[Prior], _: &mut Observations) {}

impl SignalProblem {
    fn operator(&self, settings: &Settings, cells: usize) -> Operator {
        (self.operator)(settings, &settings.get(&PROBLEM).parameters, cells)
    }
}

impl Problem for SignalProblem {
    fn truth(&self, settings: &Settings, _: Streams) -> Outcome<Truth> {
        let cells = settings.get(&CELLS);
        matrices::check_cells(cells)?;
        let exact = self.operator(settings, cells).matrix(cells) * DVector::from_vec(truth::signal(settings, cells));
        let sd = settings.get(&NOISE_LEVEL) * exact.norm() / (cells as f64).sqrt();
        Ok(Truth { law: Law::Normal { mean: 0.0, sd }, pattern: Pattern::Series(exact.data.into()) })
    }

    fn equations<'a>(&'a self, cx: &'a Context) -> Work<'a, Equations<'a>> {
        Box::pin(async move {
            let settings = &cx.settings;
            let cells = matrices::cells_of_signal(cx)?;
            let mut grid = Grid::new(Interval::UNIT, cells, msg!("axis.place"), msg!("axis.unknown"));
            grid.truth =
                cx.data.unedited_law().map(|_| truth::signal(settings, cells)).or(truth::given(settings, cells));
            let matrix = Matrix::BuiltIn { operator: self.operator(settings, cells), cells };
            let decomposed = matrix.decomposed(cx).await?;
            let mut observations = Observations::new(cx);
            (self.allow_for_edges)(settings, &decomposed.priors, &mut observations);
            let formulation = Formulation {
                rows: Rows::at_cells(&grid, cx.data.label()),
                grid: grid.into(),
                cells: None,
                matrix: Some(matrix),
                r_matrix: (self.r_matrix)(settings, &settings.get(&PROBLEM).parameters, cells),
            };
            Ok(Equations::new(cx, formulation, DenseSolver::of_observations(cx, &decomposed, observations)))
        })
    }
}

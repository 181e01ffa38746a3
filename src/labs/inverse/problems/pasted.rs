//! The user's own K and b.

use super::{Description, Problem};
use crate::data::keys::SOURCE;
use crate::fitting::{Context, Truth, Work};
use crate::labs::inverse::dense_solver::{DenseSolver, Observations};
use crate::labs::inverse::equations::{Equations, Formulation, Rows};
use crate::labs::inverse::grid::Grid;
use crate::labs::inverse::keys::CELLS_ACROSS;
use crate::labs::inverse::matrices::Matrix;
use crate::labs::inverse::truth;
use crate::setting::{DataKind, Settings};
use crate::stats::interval::Interval;
use crate::stats::random::Streams;
use crate::text::Outcome;
use crate::{msg, note};

pub static DESCRIPTION: Description = Description::new("own", DataKind::Matrix);
pub static PROBLEM: PastedMatrix = PastedMatrix;

pub struct PastedMatrix;

impl Problem for PastedMatrix {
    fn truth(&self, _: &Settings, _: Streams) -> Outcome<Truth> {
        Err(note!("no-data.matrix").beside(&SOURCE))
    }

    fn equations<'a>(&'a self, cx: &'a Context) -> Work<'a, Equations<'a>> {
        Box::pin(async move {
            let decomposed = Matrix::Pasted.decomposed(cx).await?;
            let (rows, unknowns) = decomposed.decomposition.matrix.shape();
            let grid = Grid::new(Interval::counting(unknowns), unknowns, msg!("axis.column"), msg!("axis.unknown"));
            let columns = cx.get(&CELLS_ACROSS).map(|columns| columns as usize);
            if let Some(columns) = columns.filter(|&columns| !unknowns.is_multiple_of(columns)) {
                return Err(note!("bad-setting.cells-across", unknowns, columns).resetting(&CELLS_ACROSS));
            }
            let formulation = Formulation {
                grid: Grid { is_numbered: true, columns, truth: truth::given(&cx.settings, unknowns), ..grid }.into(),
                cells: None,
                rows: Rows::numbered(rows, cx.data.label()),
                matrix: Some(Matrix::Pasted),
                r_matrix: "K <- as.matrix(predictors)\nparts <- svd(K)".to_owned(),
            };
            Ok(Equations::new(cx, formulation, DenseSolver::of_observations(cx, &decomposed, Observations::new(cx))))
        })
    }
}

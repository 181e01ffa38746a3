//! The scene's matrix, decomposed once however the noise, the signal and the cut change.

use std::rc::Rc;

use nalgebra::DMatrix;

use super::keys::{CELLS, ORDER, Problem};
use crate::data::keys::SOURCE;
use crate::estimators::inverse::decomposition::{Decomposition, Failure};
use crate::estimators::inverse::operator::Operator;
use crate::fitting::{Context, Memo};
use crate::setting::Settings;
use crate::text::Outcome;
use crate::{msg, note, question};

/// A square matrix of this size takes about two seconds, in one step that cannot be cut short.
pub const MOST_CELLS: usize = 700;
/// Of larger matrices, only the last two decompositions are kept.
const MOST_CELLS_KEPT: usize = 300;
const MOST_ENTRIES: usize = 1_000_000;

type Decomposed = Result<Rc<Decomposition>, Failure>;

question!(struct BuiltIn { operator: Operator, cells: usize, order: usize } -> Decomposed);
question!(struct LargeOnes {} -> Memo);
question!(struct Pasted { order: usize } -> Decomposed);

#[derive(Clone, Copy)]
pub enum Matrix {
    BuiltIn {
        operator: Operator,
        cells: usize,
    },
    /// The frame's predictors.
    Pasted,
}

/// Of the problems whose unknown is a signal on [0, 1].
pub fn operator(problem: Problem) -> Option<Operator> {
    match problem {
        Problem::Blur { width } => Some(Operator::Blur { width }),
        Problem::Gravity { depth } => Some(Operator::Gravity { depth }),
        Problem::Shaw {} => Some(Operator::Shaw),
        Problem::Integral {} => Some(Operator::Integral),
        Problem::Distribution {} | Problem::Deconvolution {} | Problem::Own {} => None,
    }
}

pub fn check_cells(settings: &Settings, cells: usize) -> Outcome<()> {
    let error = note!("too-large.matrix-cells", cells, MOST_CELLS);
    match cells {
        0..=MOST_CELLS => Ok(()),
        _ if settings.has_effect(&CELLS) => {
            Err(error.beside(&CELLS).offer(msg!("fix.cells", MOST_CELLS), [CELLS.to(MOST_CELLS)]))
        }
        _ => Err(error.beside(&SOURCE)),
    }
}

impl Matrix {
    /// For a penalty on differences of this order.
    pub async fn decomposed(self, cx: &Context, order: usize) -> Outcome<Rc<Decomposition>> {
        let decompose = async |matrix: &dyn Fn() -> DMatrix<f64>| {
            let matrix = matrix();
            // The page learns that work has begun, and can stop it here.
            if matrix.len() > 40_000 {
                cx.pace.pause().await;
            }
            Decomposition::new(matrix, order).map(Rc::new)
        };
        let parts = match self {
            Self::BuiltIn { operator, cells } => {
                check_cells(&cx.settings, cells)?;
                let memo = if cells > MOST_CELLS_KEPT {
                    cx.shared.get(LargeOnes {}, || Memo::new(2))
                } else {
                    Rc::clone(&cx.shared)
                };
                memo.get_slowly(BuiltIn { operator, cells, order }, decompose(&|| operator.matrix(cells))).await
            }
            Self::Pasted => {
                let frame = &cx.data.frame;
                let (rows, unknowns) = (frame.rows(), frame.predictors.len());
                if rows * unknowns > MOST_ENTRIES || rows * unknowns * rows.min(unknowns) > MOST_CELLS.pow(3) {
                    return Err(note!("too-large.matrix", rows, unknowns, MOST_CELLS, MOST_ENTRIES).beside(&SOURCE));
                }
                let matrix = || DMatrix::from_fn(rows, unknowns, |i, j| frame.predictors[j].values[i]);
                cx.data.bulky.get_slowly(Pasted { order }, decompose(&matrix)).await
            }
        };
        match (*parts).clone() {
            Ok(parts) if parts.rank() > 0 || order > 0 => Ok(parts),
            Ok(_) => Err(note!("constant-data.matrix").beside(&SOURCE)),
            Err(Failure::Undetermined) => Err(note!("bad-setting.order", order).resetting(&ORDER)),
            Err(Failure::NoConvergence) => Err(note!("bad-setting.no-svd").beside(&SOURCE)),
        }
    }
}

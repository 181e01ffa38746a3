//! The scene's matrix, decomposed once however the noise, the signal and the cut change.

use std::rc::Rc;

use nalgebra::DMatrix;

use super::keys::{CELLS, ORDER, THINNING, thinning};
use crate::data::keys::SOURCE;
use crate::estimators::inverse::convolution::Edges;
use crate::estimators::inverse::decomposition::{Decomposition, Failure};
use crate::estimators::inverse::operator::Operator;
use crate::estimators::inverse::pilot::{DECAYS, Prior, Waves};
use crate::fitting::{CacheKey, Context, Memo};
use crate::text::{Note, Outcome};
use crate::{cache_key, msg, note};

/// A square matrix of this size takes a few seconds, in steps of about one that cannot pause.
pub const MOST_CELLS: usize = 700;
/// Of larger matrices, only the last two decompositions are kept.
const MOST_CELLS_KEPT: usize = 300;
const MOST_ENTRIES: usize = 1_000_000;

cache_key!(struct Unpenalised { matrix: Matrix } -> Outcome<Rc<Decomposed>>);
cache_key!(struct Penalised { matrix: Matrix, order: usize } -> Outcome<Rc<Decomposition>>);
cache_key!(struct LargeOnes {} -> Memo);

#[derive(Clone, PartialEq)]
pub enum Matrix {
    BuiltIn {
        operator: Operator,
        cells: usize,
    },
    /// The matrix is the frame's predictors.
    Pasted,
}

/// K's own decomposition, and what a pilot solution needs of K.
pub struct Decomposed {
    pub decomposition: Rc<Decomposition>,
    pub priors: Vec<Prior>,
}

pub fn check_cells(cells: usize) -> Outcome<()> {
    if cells <= MOST_CELLS {
        return Ok(());
    }
    let error = note!("too-large.matrix-cells", cells, MOST_CELLS).beside(&CELLS);
    Err(error.offer(msg!("fix.cells", MOST_CELLS), [CELLS.to(MOST_CELLS)]))
}

/// How many cells a given signal has, once it is thinned.
pub fn cells_of_signal(cx: &Context) -> Outcome<usize> {
    let rows = cx.data.frame.rows();
    let cells = rows.div_ceil(thinning(&cx.settings));
    if cells <= MOST_CELLS {
        return Ok(cells);
    }
    let longest = cx.all_rows().groups.iter().map(|group| group.rows).max().unwrap_or(rows);
    let enough = longest.div_ceil(MOST_CELLS);
    let error = note!("too-large.matrix-cells", cells, MOST_CELLS).beside(&SOURCE);
    Err(error.offer(msg!("fix.thin", enough), [THINNING.to(enough)]))
}

fn refusal(failure: Failure, order: usize) -> Note {
    match failure {
        Failure::Undetermined => note!("bad-setting.order", order).resetting(&ORDER),
        Failure::NoConvergence => note!("bad-setting.no-svd").beside(&SOURCE),
    }
}

/// Before a long step, the page learns that work has begun, and can stop it.
async fn pause_if_large(cx: &Context, entries: usize) {
    if entries > 40_000 {
        cx.pace.pause().await;
    }
}

impl Matrix {
    async fn remembered<K: CacheKey>(
        &self,
        cx: &Context,
        key: K,
        work: impl Future<Output = K::Value>,
    ) -> Rc<K::Value> {
        match self {
            Self::Pasted => cx.data.bulky.get_async(key, work).await,
            Self::BuiltIn { cells: ..=MOST_CELLS_KEPT, .. } => cx.shared.get_async(key, work).await,
            Self::BuiltIn { .. } => cx.shared.get(LargeOnes {}, || Memo::new(2)).get_async(key, work).await,
        }
    }

    async fn decompose(&self, cx: &Context, order: usize) -> Outcome<Rc<Decomposition>> {
        let decomposition = match *self {
            Self::BuiltIn { ref operator, cells } => {
                check_cells(cells)?;
                pause_if_large(cx, cells * cells).await;
                Decomposition::of_operator(operator, cells, order)
            }
            Self::Pasted => {
                let frame = &cx.data.frame;
                let (rows, unknowns) = (frame.rows(), frame.predictors.len());
                let most_rows = (MOST_ENTRIES / unknowns).min(MOST_CELLS.pow(3) / unknowns.pow(2));
                if rows > most_rows {
                    return Err(note!("too-large.matrix", rows, unknowns, most_rows).beside(&SOURCE));
                }
                pause_if_large(cx, rows * unknowns).await;
                Decomposition::new(DMatrix::from_fn(rows, unknowns, |i, j| frame.predictors[j].values[i]), order)
            }
        };
        decomposition.map(Rc::new).map_err(|failure| refusal(failure, order))
    }

    pub async fn decomposed(&self, cx: &Context) -> Outcome<Rc<Decomposed>> {
        let work = async {
            let decomposition = self.decompose(cx, 0).await?;
            if decomposition.triplets.rank() == 0 {
                return Err(note!("constant-data.matrix").beside(&SOURCE));
            }
            let waves = match *self {
                Self::BuiltIn { operator: Operator::Convolution { smear, edges: Edges::Mirror }, cells } => {
                    Waves::past_window(smear, cells)
                }
                _ => Waves::through(&decomposition.matrix),
            };
            let mut priors = Vec::new();
            for decay in DECAYS {
                pause_if_large(cx, decomposition.matrix.len()).await;
                priors.push(waves.prior(decay).ok_or_else(|| refusal(Failure::NoConvergence, 0))?);
            }
            Ok(Rc::new(Decomposed { decomposition, priors }))
        };
        (*self.remembered(cx, Unpenalised { matrix: self.clone() }, work).await).clone()
    }

    /// The decomposition for a penalty on differences of this order.
    pub async fn penalised(&self, cx: &Context, order: usize) -> Outcome<Rc<Decomposition>> {
        (*self.remembered(cx, Penalised { matrix: self.clone(), order }, self.decompose(cx, order)).await).clone()
    }
}

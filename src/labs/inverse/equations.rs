//! The system Kx = b that every estimator solves.

use std::rc::Rc;

use super::cells::Cells;
use super::defaults::{self, Defaults};
use super::grid::Grid;
use super::keys::{BASELINE, MEASUREMENT, Measurement, NOISE, NOISE_SD, ORDER, PROBLEM, PROJECT, Problem};
use super::matrices::{self, Matrix};
use super::truth;
use super::tuner::{Backing, Tuner};
use crate::estimators::inverse::cells::is_high_at_upper_end;
use crate::estimators::inverse::dense::Dense;
use crate::estimators::inverse::expansion::{Expansion, Filter};
use crate::estimators::inverse::noise::Noise;
use crate::estimators::inverse::operator::Operator;
use crate::estimators::inverse::svd::Svd;
use crate::estimators::inverse::system::{Observed, System};
use crate::fitting::Context;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::random::{self, Purpose, Streams};
use crate::text::Outcome;
use crate::{msg, question};

question!(struct ClosedForm { cells: usize } -> Svd);
question! {
    struct DefaultsFor {
        interval: Interval,
        cells: usize,
        noise: f64,
        streams: Streams,
        has_baseline: bool,
        is_guarded: bool,
    } -> Defaults
}

pub enum Solver {
    /// The paper's problem, in closed form.
    Paper {
        system: Rc<System>,
        defaults: Rc<Defaults>,
        has_baseline: bool,
    },
    Dense(Rc<Dense>),
}

pub struct Equations<'a> {
    pub cx: &'a Context,
    pub grid: Grid,
    /// Where the unknown is a density.
    pub cells: Option<Cells>,
    pub matrix: Matrix,
    pub solver: Solver,
    pub noise: Noise,
    pub cut: Tuner,
}

fn standard_noise(cx: &Context, count: usize) -> Vec<f64> {
    let rng = &mut cx.streams.stream(Purpose::Noise);
    (0..count).map(|_| random::normal(rng)).collect()
}

fn paper(cx: &Context, cells: &Cells) -> Solver {
    let count = cells.grid.count();
    let n = cells.data.sample().size();
    let shares = cells.shares();
    let has_baseline = cx.get(&BASELINE).unwrap_or_else(|| is_high_at_upper_end(&shares, n));
    let noise = cx.get(&NOISE);
    let svd = cx.shared.get(ClosedForm { cells: count }, || Svd::new(count));
    let system =
        System::new(svd, Observed { shares, n, noise, standard_noise: standard_noise(cx, count) }, has_baseline);
    let is_guarded = defaults::is_guarded(cx, cells);
    let question = DefaultsFor {
        interval: cells.grid.interval,
        cells: count,
        noise,
        streams: cx.streams,
        has_baseline,
        is_guarded,
    };
    let defaults = cells.data.memo.get(question, || Defaults::new(cells, &system, is_guarded));
    Solver::Paper { system: Rc::new(system), defaults, has_baseline }
}

/// Where b is the data themselves. In a study of given data, each replication adds noise to their default fit.
async fn given(cx: &Context, matrix: Matrix) -> Outcome<Dense> {
    let mut dense = Dense::new(matrix.decomposed(cx, 0).await?, cx.data.values().to_vec(), Noise::White { sd: 0.0 });
    let known = if let Some(Law::Normal { sd, .. }) = cx.data.law() { Some(*sd) } else { cx.get(&NOISE_SD) };
    let sd = known.or(dense.estimated_noise_sd()).unwrap_or(0.0);
    dense.noise = Noise::White { sd };
    if cx.resampled_from.is_none() {
        return Ok(dense);
    }
    let fitted = dense.image(&dense.solve(dense.default_cut()));
    let redrawn =
        fitted.iter().zip(standard_noise(cx, fitted.len())).map(|(fitted, noise)| fitted + sd * noise).collect();
    Ok(Dense::new(dense.parts, redrawn, dense.noise))
}

impl<'a> Equations<'a> {
    pub async fn new(cx: &'a Context) -> Outcome<Self> {
        let problem = cx.get(&PROBLEM);
        if let Some(operator) = matrices::operator(problem) {
            let cells = cx.data.frame.rows();
            let mut grid = Grid::new(Interval::UNIT, cells, msg!("axis.place"), msg!("axis.unknown"));
            grid.truth = cx.data.unedited_law().map(|_| truth::signal(&cx.settings, cells));
            let matrix = Matrix::BuiltIn { operator, cells };
            return Ok(Self::of(cx, grid, None, matrix, Solver::Dense(Rc::new(given(cx, matrix).await?))));
        } else if problem == (Problem::Own {}) {
            let unknowns = cx.data.frame.predictors.len();
            let grid = Grid::new(Interval::counting(unknowns), unknowns, msg!("axis.column"), msg!("axis.unknown"));
            return Ok(Self::of(
                cx,
                grid,
                None,
                Matrix::Pasted,
                Solver::Dense(Rc::new(given(cx, Matrix::Pasted).await?)),
            ));
        }
        let cells = Cells::new(cx)?;
        let grid = cells.grid.clone();
        let operator = match cx.get(&MEASUREMENT) {
            _ if problem == Problem::Distribution {} => Operator::Sums,
            Measurement::Normal { sd } => Operator::NormalError { sd: sd / grid.width },
            Measurement::Laplace { sd } => Operator::LaplaceError { sd: sd / grid.width },
        };
        let matrix = Matrix::BuiltIn { operator, cells: grid.count() };
        let solver = if operator == Operator::Sums {
            paper(cx, &cells)
        } else {
            let noise = Noise::Shares { shares: cells.shares(), n: cells.data.sample().size() };
            Solver::Dense(Rc::new(Dense::new(matrix.decomposed(cx, 0).await?, cells.shares(), noise)))
        };
        Ok(Self::of(cx, grid, Some(cells), matrix, solver))
    }

    fn of(cx: &'a Context, grid: Grid, cells: Option<Cells>, matrix: Matrix, solver: Solver) -> Self {
        let (expansion, noise): (Rc<dyn Expansion>, Noise) = match &solver {
            Solver::Paper { system, .. } => (system.clone(), system.data.noise()),
            Solver::Dense(dense) => (dense.clone(), dense.noise.clone()),
        };
        let backing = Backing { settings: &cx.settings, grid: &grid, noise: noise.allowance(expansion.data().len()) };
        let cuts = expansion.cuts();
        let cut = match &solver {
            Solver::Paper { defaults, .. } => {
                Tuner::new(backing, expansion, cuts, defaults.risks.clone()).defaulting_to(Filter::Cut(defaults.k))
            }
            Solver::Dense(dense) => Tuner::new(backing, expansion, cuts, dense.risks_by_cut()),
        };
        Self { cx, grid, cells, matrix, solver, noise, cut }
    }

    /// With K's own singular vectors.
    pub fn expansion(&self) -> &dyn Expansion {
        self.cut.expansion.as_ref()
    }

    /// Tikhonov's, which for differences needs a decomposition of its own.
    pub async fn damping(&self) -> Outcome<Tuner> {
        let backing = Backing { settings: &self.cx.settings, grid: &self.grid, noise: self.cut.noise };
        let order = self.cx.get(&ORDER) as usize;
        let dense = match &self.solver {
            Solver::Paper { system, defaults, .. } if order == 0 => {
                let filters = system.dampings();
                let risks = system.filter_risks(defaults.best, &filters);
                return Ok(
                    Tuner::new(backing, system.clone(), filters, risks).defaulting_to(Filter::Damping(defaults.lambda))
                );
            }
            Solver::Dense(dense) if order == 0 => Rc::clone(dense),
            _ => {
                let parts = self.matrix.decomposed(self.cx, order).await?;
                Rc::new(Dense::new(parts, self.expansion().data().to_vec(), self.noise.clone()))
            }
        };
        let filters = dense.dampings();
        let risks = dense.risks(&self.expansion().solve(self.cut.default), &filters);
        Ok(Tuner::new(backing, dense, filters, risks))
    }

    /// A solution as it is shown, which for a density may be projected.
    pub fn shown(&self, solution: &[f64]) -> Vec<f64> {
        match self.cells.as_ref().filter(|_| self.cx.get(&PROJECT)) {
            Some(cells) => cells.projected(solution),
            None => self.grid.drawn(solution),
        }
    }
}

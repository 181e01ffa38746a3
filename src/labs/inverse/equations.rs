//! The system Kx = b that every estimator solves.

use std::rc::Rc;

use nalgebra::DVector;

use super::cells::Cells;
use super::defaults::{self, Defaults};
use super::grid::Grid;
use super::keys::{BASELINE, Measurement, NOISE, NOISE_SD, PROJECT, edges, is_paper, order, thinning};
use super::matrices::{self, Decomposed, Matrix};
use super::truth;
use super::tuner::{Backing, Tuner};
use crate::estimators::inverse::cells::is_high_at_upper_end;
use crate::estimators::inverse::convolution::{Edges, Smear, smoothest_waves_of};
use crate::estimators::inverse::dense::Dense;
use crate::estimators::inverse::expansion::{Expansion, Filter};
use crate::estimators::inverse::noise::Noise;
use crate::estimators::inverse::operator::Operator;
use crate::estimators::inverse::pilot::{Pilot, earlier_total};
use crate::estimators::inverse::svd::Svd;
use crate::estimators::inverse::system::{Observed, System};
use crate::fitting::Context;
use crate::setting::DataKind;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::random::{self, Purpose, Streams};
use crate::stats::sample::mean;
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
    Paper { system: Rc<System>, defaults: Rc<Defaults>, has_baseline: bool },
    /// Any other. The default k and λ come nearest to the `pilot` solution. The `earlier_total` of a running integral
    /// has been taken off b.
    Dense { system: Rc<Dense>, pilot: Vec<f64>, earlier_total: f64 },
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

/// Where b is the data themselves. In a study of given data, each replication adds noise to the pilot's fit.
async fn given(cx: &Context, matrix: Matrix) -> Outcome<Solver> {
    let Decomposed { parts, priors } = &*matrix.decomposed(cx).await?;
    let run = thinning(&cx.settings);
    let mut data: Vec<f64> = cx.data.values().chunks(run).map(mean).collect();
    let known = if let Some(Law::Normal { sd, .. }) = cx.data.law() { Some(*sd) } else { cx.get(&NOISE_SD) };
    let known = known.map(|sd| sd / (run as f64).sqrt());
    let goes_on = edges(&cx.settings) == Edges::Mirror;
    let is_integral = matches!(matrix, Matrix::BuiltIn { operator: Operator::Integral, .. });
    let earlier_total = if goes_on && is_integral { earlier_total(priors, &data, known) } else { 0.0 };
    data.iter_mut().for_each(|value| *value -= earlier_total);
    // A blur leaves a baseline as it is, and however high that lies, it says nothing of the rest.
    let is_blur = matches!(matrix, Matrix::BuiltIn { operator: Operator::Convolution { .. }, .. });
    let baseline = if goes_on && is_blur { mean(&data) } else { 0.0 };
    let pilot_of =
        |data: &[f64], sd| Pilot::around(vec![baseline; parts.matrix.ncols()], &parts.matrix, priors, data, sd);
    let mut pilot = pilot_of(&data, known);
    let sd = pilot.noise_sd;
    if cx.resampled_from.is_some() {
        let fitted = &parts.matrix * DVector::from_vec(pilot.solution);
        data = fitted.iter().zip(standard_noise(cx, data.len())).map(|(fitted, noise)| fitted + sd * noise).collect();
        pilot = pilot_of(&data, Some(sd));
    }
    let system = Rc::new(Dense::new(Rc::clone(parts), data, Noise::White { sd }));
    Ok(Solver::Dense { system, pilot: pilot.solution, earlier_total })
}

/// Where b holds the sample's shares of the cells.
async fn deconvolved(cx: &Context, cells: &Cells, matrix: Matrix) -> Outcome<Solver> {
    let Decomposed { parts, priors } = &*matrix.decomposed(cx).await?;
    let shares = cells.shares();
    let n = cells.data.sample().size();
    // A wave's mean square is about 1/M under any density, so its part of the shares has the variance 1/(Mn).
    let noise_sd = (shares.len() as f64 * n).sqrt().recip();
    // A small sample says little against any guess, and would leave a flat one flat.
    let guesses = std::iter::once(vec![0.0; shares.len()]).chain(cells.normal_shares(Measurement::of(cx).sd()));
    let pilots = guesses.map(|guess| Pilot::around(guess, &parts.matrix, priors, &shares, Some(noise_sd)));
    let likelier = pilots.max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood)).expect("there is a guess");
    let pilot = smoothest_waves_of(&likelier.solution, cells.finest_wave());
    let system = Rc::new(Dense::new(Rc::clone(parts), shares.clone(), Noise::Shares { shares, n }));
    Ok(Solver::Dense { system, pilot, earlier_total: 0.0 })
}

impl<'a> Equations<'a> {
    pub async fn new(cx: &'a Context) -> Outcome<Self> {
        match cx.settings.data_kind() {
            DataKind::Series => Self::of_signal(cx).await,
            DataKind::Matrix => {
                let unknowns = cx.data.frame.predictors.len();
                let grid = Grid::new(Interval::counting(unknowns), unknowns, msg!("axis.column"), msg!("axis.unknown"));
                Ok(Self::of(cx, grid, None, Matrix::Pasted, given(cx, Matrix::Pasted).await?))
            }
            _ => Self::of_density(cx).await,
        }
    }

    async fn of_signal(cx: &'a Context) -> Outcome<Self> {
        let cells = matrices::cells_of_signal(cx)?;
        let mut grid = Grid::new(Interval::UNIT, cells, msg!("axis.place"), msg!("axis.unknown"));
        grid.truth = cx.data.unedited_law().map(|_| truth::signal(&cx.settings, cells));
        let operator = matrices::operator(&cx.settings, cells).expect("every problem of a series has an operator");
        let matrix = Matrix::BuiltIn { operator, cells };
        Ok(Self::of(cx, grid, None, matrix, given(cx, matrix).await?))
    }

    async fn of_density(cx: &'a Context) -> Outcome<Self> {
        let cells = Cells::new(cx)?;
        let grid = cells.grid.clone();
        if is_paper(&cx.settings) {
            let matrix = Matrix::BuiltIn { operator: Operator::Sums, cells: grid.count() };
            let solver = paper(cx, &cells);
            return Ok(Self::of(cx, grid, Some(cells), matrix, solver));
        }
        let smear = match Measurement::of(cx) {
            Measurement::Normal { sd } => Smear::NormalError { sd: sd / grid.width },
            Measurement::Laplace { sd } => Smear::LaplaceError { sd: sd / grid.width },
        };
        let operator = Operator::Convolution { smear, edges: edges(&cx.settings) };
        let matrix = Matrix::BuiltIn { operator, cells: grid.count() };
        let solver = deconvolved(cx, &cells, matrix).await?;
        Ok(Self::of(cx, grid, Some(cells), matrix, solver))
    }

    fn of(cx: &'a Context, grid: Grid, cells: Option<Cells>, matrix: Matrix, solver: Solver) -> Self {
        let (expansion, noise): (Rc<dyn Expansion>, Noise) = match &solver {
            Solver::Paper { system, .. } => (system.clone(), system.data.noise()),
            Solver::Dense { system, .. } => (system.clone(), system.noise.clone()),
        };
        let backing = Backing { settings: &cx.settings, grid: &grid, noise: noise.allowance(expansion.data().len()) };
        let cuts = expansion.cuts();
        let cut = match &solver {
            Solver::Paper { defaults, .. } => {
                Tuner::new(backing, expansion, cuts, defaults.risks.clone()).defaulting_to(Filter::Cut(defaults.k))
            }
            Solver::Dense { pilot, .. } => Tuner::nearest(backing, expansion, cuts, pilot),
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
        let order = order(&self.cx.settings) as usize;
        let dense = match &self.solver {
            Solver::Paper { system, defaults, .. } if order == 0 => {
                let filters = system.dampings();
                let risks = system.filter_risks(defaults.best, &filters);
                return Ok(
                    Tuner::new(backing, system.clone(), filters, risks).defaulting_to(Filter::Damping(defaults.lambda))
                );
            }
            Solver::Dense { system, .. } if order == 0 => Rc::clone(system),
            _ => {
                let parts = self.matrix.penalised(self.cx, order).await?;
                Rc::new(Dense::new(parts, self.expansion().data().to_vec(), self.noise.clone()))
            }
        };
        let pilot = match &self.solver {
            Solver::Paper { system, .. } => &system.solve(self.cut.default),
            Solver::Dense { pilot, .. } => pilot,
        };
        let filters = dense.dampings();
        Ok(Tuner::nearest(backing, dense, filters, pilot))
    }

    /// A solution as it is shown, which for a density may be projected.
    pub fn shown(&self, solution: &[f64]) -> Vec<f64> {
        match self.cells.as_ref().filter(|_| self.cx.get(&PROJECT)) {
            Some(cells) => cells.projected(solution),
            None => self.grid.drawn(solution),
        }
    }
}

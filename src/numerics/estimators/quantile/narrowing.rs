//! Minimising the loss of many rows by minimising that of a [`Band`], which widens until its fit stays inside it.

use std::borrow::Cow;

use nalgebra::{Cholesky, DVector};

use super::band::{Band, LEAST_NARROWED, clearances};
use super::classical::Solver;
use super::regression::Regression;
use crate::stats::order::value_of_rank;
use crate::stats::weights::{WeightKind, Weights};

/// The band reaches this many SDs of its centre's error to either side.
const REACH: f64 = 3.0;
/// Crossings that come to this much a row are rounding error.
const NEGLIGIBLE: f64 = 1e-12;
/// Well inside the pilot's sampling error.
const PILOT_ACCURACY: f64 = 1e-5;

enum Stage {
    /// Few enough rows to find a centre with.
    Pilot(Regression),
    Band(Band),
    Whole,
}

/// Gives the rows to fit, round after round, until a fit [settles](Self::settles) the matter.
pub struct Narrowing<'a> {
    whole: Cow<'a, Regression>,
    norms: Vec<f64>,
    stage: Stage,
    /// The best fit so far.
    pub centre: DVector<f64>,
    tau: f64,
    /// How many rows the next band is to hold.
    size: usize,
    /// Rows that every band is to hold, since an earlier one's fit crossed them.
    crossed: Vec<usize>,
}

impl<'a> Narrowing<'a> {
    /// Begins from a `start` that may be far off.
    pub fn from_afar(rows: &'a Regression, tau: f64, start: &DVector<f64>) -> Self {
        let (n, p) = (rows.x.rows(), rows.x.count());
        // The pilot and the band that follows it are then of about one size.
        let pilot = (REACH * n as f64 * (p as f64).sqrt()).powf(2.0 / 3.0);
        let mut narrowing = Self::new(rows, tau, start, pilot);
        if narrowing.is_worthwhile(2 * pilot as usize) {
            narrowing.stage = Stage::Pilot(narrowing.thinned(pilot as usize));
        }
        narrowing
    }

    /// For a resample, from the `fit` of the rows that it was drawn from.
    pub fn around(rows: &'a Regression, tau: f64, fit: &DVector<f64>) -> Self {
        let mut narrowing = Self::new(rows, tau, fit, rows.y.len() as f64);
        narrowing.narrow();
        narrowing
    }

    /// The first band's centre will be as far off as the fit to `known` rows is.
    fn new(rows: &'a Regression, tau: f64, start: &DVector<f64>, known: f64) -> Self {
        let (n, p) = (rows.x.rows(), rows.x.count());
        let whole = rows.scaled();
        let norms = if n < LEAST_NARROWED { Vec::new() } else { whole.x.norms() };
        let size = (2.0 * REACH * n as f64 * (p as f64 * tau * (1.0 - tau) / known).sqrt()) as usize + 10 * p;
        Self { whole, norms, stage: Stage::Whole, centre: start.clone(), tau, size, crossed: Vec::new() }
    }

    pub fn rows(&self) -> &Regression {
        match &self.stage {
            Stage::Pilot(rows) | Stage::Band(Band { rows, .. }) => rows,
            Stage::Whole => &self.whole,
        }
    }

    /// The solver for this round's rows.
    pub fn solver(&self, accuracy: f64) -> Solver<'_> {
        let accuracy = if matches!(self.stage, Stage::Pilot(_)) { PILOT_ACCURACY } else { accuracy };
        Solver::new(self.rows(), self.tau, &self.centre, accuracy)
    }

    /// Takes the `fit` of [`Self::rows`], and says whether it is that of all the rows. If not, there is another round.
    pub fn settles(&mut self, fit: &DVector<f64>) -> bool {
        match &self.stage {
            Stage::Whole => return true,
            Stage::Pilot(_) => self.centre = fit.clone(),
            Stage::Band(band) => {
                let residuals = self.whole.residuals(fit.as_slice());
                let crossed = band.crossed(&residuals);
                if crossed.iter().map(|&row| residuals[row].abs()).sum::<f64>() <= NEGLIGIBLE * residuals.len() as f64 {
                    return true;
                }
                if crossed.len() < self.size {
                    self.crossed.extend(crossed);
                }
                let loss = |fit: &DVector<f64>| self.whole.loss(fit.as_slice(), self.tau, &mut Vec::new());
                if loss(fit) < loss(&self.centre) {
                    self.centre = fit.clone();
                }
            }
        }
        self.narrow();
        false
    }

    fn is_worthwhile(&self, size: usize) -> bool {
        let n = self.whole.y.len();
        n >= LEAST_NARROWED && 3 * size < 2 * n
    }

    fn narrow(&mut self) {
        self.stage = Stage::Whole;
        while matches!(self.stage, Stage::Whole) && self.is_worthwhile(self.size) {
            let mut clearances = clearances(&self.whole, &self.norms, self.centre.as_slice());
            let radius = value_of_rank(clearances.iter().map(|clearance| clearance.abs()), self.size);
            for &row in &self.crossed {
                clearances[row] = 0.0;
            }
            let band = Band::new(&self.whole, &clearances, radius);
            self.size *= 2;
            if fixes_every_coefficient(&band.rows) {
                self.stage = Stage::Band(band);
            }
        }
    }

    /// Rows are taken in proportion to their length, so that a rare level or a far predictor is not missed.
    fn thinned(&self, size: usize) -> Regression {
        let lengths = Weights::new(WeightKind::Counts, &self.norms);
        let rows = lengths.thinned(lengths.total(), size);
        self.whole.select(&rows).scaled_by(&rows.iter().map(|&row| self.norms[row].recip()).collect::<Vec<_>>())
    }
}

/// Otherwise a solver would stop where it began, which would pass for a fit inside the band.
fn fixes_every_coefficient(rows: &Regression) -> bool {
    let weights: Vec<f64> = rows.x.norms().iter().map(|norm| norm.powi(-2)).collect();
    Cholesky::new(rows.x.gram(&weights)).is_some_and(|root| root.l_dirty().diagonal().min() > 1e-3)
}

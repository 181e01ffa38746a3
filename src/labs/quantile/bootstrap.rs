//! The spread of the classical fit over resampled rows. Every τ sees the same resamples.

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use super::methods::RESAMPLES;
use super::minimising;
use super::regressor::Regressor;
use crate::cache_key;
use crate::data::Formula;
use crate::estimators::quantile::bootstrap::{LEAST_DITHER, Source, dither, resample, reweighted, usual_size};
use crate::estimators::quantile::design::{Covariance, Scatter};
use crate::stats::random::{Purpose, Streams};
use crate::terms::feature;

/// Of rows with counts, no more observations are drawn than this.
const MOST_COUNTED: usize = 20_000;
/// How many rows of its rarest level a resample should expect.
const ROWS_A_LEVEL: f64 = 30.0;

cache_key!(struct Resampled { formula: Formula, tau: f64, taus: Vec<f64>, resamples: usize, streams: Streams } -> Bootstrap);

#[derive(Default)]
pub struct Bootstrap {
    pub covariances: Vec<Covariance>,
    /// The fit that tests rest on, in the design's basis. On a tie the classical one jumps by whole steps, so there it
    /// is the mean of the second bootstrap.
    pub centre: DVector<f64>,
    /// The deviations of the last bootstrap's refits, as if they came from all the rows.
    pub deviations: Vec<DVector<f64>>,
}

struct Refits {
    mean: DVector<f64>,
    /// Each refit's deviation from the classical fit.
    deviations: Vec<DVector<f64>>,
}

fn scatter_of(deviations: &[DVector<f64>], size: usize) -> Scatter {
    let mut scatter = Scatter::new(size);
    for deviation in deviations {
        scatter.add(deviation.as_slice());
    }
    scatter
}

impl Regressor<'_> {
    /// The plain bootstrap. On a tie most resamples give the very same line, so there a second one follows, with the
    /// responses spread over their step (as Machado and Santos Silva do with counts).
    pub async fn bootstrap(&self, tau: f64, classical: &DVector<f64>) -> Rc<Bootstrap> {
        let compute = async {
            let size = self.resample_size();
            let p = classical.len();
            let in_basis = |matrix: DMatrix<f64>| Covariance { basis: self.design.basis.clone(), matrix };
            let Refits { deviations, .. } = self.refits(tau, classical, size, LEAST_DITHER).await;
            let mut covariances = vec![in_basis(scatter_of(&deviations, p).mean_square())];
            let Some(tie) = self.tie(classical) else {
                return Bootstrap { covariances, centre: classical.clone(), deviations };
            };
            let Refits { mean, deviations } = self.refits(tau, classical, size, tie.step).await;
            covariances.push(in_basis(scatter_of(&deviations, p).covariance()));
            Bootstrap { covariances, centre: mean, deviations }
        };
        self.cx.data.memo.get_async(self.resampled(tau), compute).await
    }

    /// The bootstrap, if it has been worked out before, and otherwise an empty one. With it, intervals keep their width
    /// while a prior is dragged.
    pub fn known_bootstrap(&self, tau: f64) -> Rc<Bootstrap> {
        self.cx.data.memo.peek(&self.resampled(tau)).unwrap_or_default()
    }

    fn resampled(&self, tau: f64) -> Resampled {
        Resampled {
            formula: self.formula(),
            tau,
            taus: self.taus.clone(),
            resamples: self.cx.get(&RESAMPLES),
            streams: self.cx.streams,
        }
    }

    /// Fewer rows than all would seldom hold one that decides the line, or enough of a rare level.
    fn resample_size(&self) -> usize {
        let data = &self.cx.data;
        let regression = &self.design.regression;
        let all = data.observations().min(regression.y.len().max(MOST_COUNTED) as u64) as usize;
        if !self.design.rows_of_extreme_leverage().is_empty() {
            return all;
        }
        let mut size = self.taus.iter().map(|&tau| usual_size(regression, tau)).max().unwrap_or(all);
        for (place, levels) in self.terms.levels.iter().enumerate() {
            for &level in levels {
                let sample = feature::sorted(data, place);
                let share = (sample.count_up_to(level) - sample.count_below(level)) / sample.size();
                size = size.max(all.min((ROWS_A_LEVEL / share) as usize));
            }
        }
        size
    }

    async fn refits(&self, tau: f64, classical: &DVector<f64>, size: usize, dither_width: f64) -> Refits {
        let mut source = Source::new(&self.design, classical);
        let residuals_rng = &mut self.cx.streams.fast(Purpose::Bootstrap, 3);
        let rows_rng = &mut self.cx.streams.fast(Purpose::Bootstrap, 0);
        let weights_rng = &mut self.cx.streams.fast(Purpose::Bootstrap, 2);
        let dither_rng = &mut self.cx.streams.fast(Purpose::Dither, 0);
        let resamples = self.cx.get(&RESAMPLES);
        let mut deviations = Vec::new();
        let mut sum = DVector::zeros(classical.len());
        for done in 0..resamples {
            let whole = source.next(residuals_rng);
            // A resample that lacks a level has no fit of its own.
            let (mut drawn, share) = match resample(whole, size, rows_rng) {
                Some(drawn) => (drawn, size as f64 / self.cx.data.observations() as f64),
                None => (reweighted(whole, weights_rng), 1.0),
            };
            dither(&mut drawn, dither_width, dither_rng);
            let refit = minimising::refit(&self.design, &drawn, tau, classical, &self.cx.pace).await;
            sum += &refit;
            deviations.push((refit - classical) * share.sqrt());
            self.cx.pace.advance_to(done as f64 / resamples as f64);
            self.cx.pace.yield_if_due().await;
        }
        Refits { mean: sum / resamples as f64, deviations }
    }
}

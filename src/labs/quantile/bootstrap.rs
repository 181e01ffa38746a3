//! The spread of the classical fit over resampled rows.

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use super::methods::RESAMPLES;
use super::regressor::Regressor;
use crate::estimators::quantile::bootstrap::{LEAST_DITHER, Simplex, dither, resample, usual_size};
use crate::estimators::quantile::design::{Covariance, Scatter};
use crate::question;
use crate::stats::random::{Purpose, Streams};

/// Of rows with counts, no more observations are drawn than this.
const MOST_COUNTED: usize = 20_000;

question!(struct Bootstraps { tau: f64, resamples: usize, streams: Streams } -> Vec<Covariance>);

impl Regressor<'_> {
    /// The plain bootstrap. On a tie most resamples give the very same line, so there a second one follows, with the
    /// responses spread over their step (as Machado and Santos Silva do with counts).
    pub async fn bootstraps(&self, tau: f64, classical: &DVector<f64>) -> Rc<Vec<Covariance>> {
        let compute = async {
            let size = self.resample_size(tau);
            let share = size as f64 / self.cx.data.observations() as f64;
            let scaled = |matrix: DMatrix<f64>| Covariance { basis: self.design.basis.clone(), matrix: matrix * share };
            let mut covariances =
                vec![scaled(self.refits(tau, classical, size, LEAST_DITHER).await.spread_about(classical))];
            if let Some(tie) = self.tie(classical) {
                covariances.push(scaled(self.refits(tau, classical, size, tie.step).await.covariance()));
            }
            covariances
        };
        let question = Bootstraps { tau, resamples: self.cx.get(&RESAMPLES), streams: self.cx.streams };
        self.cx.data.memo.get_slowly(question, compute).await
    }

    /// Fewer rows than all would seldom hold the one that decides the line.
    fn resample_size(&self, tau: f64) -> usize {
        let regression = &self.design.regression;
        let all = self.cx.data.observations().min(regression.y.len().max(MOST_COUNTED) as u64) as usize;
        if self.design.rows_of_extreme_leverage().is_empty() { usual_size(regression, tau) } else { all }
    }

    async fn refits(&self, tau: f64, classical: &DVector<f64>, size: usize, dither_width: f64) -> Scatter {
        let rows_rng = &mut self.cx.streams.fast(Purpose::Bootstrap, 0);
        let dither_rng = &mut self.cx.streams.fast(Purpose::Dither, 0);
        let resamples = self.cx.get(&RESAMPLES);
        let mut fits = Scatter::new(classical.len());
        for done in 0..resamples {
            let Some(mut drawn) = resample(&self.design.regression, size, rows_rng) else { continue };
            dither(&mut drawn, dither_width, dither_rng);
            let mut simplex = Simplex::new(&drawn, tau, classical);
            while !self.design.is_perfect && simplex.step() {
                if size > 10_000 {
                    self.cx.pace.breathe().await;
                }
            }
            fits.add(simplex.coefficients.as_slice());
            self.cx.pace.advance_to(done as f64 / resamples as f64);
            self.cx.pace.breathe().await;
        }
        fits
    }
}

//! The spread of the classical fit over resampled rows.

use std::rc::Rc;

use nalgebra::{DMatrix, DVector};

use super::fit::Problem;
use crate::estimators::quantile::bootstrap::{LEAST_DITHER, Simplex, dither, resample, usual_size};
use crate::estimators::quantile::design::{Scatter, Uncertain};
use crate::stats::random::Purpose;

impl Problem<'_> {
    /// The plain bootstrap. On a tie most resamples give the very same line, so there a second one follows, with the
    /// responses spread over their step (as Machado and Santos Silva do with counts).
    pub async fn bootstraps(&self, tau: f64, classical: &DVector<f64>) -> Rc<Vec<Uncertain>> {
        let key = format!("bootstrap {tau} {} {:?}", self.cx.settings.count("classical.resamples"), self.cx.streams);
        if let Some(known) = self.cx.data.memo.peek(&key) {
            return known;
        }
        let n = self.design.regression.y.len();
        let size = self.resample_size(tau);
        let spread = |covariance: DMatrix<f64>| Uncertain {
            basis: self.design.basis.clone(),
            centre: classical.clone(),
            covariance: covariance * (size as f64 / n as f64),
        };
        let mut spreads = vec![spread(self.refits(tau, classical, size, LEAST_DITHER).await.spread_about(classical))];
        if let Some(tie) = self.tie(classical) {
            spreads.push(spread(self.refits(tau, classical, size, tie.step).await.covariance()));
        }
        self.cx.data.memo.keep(&key, spreads)
    }

    /// Fewer rows than all would seldom hold the one that decides the line.
    fn resample_size(&self, tau: f64) -> usize {
        let regression = &self.design.regression;
        if self.design.rows_of_extreme_leverage().is_empty() { usual_size(regression, tau) } else { regression.y.len() }
    }

    async fn refits(&self, tau: f64, classical: &DVector<f64>, size: usize, dither_width: f64) -> Scatter {
        let rows_rng = &mut self.cx.streams.fast(Purpose::Bootstrap, 0);
        let dither_rng = &mut self.cx.streams.fast(Purpose::Dither, 0);
        let mut fits = Scatter::new(classical.len());
        for _ in 0..self.cx.settings.count("classical.resamples") {
            let Some(mut drawn) = resample(&self.design.regression, size, rows_rng) else { continue };
            dither(&mut drawn, dither_width, dither_rng);
            let mut simplex = Simplex::new(&drawn, tau, classical);
            while !self.design.is_perfect && simplex.step() {
                if size > 10_000 {
                    self.cx.pace.breathe().await;
                }
            }
            fits.add(simplex.coefficients.as_slice());
            self.cx.pace.breathe().await;
        }
        fits
    }
}

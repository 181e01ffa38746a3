//! The classical fit's errors as R's `quantreg` has them, in place of the bootstrap. They load as a part of their own.

use std::rc::Rc;

use nalgebra::DVector;

use super::keys::LEVEL;
use super::methods::{CLASSICAL, ERROR_METHOD, ErrorMethod};
use super::regressor::Regressor;
use super::summary::FitAtTau;
use crate::data::Formula;
use crate::estimators::quantile::bootstrap::{LEAST_DITHER, dither};
use crate::estimators::quantile::design::Covariance;
use crate::estimators::quantile::nid::{self, Sandwich};
use crate::estimators::quantile::regression::Regression;
use crate::estimators::quantile::simplex::Simplex;
use crate::figure::Style;
use crate::report::{Report, SeriesId, Table, TableCell, TableColumn};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::random::Purpose;
use crate::text::{Outcome, rounded};
use crate::{cache_key, note};

cache_key!(struct Sandwiched { formula: Formula, tau: f64 } -> Option<Sandwich>);
cache_key!(struct Ranked { formula: Formula, tau: f64, critical: f64 } -> Vec<Interval>);

impl Regressor<'_> {
    async fn sandwich(&self, tau: f64) -> Rc<Option<Sandwich>> {
        let compute = async {
            let reach = nid::reach(tau, self.cx.data.weights.total());
            let rise = &*self.classical(tau + reach).await - &*self.classical(tau - reach).await;
            Sandwich::new(&self.design.regression, tau, reach, &rise)
        };
        self.cx.data.memo.get_async(Sandwiched { formula: self.formula(), tau }, compute).await
    }

    /// The classical fit with `nid` errors. Rank intervals are only for coefficients, so a line keeps those errors.
    pub async fn run_as_in_r(&self, tau: f64, classical: &DVector<f64>) -> Outcome<FitAtTau> {
        let is_ranked = self.cx.get(&ERROR_METHOD) == ErrorMethod::Rank;
        let sandwich = self.sandwich(tau).await;
        if sandwich.is_none() && !is_ranked {
            return Err(note!("bad-setting.nid", tau).resetting(&ERROR_METHOD));
        }
        let covariance =
            |own: &Sandwich| Covariance { basis: self.design.basis.clone(), matrix: own.covariance_with(own) };
        let mut run = self.run(&CLASSICAL, tau, classical, sandwich.iter().map(covariance).collect());
        let student = Law::Student { df: (self.cx.data.weights.total() - classical.len() as f64).max(1.0) };
        run.critical = student.quantile(0.5 + self.cx.get(&LEVEL) / 2.0);
        if is_ranked {
            let key = Ranked { formula: self.formula(), tau, critical: run.critical };
            let intervals = self.rank_intervals(tau, classical, run.critical);
            run.rank_intervals = self.cx.data.memo.get_async(key, intervals).await.to_vec();
        } else {
            run.p_values = run.test_coefficients(|t| student.cdf(t));
        }
        Ok(run)
    }

    /// Each holds the values of a coefficient that the rank-score test does not reject (Koenker 1994).
    async fn rank_intervals(&self, tau: f64, classical: &DVector<f64>, critical: f64) -> Vec<Interval> {
        let mut rows = self.design.regression.clone();
        dither(&mut rows, LEAST_DITHER, &mut self.cx.streams.fast(Purpose::Dither, 0));
        let (scores, rows) = (nid::score_covariance(&rows) * tau * (1.0 - tau), rows.scaled());
        let mut intervals = Vec::new();
        for (row, estimate) in self.design.basis.matrix.row_iter().zip(self.raw(classical)) {
            // In an orthogonal basis, this is also what the other columns leave unexplained of the coefficient's own.
            let direction = row.transpose().normalize();
            let unit = &direction * direction.dot(&(&scores * &direction)).sqrt();
            let mut ends = [f64::NEG_INFINITY, f64::INFINITY];
            for end in &mut ends {
                if let Some(fit) = self.last_accepted(&rows, tau, classical, &(&unit * end.signum()), critical).await {
                    *end = estimate + (row * (fit - classical))[0];
                }
            }
            intervals.push(Interval::new(ends[0], ends[1]));
        }
        intervals
    }

    /// The test's statistic is the slope of the least loss along a coefficient, in `unit`s. So it passes the critical
    /// value at the vertex where the loss, tilted by that much, is least. As in R, the end is placed between that vertex
    /// and the one before. Returns `None` if no value on this side is rejected.
    async fn last_accepted(
        &self,
        rows: &Regression,
        tau: f64,
        classical: &DVector<f64>,
        unit: &DVector<f64>,
        critical: f64,
    ) -> Option<DVector<f64>> {
        let vertex = async |start: &DVector<f64>, statistic: f64| {
            let mut simplex = Simplex::new(rows, tau, start).tilted(unit * statistic);
            while simplex.step() {
                self.cx.pace.yield_if_due().await;
            }
            Some((simplex.leeway(unit)?, simplex.coefficients))
        };
        let (leeway, outer) = vertex(classical, critical).await?;
        let statistic_before = critical + leeway.low;
        if statistic_before <= 0.0 {
            return Some(outer);
        }
        let (_, inner) = vertex(&outer, statistic_before - 1e-7).await?;
        Some(inner.lerp(&outer, -leeway.low / leeway.width()))
    }

    /// The F statistic and its p-value, as `anova.rq` has them.
    pub async fn test_equality(&self, indices: &[usize]) -> Option<(f64, f64)> {
        let mut fits = Vec::new();
        for &tau in &self.taus {
            fits.push((self.classical(tau).await, self.sandwich(tau).await));
        }
        let fits: Option<Vec<_>> = fits.iter().map(|(fit, sandwich)| Some((&**fit, (**sandwich).as_ref()?))).collect();
        nid::test_equality(&self.design, &fits?, indices)
    }

    pub async fn tabulate_equality(&self, report: &mut Report) {
        let mut table = Table::new("equal-slopes");
        for (place, (name, indices)) in self.slopes_to_compare().into_iter().enumerate() {
            let (f, p) = self.test_equality(&indices).await.unwrap_or((f64::NAN, f64::NAN));
            table
                .add_row(Style::estimate(CLASSICAL.pen), "term", name)
                .set(TableColumn::named("f"), TableCell::number(f))
                .set(TableColumn::named("freedom"), TableCell::count(indices.len() * (self.taus.len() - 1)))
                .set(TableColumn::named("p"), TableCell::number(rounded(p, 2)));
            if place == 0 {
                report.record_detail(&SeriesId::of(&CLASSICAL), "equal_slopes.f", f);
                report.record_detail(&SeriesId::of(&CLASSICAL), "equal_slopes.p", p);
            }
        }
        report.add_table(table);
    }
}

//! The test that the slopes are the same at every τ, from the bootstrap that all τ share.

use std::rc::Rc;

use nalgebra::DVector;

use super::bootstrap::Bootstrap;
use super::keys::LEVEL;
use super::methods::{CLASSICAL, RESAMPLES};
use super::regressor::Regressor;
use crate::estimators::quantile::wald::Wald;
use crate::figure::Style;
use crate::report::{Report, SeriesId, Table, TableCell, TableColumn, Trial};
use crate::setting::Statistic;
use crate::text::{Message, rounded};
use crate::{msg, note};

pub struct EqualSlopes<'a> {
    regressor: &'a Regressor<'a>,
    /// There is one bootstrap for each τ.
    bootstraps: Vec<Rc<Bootstrap>>,
}

impl<'a> EqualSlopes<'a> {
    /// Returns `None` where there is nothing to compare.
    pub async fn new(regressor: &'a Regressor<'a>) -> Option<Self> {
        if regressor.taus.len() == 1 || regressor.terms.slopes.is_empty() || !regressor.fits_quantiles() {
            return None;
        }
        let mut bootstraps = Vec::new();
        for &tau in &regressor.taus {
            bootstraps.push(regressor.bootstrap(tau, &*regressor.classical(tau).await).await);
        }
        Some(Self { regressor, bootstraps })
    }

    /// The coefficients of one term, or of all.
    fn indices(&self, term: Option<usize>) -> Vec<usize> {
        let slopes = self.regressor.terms.slopes.iter().zip(1..);
        slopes.filter(|(slope, _)| term.is_none_or(|term| slope.term == term)).map(|(_, index)| index).collect()
    }

    fn freedom(&self, indices: &[usize]) -> usize {
        indices.len() * (self.bootstraps.len() - 1)
    }

    /// A covariance needs far more resamples than it has rows.
    fn resamples_needed(&self, indices: &[usize]) -> usize {
        2 * self.freedom(indices)
    }

    /// How each of these coefficients changes from each τ to the next.
    fn contrasts<'f>(&self, fits: impl Iterator<Item = &'f DVector<f64>>, indices: &[usize]) -> Vec<f64> {
        let raw: Vec<DVector<f64>> = fits.map(|fit| &self.regressor.design.basis.matrix * fit).collect();
        raw.array_windows()
            .flat_map(|[lower, upper]| indices.iter().map(|&index| upper[index] - lower[index]))
            .collect()
    }

    fn test(&self, indices: &[usize]) -> Option<Wald> {
        let resamples =
            Some(self.bootstraps[0].deviations.len()).filter(|&count| count >= self.resamples_needed(indices))?;
        let of_draw =
            |draw: usize| self.contrasts(self.bootstraps.iter().map(|bootstrap| &bootstrap.deviations[draw]), indices);
        let draws: Vec<Vec<f64>> = (0..resamples).map(of_draw).collect();
        Wald::test(&self.contrasts(self.bootstraps.iter().map(|bootstrap| &bootstrap.centre), indices), &draws)
    }

    pub fn tabulate(&self, report: &mut Report) {
        let mut table = Table::new("equal-slopes");
        let mut add = |name: Message, indices: &[usize]| {
            let test = self.test(indices);
            table
                .add_row(Style::estimate(CLASSICAL.pen), "term", name)
                .set(
                    TableColumn::named("wald"),
                    test.as_ref().and_then(|test| TableCell::number(rounded(test.chi_squared, 3))),
                )
                .set(TableColumn::named("freedom"), TableCell::count(self.freedom(indices)))
                .set(TableColumn::named("p"), test.as_ref().and_then(|test| TableCell::number(rounded(test.p, 2))));
            test.map_or(f64::NAN, |test| test.p)
        };
        let all = self.indices(None);
        report.record_detail(&SeriesId::of(&CLASSICAL), "equal_slopes.p", add(msg!("series.all-slopes"), &all));
        let terms = &self.regressor.terms.formula.terms;
        if terms.len() > 1 {
            for (place, term) in terms.iter().enumerate() {
                add(Message::verbatim(&term.to_string()), &self.indices(Some(place)));
            }
        }
        report.add_table(table);

        let needed = self.resamples_needed(&all);
        if needed > self.regressor.cx.get(&RESAMPLES) {
            let notice = note!("few-resamples", needed);
            let more = RESAMPLES.to(needed);
            let is_allowed = RESAMPLES.read(&more.value).is_ok();
            report.notice(if is_allowed { notice.offer(msg!("fix.more-resamples", needed), [more]) } else { notice });
        }
    }

    /// Whether it rejects at 1 less the scene's level.
    pub fn score(&self, trial: &mut Trial) {
        if let Some(Wald { p, .. }) = self.test(&self.indices(None)) {
            let rejects = p < 1.0 - self.regressor.cx.get(&LEVEL);
            trial.score(&SeriesId::of(&CLASSICAL), Statistic::Rejection, f64::from(rejects));
        }
    }
}

//! The test that the slopes are the same at every τ.

use std::rc::Rc;

use nalgebra::DVector;

use super::bootstrap::Bootstrap;
use super::keys::LEVEL;
use super::methods::{CLASSICAL, RESAMPLES, has_errors_as_in_r};
use super::regressor::Regressor;
use crate::estimators::quantile::wald::Wald;
use crate::figure::Style;
use crate::part::{Inference, Part};
use crate::report::{Report, SeriesId, Table, TableCell, TableColumn, Trial};
use crate::setting::Statistic;
use crate::text::{Message, rounded};
use crate::{msg, note};

impl Regressor<'_> {
    /// All the slopes together, and then those of each term if there are several. Empty where there is nothing to compare.
    pub fn slopes_to_compare(&self) -> Vec<(Message, Vec<usize>)> {
        let (slopes, terms) = (&self.terms.slopes, &self.terms.formula.terms);
        if self.taus.len() == 1 || slopes.is_empty() || !self.fits_quantiles() {
            return Vec::new();
        }
        let mut sets = vec![(msg!("series.all-slopes"), (1..=slopes.len()).collect())];
        for (place, term) in terms.iter().enumerate().filter(|_| terms.len() > 1) {
            let indices = (1..=slopes.len()).filter(|index| slopes[index - 1].term == place).collect();
            sets.push((Message::verbatim(&term.to_string()), indices));
        }
        sets
    }
}

pub async fn tabulate(regressor: &Regressor<'_>, report: &mut Report) {
    if regressor.slopes_to_compare().is_empty() {
        return;
    }
    match has_errors_as_in_r(&regressor.cx.settings) {
        true => Inference::run(regressor.tabulate_equality(report)).await,
        false => Bootstrapped::new(regressor).await.tabulate(report),
    }
}

/// Whether the test rejects at 1 less the scene's level.
pub async fn score(regressor: &Regressor<'_>, trial: &mut Trial) {
    let Some((_, all)) = regressor.slopes_to_compare().into_iter().next() else { return };
    let p = match has_errors_as_in_r(&regressor.cx.settings) {
        true => Inference::run(regressor.test_equality(&all)).await.map(|(_, p)| p),
        false => Bootstrapped::new(regressor).await.test(&all).map(|test| test.p),
    };
    if let Some(p) = p {
        trial.score(&SeriesId::of(&CLASSICAL), Statistic::Rejection, f64::from(p < 1.0 - regressor.cx.get(&LEVEL)));
    }
}

/// The test from the bootstrap that all τ share.
struct Bootstrapped<'a> {
    regressor: &'a Regressor<'a>,
    /// There is one bootstrap for each τ.
    bootstraps: Vec<Rc<Bootstrap>>,
}

impl<'a> Bootstrapped<'a> {
    async fn new(regressor: &'a Regressor<'a>) -> Self {
        let mut bootstraps = Vec::new();
        for &tau in &regressor.taus {
            bootstraps.push(regressor.bootstrap(tau, &*regressor.classical(tau).await).await);
        }
        Self { regressor, bootstraps }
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

    fn tabulate(&self, report: &mut Report) {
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
        let sets = self.regressor.slopes_to_compare();
        let p_values: Vec<f64> = sets.iter().map(|(name, indices)| add(name.clone(), indices)).collect();
        report.record_detail(&SeriesId::of(&CLASSICAL), "equal_slopes.p", p_values[0]);
        report.add_table(table);

        let needed = self.resamples_needed(&sets[0].1);
        if needed > self.regressor.cx.get(&RESAMPLES) {
            let notice = note!("few-resamples", needed);
            let more = RESAMPLES.to(needed);
            let is_allowed = RESAMPLES.read(&more.value).is_ok();
            report.notice(if is_allowed { notice.offer(msg!("fix.more-resamples", needed), [more]) } else { notice });
        }
    }
}

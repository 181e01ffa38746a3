//! The table of chain diagnostics, and the notice for chains that cannot be trusted yet.

use super::Context;
use super::chains::{DRAWS, MOST_DRAWS, Trace};
use crate::figure::Style;
use crate::report::{Completeness, Report, SeriesId, Table, TableCell, TableColumn};
use crate::setting::{Measure, Statistic};
use crate::stats::diagnostics::{Diagnostics, LEAST_ESS, MOST_RHAT};
use crate::stats::sample::MeanAndSd;
use crate::text::{Message, rounded};
use crate::{msg, note};

/// Rounded towards failing, so that a number never seems to meet the limit that it misses. NaN where undefined.
struct Shown {
    mcse: f64,
    rhat: f64,
    bulk: f64,
    tail: f64,
}

impl Shown {
    fn of(diagnostics: &Diagnostics) -> Self {
        Self {
            mcse: diagnostics.mcse.map_or(f64::NAN, |mcse| rounded(mcse, 2)),
            rhat: diagnostics.rhat.map_or(f64::NAN, |rhat| (1000.0 * rhat).ceil() / 1000.0),
            bulk: diagnostics.ess_bulk.map_or(f64::NAN, f64::floor),
            tail: diagnostics.ess_tail.map_or(f64::NAN, f64::floor),
        }
    }

    fn complaint(&self, trace: &Trace) -> Message {
        let run = trace.series.name();
        let parameter = trace.parameter_name.clone();
        let ess = self.bulk.min(self.tail);
        if self.rhat > MOST_RHAT {
            msg!("unconverged.rhat", run, parameter, self.rhat)
        } else if ess < LEAST_ESS {
            msg!("unconverged.ess", run, parameter, ess)
        } else {
            msg!("unconverged.stuck", run, parameter)
        }
    }
}

pub async fn diagnose(cx: &Context, traces: &[Trace], report: &mut Report) {
    if traces.is_empty() {
        return;
    }
    let mut table = Table::new("chains");
    let mut unconverged: Vec<&SeriesId> = Vec::new();
    let mut complaints = Vec::new();
    for trace in traces {
        let diagnostics = Diagnostics::of(&trace.draws.kept());
        for (statistic, value) in [
            (Statistic::Mcse, diagnostics.mcse),
            (Statistic::Rhat, diagnostics.rhat),
            (Statistic::BulkEss, diagnostics.ess_bulk),
            (Statistic::TailEss, diagnostics.ess_tail),
        ] {
            report.record(&trace.series, Measure::Of(trace.parameter, statistic), value.unwrap_or(f64::NAN));
        }
        let shown = Shown::of(&diagnostics);
        let MeanAndSd { mean, sd } = trace.draws.mean_and_sd();
        table
            .add_row(Style::estimate(trace.pen), "sampler", trace.series.name())
            .set(TableColumn::named("parameter"), TableCell::words(trace.parameter_name.clone()))
            .set(TableColumn::named("mean"), TableCell::measured(mean, sd))
            .set(TableColumn::of(Statistic::Sd), TableCell::number(sd))
            .set(TableColumn::of(Statistic::Mcse), TableCell::number(shown.mcse))
            .set(TableColumn::of(Statistic::Rhat), TableCell::number(shown.rhat))
            .set(TableColumn::of(Statistic::BulkEss), TableCell::number(shown.bulk))
            .set(TableColumn::of(Statistic::TailEss), TableCell::number(shown.tail));
        if !diagnostics.converged() && !unconverged.contains(&&trace.series) {
            unconverged.push(&trace.series);
            complaints.push(shown.complaint(trace));
        }
        cx.pace.yield_if_due().await;
    }
    if report.completeness != Completeness::Provisional
        && let Some(runs) = Message::list(complaints)
    {
        let more = DRAWS.to((4 * cx.get(&DRAWS)).min(MOST_DRAWS));
        report.notice(note!("not-converged", runs).offer(msg!("fix.more-draws"), [more]));
    }
    report.add_table(table);
}

//! What the inverse lab has to say of its fits.

use super::cells::Cells;
use super::equations::Equations;
use super::keys::{HEIGHTS, LOWER, UPPER, takes_truth};
use super::methods::MOST_STEPS;
use super::problems::picture;
use super::summary::Fit;
use crate::fitting::Context;
use crate::report::{Report, SeriesId};
use crate::stats::ties::has_few_levels;
use crate::{msg, note};

pub fn warn_of_fits(equations: &Equations, fits: &[Fit], report: &mut Report) {
    let cx = equations.cx;
    if let Some(cells) = &equations.cells {
        warn_of_interval(cx, cells, fits, report);
    }
    equations.solver.describe(cx, report);
    if equations.picture.as_ref().is_some_and(|picture| picture.is_sharper_than_blur) {
        report.notice(note!("blur-too-wide", picture::width(&cx.settings)));
    }
    let given = cx.get(&HEIGHTS).len();
    if takes_truth(&cx.settings) && given > 0 && equations.grid.truth.is_none() {
        report.notice(note!("truth-length", given, equations.grid.count()).offer(msg!("fix.reset"), [HEIGHTS.reset()]));
    }
    if fits.iter().any(|fit| fit.solution.course.len() == MOST_STEPS) {
        report.notice(note!("not-converged.bregman", MOST_STEPS));
    }
}

fn warn_of_interval(cx: &Context, Cells { data, grid, .. }: &Cells, fits: &[Fit], report: &mut Report) {
    let sample = data.sample();
    let outside = sample.observations_outside(grid.interval);
    report.record_detail(&SeriesId::named("data"), "outside", outside as f64);
    if outside > 0 && (cx.data.unedited_law().is_none() || outside as f64 > 0.02 * cx.data.observations() as f64) {
        let all = cx.all_rows().sample().range().padded(0.1);
        let notice = note!("outside-interval", outside, grid.interval.low, grid.interval.high);
        report.notice(notice.offer(msg!("fix.cover-all"), [LOWER.to(Some(all.low)), UPPER.to(Some(all.high))]));
    }
    // Half of the rounding step around a 0 belongs below it.
    let negative_cells = grid.centres.partition_point(|&centre| centre < -sample.rounding.step / 2.0);
    let below_zero = |fit: &Fit| grid.width * fit.shown[..negative_cells].iter().sum::<f64>();
    let share = fits.iter().filter(|fit| fit.solution.filter.is_some()).map(below_zero).fold(0.0, f64::max);
    if sample.min() >= 0.0 && !has_few_levels(sample) && share > 0.01 {
        report
            .notice(note!("below-zero", (100.0 * share).round()).offer(msg!("fix.lower-zero"), [LOWER.to(Some(0.0))]));
    }
}

//! The inverse lab's numbers and notices.

use super::cells::{Cells, default_interval};
use super::equations::Equations;
use super::keys::{BASELINE, CUT, CutRule, KERNEL_BANDWIDTH, LAMBDA, LOWER, UPPER};
use super::methods::{BREGMAN, KERNEL, Regulariser, TIKHONOV, TSVD};
use super::summary::{Fit, answers_of};
use super::{figures, side_figures};
use crate::estimators::inverse::cells::is_high_at_upper_end;
use crate::figure::{Scale, Size};
use crate::fitting::plugin::OnlyPlugin;
use crate::fitting::{Context, Gallery, answers, ties};
use crate::plots::density::Backdrop;
use crate::report::{Report, SeriesId, Table};
use crate::setting::{Statistic, Units, Words};
use crate::stats::modes::{height, modes};
use crate::stats::numeric::linspace;
use crate::stats::ties::has_few_levels;
use crate::text::{Arg, Outcome};
use crate::{msg, note, plots};

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    let usual = default_interval(cx);
    report.hint(&LOWER).measured_in(Units::new(usual.low, usual.width())).resolved_to(usual.low);
    report.hint(&UPPER).measured_in(Units::new(usual.high, usual.width())).resolved_to(usual.high);
    ties::warn(cx, report);
    report.notices.extend(ties::long_tail(cx));
    let cells = &Cells::new(cx)?;
    let equations = &Equations::new(cx, cells);
    let k = equations.chosen_k()?;
    let fits = &Fit::all(equations)?;
    describe_controls(equations, k, report);
    tabulate(cells, fits, report);
    give_advice(equations, fits, report);
    let answers = answers_of(cx, cells, fits);
    answers::tabulate(cx, &answers, report);
    report.curve(
        &SeriesId::named("spectrum"),
        &linspace(1.0, cells.count() as f64, cells.count()),
        &cells.svd.singular_values,
    );

    let backdrop = Backdrop::new(cx, &cells.data, Scale::or_unit(figures::view(cells), false), cells.interval, report);
    let mut gallery = Gallery::new(cx);
    gallery.add("density", |blank| {
        let mut figure = figures::estimates(backdrop.draw(cx, blank).sized(Size::Main), cx, fits, cells);
        if let Some((first, fit)) = answers.first().zip(fits.first()) {
            plots::answers::add(&mut figure, cx, first, &cells.centres, &fit.density);
        }
        figure.dragging(answers::BETWEEN.key)
    });
    gallery.add("spectrum", |blank| side_figures::spectrum(blank, equations, k));
    gallery.add("picard", |blank| side_figures::picard(blank, equations, k));
    gallery.add("vectors", |blank| side_figures::vectors(blank, cells, k));
    match &equations.errors_by_k {
        Some(errors) => gallery.add("error-by-k", |blank| side_figures::error_by_k(blank, errors, k)),
        None => gallery.add("risk-by-k", |blank| side_figures::risk_by_k(blank, &equations.tuning.risks, k)),
    }
    gallery.add("distribution", |blank| figures::distribution(blank, equations, fits));
    gallery.add("l-curve", |blank| side_figures::l_curve(blank, equations, k));
    if cx.settings.shows(&BREGMAN) {
        gallery.add("bregman", |blank| figures::bregman_by_step(blank, equations));
    }
    gallery.hang(report).await;
    Ok(())
}

fn describe_controls(equations: &Equations, k: usize, report: &mut Report) {
    let Equations { cx, cells, tuning, .. } = equations;
    let in_cells = Units::of_scale(cells.count() as f64);
    let by_rule: Vec<(CutRule, usize)> =
        CutRule::ALL.iter().filter_map(|&rule| Some((rule, equations.k_by(rule)?))).collect();
    for &(rule, k) in &by_rule {
        report.record(&SeriesId::of(&TSVD), format!("k.{}", rule.word()), k as f64);
    }
    let hint = report.hint(&CUT).measured_in(in_cells).resolved_to(k);
    for &(rule, k) in &by_rule {
        hint.tick(rule.word(), k as f64);
    }
    if cells.truth.is_none() {
        hint.bar(CutRule::Best);
    }
    if cx.settings.shows(&TIKHONOV) {
        report.hint(&LAMBDA).measured_in(in_cells).resolved_to(tuning.lambda).tick(LAMBDA.default, tuning.lambda);
    }
    if cx.settings.shows(&KERNEL) {
        let h = cells.data.plugin_bandwidth(0);
        report
            .hint(&KERNEL_BANDWIDTH)
            .measured_in(cx.data.bandwidth_units())
            .resolved_to(h)
            .tick(OnlyPlugin::Plugin.word(), h);
    }
}

fn tabulate(cells: &Cells, fits: &[Fit], report: &mut Report) {
    let mut table = Table::new("estimates", &["estimator", "tuning", "area", "modes", "l1", "l2", "linf", "modes-at"]);
    for fit in fits {
        let mut row = vec![Arg::from(f64::NAN)];
        if let Some(Regulariser { statistic, value }) = fit.solution.regulariser {
            report.record(&fit.series, statistic, value);
            row[0] = msg!(format!("tuning.{}", statistic.word()), value).into();
        }
        let modes = modes(&cells.centres, &fit.density, height(&fit.density));
        let outline =
            [(Statistic::Area, cells.width * fit.density.iter().sum::<f64>()), (Statistic::Modes, modes.len() as f64)];
        for (statistic, value) in outline.into_iter().chain(fit.errors()) {
            report.record(&fit.series, statistic, value);
            row.push(value.into());
        }
        row.push(report.modes(&fit.series, &modes, cells.data.sd));
        report.curve(&fit.series, &cells.centres, &fit.density);
        table.add(fit.pen, fit.series.name(), row);
    }
    report.tables.push(table.compact());
}

fn give_advice(equations: &Equations, fits: &[Fit], report: &mut Report) {
    let Equations { cx, cells, .. } = equations;
    let sample = cells.data.sample();
    let outside = sample.observations_outside(cells.interval);
    report.record(&SeriesId::named("data"), "outside", outside as f64);
    if outside > 0
        && (cx.data.truth.is_none() || cx.data.is_edited || outside as f64 > 0.02 * cx.data.observations() as f64)
    {
        let all = cx.all_rows().sample().range().padded(0.1);
        let notice = note!("outside-interval", outside, cells.interval.low, cells.interval.high);
        report.notice(notice.offer(msg!("fix.cover-all"), [LOWER.to(Some(all.low)), UPPER.to(Some(all.high))]));
    }
    if !equations.has_baseline && is_high_at_upper_end(&equations.system.data.shares, sample.size()) {
        report.notice(note!("upper-end").offer(msg!("fix.baseline"), [BASELINE.reset()]));
    }
    let negative_cells = cells.centres.partition_point(|&centre| centre < 0.0);
    let is_filtered = |fit: &&Fit| {
        fit.solution.regulariser.is_some_and(|by| matches!(by.statistic, Statistic::K | Statistic::Lambda))
    };
    let below_zero = |fit: &Fit| cells.width * fit.density[..negative_cells].iter().sum::<f64>();
    let share = fits.iter().filter(is_filtered).map(below_zero).fold(0.0, f64::max);
    if sample.min() >= 0.0 && !has_few_levels(sample) && share > 0.01 {
        report
            .notice(note!("below-zero", (100.0 * share).round()).offer(msg!("fix.lower-zero"), [LOWER.to(Some(0.0))]));
    }
}

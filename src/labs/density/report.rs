//! The density lab's numbers and notices, in the order in which they are worth waiting for.

use super::keys::{AT, LOG_AXIS, LOWER, UPPER, VIEW};
use super::panel::{FittedCurve, GRID, Panel};
use super::summary::{Fit, Summary};
use super::target::{self, Target};
use super::{figures, first_look, points, side_figures};
use crate::figure::{Scale, Style};
use crate::fitting::answers::Answers;
use crate::fitting::peaks::Peaks;
use crate::fitting::{Context, Gallery, answers, ties};
use crate::plots::density::{BINS, Backdrop, logarithmic_view, natural_view};
use crate::report::{Completeness, Report, SeriesId, Table, TableCell, TableColumn};
use crate::setting::{Statistic, Tuned, Units};
use crate::stats::interval::Interval;
use crate::stats::ties::has_few_levels;
use crate::text::{Note, Outcome};
use crate::{msg, note};

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    if let Some(first) = first_look::report(cx, chosen_view(cx), report) {
        cx.pace.publish(&first).await;
    }
    ties::warn(cx, report);
    let on_log_axis = |notice: Note| notice.offer(msg!("fix.log-axis"), [LOG_AXIS.to(true)]);
    if !cx.get(&LOG_AXIS) {
        report.notices.extend(ties::long_tail(cx).map(on_log_axis));
    }
    describe_bounds(cx, report);
    let summary = Summary::new(cx).await?;
    let view = chosen_view(cx).map_or_else(|| usual_view(cx, &summary.target), Ok)?;
    mention_unseen(cx, view.range(), report);
    tabulate(cx, &summary, report);
    for fit in &summary.fits {
        if let Some(cutoff) = fit.smoother.cutoff() {
            cutoff.describe(cx, fit, report);
        }
    }
    points::tabulate(cx, &summary, report);
    let mut answers = Vec::new();
    if answers::are_wanted(cx) {
        answers = summary.answers(cx);
        answers::tabulate(cx, &answers, report);
        answers::add_findings(cx, &answers, report);
    }

    let mut panels = Panel::all(&summary, view);
    if cx.pace.is_live() && summary.fits.iter().any(|fit| fit.smoother.has_slow_band()) {
        let mut draft = report.draft(Completeness::Unfinished);
        draw(cx, &summary, &panels, &answers, view, &mut draft).await;
        cx.pace.publish(&draft).await;
    }
    for panel in &mut panels {
        panel.add_bands().await?;
    }
    list_curves(cx, &summary, &panels, view, report);
    draw(cx, &summary, &panels, &answers, view, report).await;
    if cx.pace.is_live() {
        for fit in &summary.fits {
            fit.smoother.add_slow_hints(report).await?;
        }
    }
    Ok(())
}

async fn draw(
    cx: &Context,
    summary: &Summary<'_>,
    panels: &[Panel<'_, '_>],
    answers: &[Answers],
    view: Scale,
    report: &mut Report,
) {
    let backdrop = Backdrop::new(cx, &summary.target.data, view, summary.target.bounds, report);
    // Ticks say little of data that take only a few values, so those get bars unasked.
    let is_wanted = cx.get(&BINS).is_some() || has_few_levels(summary.target.data.sample());
    let has_bars = is_wanted && !summary.fits.iter().any(|fit| fit.smoother.is_histogram());
    if !has_bars {
        report.hint(&BINS);
    }
    let backdrop = if has_bars { backdrop } else { backdrop.without_bars() };
    let mut gallery = Gallery::new(cx);
    figures::add(&mut gallery, cx, &summary.target, panels, answers, backdrop, view);
    side_figures::add(&mut gallery, cx, summary, view);
    gallery.build_figures(report).await;
}

fn describe_bounds(cx: &Context, report: &mut Report) {
    let range = cx.data.sample().range();
    let bounds = target::bounds(cx, &ties::continuous(cx, &cx.data));
    report.hint(&LOWER).measured_in(Units::new(range.low, range.width())).resolved_to(bounds.low);
    report.hint(&UPPER).measured_in(Units::new(range.high, range.width())).resolved_to(bounds.high);
}

fn chosen_view(cx: &Context) -> Option<Scale> {
    let [low, high] = cx.get(&VIEW)[..] else { return None };
    Scale::new(Interval::new(low, high), cx.get(&LOG_AXIS))
}

/// The view ends just past a bound.
fn usual_view(cx: &Context, target: &Target) -> Outcome<Scale> {
    if cx.get(&LOG_AXIS) {
        return logarithmic_view(&cx.data).ok_or_else(|| note!("bad-setting.log-axis").resetting(&LOG_AXIS));
    }
    let natural = natural_view(&target.data);
    let allowed = target.data.including_masses(natural.within(target.bounds)).widened(0.02 * natural.width());
    Ok(Scale::or_unit(natural.within(allowed), false))
}

fn mention_unseen(cx: &Context, view: Interval, report: &mut Report) {
    let unseen = cx.data.sample().observations_outside(view);
    if unseen > 0 && cx.data.unedited_law().is_none() {
        let all = VIEW.to(cx.all_rows().sample().range().padded(0.03).ends().to_vec());
        report.notice(note!("out-of-view", unseen).offer(msg!("fix.show-all"), [all, LOG_AXIS.reset()]));
    }
}

fn has_gaps(fit: &Fit, bulk: Interval) -> bool {
    fit.pieces().iter().flat_map(|piece| piece.x.iter().zip(&piece.y)).any(|(&x, y)| y.is_nan() && bulk.contains(x))
}

/// This applies to data that are never negative. Half of the rounding step around a 0 belongs below it.
fn mention_below_zero(summary: &Summary, fit: &Fit, report: &mut Report) {
    let Target { data, bounds, .. } = &summary.target;
    if bounds.low >= 0.0 || data.sample().min() < 0.0 {
        return;
    }
    let below = Interval::new(f64::NEG_INFINITY, -data.sample().rounding.step / 2.0 - f64::MIN_POSITIVE);
    if let Some(share) = summary.distribution(fit).map(|law| law.probability(below)).filter(|&share| share > 0.01) {
        let notice = note!("below-zero", (100.0 * share).round());
        report.notice(notice.offer(msg!("fix.lower-zero"), [LOWER.to(Tuned::Given(0.0))]));
    }
}

fn tabulate(cx: &Context, summary: &Summary, report: &mut Report) {
    let Target { data, order, .. } = &summary.target;
    if *order > 0 && summary.fits.iter().any(|fit| !fit.smoother.forced_stretches().is_empty()) {
        report.notice(note!("flat-at-bound"));
    }
    let mut table = Table::new("estimates");
    let mut of_peaks = Peaks::table();
    let chosen = cx.settings.chosen_among(&summary.fits, |fit| &fit.series.estimator);
    // The test is then the answer, and not the peaks.
    let has_cutoff = summary.fits.iter().any(|fit| fit.smoother.cutoff().is_some_and(|cutoff| cutoff.jump.is_some()));
    for fit in &summary.fits {
        let area = fit.area();
        let peaks = Peaks::new(fit.pieces(), data);
        if has_gaps(fit, data.sample().bulk()) {
            report.notice(note!("gaps", fit.series.name()));
        }
        // A histogram has no derivative, and so no error in it.
        let has_curve = *order == 0 || fit.series.estimator != super::histogram::ESTIMATOR.id;
        let ise = summary
            .error_grid
            .as_ref()
            .filter(|_| has_curve)
            .map(|grid| grid.squared_error(&fit.filled_curve(*order, &grid.points)));
        if let Some(bandwidth) = fit.smoother.bandwidth() {
            report.record(&fit.series, Statistic::Bandwidth, bandwidth);
        }
        let mut row = table.add_estimator(Style::estimate(fit.pen), fit.series.name());
        row.set(TableColumn::of(Statistic::Bandwidth), fit.smoother.bandwidth().and_then(TableCell::number));
        for (statistic, column, value) in [
            (Statistic::Area, TableColumn::of(Statistic::Area), area),
            (Statistic::Modes, TableColumn::of(Statistic::Modes), area.map(|_| peaks.modes.len() as f64)),
            (Statistic::Ise, TableColumn::of(Statistic::Ise).of_derivative(*order), ise),
        ] {
            report.record(&fit.series, statistic, value.unwrap_or(f64::NAN));
            row.set(column, value.and_then(TableCell::number));
        }
        if area.is_some() {
            peaks.record(&fit.series, fit.pen, &mut of_peaks, report);
            if !has_cutoff && chosen.is_some_and(|chosen| chosen.series == fit.series) {
                peaks.add_findings(data, report);
            }
        }
        mention_below_zero(summary, fit, report);
        fit.smoother.annotate(report);
    }
    report.add_table(table);
    report.add_table(of_peaks);
}

/// At the points that the link asks for, or else as they are drawn.
fn list_curves(cx: &Context, summary: &Summary, panels: &[Panel], view: Scale, report: &mut Report) {
    let asked = Some(cx.get(&AT)).filter(|points| !points.is_empty());
    let asked = asked.as_deref();
    for panel in panels {
        for curve in &panel.curves {
            let series = &curve.fit.series;
            let x = asked.unwrap_or(&curve.x);
            let estimates =
                asked.map_or_else(|| curve.estimates.clone(), |x| curve.fit.smoother.estimates(panel.order, x));
            let y: Vec<f64> = estimates.iter().map(|estimate| estimate.value).collect();
            if panel.order != summary.target.order {
                report.further_curve(series, "density", x, &y);
                continue;
            }
            report.curve(series, x, &y);
            let errors: Vec<f64> = estimates.iter().map(|estimate| estimate.se).collect();
            if errors.iter().any(|error| error.is_finite()) {
                report.further_curve(series, "se", x, &errors);
            }
            list_band(curve, asked, report);
        }
    }
    if let Some(grid) = &summary.error_grid {
        let even = view.points(GRID);
        let x = asked.or(panels[0].curves.first().map(|curve| &curve.x[..])).unwrap_or(&even);
        report.curve(&SeriesId::named("truth"), x, &x.iter().map(|&x| grid.truth_at(x)).collect::<Vec<_>>());
    }
}

fn list_band(curve: &FittedCurve, asked: Option<&[f64]>, report: &mut Report) {
    let Some(plotted) = &curve.band else { return };
    let x = asked.unwrap_or(&plotted.x);
    let limits = asked.map_or_else(|| plotted.limits.clone(), |x| x.iter().map(|&x| (plotted.band.at)(x)).collect());
    report.further_curve(&curve.fit.series, Statistic::Low, x, &limits.iter().map(|at| at.low).collect::<Vec<_>>());
    report.further_curve(&curve.fit.series, Statistic::High, x, &limits.iter().map(|at| at.high).collect::<Vec<_>>());
}

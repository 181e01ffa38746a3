//! The density lab's numbers and notices, in the order in which they are worth waiting for.

use super::keys::{AT, LOWER, UPPER, VIEW};
use super::panel::{FittedCurve, GRID, Panel};
use super::summary::{Fit, Summary};
use super::target::{self, Target};
use super::{figures, first_look, side_figures};
use crate::figure::Scale;
use crate::fitting::{Context, Gallery, ties};
use crate::plots::density::{Backdrop, natural_view};
use crate::report::{Completeness, Report, SeriesId, Table};
use crate::setting::{Statistic, Units};
use crate::stats::interval::Interval;
use crate::stats::numeric::{area, modes_of_pieces};
use crate::text::{Arg, Outcome};
use crate::{msg, note};

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    if let Some(first) = first_look::report(cx, chosen_view(cx), report) {
        cx.pace.publish(&first).await;
    }
    ties::warn(cx, report);
    describe_bounds(cx, report);
    let summary = Summary::new(cx).await?;
    let view = chosen_view(cx).unwrap_or_else(|| usual_view(&summary.target));
    mention_unseen(cx, view, report);
    tabulate(&summary, report);

    let mut panels = Panel::all(&summary, view);
    if cx.pace.is_live() && summary.fits.iter().any(|fit| fit.smoother.has_slow_band()) {
        let mut draft = report.draft(Completeness::Unfinished);
        draw(cx, &summary, &panels, view, &mut draft).await;
        cx.pace.publish(&draft).await;
    }
    for panel in &mut panels {
        panel.add_bands().await?;
    }
    list_curves(cx, &summary, &panels, view, report);
    draw(cx, &summary, &panels, view, report).await;
    if cx.pace.is_live() {
        for fit in &summary.fits {
            fit.smoother.annotate_at_leisure(report).await?;
        }
    }
    Ok(())
}

async fn draw(cx: &Context, summary: &Summary<'_>, panels: &[Panel<'_>], view: Interval, report: &mut Report) {
    let backdrop = Backdrop::new(cx, &summary.target.data, view, summary.target.bounds, report);
    let mut gallery = Gallery::new(cx);
    figures::add(&mut gallery, cx, &summary.target, panels, backdrop, view);
    side_figures::add(&mut gallery, cx, summary, view);
    gallery.hang(report).await;
}

fn describe_bounds(cx: &Context, report: &mut Report) {
    let range = cx.data.sample().range();
    let bounds = target::bounds(cx, &ties::continuous(cx, &cx.data));
    report.hint(&LOWER).measured_in(Units::new(range.low, range.width())).resolved_to(bounds.low);
    report.hint(&UPPER).measured_in(Units::new(range.high, range.width())).resolved_to(bounds.high);
}

fn chosen_view(cx: &Context) -> Option<Interval> {
    let [low, high] = cx.get(&VIEW)[..] else { return None };
    Scale::new(Interval::new(low, high), false).map(Scale::range)
}

/// It ends just past a bound.
fn usual_view(target: &Target) -> Interval {
    let natural = natural_view(&target.data);
    natural.within(target.data.including_masses(natural.within(target.bounds)).widened(0.02 * natural.width()))
}

fn mention_unseen(cx: &Context, view: Interval, report: &mut Report) {
    let unseen = cx.data.sample().observations_outside(view);
    if unseen > 0 && (cx.data.truth.is_none() || cx.data.is_edited) {
        let all = VIEW.to(cx.all_rows().sample().range().padded(0.03).ends().to_vec());
        report.notice(note!("out-of-view", unseen).offer(msg!("fix.show-all"), [all]));
    }
}

/// Of the estimated density. NaN where it is not drawn at all.
struct Outline {
    area: f64,
    modes: f64,
    has_gaps: bool,
}

impl Outline {
    fn of(fit: &Fit, bulk: Interval) -> Self {
        let grids = fit.smoother.integration_grids();
        let pieces: Vec<Vec<f64>> = grids.iter().map(|grid| fit.smoother.curve(0, grid)).collect();
        let density = pieces.concat();
        let has_gaps = grids.concat().iter().zip(&density).any(|(&x, y)| y.is_nan() && bulk.contains(x));
        if !density.iter().any(|y| y.is_finite()) {
            return Self { area: f64::NAN, modes: f64::NAN, has_gaps };
        }
        let area = grids.iter().zip(&pieces).map(|(x, y)| area(x, y)).sum();
        Self { area, modes: modes_of_pieces(&pieces) as f64, has_gaps }
    }
}

fn tabulate(summary: &Summary, report: &mut Report) {
    let Target { data, order, .. } = &summary.target;
    if *order > 0 && summary.fits.iter().any(|fit| !fit.smoother.forced_stretches().is_empty()) {
        report.notice(note!("flat-at-bound"));
    }
    let mut table = Table::new("estimates", &["estimator", "bw", "area", "modes", "ise"]);
    for fit in &summary.fits {
        let outline = Outline::of(fit, data.sample().bulk());
        if outline.has_gaps {
            report.notice(note!("gaps", fit.series.name()));
        }
        let ise = summary.error_grid.as_ref().map(|grid| grid.squared_error(&fit.filled_curve(*order, &grid.points)));
        let numbers = [
            (Statistic::Bandwidth, fit.bandwidth()),
            (Statistic::Area, outline.area),
            (Statistic::Modes, outline.modes),
            (Statistic::Ise, ise.unwrap_or(f64::NAN)),
        ];
        for (statistic, value) in numbers {
            report.record(&fit.series, statistic, value);
        }
        table.add(fit.estimator.pen, fit.series.name(), numbers.map(|(_, value)| Arg::from(value)));
        fit.smoother.annotate(report);
    }
    report.tables.push(table.compact());
}

/// At the points that the link asks for, or else as they are drawn.
fn list_curves(cx: &Context, summary: &Summary, panels: &[Panel], view: Interval, report: &mut Report) {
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

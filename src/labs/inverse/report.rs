//! The inverse lab's numbers, and the order of its figures.

use super::equations::Equations;
use super::keys::{CELLS, EDGES, KERNEL_BANDWIDTH, NOISE_SD, ORDER, Rule, edges, order, thinning};
use super::matrices::MOST_CELLS;
use super::methods::{KERNEL, Regulariser, TIKHONOV, TSVD};
use super::summary::{Fit, answers_of};
use super::tuner::Tuner;
use super::{figures, finding, matrix_figure, notices, problems, rule_figures, spectrum_figures};
use crate::estimators::inverse::expansion::Filter;
use crate::estimators::inverse::noise::Noise;
use crate::figure::Style;
use crate::fitting::peaks::Peaks;
use crate::fitting::plugin::OnlyPlugin;
use crate::fitting::{Context, Gallery, answers};
use crate::msg;
use crate::report::{Curve, Report, SeriesId, Table, TableCell, TableColumn, Working};
use crate::setting::{Estimator, Statistic, Units, Words};
use crate::stats::numeric::linspace;
use crate::stats::vector::dot;
use crate::text::{Outcome, rounded};

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    describe_data_controls(cx, report);
    problems::chosen(&cx.settings).warn_of_data(cx, report);
    let equations = &Equations::of_scene(cx).await?;
    let cut = equations.cut.chosen(&cx.settings)?;
    let fits = &Fit::all(equations).await?;
    let damped = fits.iter().find_map(|fit| fit.solution.filter.zip(fit.solution.tuner.as_ref()));
    describe_tuner(&TSVD, &equations.cut, cut, report);
    if let Some((filter, tuner)) = damped {
        describe_tuner(&TIKHONOV, tuner, filter, report);
    }
    describe_other_controls(equations, report);
    tabulate(equations, fits, report);
    notices::warn_of_fits(equations, fits, report);
    let values = equations.expansion().singular_values();
    report.curve(&SeriesId::named("spectrum"), &linspace(1.0, values.len() as f64, values.len()), values);

    let answers = equations.cells.as_ref().map(|cells| answers_of(cx, cells, fits)).unwrap_or_default();
    let shown_cut = cx.settings.shows(&TSVD).then_some(cut);
    let mut gallery = Gallery::new(cx);
    match &equations.cells {
        Some(cells) => {
            answers::tabulate(cx, &answers, report);
            answers::add_findings(cx, &answers, report);
            let backdrop = figures::backdrop(cx, cells, report);
            gallery
                .add("density", |blank| figures::density(backdrop.draw(cx, blank), equations, cells, fits, &answers));
        }
        None => gallery.add("solution", |blank| figures::solution(blank, equations, fits)),
    }
    gallery.add("spectrum", |blank| spectrum_figures::spectrum(blank, equations, shown_cut));
    gallery.add("matrix", |blank| matrix_figure::draw(blank, equations));
    if let Some(truth) = &equations.grid.truth {
        gallery.add("truth", |blank| figures::truth(blank, equations, truth));
    }
    gallery.add(equations.rows.figure, |blank| figures::data(blank, equations, fits));
    gallery.add("picard", |blank| spectrum_figures::picard(blank, equations, shown_cut));
    gallery.add("vectors", |blank| spectrum_figures::vectors(blank, equations, shown_cut));
    if fits.iter().any(|fit| fit.solution.filter.is_some()) {
        gallery.add("filter", |blank| spectrum_figures::filters(blank, equations, fits));
    }
    if let Some(cut) = shown_cut {
        report.workings.push(Working::new("tsvd-working", "spectrum", TSVD.pen, vec![cut.tuning().into()]));
        rule_figures::add(&mut gallery, &equations.cut, cut, TSVD.pen);
    }
    if let Some((filter, tuner)) = damped {
        report.workings.push(Working::new(
            "tikhonov-working",
            "filter",
            TIKHONOV.pen,
            vec![rounded(filter.tuning(), 3).into()],
        ));
        rule_figures::add(&mut gallery, tuner, filter, TIKHONOV.pen);
    }
    if let Some(fit) = fits.iter().find(|fit| !fit.solution.course.is_empty()) {
        gallery.add("bregman", |blank| figures::course(blank, equations, fit));
    }
    gallery.build_figures(report).await;
    Ok(())
}

/// This comes first, since the controls are also needed to mend an error.
fn describe_data_controls(cx: &Context, report: &mut Report) {
    report.hint(&CELLS).measured_in(Units::spanning(10.0, MOST_CELLS as f64));
    report.hint(&EDGES).resolved_to(edges(&cx.settings).word());
    report.hint(&ORDER).resolved_to(order(&cx.settings).word());
    problems::chosen(&cx.settings).describe_controls(cx, report);
}

fn describe_tuner(estimator: &Estimator, tuner: &Tuner, chosen: Filter, report: &mut Report) {
    let by_rule: Vec<(Rule, f64)> =
        Rule::ALL.iter().filter_map(|&rule| Some((rule, tuner.by(rule)?.tuning()))).collect();
    for &(rule, value) in &by_rule {
        report.record_detail(&SeriesId::of(estimator), &format!("{}.{}", tuner.statistic(), rule.word()), value);
    }
    let units = match tuner.path.filters[..] {
        [Filter::Damping(greatest), .., Filter::Damping(least)] => Units::spanning(least, greatest),
        _ => Units::of_scale(tuner.expansion.singular_values().len() as f64),
    };
    let hint = report.hint(tuner.key()).measured_in(units).resolved_to(chosen.tuning());
    for (rule, value) in by_rule {
        hint.tick(rule.word(), value);
    }
    if tuner.errors.is_none() {
        hint.bar(Rule::Best);
    }
}

fn describe_other_controls(equations: &Equations, report: &mut Report) {
    let Equations { cx, cells, noise, .. } = equations;
    if let Noise::White { sd } = *noise {
        // The user states the noise of one row, before any are averaged.
        let sd = sd * (thinning(&cx.settings) as f64).sqrt();
        let data = equations.expansion().data();
        report.record_detail(&SeriesId::named("data"), "noise", sd);
        report
            .hint(&NOISE_SD)
            .measured_in(Units::of_scale((dot(data, data) / data.len() as f64).sqrt()))
            .resolved_to(sd);
    }
    if cx.settings.shows(&KERNEL)
        && let Some(cells) = cells.as_ref()
    {
        let h = cells.data.plugin_bandwidth(0);
        report
            .hint(&KERNEL_BANDWIDTH)
            .measured_in(cx.data.bandwidth_units())
            .resolved_to(h)
            .tick(OnlyPlugin::Plugin.word(), h);
    }
}

fn tabulate(equations: &Equations, fits: &[Fit], report: &mut Report) {
    let Equations { grid, cells, .. } = equations;
    let mut table = Table::new("estimates");
    let mut of_peaks = Peaks::table();
    let chosen = equations.cx.settings.chosen_among(fits, |fit| &fit.series.estimator);
    for fit in fits {
        let is_chosen = chosen.is_some_and(|chosen| chosen.series == fit.series);
        let mut row = table.add_estimator(Style::estimate(fit.pen), fit.series.name());
        if let Some(Regulariser { statistic, value }) = fit.solution.regulariser {
            report.record(&fit.series, statistic, value);
            row.set(TableColumn::named("tuning"), TableCell::words(msg!(format!("tuning.{statistic}"), value)));
        }
        let mut numbers = match cells {
            Some(cells) => {
                let peaks = Peaks::new(&[Curve { x: grid.centres.clone(), y: fit.shown.clone() }], &cells.data);
                peaks.record(&fit.series, fit.pen, &mut of_peaks, report);
                if is_chosen {
                    peaks.add_findings(&cells.data, report);
                }
                let area = grid.width * fit.shown.iter().sum::<f64>();
                vec![(Statistic::Area, area), (Statistic::Modes, peaks.modes.len() as f64)]
            }
            None => {
                if is_chosen {
                    finding::add(equations, fit, report);
                }
                vec![(Statistic::Residual, fit.residual(equations))]
            }
        };
        numbers.extend(fit.errors());
        for (statistic, value) in numbers {
            report.record(&fit.series, statistic, value);
            row.set(TableColumn::of(statistic), TableCell::number(value));
        }
        report.curve(&fit.series, &grid.centres, &fit.shown);
    }
    report.add_table(table);
    report.add_table(of_peaks);
}

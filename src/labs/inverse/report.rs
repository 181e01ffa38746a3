//! The inverse lab's numbers, and the order of its figures.

use super::equations::Equations;
use super::keys::{CELLS, EDGES, KERNEL_BANDWIDTH, NOISE_SD, ORDER, Rule, edges, order, thinning};
use super::matrices::MOST_CELLS;
use super::methods::{CGLS, KERNEL, Regulariser, TIKHONOV, TOTAL_VARIATION, TSVD};
use super::summary::{Fit, answers_of};
use super::tuner::Tuner;
use super::{
    bands, cgls, figures, finding, matrix_figures, notices, pictures, problems, rule_figures, spectrum_figures,
    total_variation,
};
use crate::estimators::inverse::expansion::Filter;
use crate::estimators::inverse::noise::Noise;
use crate::figure::Style;
use crate::fitting::peaks::Peaks;
use crate::fitting::plugin::OnlyPlugin;
use crate::fitting::{Context, Gallery, answers};
use crate::msg;
use crate::part::{Part, Pictures};
use crate::report::{Completeness, Curve, Report, SeriesId, Table, TableCell, TableColumn, Working};
use crate::setting::{Estimator, Statistic, Units, Words};
use crate::stats::numeric::linspace;
use crate::stats::vector::dot;
use crate::text::{Outcome, rounded};

/// For more unknowns, which only a picture has, the resolution would take a transform for each of thousands of vectors.
const MOST_RESOLVED: usize = 2000;

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    describe_data_controls(cx, report);
    problems::chosen(&cx.settings).warn_of_data(cx, report);
    let equations = &Equations::of_scene(cx).await?;
    let mut fits = Fit::begun(equations).await?;
    cx.pace.begin_stage(0.9);
    while let Some(share) = Fit::advance(&mut fits, equations) {
        cx.pace.advance_to(share);
        if cx.pace.is_live() {
            let mut draft = report.draft(Completeness::Provisional);
            describe(equations, &fits, &mut draft).await?;
            cx.pace.publish(&draft).await;
        }
        cx.pace.yield_if_due().await;
    }
    describe(equations, &fits, report).await?;
    // The figures have gone to the page by now, without waiting for these.
    list_curves(equations, &fits, report);
    Ok(())
}

async fn describe(equations: &Equations<'_>, fits: &[Fit], report: &mut Report) -> Outcome<()> {
    let cx = equations.cx;
    let cut = equations.cut.chosen(&cx.settings)?;
    let damped = fits.iter().find_map(|fit| fit.solution.filter.zip(fit.solution.tuner.as_deref()));
    describe_tuner(&TSVD, &equations.cut, cut, report);
    if let Some((filter, tuner)) = damped {
        describe_tuner(&TIKHONOV, tuner, filter, report);
    }
    describe_other_controls(equations, fits, report).await;
    tabulate(equations, fits, report);
    notices::warn_of_fits(equations, fits, report);

    let answers = equations.cells.as_ref().map(|cells| answers_of(cx, cells, fits)).unwrap_or_default();
    let shown_cut = cx.settings.shows(&TSVD).then_some(cut);
    let mut gallery = Gallery::new(cx);
    if let Some(observation) = &equations.picture {
        let add = async {
            gallery.add("picture", |blank| pictures::figures::restored(blank, observation, fits));
            pictures::figures::add_details(&mut gallery, equations, observation, fits, shown_cut);
        };
        Pictures::run(add).await;
    } else {
        if let Some(cells) = &equations.cells {
            answers::tabulate(cx, &answers, report);
            answers::add_findings(cx, &answers, report);
            let backdrop = figures::backdrop(cx, cells, report);
            gallery
                .add("density", |blank| figures::density(backdrop.draw(cx, blank), equations, cells, fits, &answers));
        } else {
            if let Some(columns) = equations.grid.columns {
                matrix_figures::add_cells(&mut gallery, equations, fits, columns);
            }
            gallery.add("solution", |blank| figures::solution(blank, equations, fits));
        }
        if let Some(truth) = &equations.grid.truth {
            gallery.add("truth", |blank| figures::truth(blank, equations, truth));
        }
        gallery.add(equations.rows.figure, |blank| figures::data(blank, equations, fits));
        gallery.add("vectors", |blank| spectrum_figures::vectors(blank, equations, shown_cut));
        matrix_figures::add(&mut gallery, equations, fits);
    }
    gallery.add("spectrum", |blank| spectrum_figures::spectrum(blank, equations, shown_cut));
    gallery.add("picard", |blank| spectrum_figures::picard(blank, equations, shown_cut));
    if fits.iter().any(|fit| fit.solution.filter.is_some()) {
        gallery.add("filter", |blank| spectrum_figures::filters(blank, equations, fits));
    }
    if let Some(cut) = shown_cut {
        report.workings.push(Working::new("tsvd-working", "spectrum", TSVD.pen, vec![cut.tuning().into()]));
        rule_figures::add(&mut gallery, &equations.cut, cut, TSVD.pen);
    }
    if let Some((filter, tuner)) = damped {
        let lambda = rounded(filter.tuning(), 3);
        report.workings.push(Working::new("tikhonov-working", "filter", TIKHONOV.pen, vec![lambda.into()]));
        rule_figures::add(&mut gallery, tuner, filter, TIKHONOV.pen);
    }
    for fit in fits.iter().filter(|fit| !fit.solution.course.is_empty()) {
        gallery.add(&fit.series.estimator, |blank| figures::course(blank, equations, fit));
    }
    gallery.build_figures(report).await;
    Ok(())
}

fn list_curves(equations: &Equations, fits: &[Fit], report: &mut Report) {
    let (expansion, x) = (equations.expansion(), &equations.grid.centres);
    let values = expansion.singular_values();
    report.curve(&SeriesId::named("spectrum"), &linspace(1.0, values.len() as f64, values.len()), values);
    for fit in fits {
        report.curve(&fit.series, x, &fit.shown);
        if let Some(limits) = bands::limits(equations, fit) {
            let (low, high): (Vec<f64>, Vec<f64>) = limits.iter().map(|at| (at.low, at.high)).unzip();
            report.further_curve(&fit.series, Statistic::Low, x, &low);
            report.further_curve(&fit.series, Statistic::High, x, &high);
        }
        if let Some(Filter::Cut(k)) = fit.solution.filter.filter(|_| x.len() <= MOST_RESOLVED) {
            report.further_curve(&fit.series, "resolution", x, &expansion.resolution_diagonal(k));
        }
    }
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
    let (count, usual) = (tuner.expansion.singular_values().len(), tuner.default.tuning());
    let units = match tuner.path.filters[..] {
        [Filter::Damping(greatest), .., Filter::Damping(least)] => Units::spanning(least, greatest),
        // Of a picture's thousands of cuts, the first leave only fog and the last only snow.
        _ if count > MOST_RESOLVED => Units::spanning((usual / 50.0).round(), (count as f64).min(3.0 * usual + 10.0)),
        _ => Units::of_scale(count as f64),
    };
    let hint = report.hint(tuner.key()).measured_in(units).resolved_to(chosen.tuning());
    for (rule, value) in by_rule {
        hint.tick(rule.word(), value);
    }
    if tuner.errors.is_none() {
        hint.bar(Rule::Best);
    }
    if tuner.predictive_risks.is_none() {
        hint.bar(Rule::PredictiveRisk);
    }
}

async fn describe_other_controls(equations: &Equations<'_>, fits: &[Fit], report: &mut Report) {
    let Equations { cx, cells, noise, .. } = equations;
    if let Some(steps) =
        fits.iter().find(|fit| fit.series.estimator == CGLS.id).and_then(|fit| fit.solution.regulariser)
    {
        cgls::describe_control(equations, steps.value, report).await;
    }
    if cx.settings.shows(&TOTAL_VARIATION) {
        total_variation::describe_control(equations, report);
    }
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
                let residual = fit.residual(equations);
                if is_chosen {
                    finding::add(equations, fit, residual, report);
                }
                vec![(Statistic::Residual, residual)]
            }
        };
        numbers.extend(fit.errors());
        for (statistic, value) in numbers {
            report.record(&fit.series, statistic, value);
            row.set(TableColumn::of(statistic), TableCell::number(value));
        }
    }
    report.add_table(table);
    report.add_table(of_peaks);
}

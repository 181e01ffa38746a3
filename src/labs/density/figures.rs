//! The density lab's main figures and its table.

use super::{ErrorGrid, Fit, Smoother, bounds, declared_bounds, fit, side_figures};
use crate::estimators::density::bandwidth::{Choice, Rule};
use crate::estimators::density::kernel::{self, gaussian_preview};
use crate::figure::{Dash, Figure, Ink, Mark, Pen, Shape, Size};
use crate::labs::report::Table;
use crate::labs::{Context, Dataset, Estimator, Report, pictures, ties};
use crate::stats::numeric::{area, extent, linspace, modes_of_pieces, thin};
use crate::stats::sample::sorted;
use crate::text::Outcome;
use crate::{msg, note};

const GRID: usize = 512;

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    if let Some(preview) = first_look(cx, report) {
        cx.pace.publish(&preview).await;
    }
    ties::warn(cx, report);
    let sample = cx.data.sample();
    let (lower, upper) = bounds(cx, &ties::continuous(cx, &cx.data));
    let shown = |bound: f64| if bound.is_finite() { bound.to_string() } else { String::new() };
    report.hint("lower", (sample.min(), sample.max() - sample.min()), shown(lower));
    report.hint("upper", (sample.max(), sample.max() - sample.min()), shown(upper));

    let fit = fit(cx)?;
    let natural = pictures::natural_view(&fit.problem.data);
    let margin = 0.02 * (natural.1 - natural.0);
    let (least, most) = pictures::with_masses(&fit.problem.data, (lower.max(natural.0), upper.min(natural.1)));
    let view = pictures::chosen_view(cx).unwrap_or((natural.0.max(least - margin), natural.1.min(most + margin)));
    pictures::mention_unseen(cx, view, report);
    let grids: Vec<Vec<f64>> =
        fit.smoothers.iter().map(|(_, smoother)| plotting_grid(smoother.as_ref(), view)).collect();

    let density = pictures::density_figure(cx, view, fit.problem.bounds, report);
    let panels = [Some((0, density)), derivative_figure(cx, view).map(|figure| (fit.problem.order, figure))];
    let mut orders = Vec::new();
    for (order, mut figure) in panels.into_iter().flatten() {
        draw_estimates(cx, &fit, order, &grids, &mut figure, report);
        report.figures.push(figure);
        orders.push(order);
    }
    tabulate(cx, &fit, report)?;

    for (panel, order) in orders.into_iter().enumerate() {
        for ((estimator, smoother), grid) in fit.smoothers.iter().zip(&grids) {
            let Some(band) = smoother.band(order) else { continue };
            if cx.settings.text("poly.band") == "uniform" {
                cx.pace.publish(report).await;
            }
            let band = band.await?;
            let grid = thin(grid, (grid.len() / 2).max(GRID / 4));
            let limits = |points: &[f64]| -> (Vec<f64>, Vec<f64>) {
                let centres = smoother.interval_centres(order, points);
                centres.iter().map(|at| (at.value - band.critical * at.se, at.value + band.critical * at.se)).unzip()
            };
            let (low, high) = limits(&grid);
            if order == fit.problem.order {
                let asked = cx.settings.numbers("at");
                let (low, high) = asked.map_or_else(|| (low.clone(), high.clone()), limits);
                report.curve(format!("{}.low", estimator.id), asked.unwrap_or(&grid), &low);
                report.curve(format!("{}.high", estimator.id), asked.unwrap_or(&grid), &high);
            }
            let label =
                msg!(if band.is_uniform { "series.simultaneous" } else { "series.pointwise" }, 100.0 * band.level);
            make_room(&mut report.figures[panel], &low, &high);
            report.figures[panel].add(Mark::band(&grid, low, high, estimator.pen).named(label));
        }
    }
    side_figures::add(cx, &fit, view, report).await?;
    fit.smoothers.iter().for_each(|(_, smoother)| smoother.annotate(report));
    Ok(())
}

/// The estimator's own points where it has them close enough, and even ones over the rest of the view.
fn plotting_grid(smoother: &dyn Smoother, view: (f64, f64)) -> Vec<f64> {
    let own: Vec<f64> =
        smoother.integration_grids().concat().into_iter().filter(|x| (view.0..=view.1).contains(x)).collect();
    let spacing = (view.1 - view.0) / if own.is_empty() { 2.0 * GRID as f64 } else { 200.0 };
    let is_needed = |&x: &f64| {
        let next = own.partition_point(|&point| point < x);
        next == 0 || next == own.len() || own[next] - own[next - 1] > 1.5 * spacing
    };
    let even = linspace(view.0, view.1, ((view.1 - view.0) / spacing) as usize + 1);
    let mut grid =
        sorted(&[even.into_iter().filter(is_needed).collect(), thin(&own, 6 * GRID), vec![view.0, view.1]].concat());
    grid.dedup();
    grid
}

/// Widens the y axis for a band, but not for its ends, where it flares and would flatten the curves.
fn make_room(figure: &mut Figure, low: &[f64], high: &[f64]) {
    let defined: Vec<[f64; 2]> =
        low.iter().zip(high).map(|(&low, &high)| [low, high]).filter(|at| at[0].is_finite()).collect();
    let end = defined.len() / 8;
    let (from, to) = figure.y.range;
    if let Some((least, most)) = extent(defined[end..defined.len() - end].concat()) {
        let pad = 0.02 * (to - from);
        let room = 0.4 * (to - from);
        let floor = if from == 0.0 { 0.0 } else { from - room };
        figure.y.range = ((least - pad).max(floor).min(from), (most + pad).min(to + room).max(to));
    }
}

fn derivative_figure(cx: &Context, view: (f64, f64)) -> Option<Figure> {
    let order = Some(cx.settings.count("deriv")).filter(|&order| order > 0)?;
    let name = msg!(format!("axis.derivative.{order}"));
    let mut figure = Figure::new("derivative", cx.data.label(), name)
        .of(msg!(format!("order.{order}")))
        .sized(Size::Beneath)
        .over(view);
    figure.x.name = "x".to_owned();
    figure.y.name = format!("derivative{order}.y");
    figure.add(Mark::horizontal(0.0, Pen::DATA.faint(0.8)));
    Some(figure)
}

fn draw_estimates(cx: &Context, fit: &Fit, order: usize, grids: &[Vec<f64>], figure: &mut Figure, report: &mut Report) {
    figure.probed = true;
    let mut shades = Vec::new();
    let view = figure.x.range;
    let (lower, upper) = fit.problem.support;
    for ((estimator, smoother), grid) in fit.smoothers.iter().zip(grids) {
        let estimates = smoother.estimates(order, grid);
        let curve: Vec<f64> = estimates.iter().map(|estimate| estimate.value).collect();
        for (from, to) in smoother.forced_stretches().into_iter().filter(|_| order > 0) {
            shades.push(
                Mark::new(Shape::Span(from, to), Pen::DATA.dash(Dash::Short).opacity(0.16))
                    .named(msg!("series.forced")),
            );
            report.notice(note!("flat-at-bound"));
        }
        if order == 0 && curve.iter().any(|&y| y < -1e-6 / (upper - lower)) {
            let depth = curve.iter().map(|&y| if y > 0.0 { 0.0 } else { y }).collect();
            let shade = Mark::band(grid, depth, vec![0.0; grid.len()], Pen::new(Ink::Alert));
            shades.push(Mark { pen: shade.pen.opacity(0.4), ..shade }.named(msg!("series.negative")));
        }
        figure.add(Mark::line(grid, &curve, estimator.pen).named(estimator.name()));
        if order != fit.problem.order {
            let at = cx.settings.numbers("at");
            report.curve(
                format!("{}.density", estimator.id),
                at.unwrap_or(grid),
                &at.map_or(curve, |at| smoother.curve(0, at)),
            );
        } else {
            let at = cx.settings.numbers("at");
            let (values, errors): (Vec<f64>, Vec<f64>) = at
                .map_or(estimates, |at| smoother.estimates(order, at))
                .iter()
                .map(|estimate| (estimate.value, estimate.se))
                .unzip();
            report.curve(estimator.id, at.unwrap_or(grid), &values);
            if errors.iter().any(|error| error.is_finite()) {
                report.curve(format!("{}.se", estimator.id), at.unwrap_or(grid), &errors);
            }
        }
    }
    pictures::fit_with_truth(figure, cx.data.law(), order);
    figure.marks.append(&mut shades);
    for bound in <[f64; 2]>::from(fit.problem.bounds).into_iter().filter(|bound| (view.0..=view.1).contains(bound)) {
        figure.add(Mark::vertical(bound, Pen::GUIDE).named(msg!("series.bound")));
    }
    if let Some(law) = cx.data.law().filter(|_| order == fit.problem.order) {
        let even = linspace(view.0, view.1, GRID);
        let at = cx.settings.numbers("at").or(grids.first().map(Vec::as_slice)).unwrap_or(&even);
        report.curve("truth", at, &at.iter().map(|&x| law.derivative(order, x)).collect::<Vec<_>>());
    }
}

fn tabulate(cx: &Context, fit: &Fit, report: &mut Report) -> Outcome<()> {
    let order = fit.problem.order;
    let mut table = Table::new("estimates", &["estimator", "bw", "area", "modes", "ise"]);
    let truth = cx.data.law().map(|law| ErrorGrid::new(cx, law).map(|grid| (law, grid))).transpose()?;
    let mut add = |estimator: &Estimator, smoother: &dyn Smoother| {
        let grids = smoother.integration_grids();
        let pieces: Vec<Vec<f64>> = grids.iter().map(|grid| smoother.curve(0, grid)).collect();
        let density = pieces.concat();
        let total = grids.iter().zip(&pieces).map(|(x, y)| area(x, y)).sum();
        let bulk = fit.problem.data.sample().bulk();
        if grids.concat().iter().zip(&density).any(|(x, y)| y.is_nan() && (bulk.0..=bulk.1).contains(x)) {
            report.notice(note!("gaps", estimator.name()));
        }
        let is_drawn = density.iter().any(|y| y.is_finite());
        let (area, modes) = if is_drawn { (total, modes_of_pieces(&pieces) as f64) } else { (f64::NAN, f64::NAN) };
        let ise =
            truth.as_ref().map_or(f64::NAN, |(law, grid)| grid.squared_error(&grid.curve(smoother, order), law, order));
        let numbers = [("bw", smoother.bandwidth()), ("area", area), ("modes", modes), ("ise", ise)];
        numbers.iter().for_each(|(name, value)| report.value(format!("{}.{name}", estimator.id), *value));
        table.add(
            Some(estimator.pen),
            std::iter::once(estimator.name().into()).chain(numbers.map(|number| number.1.into())).collect(),
        );
        smoother.annotate(report);
    };
    fit.smoothers.iter().for_each(|(estimator, smoother)| add(estimator, smoother.as_ref()));
    report.tables.push(table.compact());
    Ok(())
}

/// A large sample takes a while to sort. Meanwhile, a binned Gaussian estimate is something to look at.
fn first_look(cx: &Context, report: &Report) -> Option<Report> {
    let values = cx.data.values();
    let settings = &cx.settings;
    let is_plain = settings.shows("kernel")
        && settings.text("kernel.shape") == "gaussian"
        && !<[f64; 2]>::from(declared_bounds(cx)).iter().any(|bound| bound.is_finite());
    if !cx.pace.is_live || !is_plain || values.len() < 200_000 || cx.data.is_sorted_yet() {
        return None;
    }
    let mut few = Dataset::new(vec![thin(values, 2000)], Vec::new()).ok()?;
    few.truth.clone_from(&cx.data.truth);
    let order = settings.count("deriv");
    let h = settings.given("kernel.bw").unwrap_or_else(|| {
        let shrink = (2000.0 / values.len() as f64).powf(1.0 / (2 * order + 5) as f64);
        shrink * Choice::new(few.sample(), Rule::Plugin, order).bandwidth(kernel::Shape::Gaussian)
    });
    let view = pictures::chosen_view(cx).unwrap_or_else(|| pictures::natural_view(&few));
    let grid = linspace(view.0, view.1, GRID);
    let curve = gaussian_preview(values, h, &grid)?;
    let panels = [
        Some((0, pictures::empty_density_figure(cx, view))),
        derivative_figure(cx, view).map(|figure| (order, figure)),
    ];
    let draw = |(order, mut figure): (usize, Figure)| {
        let estimator = &super::kernel::METHOD.estimator;
        figure.add(Mark::horizontal(0.0, Pen::DATA.faint(0.8)));
        figure.add(Mark::line(&grid, &curve(order), estimator.pen).named(estimator.name()));
        pictures::fit_with_truth(&mut figure, cx.data.law(), order);
        figure
    };
    Some(Report { figures: panels.into_iter().flatten().map(draw).collect(), is_provisional: true, ..report.clone() })
}

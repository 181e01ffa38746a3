//! The density lab's main figures and its table.

use super::{ErrorGrid, Fit, Intervals, Smoother, declared_bounds, fit, side_figures};
use crate::estimators::density::bandwidth::{Choice, Rule};
use crate::estimators::density::kernel::{self, gaussian_preview};
use crate::figure::{Figure, Ink, Mark, Pen, Size};
use crate::labs::report::Table;
use crate::labs::{Context, Dataset, Estimator, Report, pictures};
use crate::stats::numeric::{area, extent, linspace, modes, thin};
use crate::stats::sample::sorted;
use crate::text::Outcome;
use crate::{msg, note};

const GRID: usize = 512;

pub async fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    if let Some(preview) = first_look(cx, report) {
        cx.pace.publish(&preview).await;
    }
    let (sample, (lower, upper)) = (cx.data.sample(), declared_bounds(cx));
    let shown = |bound: f64| if bound.is_finite() { bound.to_string() } else { String::new() };
    report.hint("lower", (sample.min(), sample.max() - sample.min()), shown(lower));
    report.hint("upper", (sample.max(), sample.max() - sample.min()), shown(upper));

    let fit = fit(cx)?;
    let (natural, (from, to)) = (pictures::natural_view(&cx.data), fit.problem.support);
    let margin = 0.02 * (natural.1 - natural.0);
    let view = pictures::chosen_view(cx).unwrap_or((natural.0.max(lower - margin), natural.1.min(upper + margin)));
    pictures::mention_unseen(cx, view, report);
    // The support's ends are on the grid, so that curves reach them exactly.
    let ends = [from, to].into_iter().filter(|end| (view.0..view.1).contains(end));
    let narrowest = fit.smoothers.iter().map(|(_, smoother)| smoother.bandwidth()).fold(f64::INFINITY, f64::min);
    let points = ((5.0 * (view.1 - view.0) / narrowest) as usize).clamp(GRID / 2, 2 * GRID);
    let mut grid = sorted(&linspace(view.0, view.1, points).into_iter().chain(ends).collect::<Vec<_>>());
    grid.dedup();

    let density = pictures::density_figure(cx, view, report);
    let panels = [Some((0, density)), derivative_figure(cx, view).map(|figure| (fit.problem.order, figure))];
    let mut bands = Vec::new();
    for (panel, (order, mut figure)) in panels.into_iter().flatten().enumerate() {
        draw_estimates(cx, &fit, order, &grid, &mut figure, report);
        report.figures.push(figure);
        let coarse = thin(&grid, GRID / 4);
        for (estimator, smoother) in &fit.smoothers {
            bands.extend(
                smoother
                    .intervals(order, &coarse)
                    .map(|intervals| (panel, order, estimator, smoother, coarse.clone(), intervals)),
            );
        }
    }
    tabulate(cx, &fit, report)?;

    for (panel, order, estimator, smoother, grid, mut intervals) in bands {
        let mut label = "series.pointwise";
        if let Some(simulation) = smoother.uniform_critical(order, &grid) {
            cx.pace.publish(report).await;
            (intervals.critical, label) = (simulation.await?, "series.simultaneous");
        }
        let (low, high) = limits(&intervals);
        let level = 100.0 * cx.settings.number(&format!("{}.level", estimator.id));
        make_room(&mut report.figures[panel], &low, &high);
        report.figures[panel].add(Mark::band(&grid, low, high, estimator.pen).named(msg!(label, level)));
        if order == fit.problem.order {
            let asked = cx.settings.numbers("at");
            let elsewhere = asked.and_then(|at| smoother.intervals(order, at));
            let (low, high) = limits(&Intervals { critical: intervals.critical, ..elsewhere.unwrap_or(intervals) });
            let at = asked.unwrap_or(&grid);
            report.curve(format!("{}.low", estimator.id), at, &low);
            report.curve(format!("{}.high", estimator.id), at, &high);
        }
    }
    side_figures::add(cx, &fit, view, report).await?;
    fit.smoothers.iter().for_each(|(_, smoother)| smoother.annotate(report));
    Ok(())
}

fn limits(intervals: &Intervals) -> (Vec<f64>, Vec<f64>) {
    intervals
        .estimates
        .iter()
        .map(|at| (at.value - intervals.critical * at.se, at.value + intervals.critical * at.se))
        .unzip()
}

/// Widens the y axis for a band, but not for its ends, where it flares and would flatten the curves.
fn make_room(figure: &mut Figure, low: &[f64], high: &[f64]) {
    let defined: Vec<[f64; 2]> =
        low.iter().zip(high).map(|(&low, &high)| [low, high]).filter(|at| at[0].is_finite()).collect();
    let (end, (from, to)) = (defined.len() / 8, figure.y.range);
    if let Some((least, most)) = extent(defined[end..defined.len() - end].concat()) {
        let (pad, room) = (0.02 * (to - from), 0.4 * (to - from));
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
    (figure.x.name, figure.y.name) = ("x".to_owned(), format!("derivative{order}.y"));
    figure.add(Mark::horizontal(0.0, Pen::DATA.faint(0.8)));
    Some(figure)
}

fn draw_estimates(cx: &Context, fit: &Fit, order: usize, grid: &[f64], figure: &mut Figure, report: &mut Report) {
    figure.probed = true;
    let mut shades = Vec::new();
    let (lower, upper) = fit.problem.support;
    for (estimator, smoother) in &fit.smoothers {
        let estimates = smoother.estimates(order, grid);
        let curve: Vec<f64> = estimates.iter().map(|estimate| estimate.value).collect();
        let bulk = cx.data.sample().bulk();
        if grid.iter().zip(&curve).any(|(x, y)| y.is_nan() && (lower.max(bulk.0)..=upper.min(bulk.1)).contains(x)) {
            report.notice(note!("gaps", estimator.name()));
        }
        if order == 0 && curve.iter().any(|&y| y < -1e-6 / (upper - lower)) {
            let depth = curve.iter().map(|&y| if y > 0.0 { 0.0 } else { y }).collect();
            let shade = Mark::band(grid, depth, vec![0.0; grid.len()], Pen::new(Ink::Alert));
            shades.push(Mark { pen: shade.pen.opacity(0.4), ..shade }.named(msg!("series.negative")));
        }
        figure.add(Mark::line(grid, &curve, estimator.pen).named(estimator.name()));
        if order == fit.problem.order {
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
    for bound in <[f64; 2]>::from(fit.problem.bounds)
        .into_iter()
        .filter(|bound| (grid[0]..=grid[grid.len() - 1]).contains(bound))
    {
        figure.add(Mark::vertical(bound, Pen::GUIDE).named(msg!("series.bound")));
    }
    if let Some(law) = cx.data.law().filter(|_| order == fit.problem.order) {
        let at = cx.settings.numbers("at").unwrap_or(grid);
        report.curve("truth", at, &at.iter().map(|&x| law.derivative(order, x)).collect::<Vec<_>>());
    }
}

fn tabulate(cx: &Context, fit: &Fit, report: &mut Report) -> Outcome<()> {
    let (order, mut table) = (fit.problem.order, Table::new("estimates", &["estimator", "bw", "area", "modes", "ise"]));
    let truth = cx.data.law().map(|law| ErrorGrid::new(cx, law).map(|grid| (law, grid))).transpose()?;
    let mut add = |estimator: &Estimator, smoother: &dyn Smoother| {
        let grids = smoother.integration_grids();
        let pieces: Vec<Vec<f64>> = grids.iter().map(|grid| smoother.curve(0, grid)).collect();
        let (density, total) = (pieces.concat(), grids.iter().zip(&pieces).map(|(x, y)| area(x, y)).sum());
        let is_drawn = density.iter().any(|y| y.is_finite());
        let (area, modes) = if is_drawn { (total, modes(&density) as f64) } else { (f64::NAN, f64::NAN) };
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
    let (values, settings) = (cx.data.values(), &cx.settings);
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

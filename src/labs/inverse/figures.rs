//! The inverse lab's figures and table.

use super::methods::{self, K_RULES};
use super::{Cells, NORMS, Problem, Solution, default_interval};
use crate::estimators::inverse::cells::is_high_at_upper_end;
use crate::estimators::inverse::svd::Svd;
use crate::figure::{Dash, Figure, Ink, Mark, Pen, Shape, Size};
use crate::labs::report::Table;
use crate::labs::{Context, Estimator, Overlay, Report, pictures, ties};
use crate::stats::numeric::{cumulative, logspace, modes, thin};
use crate::stats::ties::has_few_levels;
use crate::text::{Outcome, write_number};
use crate::{msg, note};

type Solutions = [(&'static Estimator, Solution)];

/// More points than this add nothing to a small figure.
const DETAIL: usize = 250;
const CUT: Pen = methods::TSVD.estimator.pen.width(2.0);

pub fn report(cx: &Context, report: &mut Report) -> Outcome<()> {
    let usual = default_interval(cx);
    for (key, end) in [("lower", usual.0), ("upper", usual.1)] {
        report.hint(key, (end, usual.1 - usual.0), end);
    }
    ties::warn(cx, report);
    let cells = Cells::new(cx)?;
    let problem = Problem::new(cx, &cells);
    let k = methods::chosen_k(&problem)?;
    let solutions = problem.solutions()?;
    let rules: Vec<(&str, usize)> =
        K_RULES.iter().filter_map(|&rule| Some((rule, methods::rule_k(&problem, rule)?))).collect();
    describe_controls(&problem, k, &rules, report);
    estimates(&problem, &solutions, report);
    give_advice(&problem, report);

    let indices: Vec<f64> = (1..=cells.centres.len()).map(|i| i as f64).collect();
    report.curve("spectrum", &indices, &cells.svd.singular_values);
    report.figures.extend([
        spectrum(&cells.svd, k, &rules),
        picard(&problem, k),
        vectors(&cells, k),
        error_by_k(&problem, k),
    ]);
    report.figures.extend([fitted_distribution(&problem, &solutions), l_curve(&problem, k)]);
    report.figures.extend(cx.settings.shows("bregman").then(|| bregman_by_step(&problem)));
    Ok(())
}

fn describe_controls(problem: &Problem, k: usize, rules: &[(&str, usize)], report: &mut Report) {
    let cx = problem.cx;
    let count = problem.cells.centres.len() as f64;
    report.hint("tsvd.k", (0.0, count), k).marks = rules.iter().map(|&(rule, k)| (rule.to_owned(), k as f64)).collect();
    rules.iter().for_each(|(rule, k)| report.value(format!("tsvd.k.{rule}"), *k as f64));
    if cx.settings.shows("tikhonov") {
        let lambda = problem.tuning.lambda;
        report.hint("tikhonov.lambda", (0.0, count), lambda).marks.push(("auto".to_owned(), lambda));
    }
    if cx.settings.shows("kernel") {
        let h = methods::plugin(&problem.cells.data);
        report.hint("kernel.bw", (0.0, cx.data.sample().robust_scale()), h).marks.push(("plugin".to_owned(), h));
    }
}

fn estimates(problem: &Problem, solutions: &Solutions, report: &mut Report) {
    let cx = problem.cx;
    let cells = problem.cells;
    let (low, high) = pictures::with_masses(&cells.data, cells.interval);
    let margin = if cells.data.masses.is_empty() { 0.0 } else { 0.02 * (high - low) };
    let view = (low - margin, high + margin);
    let mut figure = pictures::density_figure(cx, view, cells.interval, report);
    let mut table = Table::new("estimates", &["estimator", "tuning", "area", "modes", "l1", "l2", "linf"]);
    let mut wild = Vec::new();
    for (estimator, solution) in solutions {
        let density = problem.density(&solution.shares);
        let shape = [("area", cells.width * density.iter().sum::<f64>()), ("modes", modes(&density) as f64)];
        let numbers: Vec<(&str, f64)> =
            shape.into_iter().chain(NORMS.into_iter().zip(cells.errors(&density))).collect();
        numbers
            .iter()
            .chain(&solution.tuning)
            .for_each(|(name, value)| report.value(format!("{}.{name}", estimator.id), *value));
        report.curve(estimator.id, &cells.centres, &density);
        let tuning =
            solution.tuning.map_or(f64::NAN.into(), |(name, value)| msg!(format!("tuning.{name}"), value).into());
        table.add(
            Some(estimator.pen),
            [estimator.name().into(), tuning].into_iter().chain(numbers.iter().map(|number| number.1.into())).collect(),
        );
        let line = Mark::line(&cells.centres, &density, estimator.pen).named(estimator.name());
        if solution.tuning.is_some() { figure.add(line) } else { wild.push(line) }
    }
    // The unregularised solutions may run off the figure: fitting the axis to them would flatten all the others.
    let has_tame = wild.len() < solutions.len();
    if !has_tame {
        figure.marks.append(&mut wild);
    }
    pictures::fit_with_truth(&mut figure, cx.data.law(), 0);
    if !wild.is_empty() {
        let (low, high) = figure.y.range;
        figure.y.range = (if cx.settings.is_on("project") { low } else { low.min(-0.6 * high) }, 1.5 * high);
        figure.marks.splice(2..2, wild);
    }
    report.figures.push(figure);
    report.tables.push(table.compact());
}

fn give_advice(problem: &Problem, report: &mut Report) {
    let cx = problem.cx;
    let (lower, upper) = problem.cells.interval;
    let sample = problem.cells.data.sample();
    let outside = sample.count_outside((lower, upper));
    report.value("data.outside", outside as f64);
    let margin = 0.1 * (sample.max() - sample.min());
    if outside > 0 && (cx.data.truth.is_none() || cx.data.is_edited || outside as f64 > 0.02 * sample.size()) {
        let [from, to] = [sample.min() - margin, sample.max() + margin].map(write_number);
        report.notice(
            note!("outside-interval", outside, lower, upper)
                .offer(msg!("fix.cover-all"), &[("lower", &from), ("upper", &to)]),
        );
    }
    if !problem.has_baseline && is_high_at_upper_end(&problem.system.data.shares, sample.size()) {
        report.notice(note!("upper-end").offer(msg!("fix.baseline"), &[("baseline", "auto")]));
    }
    let below_zero = |y: &[f64]| {
        problem.cells.centres.iter().zip(y).filter(|point| *point.0 < 0.0).map(|point| point.1).sum::<f64>()
    };
    let tame = report.curves.iter().filter(|curve| ["tsvd", "tikhonov"].contains(&curve.name.as_str()));
    let share = tame.map(|curve| problem.cells.width * below_zero(&curve.y)).fold(0.0, f64::max);
    if sample.min() >= 0.0 && !has_few_levels(sample) && share > 0.01 {
        report.notice(note!("below-zero", (100.0 * share).round()).offer(msg!("fix.lower-zero"), &[("lower", "0")]));
    }
}

/// Indices from 1, evenly spread on a logarithmic axis.
fn spread_indices(count: usize) -> Vec<f64> {
    let mut indices: Vec<f64> =
        logspace(1.0, count as f64, if count > 100 { 130 } else { 500 }).into_iter().map(f64::round).collect();
    indices.dedup();
    indices
}

fn at_indices(indices: &[f64], value: impl Fn(usize) -> f64) -> Vec<f64> {
    indices.iter().map(|&index| value(index as usize - 1)).collect()
}

/// A log–log figure against the index, on which the cut can be dragged.
fn by_index(id: &str, y_label: &str) -> Figure {
    Figure::new(id, msg!("axis.index"), msg!(y_label)).counted().logarithmic(true, true).dragging("tsvd.k")
}

fn cut(k: usize) -> Mark {
    Mark::vertical(k as f64, CUT).named(msg!("series.cut", k))
}

fn spectrum(svd: &Svd, k: usize, rules: &[(&str, usize)]) -> Figure {
    let mut figure = by_index("spectrum", "axis.singular-value").sized(Size::Beneath);
    figure.probed = true;
    let indices = spread_indices(svd.cells());
    let (kept, dropped) = indices.split_at(indices.partition_point(|&index| index <= k as f64));
    let dots = |indices: &[f64], pen| Mark::points(indices, &at_indices(indices, |i| svd.singular_values[i]), pen);
    figure.add(dots(kept, CUT.width(4.5)).named(msg!("series.kept")));
    figure.add(dots(dropped, Pen::DATA.width(2.3)).named(msg!("series.dropped")));
    figure.fit();
    figure.add(Mark::new(Shape::Span(k as f64, figure.x.range.1), Pen::DATA.opacity(0.08)));
    for (index, &(rule, k)) in rules.iter().enumerate().skip(1).take(3) {
        figure.add(Mark::vertical(k as f64, Pen::series(index + 1).width(1.5)).named(msg!(format!("word.{rule}"))));
    }
    figure.add(cut(k));
    figure
}

fn picard(problem: &Problem, k: usize) -> Figure {
    let values = &problem.cells.svd.singular_values;
    let coefficients = &problem.system.coefficients;
    let mut figure = by_index("picard", "axis.size");
    let indices = spread_indices(values.len());
    figure.probed = true;
    let size = |i: usize| coefficients[i].abs().max(1e-8);
    figure.add(
        Mark::line(&indices, &at_indices(&indices, |i| values[i]), Pen::STRONG).named(msg!("series.singular-values")),
    );
    figure.add(
        Mark::line(&indices, &at_indices(&indices, |i| size(i) * values[i]), Pen::series(0).width(1.3))
            .named(msg!("series.data-part")),
    );
    figure.add(
        Mark::points(&indices, &at_indices(&indices, size), Pen::series(2).width(2.2))
            .named(msg!("series.coefficients")),
    );
    figure.add(cut(k));
    figure.fitted()
}

fn vectors(cells: &Cells, k: usize) -> Figure {
    let mut figure = Figure::new("vectors", msg!("axis.position"), msg!("axis.vector")).over(cells.interval);
    for (index, pen) in [(1, Pen::DATA.width(1.3)), (2, Pen::GUIDE), (k, CUT)] {
        let x = thin(&cells.centres, 12 * index.max(8));
        let y = thin(&cells.svd.right_vector(index - 1), 12 * index.max(8));
        figure.add(Mark::line(&x, &y, pen).named(msg!("series.vector", index)));
    }
    figure.fitted()
}

fn error_by_k(problem: &Problem, k: usize) -> Figure {
    let mut figure = match &problem.errors_by_k {
        Some(errors) => {
            let mut figure = by_index("error-by-k", "column.l2");
            let indices = spread_indices(errors.len());
            figure
                .add(Mark::line(&indices, &at_indices(&indices, |i| errors[i]), Pen::STRONG).named(msg!("column.l2")));
            figure
        }
        None => {
            let mut figure = by_index("risk-by-k", "axis.criterion").logarithmic(true, false);
            let indices: Vec<f64> = (1..=problem.tuning.risks.len()).map(|k| k as f64).collect();
            figure.add(Mark::line(&indices, &problem.tuning.risks, Pen::STRONG).named(msg!("axis.criterion")));
            figure
        }
    };
    figure.fit();
    figure.add(cut(k));
    figure
}

fn fitted_distribution(problem: &Problem, solutions: &Solutions) -> Figure {
    let cells = problem.cells;
    let edges = thin(&cells.centres.iter().map(|centre| centre + cells.width / 2.0).collect::<Vec<_>>(), DETAIL);
    let mut figure =
        Figure::new("distribution", problem.cx.data.label(), msg!("axis.distribution")).over(cells.interval);
    figure.add(
        Mark::points(&edges, &thin(&problem.system.distribution, DETAIL), Pen::DATA.width(1.8))
            .named(msg!("series.observed")),
    );
    for (estimator, solution) in solutions {
        let fit = thin(&cumulative(&solution.shares), DETAIL);
        figure.add(Mark::line(&edges, &fit, estimator.pen.width(estimator.pen.width.min(2.2))).named(estimator.name()));
    }
    figure.fitted()
}

fn l_curve(problem: &Problem, k: usize) -> Figure {
    let residuals = problem.system.squared_residuals();
    let norms = problem.system.squared_norms();
    let at = |indices: &[f64]| (at_indices(indices, |i| residuals[i].sqrt()), at_indices(indices, |i| norms[i].sqrt()));
    let mut figure = Figure::new("l-curve", msg!("axis.residual"), msg!("axis.solution-size")).logarithmic(true, true);
    let (x, y) = at(&spread_indices(residuals.len() * 9 / 10));
    figure.add(Mark::line(&x, &y, Pen::STRONG).named(msg!("figure.l-curve")));
    figure.fit();
    for (k, pen, label) in [
        (problem.system.corner_k(), Pen::series(4).width(7.0).opacity(0.6), msg!("word.lcurve")),
        (Some(k), CUT.width(4.5), msg!("series.cut", k)),
    ] {
        figure.marks.extend(k.map(|k| at(&[k as f64])).map(|(x, y)| Mark::points(&x, &y, pen).named(label)));
    }
    figure
}

fn bregman_by_step(problem: &Problem) -> Figure {
    let cells = problem.cells;
    let plain = problem.system.plain();
    let distance = |shares: &[f64]| match cells.truth {
        Some(_) => cells.errors(&shares.iter().map(|share| share / cells.width).collect::<Vec<_>>())[1],
        None => (shares.iter().zip(&plain).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / cells.width).sqrt(),
    };
    let errors: Vec<f64> = methods::bregman_steps(problem).map(|shares| distance(&shares)).collect();
    let steps: Vec<f64> = (1..=errors.len()).map(|step| step as f64).collect();
    let y_label = msg!(if cells.truth.is_some() { "column.l2" } else { "axis.from-plain" });
    let mut figure = Figure::new("bregman", msg!("axis.step"), y_label).counted().logarithmic(true, false);
    let bregman = &methods::BREGMAN.estimator;
    figure.add(Mark::horizontal(distance(&plain), Pen::GUIDE).named(msg!("estimator.plain")));
    figure.add(Mark::line(&steps, &errors, bregman.pen.dash(Dash::Solid).width(2.2)).named(bregman.name()));
    figure.fitted()
}

/// Pointing at a singular value shows its vector, on the figure of vectors and over the estimates.
pub fn probe(cx: &Context, _figure: &str, x: f64) -> Outcome<Vec<Overlay>> {
    let cells = Cells::new(cx)?;
    let index = (x.round() as usize).clamp(1, cells.centres.len());
    let vector = cells.svd.right_vector(index - 1);
    let pen = Pen::new(Ink::Series(0));
    let name = msg!("series.vector", index);
    // Over the estimates only its shape matters, so it is drawn to a visible height.
    let height = 0.75 / (cells.interval.1 - cells.interval.0);
    let peak = vector.iter().copied().fold(0.0, f64::max);
    let raised: Vec<f64> = vector.iter().map(|value| height * (1.0 + value / peak)).collect();
    Ok(vec![
        (
            "spectrum".to_owned(),
            vec![Mark::points(&[index as f64], &[cells.svd.singular_values[index - 1]], pen.width(6.5))],
        ),
        ("vectors".to_owned(), vec![Mark::line(&cells.centres, &vector, pen).named(name.clone())]),
        ("density".to_owned(), vec![Mark::line(&cells.centres, &raised, pen.width(2.0)).named(name)]),
    ])
}

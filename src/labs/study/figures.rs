//! A study's figures. Those of single replications show its last cell.

use super::tally::{Cell, Measured, Series, Tally};
use super::{factor_name, measure_name};
use crate::figure::{Dash, Figure, Mark, Pen, Shape, Size};
use crate::msg;
use crate::stats::numeric::{midpoints, thin};
use crate::stats::sample::Sample;
use crate::text::Message;

/// The first is the main one.
pub fn all(tally: &Tally, measures: &[String]) -> Vec<Figure> {
    let (Some(charted), Some(drawn)) = (measures.first(), tally.cells.last()) else { return Vec::new() };
    let is_swept = tally.plan.sweep.values.len() > 1;
    let mut figures: Vec<Figure> = is_swept.then(|| sweep(tally, charted)).into_iter().collect();
    let clouds = cloud(tally, drawn).or_else(|| scatter(tally, drawn));
    let histogram = histogram(tally, drawn, charted);
    // Someone who names a measure wants to see it first.
    let is_named = !tally.plan.settings.text("study.measure").is_empty();
    figures.extend(if is_named { [histogram, clouds] } else { [clouds, histogram] }.into_iter().flatten());
    if is_swept {
        figures.extend(
            tally.estimators().into_iter().take(6).filter_map(|estimator| decomposition(tally, estimator, charted)),
        );
    }
    if let Some(first) = figures.first_mut() {
        first.size = Size::Main;
    }
    figures
}

/// Whether an error along this ascending sweep can be given a slope on log–log axes.
pub fn has_rate(x: &[f64], measure: &str) -> bool {
    let is_error = ["ise", "loss", "mse", "bias2", "variance", "l1", "l2", "linf", "sd", "mcse", "bw", "distance"]
        .iter()
        .any(|ending| measure.ends_with(ending));
    is_error && x[0] > 0.0 && x[x.len() - 1] >= 2.0 * x[0]
}

/// Even steps are meant for even axes, unless they count something, as n does.
fn is_logarithmic(x: &[f64], measure: &str) -> bool {
    let is_even = x.len() > 3 && x.windows(3).all(|run| (run[2] - 2.0 * run[1] + run[0]).abs() < 1e-6 * run[2]);
    let is_counted = x.iter().all(|value| value.fract() == 0.0);
    has_rate(x, measure) && x[x.len() - 1] >= 4.0 * x[0] && (is_counted || !is_even)
}

/// A figure against the sweep, with its x values. Words are placed at 1, 2, … and listed in the axis's label.
fn against_sweep(tally: &Tally, id: &str, measure: &str, y_label: Message) -> (Figure, Vec<f64>) {
    let sweep = &tally.plan.sweep;
    let name = factor_name(&tally.plan.settings, &tally.plan.sweep.key);
    let Some(x) = sweep.numbers() else {
        let listed: Vec<String> =
            sweep.values.iter().zip(1..).map(|(value, place)| format!("{place}: {value}")).collect();
        return (
            Figure::new(id, msg!("measure.of", name, listed.join("   ")), y_label),
            (1..=listed.len()).map(|place| place as f64).collect(),
        );
    };
    let log = is_logarithmic(&x, measure);
    (Figure::new(id, name, y_label).logarithmic(log, log), x)
}

/// A line with dots and ± two Monte Carlo errors, or a band where the points are many.
fn add_measured(figure: &mut Figure, x: &[f64], cells: &[Option<Measured>], (name, pen): (Message, Pen)) -> Mark {
    let part = |errors: f64| {
        cells
            .iter()
            .map(|cell| {
                cell.map_or(f64::NAN, |cell| if errors == 0.0 { cell.value } else { cell.value + errors * cell.error })
            })
            .collect::<Vec<_>>()
    };
    if x.len() > 30 {
        figure.add(Mark::line(x, &part(0.0), pen.width(1.5)).named(name));
        return Mark::band(x, part(-2.0), part(2.0), pen);
    }
    figure.marks.extend([Mark::line(x, &part(0.0), pen).named(name), Mark::points(x, &part(0.0), pen.width(3.6))]);
    Mark::new(Shape::Whiskers { x: x.to_vec(), low: part(-2.0), high: part(2.0) }, pen.width(1.5))
}

fn sweep(tally: &Tally, measure: &str) -> Figure {
    let (mut figure, x) = against_sweep(tally, "sweep", measure, measure_name(measure));
    let mut anchor = None;
    let mut errors = Vec::new();
    for level in 0..tally.plan.by.values.len() {
        for estimator in tally.estimators() {
            let cells = tally.along(level, estimator, measure);
            anchor = anchor.or(cells[0]);
            if cells.iter().any(Option::is_some) {
                errors.push(add_measured(&mut figure, &x, &cells, tally.styled_at(level, estimator)));
            }
        }
    }
    if measure.ends_with("coverage") {
        for cells in tally.cells.chunks(x.len()) {
            let levels: Vec<f64> =
                cells.iter().map(|cell| if cell.series.is_empty() { f64::NAN } else { cell.level }).collect();
            figure.add(Mark::line(&x, &levels, Pen::GUIDE).named(msg!("series.nominal")));
        }
    }
    let floor = figure.clone().fitted().y.range.0 / 3.0;
    figure.marks.extend(errors);
    figure.fit();
    // On a logarithmic axis a bar can reach down without end.
    if figure.y.log {
        figure.y.range.0 = figure.y.range.0.max(floor);
    }
    for (&rate, dash) in tally.plan.settings.numbers("study.rates").unwrap_or_default().iter().zip([
        Dash::Short,
        Dash::Dotted,
        Dash::Long,
        Dash::DashDot,
    ]) {
        let start = anchor.map_or(f64::NAN, |cell| cell.value);
        figure.add(
            Mark::function(&x, |at| start * (at / x[0]).powf(rate), Pen::GUIDE.dash(dash).width(1.6))
                .named(msg!("series.rate", rate)),
        );
    }
    figure.of(measure_name(measure)).of(tally.done / tally.plan.cells())
}

/// Squared bias and variance, of the charted measure's parameter or else of the whole curve.
fn decomposition(tally: &Tally, estimator: &str, charted: &str) -> Option<Figure> {
    let level = tally.plan.by.values.len() - 1;
    let first = tally.cells.last()?.measures();
    let parameter = charted.split('.').next().map(|parameter| format!("{parameter}."));
    let prefix = parameter
        .into_iter()
        .chain([String::new(), "mu.".to_owned()])
        .find(|prefix| first.contains(&format!("{prefix}bias2")))?;
    let (mut figure, x) =
        against_sweep(tally, &format!("decomposition:{estimator}"), "mse", measure_name(&format!("{prefix}mse")));
    let parts = [
        ("mse", "series.sum", Pen::STRONG),
        ("variance", "series.variance", Pen::series(4)),
        ("bias2", "series.squared-bias", Pen::series(3)),
    ];
    let mut errors = Vec::new();
    for (part, label, pen) in parts {
        let cells = tally.along(level, estimator, &format!("{prefix}{part}"));
        cells.iter().find(|cell| cell.is_some())?;
        errors.push(add_measured(&mut figure, &x, &cells, (msg!(label), pen.width(2.0))));
    }
    figure.fit();
    if figure.y.log {
        figure.y.range.0 = figure.y.range.0.max(figure.y.range.1 * 1e-5);
    }
    figure.marks.extend(errors);
    Some(figure.of(tally.styled(estimator).0))
}

/// Says which cell a figure shows, where there are several.
fn in_last_cell(tally: &Tally, figure: Figure) -> Figure {
    let factors = [&tally.plan.sweep, &tally.plan.by].into_iter().filter(|factor| !factor.key.is_empty());
    let title = factors.fold(figure.title, |title, factor| {
        msg!(
            "series.variant",
            title,
            msg!(
                "series.level",
                factor_name(&tally.plan.settings, &factor.key),
                factor.values[factor.values.len() - 1].as_str()
            )
        )
    });
    Figure { title, ..figure }
}

fn cloud(tally: &Tally, cell: &Cell) -> Option<Figure> {
    let (x_label, y_label) = cell.labels.clone()?;
    let mut figure = Figure::new("cloud", x_label, y_label).over((*cell.x.first()?, *cell.x.last()?));
    let x = thin(&cell.x, 150);
    let is_one_truth = !super::draws_truth(&tally.plan.settings);
    figure.marks.extend(
        cell.truth
            .as_ref()
            .filter(|_| is_one_truth)
            .map(|truth| Mark::line(&x, &thin(truth, 150), Pen::TRUTH.opacity(0.4)).named(msg!("series.truth"))),
    );
    for curves in &cell.curves {
        let (name, pen) = tally.styled(&curves.estimator);
        let mean: Vec<f64> = thin(&curves.sums, 150).iter().map(|sum| sum / curves.count as f64).collect();
        figure.add(Mark::line(&x, &mean, pen.width(3.0)).named(msg!("series.mean-of", name)));
    }
    figure.fit();
    let (low, high) = figure.y.range;
    figure.y.range = (if low < -0.1 * high { low - 0.25 * (high - low) } else { low }, high + 0.25 * (high - low));
    let singles = cell.curves.iter().flat_map(|curves| {
        curves.kept.iter().map(|curve| Mark::line(&x, &thin(curve, 150), tally.styled(&curves.estimator).1.faint(0.25)))
    });
    figure.marks.splice(0..0, singles);
    Some(in_last_cell(tally, figure))
}

/// Each replication's errors in the first two parameters, or its estimates where the truth is unknown.
fn scatter(tally: &Tally, cell: &Cell) -> Option<Figure> {
    let names: Vec<String> =
        cell.measures().iter().filter_map(|measure| Some(measure.strip_suffix(".mse")?.to_owned())).collect();
    let [first, second, ..] = &names[..] else { return None };
    let find = |estimator: &str, measure: &str| {
        cell.series.iter().find(|series| series.estimator == estimator && series.measure == measure)
    };
    let errors = |series: &Series| {
        series
            .kept
            .iter()
            .take(400)
            .map(|(value, truth)| if truth.is_nan() { *value } else { value - truth })
            .collect::<Vec<_>>()
    };
    let has_truth =
        cell.series.iter().any(|series| series.measure == *first && series.kept.iter().any(|kept| kept.1.is_finite()));
    let label = |name: &str| if has_truth { msg!("axis.error-in", measure_name(name)) } else { measure_name(name) };
    let mut figure = Figure::new("estimates", label(first), label(second));
    for estimator in tally.estimators() {
        if let Some((x, y)) = find(estimator, first).zip(find(estimator, second)) {
            let (name, pen) = tally.styled(estimator);
            figure.add(Mark::points(&errors(x), &errors(y), pen.width(2.6).opacity(0.55)).named(name));
        }
    }
    if has_truth {
        figure.marks.extend([Mark::vertical(0.0, Pen::GUIDE), Mark::horizontal(0.0, Pen::GUIDE)]);
    }
    Some(in_last_cell(tally, figure.fitted()))
}

/// Outlines of histograms on shared bins, since filled bars would hide each other.
fn histogram(tally: &Tally, cell: &Cell, charted: &str) -> Option<Figure> {
    let measure = [charted, charted.split('.').next()?]
        .into_iter()
        .find(|&name| !name.ends_with("coverage") && cell.series.iter().any(|series| series.measure == name))?;
    let values = |series: &Series| series.kept.iter().map(|kept| kept.0).collect::<Vec<_>>();
    let shown: Vec<&Series> = cell.series.iter().filter(|series| series.measure == measure).collect();
    let all = Sample::new(&shown.iter().flat_map(|series| values(series)).collect::<Vec<_>>());
    let from = all.min();
    let to = all.quantile(0.99);
    let bins = (1.2 * (shown[0].kept.len() as f64).sqrt()).clamp(5.0, 40.0) as usize;
    let width = Some((to - from) / bins as f64).filter(|&width| width > 0.0)?;
    let mut figure = Figure::new("spread", measure_name(measure), msg!("axis.share")).of(measure_name(measure));
    for series in shown {
        let own = Sample::new(&values(series));
        let (name, pen) = tally.styled(&series.estimator);
        let steps = midpoints(from, to, bins).into_iter().flat_map(|centre| {
            let left = centre - width / 2.0;
            let right = centre + width / 2.0;
            let share = (own.count_below(right) - own.count_below(left - 1e-9 * width)) as f64 / own.size();
            [(left, share), (right, share)]
        });
        let (x, y): (Vec<f64>, Vec<f64>) = [(from, 0.0)].into_iter().chain(steps).chain([(to, 0.0)]).unzip();
        figure.add(Mark::line(&x, &y, pen.width(2.2)).named(name));
    }
    Some(in_last_cell(tally, figure.fitted()))
}

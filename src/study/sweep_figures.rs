//! A study's measures along its sweep.

use super::Tally;
use super::keys::RATES;
use super::moments::Measured;
use super::tally::LegendEntry;
use crate::figure::{Dash, Figure, Mark, Pen, Style};
use crate::msg;
use crate::report::SeriesId;
use crate::setting::{Measure, Parameter, Statistic};
use crate::stats::interval::Interval;

/// Whether these ascending values are positive, and the last is at least so many times the first.
pub fn spans(x: &[f64], ratio: f64) -> bool {
    x[0] > 0.0 && x[x.len() - 1] >= ratio * x[0]
}

/// Even steps are meant for even axes, unless they count something, as n does.
fn is_logarithmic(x: &[f64], measure: Measure) -> bool {
    let is_even = x.len() > 3 && x.windows(3).all(|run| (run[2] - 2.0 * run[1] + run[0]).abs() < 1e-6 * run[2]);
    let is_counted = x.iter().all(|value| value.fract() == 0.0);
    measure.has_rate() && spans(x, 4.0) && (is_counted || !is_even)
}

/// A figure against the sweep. The error bars are held back, so that the axes can be fitted without them.
struct Chart {
    figure: Figure,
    x: Vec<f64>,
    error_bars: Vec<Mark>,
}

impl Chart {
    /// Words are placed at 1, 2, … and listed in the axis's label.
    fn new(tally: &Tally, id: &str, measure: Measure) -> Self {
        let sweep = &tally.plan.sweep;
        let name = sweep.factor.map(|factor| factor.name(&tally.plan.settings)).unwrap_or_default();
        let figure = Figure::blank(id);
        let Some(x) = sweep.numbers() else {
            let listed: Vec<String> =
                sweep.values.iter().zip(1..).map(|(value, place)| format!("{place}: {value}")).collect();
            let figure = figure.labelled(msg!("measure.of", name, listed.join("   ")), tally.name_of(measure));
            return Self { figure, x: (1..=listed.len()).map(|place| place as f64).collect(), error_bars: Vec::new() };
        };
        let log = is_logarithmic(&x, measure);
        Self { figure: figure.labelled(name, tally.name_of(measure)).logarithmic(log, log), x, error_bars: Vec::new() }
    }

    /// A line with dots and ± two Monte Carlo errors, or a band where the points are many.
    fn add(&mut self, cells: &[Measured], LegendEntry { name, pen }: LegendEntry) {
        let y: Vec<f64> = cells.iter().map(|cell| cell.value).collect();
        let limits: Vec<Interval> = cells.iter().map(|cell| cell.two_errors()).collect();
        if self.x.len() > 30 {
            self.figure.add(Mark::line(&self.x, &y, Style::estimate(pen.width(1.5))).named(name));
            self.error_bars.push(Mark::band(&self.x, &limits, Style::estimate(pen)));
        } else {
            self.figure.add(Mark::line(&self.x, &y, Style::estimate(pen)).named(name));
            self.figure.add(Mark::points(&self.x, &y, Style::estimate(pen.width(3.6))));
            self.error_bars.push(Mark::whiskers(&self.x, &limits, Style::estimate(pen.width(1.5))));
        }
    }
}

pub fn sweep(tally: &Tally, measure: Measure) -> Figure {
    let mut chart = Chart::new(tally, "sweep", measure);
    let mut first_value = None;
    for level in 0..tally.plan.by.values.len() {
        for series in tally.series() {
            let Some(cells) = tally.along(level, series, measure) else { continue };
            first_value = first_value.or(Some(cells[0].value).filter(|value| !value.is_nan()));
            chart.add(&cells, tally.style(level, series));
        }
    }
    let Chart { mut figure, x, error_bars } = chart;
    if measure.is_coverage() {
        for cells in tally.cells.chunks(x.len()) {
            let levels: Vec<f64> = cells.iter().map(|cell| cell.nominal(measure)).collect();
            figure.add(Mark::line(&x, &levels, Style::GUIDE).named(msg!("series.nominal")));
        }
    }
    let floor = figure.clone().fitted().y.range.low / 3.0;
    figure.marks.extend(error_bars);
    figure.fit();
    // On a logarithmic axis a bar can reach down without end.
    if figure.y.log {
        figure.y.range.low = figure.y.range.low.max(floor);
    }
    let start = first_value.unwrap_or(f64::NAN);
    let dashes = [Dash::Short, Dash::Dotted, Dash::Long, Dash::DashDot];
    for (rate, dash) in tally.plan.settings.get(&RATES).into_iter().zip(dashes) {
        let reference = Mark::function(&x, |at| start * (at / x[0]).powf(rate), Style::GUIDE.dash(dash).width(1.6));
        figure.add(reference.named(msg!("series.rate", rate)));
    }
    figure.of(tally.name_of(measure)).of(tally.replications)
}

/// Squared bias and variance, of the charted measure's parameter, or else of the whole curve, or else of μ.
pub fn decomposition(tally: &Tally, series: &SeriesId, charted: Measure) -> Option<Figure> {
    let level = tally.plan.by.values.len() - 1;
    let computed = tally.cells.last()?.measures();
    let subjects = [charted.parameter(), None, Some(Parameter::Mu)];
    let subject =
        subjects.into_iter().find(|&subject| computed.contains(&Measure::new(subject, Statistic::SquaredBias)))?;
    let mut chart = Chart::new(tally, &format!("decomposition:{series}"), Measure::new(subject, Statistic::Mse));
    for (part, name, pen) in [
        (Statistic::Mse, msg!("series.sum"), Pen::STRONG),
        (Statistic::Variance, msg!("series.variance"), Pen::series(4)),
        (Statistic::SquaredBias, msg!("series.squared-bias"), Pen::series(3)),
    ] {
        chart.add(&tally.along(level, series, Measure::new(subject, part))?, LegendEntry { name, pen: pen.width(2.0) });
    }
    let mut figure = chart.figure.fitted();
    if figure.y.log {
        figure.y.range.low = figure.y.range.low.max(figure.y.range.high * 1e-5);
    }
    figure.marks.extend(chart.error_bars);
    Some(figure.of(series.name()))
}

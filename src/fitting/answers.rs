//! What is read off a density: the probability of a range, and the quantile at a share.
//!
//! The intervals are Wilson's for a share of n values, and Woodruff's for a quantile, which is the quantile function
//! over that interval. They leave out the bias of smoothing.

use super::{Context, Distribution};
use crate::figure::Pen;
use crate::msg;
use crate::report::{Report, SeriesId, Table, Trial};
use crate::setting::{Key, Measure, Parameter, Quantity, Scope, Statistic};
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::text::{Arg, Message};

pub const LEVEL: f64 = 0.95;

pub static BETWEEN: Key<Option<Interval>> = Key::range("between").following(Scope::Values).choosing_the_target();
pub static SHARE: Key<Option<f64>> =
    Key::optional("p", Quantity::real(0.01, 0.99).within(0.0001, 0.9999)).choosing_the_target();

/// What a study can chart of them.
pub const MEASURES: &[Measure] = &[
    Measure::Estimate(Parameter::Probability),
    Measure::Of(Parameter::Probability, Statistic::Mse),
    Measure::Of(Parameter::Probability, Statistic::Coverage),
    Measure::Estimate(Parameter::Quantile),
    Measure::Of(Parameter::Quantile, Statistic::Mse),
    Measure::Of(Parameter::Quantile, Statistic::Coverage),
];

#[derive(Clone, Copy)]
pub struct Answer {
    pub parameter: Parameter,
    pub value: f64,
    interval: Interval,
}

/// The answers of one estimate, or of the data themselves.
pub struct Answers {
    pub series: SeriesId,
    pub pen: Pen,
    pub given: Vec<Answer>,
}

pub fn are_wanted(cx: &Context) -> bool {
    cx.get(&BETWEEN).is_some() || cx.get(&SHARE).is_some()
}

fn answer(cx: &Context, probability: impl Fn(Interval) -> f64, quantile: impl Fn(f64) -> f64) -> Vec<Answer> {
    let wilson = |share: f64| normal::wilson(share, cx.data.total(), normal::critical(LEVEL));
    let of_range = |range| {
        let value = probability(range);
        Answer { parameter: Parameter::Probability, value, interval: wilson(value) }
    };
    let of_share = |p: f64| {
        let [low, high] = wilson(p).ends().map(&quantile);
        Answer { parameter: Parameter::Quantile, value: quantile(p), interval: Interval::new(low, high) }
    };
    cx.get(&BETWEEN).map(of_range).into_iter().chain(cx.get(&SHARE).map(of_share)).collect()
}

/// Empty where the law is unknown.
fn true_answers(cx: &Context) -> Vec<Answer> {
    let Some(law) = cx.data.law() else { return Vec::new() };
    answer(cx, |range| law.cdf(range.high) - law.cdf(range.low), |p| law.quantile(p))
}

impl Answers {
    pub fn new(cx: &Context, series: &SeriesId, pen: Pen, law: &Distribution) -> Self {
        Self { series: series.clone(), pen, given: answer(cx, |range| law.probability(range), |p| law.quantile(p)) }
    }

    fn of_data(cx: &Context) -> Self {
        let sample = cx.data.sample();
        let given = answer(cx, |range| sample.count_inside(range) / sample.size(), |p| sample.quantile(p));
        Self { series: SeriesId::named("data"), pen: Pen::DATA, given }
    }
}

/// As in P(1 ≤ x ≤ 4.5), with this `letter` for x. The ends have the digits that it takes to tell `step`.
pub fn range_name(range: Interval, letter: &str, step: f64) -> Message {
    let exact = |end: f64| Arg::Measured(end, step);
    match range {
        Interval { low, high: f64::INFINITY } => msg!("series.above", exact(low), letter),
        Interval { low: f64::NEG_INFINITY, high } => msg!("series.below", exact(high), letter),
        Interval { low, high } => msg!("series.between", exact(low), exact(high), letter),
    }
}

pub fn question(cx: &Context, parameter: Parameter) -> Message {
    match cx.get(&BETWEEN).filter(|_| parameter == Parameter::Probability) {
        None => msg!("series.quantile", cx.get(&SHARE).unwrap_or(f64::NAN)),
        Some(range) => range_name(range, "x", 1e-2 * cx.all_rows().sd),
    }
}

/// The estimates' answers, with the data's own and the true ones beneath them.
pub fn tabulate(cx: &Context, estimates: &[Answers], report: &mut Report) {
    if !are_wanted(cx) {
        return;
    }
    let own = Answers::of_data(cx);
    let mut table = Table::new("answers", &["estimator"]);
    table.header.extend(
        own.given.iter().flat_map(|answer| [question(cx, answer.parameter), msg!("column.interval", 100.0 * LEVEL)]),
    );
    for Answers { series, pen, given } in estimates.iter().chain([&own]) {
        let mut cells = Vec::new();
        for &Answer { parameter, value, interval } in given {
            report.record(series, parameter, value);
            report.record_interval(series, parameter, interval);
            cells.extend([Arg::Measured(value, interval.width()), Table::interval(interval, interval.width())]);
        }
        table.add(*pen, series.name(), cells);
    }
    let truth = true_answers(cx);
    if !truth.is_empty() {
        table.add(
            Pen::TRUTH,
            msg!("series.truth"),
            truth.iter().flat_map(|answer| [answer.value, f64::NAN]).map(Arg::from),
        );
    }
    report.tables.insert(0, table);
}

pub fn score(cx: &Context, estimates: &[Answers], trial: &mut Trial) {
    let truth = true_answers(cx);
    for Answers { series, given, .. } in estimates.iter().chain([&Answers::of_data(cx)]) {
        for (place, &Answer { parameter, value, interval }) in given.iter().enumerate() {
            let truth = truth.get(place).map(|truth| truth.value);
            trial.estimate(series, parameter, value, truth);
            trial.coverage(series, Measure::Of(parameter, Statistic::Coverage), interval, truth);
        }
    }
}

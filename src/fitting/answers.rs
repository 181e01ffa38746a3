//! What is read off a density: the probability of a range, and the quantile at a share.
//!
//! The data's own intervals hold whatever the law: Wilson's for a share, and two order statistics for a quantile.
//! Smoothing can bias an estimate by more than its standard error, so its interval is the data's, stretched to hold it.

use super::{Context, Distribution};
use crate::figure::{Pen, Style};
use crate::msg;
use crate::report::{Report, SeriesId, Table, TableCell, TableColumn, Trial, percentile, step_for, stressed_percent};
use crate::setting::{Group, Key, Measure, Parameter, Quantity, Scope, Statistic};
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::ranks::quantile_interval;
use crate::stats::ties::is_coarse;
use crate::text::{Arg, Message, Notation};

pub const LEVEL: f64 = 0.95;

pub static BETWEEN: Key<Option<Interval>> =
    Key::range("between").under(Group::Question).following(Scope::Values).choosing_the_target();
pub static SHARE: Key<Option<f64>> = Key::optional("p", Quantity::real(0.01, 0.99).within(0.0001, 0.9999))
    .under(Group::Question)
    .folded()
    .choosing_the_target();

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

fn wilson(cx: &Context, share: f64) -> Interval {
    normal::wilson(share, cx.data.total(), normal::critical(LEVEL))
}

/// `of_quantile` gives the quantile at a share, and its interval.
fn answer(
    cx: &Context,
    probability: impl Fn(Interval) -> f64,
    of_quantile: impl Fn(f64) -> (f64, Interval),
) -> Vec<Answer> {
    let of_range = |range| {
        let value = probability(range);
        Answer { parameter: Parameter::Probability, value, interval: wilson(cx, value) }
    };
    let of_share = |p: f64| {
        let (value, interval) = of_quantile(p);
        Answer { parameter: Parameter::Quantile, value, interval }
    };
    cx.get(&BETWEEN).map(of_range).into_iter().chain(cx.get(&SHARE).map(of_share)).collect()
}

/// The list is empty where the law is unknown.
fn true_answers(cx: &Context) -> Vec<Answer> {
    let Some(law) = cx.data.law() else { return Vec::new() };
    answer(cx, |range| law.cdf(range.high) - law.cdf(range.low), |p| (law.quantile(p), Interval::UNDEFINED))
}

impl Answers {
    /// The data answer another question than the estimate does if they are coarsely rounded, or `have_errors` that it
    /// takes out. Its interval then also holds Wilson's or Woodruff's around its own answer.
    pub fn new(cx: &Context, series: &SeriesId, pen: Pen, law: &Distribution, have_errors: bool) -> Self {
        let is_indirect = have_errors || is_coarse(cx.data.sample());
        let of_quantile = |p: f64| {
            let [low, high] = wilson(cx, p).ends().map(|share| law.quantile(share));
            (law.quantile(p), Interval::new(low, high))
        };
        let mut given = answer(cx, |range| law.probability(range), of_quantile);
        for (Answer { value, interval, .. }, of_data) in given.iter_mut().zip(Self::of_data(cx).given) {
            let held = if is_indirect { interval.ends() } else { [*value; 2] };
            *interval = held.into_iter().fold(of_data.interval, Interval::including);
        }
        Self { series: series.clone(), pen, given }
    }

    fn of_data(cx: &Context) -> Self {
        let sample = cx.data.sample();
        let of_quantile = |p: f64| (sample.quantile(p), quantile_interval(sample, p, LEVEL));
        let given = answer(cx, |range| sample.count_inside(range) / sample.size(), of_quantile);
        Self { series: SeriesId::named("data"), pen: Pen::MUTED, given }
    }
}

/// Names a range as in P(1 ≤ x ≤ 4.5), with this `letter` for x. The ends have the digits that it takes to tell `step`.
pub fn range_name(range: Interval, letter: &str, step: f64) -> Message {
    let exact = |end: f64| Arg::Measured(end, step);
    match range {
        Interval { low, high: f64::INFINITY } => msg!("series.above", exact(low), letter),
        Interval { low: f64::NEG_INFINITY, high } => msg!("series.below", exact(high), letter),
        Interval { low, high } => msg!("series.between", exact(low), exact(high), letter),
    }
}

pub fn question(cx: &Context, parameter: Parameter) -> Message {
    match cx.get(&BETWEEN) {
        Some(range) if parameter == Parameter::Probability => range_name(range, "x", 1e-2 * cx.all_rows().sd),
        _ => msg!("series.quantile", cx.get(&SHARE).unwrap_or(f64::NAN)),
    }
}

/// A range in words, as in "between 2 and 4". Its ends have the digits that it takes to tell `step`.
pub fn range_in_words(notation: Notation, range: Interval, step: f64) -> Message {
    let end = |end: f64| match notation {
        Notation::Plain => Arg::Measured(end, step),
        notation => notation.show(end).into(),
    };
    match range {
        Interval { low: f64::NEG_INFINITY, high: f64::INFINITY } => msg!("answer.anywhere"),
        Interval { low, high: f64::INFINITY } => msg!("answer.above", end(low)),
        Interval { low: f64::NEG_INFINITY, high } => msg!("answer.below", end(high)),
        Interval { low, high } => msg!("answer.between", end(low), end(high)),
    }
}

/// The answers of the chosen estimator.
pub fn chosen<'a>(cx: &Context, estimates: &'a [Answers]) -> Option<&'a Answers> {
    cx.settings.chosen_among(estimates, |answers| &answers.series.estimator)
}

/// Says what the chosen estimator answers.
pub fn add_findings(cx: &Context, estimates: &[Answers], report: &mut Report) {
    for &Answer { parameter, value, interval } in chosen(cx, estimates).iter().flat_map(|answers| &answers.given) {
        match (parameter, cx.get(&BETWEEN), cx.get(&SHARE)) {
            (Parameter::Probability, Some(range), _) => {
                let (share, range) = (
                    stressed_percent(value),
                    range_in_words(cx.data.frame.variable.notation, range, 1e-2 * cx.all_rows().sd),
                );
                report
                    .find(msg!("answer.share", share.clone(), range.clone()))
                    .compared(msg!("answer.share.groups", range), share);
            }
            (_, _, Some(p)) => {
                let step = step_for(interval).min(cx.data.sd / 10.0);
                let value = Message::stressed(cx.data.frame.variable.notation.rounded(value, step));
                report
                    .find(msg!("answer.percentile", percentile(p), value.clone()))
                    .compared(msg!("answer.percentile", percentile(p)), value);
            }
            _ => {}
        }
    }
}

/// The estimates' answers, with the data's own and the true ones beneath them.
pub fn tabulate(cx: &Context, estimates: &[Answers], report: &mut Report) {
    if !are_wanted(cx) {
        return;
    }
    let own = Answers::of_data(cx);
    let mut table = Table::new("answers");
    let column_for = |parameter: Parameter| TableColumn::headed(question(cx, parameter));
    let of_estimators = estimates.iter().map(|answers| (answers, Style::estimate(answers.pen)));
    for (Answers { series, given, .. }, style) in of_estimators.chain([(&own, Style::data(own.pen))]) {
        let mut row = table.add_estimator(style, series.name());
        for &Answer { parameter, value, interval } in given {
            report.record(series, parameter, value);
            report.record_interval(series, parameter, interval);
            let step = if interval.is_finite() { interval.width() } else { cx.data.sd };
            row.set(column_for(parameter), TableCell::measured(value, step));
            row.set(TableColumn::interval(LEVEL).about(parameter), TableCell::interval(interval, step));
        }
    }
    let truth = true_answers(cx);
    if !truth.is_empty() {
        let mut row = table.add_truth();
        for answer in truth {
            row.set(column_for(answer.parameter), TableCell::number(answer.value));
        }
    }
    report.insert_table(0, table);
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

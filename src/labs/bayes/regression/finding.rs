//! A regression's answer: how the response changes with the predictor in focus.

use super::fit::Fit;
use super::lines::other_errors_name;
use super::prediction::Prediction;
use super::setup::Regression;
use crate::data::Column;
use crate::estimators::bayes::model::StandardModel;
use crate::fitting::answers::{BETWEEN, range_in_words};
use crate::labs::bayes::keys::LEVEL;
use crate::msg;
use crate::report::{Report, step_for, stressed_percent};
use crate::stats::interval::Interval;
use crate::stats::sample::means_of;
use crate::terms::profile::Profile;
use crate::terms::{feature, naming};
use crate::text::{Arg, Message, Notation, rounded};

/// A factor is said for one unit of the predictor, unless its log then lies outside this range.
const TELLING_SLOPES: Interval = Interval::new(0.01, 3.0);

const AVERAGED_DRAWS: usize = 1000;

pub fn add(
    regression: &Regression,
    fit: &Fit,
    prediction: Option<&Prediction>,
    other: Option<&[f64]>,
    report: &mut Report,
) {
    let (cx, covariates) = (regression.cx, regression.covariates());
    let profile = Profile::new(covariates);
    let place = covariates.slope_in_focus();
    let step = step_for(fit.interval(place, cx.get(&LEVEL)));
    match (prediction, profile.column()) {
        (Some(prediction), _) => of_prediction(regression, prediction, report),
        (_, Some(column)) if covariates.has_one_slope_in_focus() => {
            of_slope(regression, fit, column, report);
            if let Some(other) = other {
                report.find(msg!(
                    "answer.rival-slope",
                    other_errors_name(regression.model),
                    Message::stressed(Arg::Rounded(other[place], step))
                ));
            }
        }
        _ => {
            // Under a link, the posterior mean of the curve is not the curve of the mean coefficients.
            let is_averaged = fit.is_posterior() && !regression.model.has_scale();
            let draws = if is_averaged { fit.some_draws(AVERAGED_DRAWS) } else { vec![means_of(&fit.estimate)] };
            let height =
                |row: &[f64]| draws.iter().map(|draw| regression.mean_at(row, draw)).sum::<f64>() / draws.len() as f64;
            let spread = if regression.model.has_scale() { cx.data.sd / 10.0 } else { 0.0 };
            let said = |row: &[f64]| {
                Message::stressed(Arg::Rounded(height(row), if spread > 0.0 { spread } else { height(row) / 10.0 }))
            };
            profile.find_extremes(regression.subject(), &height, &said, report);
        }
    }
    if let Some(range) = cx.get(&BETWEEN).filter(|_| fit.is_posterior()) {
        let (name, chance) =
            (regression.parameters().swap_remove(place).1, stressed_percent(fit.probability(place, range)));
        let range = range_in_words(Notation::Plain, range, step);
        report
            .find(msg!("answer.probability.groups", name.clone(), range.clone(), chance.clone()))
            .compared(msg!("answer.probability.groups", name, range), chance);
    }
}

fn of_slope(regression: &Regression, fit: &Fit, column: &Column, report: &mut Report) {
    let (cx, covariates, model) = (regression.cx, regression.covariates(), regression.model);
    let place = covariates.slope_in_focus();
    let (slope, interval) = (fit.estimate[place].mean, fit.interval(place, cx.get(&LEVEL)));
    let spread = covariates.focus().map_or(1.0, |focus| feature::sorted(&cx.data, focus).sd);
    let rise = if model.has_scale() || TELLING_SLOPES.contains(slope.abs()) {
        1.0
    } else {
        rounded(10f64.powf(spread.log10().floor()), 1)
    };
    let effect = |slope: f64| if model.has_scale() { slope } else { (rise * slope).exp() };
    // A factor's interval is lopsided, so each number is rounded by its own side.
    let said = |slope: f64| Arg::Rounded(effect(slope), effect(slope + step_for(interval)) - effect(slope));
    let unit = if rise == 1.0 { naming::unit_of(column) } else { msg!("answer.units", rise, column.name.as_str()) };
    let (key, subject) = match model {
        StandardModel::Bernoulli => ("answer.odds", cx.data.label()),
        StandardModel::Poisson => ("answer.factor", regression.subject()),
        _ => ("answer.slope.groups", regression.subject()),
    };
    let value = Message::stressed(said(slope));
    let bounds = msg!(
        if fit.is_posterior() { "answer.credible" } else { "answer.interval" },
        100.0 * cx.get(&LEVEL),
        said(interval.low),
        said(interval.high)
    );
    let proviso = if cx.data.frame.predictors.len() > 1 { msg!("answer.others-fixed") } else { Message::verbatim("") };
    report
        .find(msg!(key, subject.clone(), unit.clone(), msg!("answer.qualified", value.clone(), bounds, proviso)))
        .compared(msg!(key, subject, unit), value);
}

fn of_prediction(regression: &Regression, prediction: &Prediction, report: &mut Report) {
    let [first, second, change] = prediction
        .estimates()
        .map(|(value, interval)| [value, interval.low, interval.high].map(|own| Arg::Rounded(own, step_for(interval))));
    let [change, low, high] = change;
    let bounds = msg!("answer.credible", 100.0 * regression.cx.get(&LEVEL), low, high);
    let [first, second, change] = [first[0].clone(), second[0].clone(), change].map(Message::stressed);
    report
        .find(msg!(
            "answer.prediction",
            regression.subject(),
            first,
            second,
            change.clone(),
            bounds,
            prediction.cases.values(0),
            prediction.cases.values(1)
        ))
        .compared(msg!("answer.prediction.groups", regression.subject()), change);
}

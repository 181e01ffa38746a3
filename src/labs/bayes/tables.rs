//! The Bayes lab's tables, and linear Bayes worked out.

use std::rc::Rc;

use super::evidence::Evidence;
use super::inference::Inference;
use super::methods::{EXACT, LINEAR};
use super::models::ModelParameter;
use super::posterior::Posterior;
use super::summary::Fit;
use crate::estimators::bayes::linear::{LinearBayes, PriorMoments};
use crate::estimators::bayes::model::StandardModel;
use crate::figure::Style;
use crate::fitting::answers::{BETWEEN, range_name};
use crate::msg;
use crate::report::{Report, SeriesId, Table, TableCell, TableColumn, Working};
use crate::setting::{Measure, Parameter, Statistic};
use crate::stats::interval::Interval;
use crate::stats::sample::MeanAndSd;
use crate::text::{Arg, Message, rounded};

pub fn estimates(posterior: &Posterior, fits: &[Fit], report: &mut Report) {
    let Inference { cx, evidence, available, truth, .. } = posterior.inference;
    let parameters = posterior.inference.parameters();
    let asked = cx.get(&BETWEEN);
    let mut table = Table::new("estimates");
    if !Rc::ptr_eq(evidence, available) && cx.split_from.is_none() {
        let used = evidence.weights.observations().total() as u64;
        table.title = if used == 0 { msg!("table.estimates.prior") } else { msg!("table.estimates.first", used) };
    }
    let column = |heading: Message| TableColumn::headed(heading.in_words_of(cx.settings.wording()));
    let estimate_of = |parameter: Parameter| column(msg!(format!("column.{parameter}")));
    for fit in fits {
        let mut row = table.add_estimator(Style::estimate(fit.pen), fit.series.name());
        for (place, &ModelParameter { id: parameter, .. }) in parameters.iter().enumerate() {
            let MeanAndSd { mean, sd } = fit.estimate[place];
            let interval = fit.interval(posterior, place);
            report.record(&fit.series, parameter, mean);
            report.record(&fit.series, Measure::Of(parameter, Statistic::Sd), sd);
            report.record_interval(&fit.series, parameter, interval);
            row.set(estimate_of(parameter), TableCell::measured(mean, sd));
            row.set(column(msg!(format!("column.{parameter}.sd"))), TableCell::number(sd));
            row.set(
                TableColumn::interval(posterior.level()).about(parameter),
                TableCell::interval(interval, interval.width()),
            );
        }
        if let Some(range) = asked {
            let probability = fit.probability(posterior, range);
            report.record(&fit.series, Parameter::Probability, probability);
            row.set(column(range_name(range, "μ", 1e-3 * cx.all_rows().sd)), TableCell::number(probability));
        }
        let tuning = fit.run.as_ref().and_then(|run| run.tuning.as_ref());
        row.set(TableColumn::of(Statistic::Accepted), tuning.and_then(|tuning| TableCell::number(tuning.accepted)));
        report.record(&fit.series, Statistic::Distance, fit.distance);
        row.set(TableColumn::of(Statistic::Distance), TableCell::number(fit.distance));
    }
    if let Some(truth) = truth {
        let mut row = table.add_truth();
        for (parameter, &value) in parameters.iter().zip(truth) {
            row.set(estimate_of(parameter.id), TableCell::number(value));
        }
    }
    report.add_table(table);
}

pub fn next_value(posterior: &Posterior, mean: f64, interval: Interval, report: &mut Report) {
    let series = SeriesId::of(&EXACT);
    report.record(&series, Parameter::Next, mean);
    report.record_interval(&series, Parameter::Next, interval);
    let mut table = Table::new("next");
    table
        .add_estimator(Style::estimate(EXACT.pen), series.name())
        .set(TableColumn::named("mean"), TableCell::measured(mean, interval.width()))
        .set(TableColumn::interval(posterior.level()), TableCell::interval(interval, interval.width()));
    report.add_table(table);
}

/// The numbers of θ̂ = T − W(W + C)⁻¹(T − Eθ), with digits enough for their differences to show.
pub fn working(model: StandardModel, evidence: &Evidence, prior: &PriorMoments) -> Working {
    let linear = LinearBayes::new(model, evidence.sample.as_ref(), prior);
    let weights = prior.shrinkage(model, evidence.size()).transpose();
    let of_mu = |number: f64| Arg::Measured(number, linear.estimate.mu_sd);
    if !model.has_scale() {
        let numbers = vec![
            of_mu(prior.mean.x),
            rounded(1.0 - weights.m11, 4).into(),
            of_mu(linear.statistic.x),
            of_mu(linear.theta.x),
        ];
        return Working::new("credibility-working", "shrinkage", LINEAR.pen, numbers);
    }
    let square_step = 2.0 * linear.estimate.sigma * linear.estimate.sigma_sd;
    let pair = |vector: nalgebra::Vector2<f64>| [of_mu(vector.x), Arg::Measured(vector.y, square_step)];
    let mut numbers = pair(linear.statistic).to_vec();
    numbers.extend(weights.iter().map(|&weight| Arg::from(rounded(weight, 3))));
    numbers.extend(pair(prior.mean));
    numbers.extend(pair(linear.theta));
    Working::new("linear-working", "shrinkage", LINEAR.pen, numbers)
}

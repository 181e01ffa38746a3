//! The Bayes lab's tables, and linear Bayes worked out.

use std::rc::Rc;

use super::inference::Inference;
use super::methods::EXACT;
use super::summary::{Belief, Fit, part};
use crate::estimators::bayes::linear::{LinearBayes, PriorMoments};
use crate::figure::Pen;
use crate::fitting::answers::{BETWEEN, range_name};
use crate::msg;
use crate::report::{Report, SeriesId, Table, Working};
use crate::setting::{Measure, Parameter, Statistic};
use crate::stats::interval::Interval;
use crate::stats::sample::MeanAndSd;
use crate::text::{Arg, rounded};

pub fn estimates(belief: &Belief, fits: &[Fit], report: &mut Report) {
    let Inference { cx, evidence, available, truth, .. } = belief.inference;
    let parameters = belief.inference.parameters();
    let asked = cx.get(&BETWEEN);
    let mut table = Table::new("estimates", &["estimator"]);
    if !Rc::ptr_eq(evidence, available) && cx.split_from.is_none() {
        table.title = msg!("table.estimates.first", evidence.weights.observations().total() as u64);
    }
    for parameter in parameters {
        let [estimate, sd] = ["", ".sd"].map(|part| msg!(format!("column.{parameter}{part}")));
        table.header.extend([estimate, sd, msg!("column.interval", 100.0 * belief.level())]);
    }
    table.header.extend(asked.map(|range| range_name(range, "μ", 1e-3 * cx.all_rows().sd)));
    table.header.extend([msg!("column.accepted"), msg!("column.distance")]);
    for fit in fits {
        let mut cells = Vec::new();
        for &parameter in parameters {
            let MeanAndSd { mean, sd } = part(fit.estimate, parameter);
            let interval = fit.interval(belief, parameter);
            report.record(&fit.series, parameter, mean);
            report.record(&fit.series, Measure::Of(parameter, Statistic::Sd), sd);
            report.record_interval(&fit.series, parameter, interval);
            cells.extend([Arg::Measured(mean, sd), sd.into(), Table::interval(interval, interval.width())]);
        }
        if let Some(probability) = asked.map(|range| fit.probability(belief, range)) {
            report.record(&fit.series, Parameter::Probability, probability);
            cells.push(probability.into());
        }
        let proposals = fit.run.as_ref().and_then(|run| run.proposals.as_ref());
        if let Some(proposals) = proposals {
            report.record(&fit.series, Statistic::Accepted, proposals.accepted);
            report.record(&fit.series, "step", proposals.step);
        }
        report.record(&fit.series, Statistic::Distance, fit.distance);
        cells.extend([proposals.map_or(f64::NAN, |proposals| proposals.accepted), fit.distance].map(Arg::from));
        table.add(fit.pen, fit.series.name(), cells);
    }
    if let Some(truth) = *truth {
        let cells = parameters.iter().flat_map(|&parameter| [part(truth, parameter).mean, f64::NAN, f64::NAN]);
        let cells = cells.chain(std::iter::repeat(f64::NAN)).take(table.header.len() - 1);
        table.add(Pen::TRUTH, msg!("series.truth"), cells.map(Arg::from));
    }
    report.tables.push(table.compact());
}

/// The mean of one more value is that of μ.
pub fn next_value(belief: &Belief, interval: Interval, report: &mut Report) {
    let series = SeriesId::of(&EXACT);
    report.record(&series, Parameter::Next, belief.estimate.mu);
    report.record_interval(&series, Parameter::Next, interval);
    let mut table = Table::new("next", &["estimator", "mean"]);
    table.header.push(msg!("column.interval", 100.0 * belief.level()));
    table.add(
        EXACT.pen,
        series.name(),
        [Arg::Measured(belief.estimate.mu, interval.width()), Table::interval(interval, interval.width())],
    );
    report.tables.push(table);
}

/// The numbers of θ̂ = T − W(W + C)⁻¹(T − Eθ), with digits enough for their differences to show.
pub fn working(Inference { model, evidence, .. }: &Inference, prior: &PriorMoments) -> Working {
    let linear = LinearBayes::new(*model, evidence.sample.as_ref(), prior);
    let weights = prior.shrinkage(*model, evidence.size()).transpose();
    let of_mu = |number: f64| Arg::Measured(number, linear.estimate.mu_sd);
    if !model.has_scale() {
        let numbers = vec![
            of_mu(prior.mean.x),
            rounded(1.0 - weights.m11, 4).into(),
            of_mu(linear.statistic.x),
            of_mu(linear.theta.x),
        ];
        return Working { name: "credibility-working".to_owned(), numbers };
    }
    let square_step = 2.0 * linear.estimate.sigma * linear.estimate.sigma_sd;
    let pair = |vector: nalgebra::Vector2<f64>| [of_mu(vector.x), Arg::Measured(vector.y, square_step)];
    let mut numbers = pair(linear.statistic).to_vec();
    numbers.extend(weights.iter().map(|&weight| Arg::from(rounded(weight, 3))));
    numbers.extend(pair(prior.mean));
    numbers.extend(pair(linear.theta));
    Working { name: "linear-working".to_owned(), numbers }
}

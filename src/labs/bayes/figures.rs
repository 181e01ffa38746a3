//! The Bayes lab's smaller figures.

use super::inference::Inference;
use super::marginal::POSTERIOR;
use super::methods::LINEAR;
use super::posterior::Posterior;
use super::summary::Fit;
use crate::data::keys::SIZE;
use crate::estimators::bayes::linear::PriorMoments;
use crate::estimators::bayes::model::StandardModel;
use crate::estimators::bayes::predictive::Predictive;
use crate::figure::{Dash, Figure, Mark, Pen, Shape, Style, Tile};
use crate::msg;
use crate::plots::answers::shading;
use crate::plots::density::fit_with_truth;
use crate::setting::DataKind;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::{linspace, logspace};
use crate::stats::order::sorted;
use crate::stats::sample::{Sample, means_of};

/// `figure` has the histogram.
pub fn fitted_densities(mut figure: Figure, inference: &Inference, fits: &[Fit]) -> Figure {
    let data = &inference.cx.data;
    let even = figure.x.range.points(120);
    if inference.model.standard() != Some(StandardModel::Normal) {
        let normal = Law::Normal { mean: data.mean, sd: data.sd };
        figure.add(Mark::function(&even, |x| normal.pdf(x), Style::GUIDE).named(msg!("series.normal")));
    }
    for fit in fits.iter().filter(|fit| fit.estimate[1..].iter().all(|part| part.mean.is_normal())) {
        let law = inference.model.law(&means_of(&fit.estimate));
        let grid = sorted(&[&even[..], &[fit.estimate[0].mean]].concat());
        figure.add(Mark::function(&grid, |x| law.pdf(x), Style::estimate(fit.pen.width(1.8))).named(fit.series.name()));
    }
    fit_with_truth(&mut figure, data.law(), 0);
    figure
}

/// Draws the predictive density of a measurement. `figure` has the histogram already.
pub fn next_value(mut figure: Figure, posterior: &Posterior, predictive: &Predictive, interval: Interval) -> Figure {
    figure.x.range = figure.x.range.including(interval.padded(0.15).low).including(interval.padded(0.15).high);
    "next.x".clone_into(&mut figure.x.name);
    let grid = sorted(&[figure.x.range.points(50), interval.points(61)].concat());
    let density: Vec<f64> = grid.iter().map(|&x| predictive.pdf(x)).collect();
    let shaded = shading(interval, &grid, &density, POSTERIOR);
    figure.add(shaded.with_opacity(0.2).named(msg!("column.interval", 100.0 * posterior.level())));
    figure.add(Mark::line(&grid, &density, Style::estimate(POSTERIOR)).named(msg!("series.next")));
    figure.fitted()
}

/// The chance of each count, over its share of the data. Large counts are taken several at a time.
pub fn next_count(blank: Figure, posterior: &Posterior, predictive: &Predictive) -> Figure {
    const MOST_BARS: f64 = 50.0;
    let Inference { cx, evidence, model, .. } = posterior.inference;
    let has_answers = model.description().data_kind == DataKind::Answers;
    let mut range = if has_answers { Interval::UNIT } else { predictive.interval(0.99) };
    if let Some(sample) = &evidence.sample {
        range = range.including(sample.quantile(0.01).floor()).including(sample.quantile(0.99).ceil());
    }
    let width = ((range.width() + 1.0) / MOST_BARS).ceil();
    let firsts: Vec<f64> = (0..=(range.width() / width) as usize).map(|bar| range.low + bar as f64 * width).collect();
    let middles: Vec<f64> = firsts.iter().map(|first| first + (width - 1.0) / 2.0).collect();
    let mut figure = blank.labelled(cx.data.label(), msg!("axis.chance")).counted().over(range.widened(0.7 * width));
    // The next value is of one trial or one unit of exposure, which such rows are not.
    if let Some(sample) = evidence.sample.as_ref().filter(|_| cx.data.frame.exposure.is_none()) {
        let bar = |&middle: &f64| {
            let share = sample.count_inside(Interval::around(middle, width / 2.0)) / sample.size() / width;
            Tile { x: Interval::around(middle, 0.4 * width), y: Interval::new(0.0, share) }
        };
        figure.add(
            Mark::new(Shape::Tiles(middles.iter().map(bar).collect()), Style::backdrop(Pen::MUTED.opacity(0.3)))
                .named(msg!("series.data")),
        );
    }
    let chances: Vec<f64> = middles.iter().map(|&middle| predictive.pdf(middle)).collect();
    let stems: Vec<Interval> = chances.iter().map(|&chance| Interval::new(0.0, chance)).collect();
    figure.add(Mark::whiskers(&middles, &stems, Style::estimate(POSTERIOR.width(1.5))));
    figure.add(Mark::points(&middles, &chances, Style::estimate(POSTERIOR.width(3.5))).named(msg!("series.next")));
    if has_answers {
        figure.x.range = Interval::new(-0.95, 1.95);
    }
    figure.fitted()
}

/// The weight of the prior mean in linear Bayes, against the sample size.
pub fn shrinkage(blank: Figure, model: StandardModel, inference: &Inference, prior: &PriorMoments) -> Figure {
    let n = inference.evidence.size();
    let view = Interval::new(2.0, 2000f64.max(2.0 * n));
    let sizes = logspace(view.low, view.high, 60);
    let weights = |n: f64| prior.shrinkage(model, n);
    let mut figure = blank.labelled(SIZE.name(), msg!("axis.prior-weight")).logarithmic(true, false).over(view);
    figure.y.range = Interval::new(0.0, 1.03);
    figure.add(
        Mark::function(&sizes, |n| weights(n).m11, Style::estimate(LINEAR.pen.dash(Dash::Solid)))
            .named(inference.parameters()[0].name()),
    );
    if model.has_scale() {
        figure.add(
            Mark::function(&sizes, |n| weights(n).m22, Style::estimate(LINEAR.pen.dash(Dash::Short)))
                .named(msg!("parameter.sigma2")),
        );
    }
    figure.add(Mark::vertical(n, Style::guide(Pen::STRONG.width(1.2))).named(msg!("series.this-sample")));
    figure.dragging(SIZE.key)
}

pub fn quantiles(blank: Figure, inference: &Inference, sample: &Sample, p: f64) -> Figure {
    let law = inference.model.law(&means_of(&inference.evidence.mle));
    let ranks: Vec<f64> =
        linspace(0.0, sample.size() - 1.0, sample.size().min(300.0) as usize).into_iter().map(f64::round).collect();
    let expected: Vec<f64> = ranks.iter().map(|rank| law.quantile((rank + 0.5) / sample.size().round())).collect();
    let observed: Vec<f64> = ranks.iter().map(|&rank| sample.at(rank)).collect();
    let ends = [expected[0], expected[expected.len() - 1]];
    let mut figure = blank.labelled(msg!("axis.fitted-quantile"), inference.cx.data.label()).of(p);
    figure.add(Mark::line(&ends, &ends, Style::GUIDE));
    figure.add(
        Mark::points(&expected, &observed, Style::data(Pen::STRONG.width(2.6).opacity(0.7))).named(msg!("series.data")),
    );
    figure.fitted()
}

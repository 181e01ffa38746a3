//! The Laplace lab's smaller figures.

use std::f64::consts::PI;

use super::inference::Inference;
use super::marginal::POSTERIOR;
use super::methods::{LINEAR, Posteriors};
use super::summary::Summary;
use crate::data::keys::SIZE;
use crate::estimators::laplace::exact::Exact;
use crate::estimators::laplace::linear::PriorMoments;
use crate::figure::{Dash, Figure, Ink, Mark, Pen, Shape};
use crate::fitting::Context;
use crate::msg;
use crate::plots::density::fit_with_truth;
use crate::stats::chain::Chain;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::{bisect, extent, linspace, logspace, thin};
use crate::stats::sample::sorted;

const WALKED_ITERATIONS: usize = 100;

/// With the data along the bottom, if they are few enough to edit.
pub fn with_rug(mut figure: Figure, cx: &Context) -> Figure {
    if cx.data.is_editable() {
        figure.editable = Some(figure.marks.len());
        figure.add(Mark::new(Shape::Rug(cx.data.values().to_vec()), Pen::STRONG.opacity(0.7)));
    }
    figure
}

pub fn fitted_densities(mut figure: Figure, summary: &Summary) -> Figure {
    let data = &summary.posteriors.inference.cx.data;
    let even = figure.x.range.points(120);
    let normal = Law::Normal { mean: data.mean, sd: data.sd };
    figure.add(Mark::function(&even, |x| normal.pdf(x), Pen::GUIDE).named(msg!("series.normal")));
    for fit in summary.fits.iter().filter(|fit| fit.estimate.sigma > 0.0) {
        let law = Law::laplace(fit.estimate.mu, fit.estimate.sigma);
        let grid = sorted(&[&even[..], &[fit.estimate.mu]].concat());
        figure.add(Mark::function(&grid, |x| law.pdf(x), fit.pen.width(1.8)).named(fit.series.name()));
    }
    fit_with_truth(&mut figure, data.law(), 0);
    figure
}

/// The joint posterior of μ and log σ, with the draws and the first chain's walk on top.
pub fn contours(blank: Figure, posteriors: &Posteriors) -> Figure {
    let mut figure = blank.labelled(msg!("parameter.mu"), msg!("axis.log-sigma"));
    for (share, dash) in [(0.1, Dash::Solid), (0.01, Dash::Short), (0.001, Dash::Dotted)] {
        if let Some(line) = contour(posteriors, share, POSTERIOR.dash(dash).width(1.8)) {
            figure.add(line.named(msg!("series.contour", 100.0 * share)));
        }
    }
    figure.fit();
    if let [mu, sigma] = &posteriors.traces[..] {
        let log_sigma: Vec<f64> = thin(&sigma.draws.pooled(), 500).iter().map(|sigma| sigma.ln()).collect();
        let draws = Mark::points(&thin(&mu.draws.pooled(), 500), &log_sigma, mu.pen.width(1.6).opacity(0.4));
        figure.marks.insert(0, draws.named(msg!("series.draws")));
        figure.add(walk(posteriors));
    }
    figure
}

/// The values of t = log(σ / σ̂) at which the log posterior passes `level` for some μ.
fn heights_above(exact: &Exact, level: f64) -> Option<Interval> {
    let is_above = |t: f64| exact.posterior.profile(t) >= level;
    let scan = exact.window.points(150);
    let step = scan[1] - scan[0];
    let rough = extent(scan.into_iter().filter(|&t| is_above(t)))?;
    let refined = |t: f64, step: f64| bisect(t, t + step, 12, is_above) - step / 4096.0;
    Some(Interval::new(refined(rough.low, -step), refined(rough.high, step)))
}

/// Where the posterior is this share of its peak.
fn contour(Posteriors { inference, exact, .. }: &Posteriors, share: f64, pen: Pen) -> Option<Mark> {
    let mle = inference.deviations.mle;
    let level = exact.log_peak + share.ln();
    let heights = heights_above(exact, level)?;
    // Rows crowd towards the top and bottom, where the contour turns.
    let rows: Vec<f64> =
        linspace(0.0, PI, 41).iter().map(|angle| heights.low + heights.width() * (1.0 - angle.cos()) / 2.0).collect();
    let spans: Vec<Interval> =
        rows.iter().map(|&t| exact.posterior.locations_above(level, t).unwrap_or(Interval::UNDEFINED)).collect();
    // Up the left side, down the right, and back to the start.
    let z = spans.iter().map(|span| span.low).chain(spans.iter().rev().map(|span| span.high)).chain([spans[0].low]);
    let t = rows.iter().chain(rows.iter().rev()).chain([&rows[0]]);
    let x: Vec<f64> = z.map(|z| mle.mu + mle.sigma * z).collect();
    let y: Vec<f64> = t.map(|t| t + mle.sigma.ln()).collect();
    Some(Mark::line(&x, &y, pen))
}

/// The first chain, with a corner for each half of an iteration.
fn walk(Posteriors { inference, exact, .. }: &Posteriors) -> Mark {
    let mut chain = inference.start_chain(exact.posterior, 0);
    let mut x = Vec::new();
    let mut y = Vec::new();
    let mut state = [0.0; 2];
    for half_step in 0..=2 * WALKED_ITERATIONS {
        chain.read(&mut state);
        x.push(state[0]);
        y.push(state[1].ln());
        if half_step % 2 == 0 { chain.update_location() } else { chain.update_scale() }
    }
    Mark::new(Shape::Walk { x, y }, Pen::new(Ink::Alert).width(2.0))
}

/// The weight of the prior mean in linear Bayes, against the sample size.
pub fn shrinkage(blank: Figure, inference: &Inference, prior: &PriorMoments) -> Figure {
    let n = inference.deviations.size();
    let view = Interval::new(2.0, 2000f64.max(2.0 * n));
    let sizes = logspace(view.low, view.high, 60);
    let mut figure = blank.labelled(SIZE.name(), msg!("axis.prior-weight")).logarithmic(true, false).over(view);
    figure.y.range = Interval::new(0.0, 1.03);
    figure.add(
        Mark::function(&sizes, |n| prior.shrinkage(n).m11, LINEAR.pen.dash(Dash::Solid)).named(msg!("parameter.mu")),
    );
    figure.add(
        Mark::function(&sizes, |n| prior.shrinkage(n).m22, LINEAR.pen.dash(Dash::Short))
            .named(msg!("parameter.sigma2")),
    );
    figure.add(Mark::vertical(n, Pen::STRONG.width(1.2)).named(msg!("series.this-sample")));
    figure.dragging(SIZE.key)
}

pub fn quantiles(blank: Figure, inference: &Inference, p: f64) -> Figure {
    let sample = inference.data.sample();
    let mle = inference.deviations.mle;
    let law = Law::laplace(mle.mu, mle.sigma);
    let ranks: Vec<f64> =
        linspace(0.0, sample.size() - 1.0, sample.size().min(300.0) as usize).into_iter().map(f64::round).collect();
    let expected: Vec<f64> = ranks.iter().map(|rank| law.quantile((rank + 0.5) / sample.size().round())).collect();
    let observed: Vec<f64> = ranks.iter().map(|&rank| sample.at(rank)).collect();
    let ends = [expected[0], expected[expected.len() - 1]];
    let mut figure = blank.labelled(msg!("axis.fitted-quantile"), inference.data.label()).of(p);
    figure.add(Mark::line(&ends, &ends, Pen::GUIDE));
    figure.add(Mark::points(&expected, &observed, Pen::STRONG.width(2.6).opacity(0.7)).named(msg!("series.data")));
    figure.fitted()
}

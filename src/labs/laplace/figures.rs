//! The Laplace lab's figures.

use std::f64::consts::PI;

use super::{Fit, Problem, methods, true_parameters};
use crate::data::edit::MOST_POINTS;
use crate::estimators::laplace::Estimate;
use crate::estimators::laplace::linear::PriorMoments;
use crate::figure::{Dash, Figure, Ink, Mark, Pen, Shape, Size};
use crate::labs::{Estimator, Report, pictures};
use crate::msg;
use crate::stats::chain::Chain;
use crate::stats::law::Law;
use crate::stats::numeric::{area, extent, linspace, logspace, thin};
use crate::stats::sample::sorted;

type Estimates = [(&'static Estimator, Estimate)];

const PRIOR: Pen = Pen::new(Ink::Muted).width(2.0);
const POSTERIOR: Pen = methods::EXACT.estimator.pen.dash(Dash::Solid);

/// Prior, likelihood and posterior of μ, and of σ, with each estimate marked.
pub fn marginals(fit: &Fit, estimates: &Estimates) -> [Figure; 2] {
    let problem = fit.problem;
    let exact = fit.exact.estimate();
    let mle = problem.deviations.mle;
    let deviations = &problem.deviations;
    let parts = |estimate: Estimate| [(estimate.mu, estimate.mu_sd), (estimate.sigma, estimate.sigma_sd)];
    [0, 1].map(|index| {
        let (name, prior) = [("mu", &problem.priors.mu), ("sigma", &problem.priors.sigma)][index];
        let posterior = |x: f64| if index == 0 { fit.exact.location_density(x) } else { fit.exact.scale_density(x) };
        // The likelihood at the other parameter's best value, over its maximum.
        let likelihood = |x: f64| match index {
            0 => (deviations.total((x - mle.mu) / mle.sigma) / deviations.size()).powf(-deviations.size()),
            _ => (deviations.size() * ((mle.sigma / x).ln() - mle.sigma / x + 1.0)).exp(),
        };
        let floor = if index == 0 { f64::NEG_INFINITY } else { 1e-3 * mle.sigma.min(exact.sigma) };
        let around = |(centre, sd): (f64, f64), reach: f64| {
            (
                (centre - reach * sd.min(3.0 * mle.sigma.max(exact.sigma))).max(floor),
                centre + reach * sd.min(3.0 * mle.sigma.max(exact.sigma)),
            )
        };
        let truth = true_parameters(&problem.cx.data).map(|truth| truth[index]);
        let marked = estimates.iter().map(|(_, estimate)| parts(*estimate)[index].0).chain(truth);
        let ends =
            [around(parts(exact)[index], 4.0), around(parts(mle)[index], 3.5)].into_iter().flat_map(<[f64; 2]>::from);
        let (low, high) = extent(ends.chain(marked)).unwrap_or_default();
        // As much of the prior as can be shown without shrinking the rest to a spike.
        let prior_range = prior.central(0.01);
        let room = 0.6 * (high - low);
        let is_vague = prior_range.0 < low - room && prior_range.1 > high + room;
        let room = if is_vague { 0.0 } else { room };
        let low = prior_range.0.clamp(low - room, low);
        let high = prior_range.1.clamp(high, high + room);
        let view = ((low - 0.05 * (high - low)).max(floor), high + 0.05 * (high - low));

        // Wider than the view, which holds still during a drag, and fine wherever a curve has its peak or its edge.
        let wide = (view.0 - (view.1 - view.0), view.1 + (view.1 - view.0));
        let stretches = [
            (wide, 40),
            (view, 70),
            (around(parts(exact)[index], 5.0), 90),
            (around(parts(mle)[index], 5.0), 60),
            (prior.central(0.001), 40),
        ];
        let nudge = 1e-9 * (view.1 - view.0);
        let edges = <[f64; 2]>::from(prior.support()).into_iter().flat_map(|edge| [edge - nudge, edge + nudge]);
        let points = stretches
            .into_iter()
            .flat_map(|((from, to), count)| linspace(from, to, count))
            .chain(edges)
            .chain([parts(mle)[index].0]);
        let grid = sorted(&points.filter(|x| (wide.0.max(floor)..=wide.1).contains(x)).collect::<Vec<_>>());
        let heights = |f: &dyn Fn(f64) -> f64| grid.iter().map(|&x| f(x)).collect::<Vec<_>>();
        let prior_heights = heights(&|x| prior.pdf(x));
        let posterior_heights = heights(&posterior);
        let mut likelihoods = heights(&likelihood);
        let total = area(&grid, &likelihoods);
        likelihoods.iter_mut().for_each(|height| *height /= total);

        let label = msg!(format!("parameter.{name}"));
        let size = [Size::Main, Size::Beneath][index];
        let mut figure = Figure::new(&format!("marginal:{name}"), label.clone(), msg!("axis.derivative.0"))
            .of(label)
            .sized(size)
            .over(view);
        let filled = |heights: &[f64], pen: Pen| Mark::band(&grid, vec![0.0; grid.len()], heights.to_vec(), pen);
        figure.add(filled(&prior_heights, PRIOR).named(msg!("series.prior")));
        figure.add(Mark::line(&grid, &prior_heights, PRIOR));
        figure.add(Mark::line(&grid, &likelihoods, Pen::STRONG.dash(Dash::Dotted)).named(msg!("series.likelihood")));
        figure.add(filled(&posterior_heights, POSTERIOR).named(msg!("series.posterior")));
        figure.add(Mark::line(&grid, &posterior_heights, POSTERIOR));
        figure.fit();
        figure.marks.extend(truth.map(|truth| Mark::vertical(truth, Pen::TRUTH).named(msg!("series.truth"))));
        for (estimator, estimate) in
            estimates.iter().filter(|(_, estimate)| parts(*estimate)[index].0.is_finite()).rev()
        {
            figure.add(Mark::vertical(parts(*estimate)[index].0, estimator.pen.width(2.2)).named(estimator.name()));
        }
        let values = problem.cx.data.values();
        if index == 0 && values.len() <= MOST_POINTS {
            figure.editable = Some(figure.marks.len());
            figure.add(Mark::new(Shape::Rug(values.to_vec()), Pen::STRONG.opacity(0.7)));
        }
        figure
    })
}

pub fn fitted_densities(problem: &Problem, estimates: &Estimates, report: &mut Report) -> Figure {
    let data = &problem.cx.data;
    let view = pictures::natural_view(data);
    let mut figure = pictures::density_figure(problem.cx, view, pictures::UNBOUNDED, report).sized(Size::Small);
    figure.title = msg!("figure.fitted");
    "fitted".clone_into(&mut figure.id);
    let normal = Law::Normal { mean: data.mean, sd: data.sd };
    figure.add(
        Mark::function(&linspace(view.0, view.1, 120), |x| normal.pdf(x), Pen::GUIDE).named(msg!("series.normal")),
    );
    for (estimator, estimate) in estimates.iter().filter(|(_, estimate)| estimate.sigma > 0.0) {
        let law = Law::laplace(estimate.mu, estimate.sigma);
        let grid = sorted(&[linspace(view.0, view.1, 120), vec![estimate.mu]].concat());
        figure.add(Mark::function(&grid, |x| law.pdf(x), estimator.pen.width(1.8)).named(estimator.name()));
    }
    pictures::fit_with_truth(&mut figure, data.law(), 0);
    figure
}

/// The joint posterior of μ and log σ, with the draws and the first chain's walk on top.
pub fn contours(fit: &Fit) -> Figure {
    let posterior = fit.exact.posterior;
    let mle = fit.problem.deviations.mle;
    let mut figure = Figure::new("contours", msg!("parameter.mu"), msg!("axis.log-sigma"));
    let scan = linspace(fit.exact.window.0, fit.exact.window.1, 150);
    for (share, dash) in [(0.1, Dash::Solid), (0.01, Dash::Short), (0.001, Dash::Dotted)] {
        let level = fit.exact.log_peak + f64::ln(share);
        let is_above = |t: f64| posterior.profile(t) >= level;
        let Some((first, last)) = extent(scan.iter().copied().filter(|&t| is_above(t))) else { continue };
        let step = scan[1] - scan[0];
        let [from, to] = [(first, -step), (last, step)]
            .map(|(t, step)| crate::stats::numeric::bisect(t, t + step, 12, is_above) - step / 4096.0);
        // Rows crowd towards the top and bottom, where the contour turns.
        let rows = linspace(0.0, PI, 41).into_iter().map(|angle| from + (to - from) * (1.0 - angle.cos()) / 2.0);
        let spans: Vec<(f64, (f64, f64))> =
            rows.map(|t| (t, posterior.locations_above(level, t).unwrap_or((f64::NAN, f64::NAN)))).collect();
        let outline = spans
            .iter()
            .map(|&(t, span)| (span.0, t))
            .chain(spans.iter().rev().map(|&(t, span)| (span.1, t)))
            .cycle()
            .take(2 * spans.len() + 1);
        let (x, y): (Vec<f64>, Vec<f64>) = outline.map(|(z, t)| (mle.mu + mle.sigma * z, t + mle.sigma.ln())).unzip();
        figure.add(Mark::line(&x, &y, POSTERIOR.dash(dash).width(1.8)).named(msg!("series.contour", 100.0 * share)));
    }
    figure.fit();
    if let [mu, sigma] = &fit.draws[..] {
        let gibbs = &methods::GIBBS.estimator;
        let log_sigma = thin(&sigma.pooled(), 500).iter().map(|sigma| sigma.ln()).collect::<Vec<_>>();
        figure.marks.insert(
            0,
            Mark::points(&thin(&mu.pooled(), 500), &log_sigma, gibbs.pen.width(1.6).opacity(0.4))
                .named(msg!("series.draws")),
        );
        let mut chain = fit.problem.start_chain(posterior, 0);
        let mut point = [0.0; 2];
        let corner = |half_step: usize| {
            chain.read(&mut point);
            if half_step.is_multiple_of(2) {
                chain.update_location()
            } else {
                chain.update_scale()
            }
            (point[0], point[1].ln())
        };
        let (x, y) = (0..=200).map(corner).unzip();
        figure.add(Mark::new(Shape::Walk { x, y }, Pen::new(Ink::Alert).width(2.0)));
    }
    figure
}

/// The weight of the prior mean in linear Bayes, against the sample size.
pub fn shrinkage(problem: &Problem, prior: &PriorMoments) -> Figure {
    let n = problem.deviations.size();
    let mut figure = Figure::new("shrinkage", msg!("setting.n"), msg!("axis.prior-weight"))
        .logarithmic(true, false)
        .over((2.0, 2000f64.max(2.0 * n)));
    figure.y.range = (0.0, 1.03);
    let sizes = logspace(figure.x.range.0, figure.x.range.1, 60);
    for (index, dash, name) in [(0, Dash::Solid, "parameter.mu"), (1, Dash::Short, "parameter.sigma2")] {
        figure.add(
            Mark::function(&sizes, |n| prior.shrinkage(n)[(index, index)], methods::LINEAR.estimator.pen.dash(dash))
                .named(msg!(name)),
        );
    }
    figure.add(Mark::vertical(n, Pen::STRONG.width(1.2)).named(msg!("series.this-sample")));
    if problem.cx.settings.is_generated() { figure.dragging("n") } else { figure }
}

pub fn quantiles(problem: &Problem, p: f64) -> Figure {
    let values = &problem.data.sample().sorted;
    let mle = problem.deviations.mle;
    let law = Law::laplace(mle.mu, mle.sigma);
    let ranks = linspace(0.0, (values.len() - 1) as f64, values.len().min(300));
    let expected: Vec<f64> =
        ranks.iter().map(|rank| law.quantile((rank.round() + 0.5) / values.len() as f64)).collect();
    let mut figure = Figure::new("quantiles", msg!("axis.fitted-quantile"), problem.data.label()).of(p);
    figure.add(Mark::line(
        &[expected[0], expected[expected.len() - 1]],
        &[expected[0], expected[expected.len() - 1]],
        Pen::GUIDE,
    ));
    figure.add(
        Mark::points(&expected, &thin(values, 300), Pen::STRONG.width(2.6).opacity(0.7)).named(msg!("series.data")),
    );
    figure.fitted()
}

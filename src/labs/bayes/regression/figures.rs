//! The prior and the posterior of each of a regression's parameters.

use super::fit::Fit;
use super::setup::Regression;
use crate::estimators::bayes::model::StandardModel;
use crate::estimators::bayes::regression::Posterior;
use crate::figure::{Figure, Mark, Shape, Style};
use crate::fitting::answers::BETWEEN;
use crate::labs::bayes::keys::LEVEL;
use crate::labs::bayes::marginal::{POSTERIOR, PRIOR};
use crate::msg;
use crate::plots::chains::density_of;
use crate::report::{Curve, GroupPosterior};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::extent;
use crate::stats::sample::{MeanAndSd, mean};

/// A kernel estimate of the draws, which are first drawn in by as much as the kernel spreads them.
pub fn density(draws: &[f64]) -> Option<Curve> {
    let (centre, factor) = (mean(draws), (1.06 * (draws.len() as f64).powf(-0.2)).hypot(1.0).recip());
    let narrowed: Vec<f64> = draws.iter().map(|draw| centre + factor * (draw - centre)).collect();
    density_of(&narrowed)
}

pub fn group_posterior(regression: &Regression, fit: &Fit) -> Option<GroupPosterior> {
    let covariates = regression.covariates();
    let place = covariates.slope_in_focus();
    let (parameter, name) = regression.parameters().swap_remove(place);
    Some(GroupPosterior {
        parameter,
        name: match regression.model {
            StandardModel::Bernoulli => msg!("parameter.in-log-odds", name),
            StandardModel::Poisson => msg!("parameter.in-log-rate", name),
            _ => name,
        },
        baseline: regression.terms.typical.clone(),
        stands_alone: covariates.has_one_slope_in_focus(),
        range: Interval::UNBOUNDED,
        next: Vec::new(),
        level: regression.cx.get(&LEVEL),
        density: density(fit.draws.get(place)?)?,
    })
}

fn prior_of(regression: &Regression, posterior: &Posterior, place: usize) -> Option<Law> {
    if place == regression.terms.coefficients() {
        return regression.sigma_prior().ok()?;
    }
    let MeanAndSd { mean, sd } = posterior.prior.marginals(posterior.likelihood)?[place];
    Some(Law::Normal { mean, sd })
}

pub fn marginal(blank: Figure, regression: &Regression, posterior: &Posterior, fits: &[Fit], place: usize) -> Figure {
    let (cx, leading) = (regression.cx, Fit::leading(fits));
    let name = regression.parameters().swap_remove(place).1;
    let truth = regression.truth().map(|truth| truth[place]);
    let ends = fits.iter().flat_map(|fit| fit.interval(place, 0.99).ends()).chain(truth);
    let view = extent(ends).unwrap_or_default().padded(0.2);
    let mut figure = blank.labelled(name.clone(), msg!("axis.derivative.0")).of(name).over(view);
    if let Some(Curve { x, y }) = leading.draws.get(place).and_then(|draws| density(draws)) {
        figure.add(Mark::area(&x, &y, Style::estimate(POSTERIOR)));
        figure.add(Mark::line(&x, &y, Style::estimate(POSTERIOR)).named(msg!("series.posterior")));
    }
    if let Some(prior) = prior_of(regression, posterior, place) {
        figure.add(Mark::function(&view.points(80), |x| prior.pdf(x), Style::prior(PRIOR)).named(msg!("series.prior")));
    }
    figure.fit();
    figure.marks.extend(truth.map(|truth| Mark::vertical(truth, Style::TRUTH).named(msg!("series.truth"))));
    // Groups have room for one row each.
    for fit in fits.iter().filter(|fit| cx.split_from.is_none() || fit.series == leading.series) {
        let shape = Shape::Estimate { x: fit.estimate[place].mean, interval: fit.interval(place, cx.get(&LEVEL)) };
        figure.add(Mark::new(shape, Style::estimate(fit.pen)).named_quietly(fit.series.name()));
    }
    let figure = figure.captioned(msg!("caption.marginal.coefficient")).roaming();
    if place == regression.covariates().slope_in_focus() { figure.dragging(BETWEEN.key) } else { figure }
}

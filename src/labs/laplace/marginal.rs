//! Prior, likelihood and posterior of one parameter, with each estimate marked.

use super::methods::EXACT;
use super::summary::{Summary, name, part};
use crate::estimators::laplace::Estimate;
use crate::figure::{Dash, Figure, Ink, Mark, Pen};
use crate::msg;
use crate::report::{Curve, Posterior};
use crate::setting::Parameter;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::{area, extent};
use crate::stats::sample::{MeanAndSd, sorted};

const PRIOR: Pen = Pen::new(Ink::Muted).width(2.0);
pub const POSTERIOR: Pen = EXACT.pen.dash(Dash::Solid);

type Density<'a> = Box<dyn Fn(f64) -> f64 + 'a>;

pub struct Marginal<'a> {
    summary: &'a Summary<'a>,
    parameter: Parameter,
    prior: Law,
    /// At the other parameter's best value, and over its maximum.
    likelihood: Density<'a>,
    posterior: Density<'a>,
    /// The values that can be drawn.
    limits: Interval,
    exact: Estimate,
    mle: Estimate,
}

impl<'a> Marginal<'a> {
    pub fn of_mu(summary: &'a Summary<'a>) -> Self {
        let inference = summary.posteriors.inference;
        let deviations = &inference.deviations;
        let mle = deviations.mle;
        let n = deviations.size();
        Self {
            summary,
            parameter: Parameter::Mu,
            prior: inference.priors.mu.law(),
            likelihood: Box::new(move |mu| (deviations.total((mu - mle.mu) / mle.sigma) / n).powf(-n)),
            posterior: Box::new(|mu| summary.posteriors.exact.location_density(mu)),
            limits: Interval::UNBOUNDED,
            exact: summary.posteriors.exact.estimate(),
            mle,
        }
    }

    pub fn of_sigma(summary: &'a Summary<'a>) -> Self {
        let inference = summary.posteriors.inference;
        let exact = summary.posteriors.exact.estimate();
        let mle = inference.deviations.mle;
        let n = inference.deviations.size();
        Self {
            summary,
            parameter: Parameter::Sigma,
            prior: inference.priors.sigma.law(),
            likelihood: Box::new(move |sigma| (n * ((mle.sigma / sigma).ln() - mle.sigma / sigma + 1.0)).exp()),
            posterior: Box::new(|sigma| summary.posteriors.exact.scale_density(sigma)),
            limits: Interval::new(1e-3 * mle.sigma.min(exact.sigma), f64::INFINITY),
            exact,
            mle,
        }
    }

    fn value(&self, estimate: Estimate) -> f64 {
        part(estimate, self.parameter).mean
    }

    fn truth(&self) -> Option<f64> {
        self.summary.posteriors.inference.truth.map(|truth| self.value(truth))
    }

    /// So many SDs to each side of an estimate. An SD that a heavy tail has blown up is cut down.
    fn around(&self, estimate: Estimate, sds: f64) -> Interval {
        let MeanAndSd { mean, sd } = part(estimate, self.parameter);
        Interval::around(mean, sds * sd.min(3.0 * self.mle.sigma.max(self.exact.sigma))).within(self.limits)
    }

    /// The posterior, the likelihood, every estimate, and as much of the prior as does not shrink those to a spike.
    fn view(&self) -> Interval {
        let mut shown = [self.around(self.exact, 4.0).ends(), self.around(self.mle, 3.5).ends()].concat();
        shown.extend(self.summary.fits.iter().map(|fit| self.value(fit.estimate)));
        shown.extend(self.truth());
        let needed = extent(shown).unwrap_or_default();
        let most = needed.padded(0.6);
        let prior = self.prior.central(0.01);
        let is_vague = prior.low < most.low && prior.high > most.high;
        let view = if is_vague { needed } else { needed.including(prior.low).including(prior.high).within(most) };
        view.padded(0.05).within(self.limits)
    }

    /// Wider than the view, which holds still during a drag, and fine wherever a curve has its peak or its edge.
    fn grid(&self, view: Interval) -> Vec<f64> {
        let wide = view.padded(1.0);
        let mut points = [
            wide.points(40),
            view.points(70),
            self.around(self.exact, 5.0).points(90),
            self.around(self.mle, 5.0).points(60),
            self.prior.central(0.001).points(40),
            vec![self.value(self.mle)],
        ]
        .concat();
        for edge in self.prior.support().ends() {
            points.extend(Interval::around(edge, 1e-9 * view.width()).ends());
        }
        points.retain(|&x| wide.within(self.limits).contains(x));
        sorted(&points)
    }

    pub fn posterior(&self) -> Posterior {
        let x = sorted(&[self.around(self.exact, 12.0).points(200), self.around(self.exact, 4.0).points(201)].concat());
        let y = x.iter().map(|&x| (self.posterior)(x)).collect();
        Posterior { parameter: self.parameter, name: name(self.parameter), density: Curve { x, y } }
    }

    pub fn draw(&self, blank: Figure) -> Figure {
        let view = self.view();
        let grid = self.grid(view);
        let heights = |density: &dyn Fn(f64) -> f64| grid.iter().map(|&x| density(x)).collect::<Vec<_>>();
        let prior = heights(&|x| self.prior.pdf(x));
        let posterior = heights(&self.posterior);
        let total = area(&grid, &heights(&self.likelihood));
        let likelihood = heights(&|x| (self.likelihood)(x) / total);

        let label = name(self.parameter);
        let mut figure = blank.labelled(label.clone(), msg!("axis.derivative.0")).of(label).over(view);
        figure.add(Mark::area(&grid, &prior, PRIOR));
        figure.add(Mark::line(&grid, &prior, PRIOR).named(msg!("series.prior")));
        figure.add(Mark::line(&grid, &likelihood, Pen::STRONG.dash(Dash::Dotted)).named(msg!("series.likelihood")));
        figure.add(Mark::area(&grid, &posterior, POSTERIOR).named(msg!("series.posterior")));
        figure.add(Mark::line(&grid, &posterior, POSTERIOR));
        figure.fit();
        if let Some(truth) = self.truth() {
            figure.add(Mark::vertical(truth, Pen::TRUTH).named(msg!("series.truth")));
        }
        for fit in self.summary.fits.iter().rev().filter(|fit| self.value(fit.estimate).is_finite()) {
            figure.add(Mark::vertical(self.value(fit.estimate), fit.pen.width(2.2)).named(fit.series.name()));
        }
        figure
    }
}

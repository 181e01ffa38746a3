//! Prior, likelihood and posterior of one parameter, over the estimates and their intervals.

use super::knobs;
use super::methods::EXACT;
use super::sampling::name;
use super::summary::{Belief, Fit, part};
use crate::estimators::bayes::marginal::Marginal;
use crate::estimators::bayes::model::Model;
use crate::figure::{Dash, Figure, Ink, Mark, Pen, Shape, Style};
use crate::fitting::answers::{BETWEEN, range_name};
use crate::msg;
use crate::plots::answers::shading;
use crate::report::{Curve, Posterior};
use crate::setting::Parameter;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::{area, extent, thin};
use crate::stats::order::sorted;
use crate::stats::sample::MeanAndSd;
use crate::text::rounded;

pub const PRIOR: Pen = Pen::new(Ink::Muted).width(2.0);
pub const POSTERIOR: Pen = EXACT.pen.dash(Dash::Solid);

pub struct Update<'a> {
    belief: &'a Belief<'a>,
    parameter: Parameter,
    prior: Law,
    posterior: &'a Marginal,
    /// The values that can be drawn.
    limits: Interval,
}

impl<'a> Update<'a> {
    pub fn new(belief: &'a Belief<'a>, parameter: Parameter) -> Option<Self> {
        let inference = belief.inference;
        let limits = inference.range(parameter);
        Some(Self {
            belief,
            parameter,
            prior: inference.prior(parameter),
            posterior: belief.marginal(parameter)?,
            limits,
        })
    }

    /// At the other parameter's best value, and over its maximum. NaN where the data do not give one.
    fn likelihood(&self, x: f64) -> f64 {
        let inference = self.belief.inference;
        let evidence = &inference.evidence;
        let mean = evidence.mle.mu;
        let log_ratio = |share: f64, own: f64| if share > 0.0 { share * (own / share).ln() } else { 0.0 };
        match &evidence.deviations {
            _ if mean.is_nan() || evidence.mle.sigma == 0.0 => f64::NAN,
            Some(deviations) if self.parameter == Parameter::Mu => deviations.location_likelihood(x),
            Some(deviations) => deviations.scale_likelihood(x),
            None if inference.model == Model::Poisson => (evidence.size() * (log_ratio(mean, x) + mean - x)).exp(),
            None => (evidence.size() * (log_ratio(mean, x) + log_ratio(1.0 - mean, 1.0 - x))).exp(),
        }
    }

    /// So many standard errors around the maximum likelihood estimate.
    fn plausible(&self, errors: f64) -> Option<Interval> {
        let inference = self.belief.inference;
        let mle = inference.evidence.mle;
        let MeanAndSd { mean, sd } = part(mle, self.parameter);
        let range = match self.parameter {
            Parameter::Mu => inference.model.plausible(mle, inference.evidence.size(), errors),
            _ => Interval::around(mean, errors * sd).within(self.limits),
        };
        mean.is_finite().then_some(range)
    }

    fn truth(&self) -> Option<f64> {
        self.belief.inference.truth.map(|truth| part(truth, self.parameter).mean)
    }

    /// Nearly all of the posterior, without following a heavy tail far out.
    pub fn bulk(&self) -> Interval {
        self.posterior.credible(0.9999).within(self.posterior.credible(0.8).padded(1.5))
    }

    /// The posterior, the likelihood, every estimate, and as much of the prior as does not shrink those to a spike.
    fn view(&self, fits: &[&Fit]) -> Interval {
        let mut shown = self.bulk().ends().to_vec();
        shown.extend(self.plausible(3.5).into_iter().flat_map(Interval::ends));
        shown.extend(fits.iter().filter(|fit| !fit.is_posterior()).map(|fit| part(fit.estimate, self.parameter).mean));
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
        let wide = view.padded(1.0).within(self.limits);
        let mut points =
            [wide.points(40), view.points(70), self.bulk().points(90), self.prior.central(0.001).points(40)].concat();
        points.extend(self.plausible(5.0).into_iter().flat_map(|range| range.points(61)));
        for edge in self.prior.support().ends() {
            points.extend(Interval::around(edge, 1e-9 * view.width()).ends());
        }
        // A density may have a pole at a limit.
        let inside = self.limits.widened(-2e-3 * self.bulk().width());
        points.retain(|&x| wide.contains(x));
        sorted(&points.into_iter().map(|x| inside.clamp(x)).collect::<Vec<_>>())
    }

    pub fn density(&self) -> Posterior {
        let x = thin(&self.posterior.points(), 401);
        let y = x.iter().map(|&x| self.posterior.pdf(x)).collect();
        Posterior {
            parameter: self.parameter,
            name: name(self.parameter),
            baseline: Vec::new(),
            level: self.belief.level(),
            density: Curve { x, y },
        }
    }

    pub fn draw(&self, blank: Figure, fits: &[Fit]) -> Figure {
        let cx = self.belief.inference.cx;
        let fits = self.estimates_to_show(fits);
        let view = self.view(&fits);
        let grid = self.grid(view);
        let heights = |density: &dyn Fn(f64) -> f64| grid.iter().map(|&x| density(x)).collect::<Vec<_>>();
        let prior = heights(&|x| self.prior.pdf(x));
        let posterior = heights(&|x| self.posterior.pdf(x));
        let likelihood = heights(&|x| self.likelihood(x));
        let total = area(&grid, &likelihood);

        let label = name(self.parameter);
        let mut figure = blank.labelled(label.clone(), msg!("axis.derivative.0")).of(label).over(view);
        figure.add(Mark::area(&grid, &prior, Style::backdrop(PRIOR)));
        figure.add(Mark::line(&grid, &prior, Style::prior(PRIOR)).named(msg!("series.prior")));
        if total > 0.0 {
            let scaled: Vec<f64> = likelihood.iter().map(|height| height / total).collect();
            figure.add(
                Mark::line(&grid, &scaled, Style::backdrop(Pen::STRONG.dash(Dash::Dotted)))
                    .named(msg!("series.likelihood")),
            );
        }
        figure.add(Mark::line(&grid, &posterior, Style::estimate(POSTERIOR)).named(msg!("series.posterior")));
        let level = self.belief.level();
        let credible = shading(self.posterior.credible(level), &grid, &posterior, POSTERIOR);
        figure.add(credible.with_opacity(0.2).named(msg!("series.credible", 100.0 * level)));
        figure.fit();
        figure.marks.extend(self.asked_range(&grid, &posterior));
        figure.marks.extend(self.truth().map(|truth| Mark::vertical(truth, Style::TRUTH).named(msg!("series.truth"))));
        for fit in fits {
            let shape = Shape::Estimate {
                x: part(fit.estimate, self.parameter).mean,
                interval: fit.interval(self.belief, self.parameter),
            };
            figure.add(Mark::new(shape, Style::estimate(fit.pen)).named_quietly(fit.series.name()));
        }
        figure.knobs = knobs::of_prior(self.belief.inference, self.parameter, &figure);
        if self.parameter == Parameter::Mu && cx.split_from.is_none() {
            self.add_rug(&mut figure);
        }
        if self.parameter == Parameter::Mu { figure.dragging(BETWEEN.key) } else { figure }
    }

    /// Groups have room for one row each, and it goes to a posterior.
    fn estimates_to_show<'f>(&self, fits: &'f [Fit]) -> Vec<&'f Fit> {
        let defined = fits.iter().filter(|fit| part(fit.estimate, self.parameter).mean.is_finite());
        match self.belief.inference.cx.split_from {
            Some(_) => defined.max_by_key(|fit| fit.is_posterior()).into_iter().collect(),
            None => defined.collect(),
        }
    }

    fn asked_range(&self, grid: &[f64], posterior: &[f64]) -> Option<Mark> {
        let cx = self.belief.inference.cx;
        let range = cx.get(&BETWEEN).filter(|_| self.parameter == Parameter::Mu)?;
        let question = range_name(range, "μ", self.belief.estimate.mu_sd / 10.0);
        let label = msg!("series.answer", question, rounded(self.posterior.probability(range), 3));
        Some(Mark { is_minor: cx.split_from.is_some(), ..shading(range, grid, posterior, Pen::series(4)).named(label) })
    }

    /// The measurements along the bottom, if they are few enough to edit.
    fn add_rug(&self, figure: &mut Figure) {
        let inference = self.belief.inference;
        let data = &inference.cx.data;
        if data.is_editable() && inference.model.has_scale() {
            figure.editable = (inference.evidence.values.len() == data.frame.rows()).then_some(figure.marks.len());
            figure.add(Mark::new(Shape::Rug(inference.evidence.values.clone()), Style::data(Pen::STRONG.opacity(0.7))));
        }
    }
}

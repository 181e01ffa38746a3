//! Prior, likelihood and posterior of one parameter, over the estimates and their intervals.

use super::inference::Inference;
use super::knobs;
use super::methods::EXACT;
use super::models::ModelParameter;
use super::posterior::Posterior;
use super::summary::Fit;
use crate::estimators::bayes::marginal::Marginal;
use crate::figure::{Dash, Figure, Ink, Mark, Pen, Shape, Style};
use crate::fitting::answers::{BETWEEN, range_name};
use crate::msg;
use crate::plots::answers::shading;
use crate::report::{Curve, GroupPosterior};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::{GOLDEN, area, extent, midpoints, thin};
use crate::stats::order::sorted;
use crate::stats::sample::MeanAndSd;
use crate::text::rounded;

pub const PRIOR: Pen = Pen::new(Ink::Muted).width(2.0);
pub const POSTERIOR: Pen = EXACT.pen.dash(Dash::Solid);

pub struct Update<'a, 'scene> {
    posterior: &'a Posterior<'scene>,
    /// The parameter's place among the model's parameters.
    place: usize,
    parameter: &'static ModelParameter,
    prior: &'a Law,
    marginal: &'a Marginal,
}

impl<'a, 'scene> Update<'a, 'scene> {
    pub fn new(posterior: &'a Posterior<'scene>, place: usize) -> Option<Self> {
        let inference = posterior.inference;
        let (parameter, prior) = (&inference.parameters()[place], &inference.priors.laws[place]);
        Some(Self { posterior, place, parameter, prior, marginal: posterior.marginal(place)? })
    }

    /// The likelihood as a share of its maximum, or NaN where the data do not give one.
    fn likelihood(&self, x: f64) -> f64 {
        let evidence = &self.posterior.inference.evidence;
        if evidence.sample.is_none() || evidence.lacks_spread {
            f64::NAN
        } else {
            evidence.likelihood.relative(self.place, x)
        }
    }

    /// The range within `errors` standard errors of the maximum likelihood estimate.
    fn plausible(&self, errors: f64) -> Option<Interval> {
        let Inference { model, evidence, .. } = self.posterior.inference;
        let MeanAndSd { mean, sd } = evidence.mle[self.place];
        let range = match self.place {
            0 => model.plausible(&evidence.mle, evidence.size(), errors),
            _ => Interval::around(mean, errors * sd).within(self.parameter.range),
        };
        mean.is_finite().then_some(range)
    }

    fn truth(&self) -> Option<f64> {
        Some(self.posterior.inference.truth.as_ref()?[self.place])
    }

    /// Nearly all of the posterior, without following a heavy tail far out.
    pub fn bulk(&self) -> Interval {
        self.marginal.credible(0.9999).within(self.marginal.credible(0.8).padded(1.5))
    }

    /// The posterior, the likelihood, every estimate, and as much of the prior as does not shrink those to a spike.
    fn view(&self, fits: &[&Fit]) -> Interval {
        let mut shown = self.bulk().ends().to_vec();
        shown.extend(self.plausible(3.5).into_iter().flat_map(Interval::ends));
        shown.extend(fits.iter().filter(|fit| !fit.is_posterior()).map(|fit| fit.estimate[self.place].mean));
        shown.extend(self.truth());
        let needed = extent(shown).unwrap_or_default();
        let most = needed.padded(0.6);
        let prior = self.prior.central(0.01);
        let is_vague = prior.low < most.low && prior.high > most.high;
        let view = if is_vague { needed } else { needed.including(prior.low).including(prior.high).within(most) };
        view.padded(0.05).within(self.parameter.range)
    }

    /// Wider than the view, which holds still during a drag, and fine wherever a curve has its peak or its edge.
    fn grid(&self, view: Interval) -> Vec<f64> {
        let wide = view.padded(1.0).within(self.parameter.range);
        let mut points =
            [wide.points(40), view.points(70), self.bulk().points(90), self.prior.central(0.001).points(40)].concat();
        points.extend(self.plausible(5.0).into_iter().flat_map(|range| range.points(61)));
        for edge in self.prior.support().ends() {
            points.extend(Interval::around(edge, 1e-9 * view.width()).ends());
        }
        // A density may have a pole at a limit.
        let inside = self.parameter.range.widened(-2e-3 * self.bulk().width());
        points.retain(|&x| wide.contains(x));
        sorted(&points.into_iter().map(|x| inside.clamp(x)).collect::<Vec<_>>())
    }

    /// Values of one more observation that lie evenly through its distribution.
    fn next_values(&self) -> Vec<f64> {
        const COUNT: usize = 1200;
        let laws = self.posterior.predictive().map_or(&[][..], |predictive| &predictive.laws);
        let value = |(turn, p): (usize, f64)| {
            Some(laws.get(((turn as f64 * GOLDEN).fract() * laws.len() as f64) as usize)?.quantile(p))
        };
        midpoints(0.0, 1.0, COUNT).into_iter().enumerate().filter_map(value).collect()
    }

    /// The next values take too long for a draft.
    pub fn density(&self, is_final: bool) -> GroupPosterior {
        let x = thin(&self.marginal.points(), 401);
        let y = x.iter().map(|&x| self.marginal.pdf(x)).collect();
        GroupPosterior {
            parameter: self.parameter.id,
            name: self.parameter.name(),
            baseline: Vec::new(),
            stands_alone: true,
            range: self.parameter.range,
            next: if is_final { self.next_values() } else { Vec::new() },
            level: self.posterior.level(),
            density: Curve { x, y },
        }
    }

    pub fn draw(&self, blank: Figure, fits: &[Fit]) -> Figure {
        let cx = self.posterior.inference.cx;
        let fits = self.estimates_to_show(fits);
        let view = self.view(&fits);
        let grid = self.grid(view);
        let heights = |density: &dyn Fn(f64) -> f64| grid.iter().map(|&x| density(x)).collect::<Vec<_>>();
        let prior = heights(&|x| self.prior.pdf(x));
        let posterior = heights(&|x| self.marginal.pdf(x));
        let likelihood = heights(&|x| self.likelihood(x));
        let total = area(&grid, &likelihood);

        let label = self.parameter.name();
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
        // Before any data the posterior is the prior, and a second name would only puzzle.
        let named = |mark: Mark, name| Mark {
            is_minor: self.posterior.inference.evidence.sample.is_none(),
            ..mark.named(name)
        };
        figure.add(named(Mark::line(&grid, &posterior, Style::estimate(POSTERIOR)), msg!("series.posterior")));
        let level = self.posterior.level();
        let credible = shading(self.marginal.credible(level), &grid, &posterior, POSTERIOR);
        figure.add(named(credible.with_opacity(0.2), msg!("series.credible", 100.0 * level)));
        figure.fit();
        if self.place == 0 {
            figure.marks.extend(self.asked_range(&grid, &posterior));
        }
        figure.marks.extend(self.truth().map(|truth| Mark::vertical(truth, Style::TRUTH).named(msg!("series.truth"))));
        for fit in fits {
            let shape = Shape::Estimate {
                x: fit.estimate[self.place].mean,
                interval: fit.interval(self.posterior, self.place),
            };
            figure.add(Mark::new(shape, Style::estimate(fit.pen)).named_quietly(fit.series.name()));
        }
        figure.knobs = knobs::of_prior(self.posterior.inference, self.place, &figure);
        if self.place == 0 && cx.split_from.is_none() {
            self.add_rug(&mut figure);
        }
        if self.place == 0 { figure.dragging(BETWEEN.key) } else { figure.captioned(msg!("caption.marginal.other")) }
    }

    /// Groups have room for one row each, and it goes to a posterior.
    fn estimates_to_show<'f>(&self, fits: &'f [Fit]) -> Vec<&'f Fit> {
        let defined = fits.iter().filter(|fit| fit.estimate[self.place].mean.is_finite());
        match self.posterior.inference.cx.split_from {
            Some(_) => defined.max_by_key(|fit| fit.is_posterior()).into_iter().collect(),
            None => defined.collect(),
        }
    }

    fn asked_range(&self, grid: &[f64], posterior: &[f64]) -> Option<Mark> {
        let cx = self.posterior.inference.cx;
        let range = cx.get(&BETWEEN)?;
        let question = range_name(range, "μ", self.posterior.estimate[0].sd / 10.0).in_words_of(cx.settings.wording());
        let label = msg!("series.answer", question, rounded(self.marginal.probability(range), 3));
        Some(Mark { is_minor: cx.split_from.is_some(), ..shading(range, grid, posterior, Pen::series(4)).named(label) })
    }

    /// The measurements along the bottom, if they are few enough to edit.
    fn add_rug(&self, figure: &mut Figure) {
        let inference = self.posterior.inference;
        let data = &inference.cx.data;
        if data.is_editable() && inference.is_continuous() {
            figure.editable = (inference.evidence.values.len() == data.frame.rows()).then_some(figure.marks.len());
            figure.add(Mark::new(Shape::Rug(inference.evidence.values.clone()), Style::data(Pen::STRONG.opacity(0.7))));
        }
    }
}

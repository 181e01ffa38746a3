//! The Laplace lab's priors: stated, scaled to the data, or bootstrapped from a part of them.

use std::rc::Rc;

use super::keys::{MU_PRIOR, MuPrior, PRIOR_FROM, PRIOR_PART, PRIOR_RESAMPLES, PRIOR_SIZE, SIGMA_PRIOR, SigmaPrior};
use crate::estimators::laplace::Estimate;
use crate::estimators::laplace::linear::PriorMoments;
use crate::estimators::laplace::simple::maximum_likelihood;
use crate::fitting::{Context, Dataset, Truth, laws};
use crate::setting::Settings;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::extent;
use crate::stats::random::{self, Purpose, Streams};
use crate::stats::sample::Sample;
use crate::stats::weights::WeightKind;
use crate::study::keys::{draws_truth, needs_stated_priors};
use crate::text::{Change, Message, Note, Outcome, digits_to_resolve, rounded};
use crate::{msg, note};

pub struct Priors {
    pub mu: MuPrior,
    pub sigma: SigmaPrior,
    /// `None` where σ has no fourth moment.
    pub moments: Option<PriorMoments>,
}

/// Linear Bayes shrinks towards Eσ², so it cannot use as vague a default as the posterior can.
pub const LINEAR_SHAPE: f64 = 5.0;
/// In units of the estimated σ.
pub const LINEAR_SCALE: f64 = 3.5;

/// The chosen law or, in a study that asks for it, a Laplace law drawn from the priors.
pub fn truth(settings: &Settings, streams: Streams) -> Outcome<Truth> {
    if !draws_truth(settings) {
        return laws::chosen_law(settings, streams);
    }
    let mu = settings.get(&MU_PRIOR).ok_or_else(needs_stated_priors)?;
    let sigma = settings.get(&SIGMA_PRIOR).ok_or_else(needs_stated_priors)?;
    let rng = &mut streams.stream(Purpose::Truth);
    Ok(Truth::of(Law::laplace(mu.law().draw(rng), sigma.law().draw(rng))))
}

impl Priors {
    pub fn stated(settings: &Settings, mle: Estimate) -> Self {
        let mu = settings.get(&MU_PRIOR).unwrap_or(MuPrior::Normal { mean: mle.mu, sd: 10.0 * mle.sigma });
        let given = settings.get(&SIGMA_PRIOR);
        let for_linear =
            given.unwrap_or(SigmaPrior::InverseGamma { shape: LINEAR_SHAPE, scale: LINEAR_SCALE * mle.sigma });
        let sigma = given.unwrap_or(SigmaPrior::InverseGamma { shape: 1.0, scale: mle.sigma });
        Self { mu, sigma, moments: PriorMoments::of_laws(&mu.law(), &for_linear.law()) }
    }

    /// A notice for the first prior that all but rules out what the data say.
    pub fn conflict(&self, mle: Estimate, n: f64) -> Option<Note> {
        let conflict = |name: Message, prior: Law, plausible: Interval| {
            let allowed = prior.central(0.0005);
            let notice = note!("prior-conflict", name, plausible.low, plausible.high, allowed.low, allowed.high);
            (plausible.within(allowed).width() < 0.0).then_some(notice)
        };
        let margin = 3.29 / n.sqrt();
        let mu = Interval::around(mle.mu, margin * mle.sigma);
        let sigma = Interval::new(mle.sigma * (-margin).exp(), mle.sigma * margin.exp());
        conflict(msg!("parameter.mu"), self.mu.law(), mu)
            .or_else(|| conflict(msg!("parameter.sigma"), self.sigma.law(), sigma))
    }
}

/// Priors worth as much as the data, so that dragging them visibly pulls the estimates.
pub fn tight(mle: Estimate, n: f64) -> [Change; 2] {
    let shape = n.clamp(5.0, 1e6);
    let mu = MuPrior::Normal { mean: rounded(mle.mu, digits_to_resolve(mle.mu, mle.mu_sd)), sd: rounded(mle.mu_sd, 3) };
    let sigma = SigmaPrior::InverseGamma { shape, scale: rounded((shape - 1.0) * mle.sigma, 3) };
    [MU_PRIOR.to(Some(mu)), SIGMA_PRIOR.to(Some(sigma))]
}

/// Priors from a random part of the data.
pub struct Bootstrap {
    /// How many values are set aside.
    pub part: usize,
    /// How many make a resample of them.
    pub size: usize,
}

impl Bootstrap {
    pub fn new(cx: &Context) -> Self {
        let part = cx.get(&PRIOR_PART).unwrap_or((cx.data.observations() / 2).clamp(3, 200) as usize);
        Self { part, size: cx.get(&PRIOR_SIZE).unwrap_or((3 * part / 4).clamp(2, 2000)) }
    }

    /// The data that are left to estimate from, and the priors.
    pub fn split(self, cx: &Context) -> Outcome<(Rc<Dataset>, Priors)> {
        let Self { part, size } = self;
        let Dataset { frame, weights, .. } = &*cx.data;
        if weights.kind() == Some(WeightKind::Survey) {
            return Err(note!("bad-setting.survey", msg!("series.bootstrapped-prior")).resetting(&PRIOR_FROM));
        } else if cx.data.observations() < part as u64 + 2 {
            return Err(note!("too-few-values.part", part, cx.data.observations()).beside(&PRIOR_PART));
        }
        let rng = &mut cx.streams.stream(Purpose::Prior);
        let mut counts: Vec<f64> = weights.iter().collect();
        let mut values = Vec::new();
        for row in weights.draw_distinct(part, rng) {
            counts[row] -= 1.0;
            values.push(frame.variable.values[row]);
        }
        let mut rest = frame.recounted(counts);
        rest.weight.take_if(|_| frame.weight.is_none());
        let mut rest = cx.data.with_frame(rest)?;
        rest.truth.clone_from(&cx.data.truth);
        let mut mus = Vec::new();
        let mut sigmas = Vec::new();
        for _ in 0..cx.get(&PRIOR_RESAMPLES) {
            let drawn: Vec<f64> = (0..size).map(|_| values[random::index(part, rng)]).collect();
            let estimate = maximum_likelihood(&Sample::new(&drawn));
            mus.push(estimate.mu);
            sigmas.push(estimate.sigma);
        }
        let range = |draws: &[f64]| {
            let range = extent(draws.iter().copied()).filter(|range| range.width() > 0.0);
            range.ok_or_else(|| note!("constant-data.part", part).beside(&PRIOR_PART))
        };
        let mu = range(&mus)?;
        let sigma = range(&sigmas)?;
        let priors = Priors {
            mu: MuPrior::Uniform { lower: mu.low, upper: mu.high },
            sigma: SigmaPrior::Uniform { lower: sigma.low, upper: sigma.high },
            moments: Some(PriorMoments::of_draws(&mus, &sigmas)),
        };
        Ok((Rc::new(rest), priors))
    }
}

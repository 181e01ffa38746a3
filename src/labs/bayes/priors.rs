//! The Bayes lab's priors: stated, scaled to the data, or bootstrapped from a part of them.

use std::rc::Rc;

use super::evidence::Evidence;
use super::keys::{
    CHANCE, MU_PRIOR, MuPrior, PRIOR_FROM, PRIOR_PART, PRIOR_RESAMPLES, PRIOR_SIZE, RATE, SIGMA_PRIOR, SigmaPrior,
    model,
};
use super::model_choice::model_name;
use crate::estimators::bayes::Estimate;
use crate::estimators::bayes::linear::PriorMoments;
use crate::estimators::bayes::model::Model;
use crate::fitting::{Context, Dataset, Truth, laws};
use crate::setting::{Parametric, Settings, Words};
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
    pub sigma: Option<SigmaPrior>,
    /// `None` where σ has no fourth moment.
    pub moments: Option<PriorMoments>,
}

/// Linear Bayes shrinks towards Eσ², so it cannot use as vague a default as the posterior can.
pub const LINEAR_SHAPE: f64 = 5.0;
/// In units of the estimated σ.
pub const LINEAR_SCALE: f64 = 3.5;

/// The families of priors for μ that a model has no use for.
pub fn unsuited_families(model: Model) -> [&'static str; 2] {
    match model {
        Model::Laplace | Model::Normal => ["beta", "gamma"],
        Model::Bernoulli => ["normal", "gamma"],
        Model::Poisson => ["normal", "beta"],
    }
}

pub fn suits(prior: MuPrior, model: Model) -> bool {
    let written = prior.into_value().to_string();
    let support = prior.law().support();
    unsuited_families(model).iter().all(|family| !written.starts_with(family))
        && support.within(model.range()) == support
}

/// `None` where it is left to the lab.
fn stated_mu(settings: &Settings) -> Outcome<Option<MuPrior>> {
    let model = model(settings);
    let Some(prior) = settings.get(&MU_PRIOR) else { return Ok(None) };
    if !suits(prior, model) {
        let written = prior.into_value().to_string();
        let suited = msg!(format!("priors-of.{}", if model.has_scale() { "scaled" } else { model.word() }));
        return Err(note!("bad-setting.prior-family", written, model_name(model), suited).resetting(&MU_PRIOR));
    }
    Ok(Some(prior))
}

/// The chosen law or, in a study that asks for it, one of the model's with parameters drawn from the priors.
pub fn truth(settings: &Settings, streams: Streams) -> Outcome<Truth> {
    let model = model(settings);
    if !draws_truth(settings) {
        return match model {
            Model::Bernoulli => Ok(Truth::of(Law::Bernoulli { chance: settings.get(&CHANCE) })),
            Model::Poisson => Ok(Truth::of(Law::Poisson { mean: settings.get(&RATE) })),
            _ => laws::chosen_law(settings, streams),
        };
    }
    let rng = &mut streams.stream(Purpose::Truth);
    let mu = stated_mu(settings)?.ok_or_else(needs_stated_priors)?.law().draw(rng);
    let sigma = if model.has_scale() {
        settings.get(&SIGMA_PRIOR).ok_or_else(needs_stated_priors)?.law().draw(rng)
    } else {
        f64::NAN
    };
    Ok(Truth::of(model.law(mu, sigma)))
}

impl Priors {
    /// `mle` is of all the data, so that the priors hold still while observations are added.
    pub fn stated(settings: &Settings, mle: Estimate) -> Outcome<Self> {
        let model = model(settings);
        let mu = stated_mu(settings)?.unwrap_or(match model {
            Model::Laplace | Model::Normal => MuPrior::Normal { mean: mle.mu, sd: 10.0 * mle.sigma },
            Model::Bernoulli => MuPrior::Beta { a: 1.0, b: 1.0 },
            Model::Poisson => MuPrior::Gamma { shape: 1.0, rate: 0.1 / mle.mu.max(1.0) },
        });
        let given_or = |shape: f64, scale: f64| {
            model.has_scale().then(|| settings.get(&SIGMA_PRIOR).unwrap_or(SigmaPrior::InverseGamma { shape, scale }))
        };
        let for_linear = given_or(LINEAR_SHAPE, LINEAR_SCALE * mle.sigma).map(SigmaPrior::law);
        Ok(Self { mu, sigma: given_or(1.0, mle.sigma), moments: PriorMoments::of_laws(&mu.law(), for_linear.as_ref()) })
    }

    /// A notice for the first prior that all but rules out what the data say.
    pub fn conflict(&self, model: Model, evidence: &Evidence) -> Option<Note> {
        const REACH: f64 = 3.29;
        let conflict = |name: Message, prior: Law, plausible: Interval| {
            let allowed = prior.central(0.0005);
            let notice = note!("prior-conflict", name, plausible.low, plausible.high, allowed.low, allowed.high);
            (plausible.low > allowed.high || plausible.high < allowed.low).then_some(notice)
        };
        let mle = Some(evidence.mle).filter(|mle| mle.mu.is_finite() && mle.sigma != 0.0)?;
        let margin = REACH * mle.sigma_sd / mle.sigma;
        let sigma = Interval::new(mle.sigma * (-margin).exp(), mle.sigma * margin.exp());
        conflict(msg!("parameter.mu"), self.mu.law(), model.plausible(mle, evidence.size(), REACH))
            .or_else(|| conflict(msg!("parameter.sigma"), self.sigma?.law(), sigma))
    }
}

/// Priors worth as much as the data, so that dragging them visibly pulls the estimates.
pub fn tight(model: Model, evidence: &Evidence) -> Vec<Change> {
    let mle = evidence.mle;
    let n = evidence.size();
    let count = |count: f64| rounded((count + 1.0).min(1e9), 3);
    let mu = match model {
        Model::Bernoulli => MuPrior::Beta { a: count(evidence.sum()), b: count(n - evidence.sum()) },
        Model::Poisson => MuPrior::Gamma {
            shape: count(evidence.sum()),
            rate: rounded(count(evidence.sum()) / (mle.mu + 1.0 / n), 3),
        },
        _ => MuPrior::Normal { mean: rounded(mle.mu, digits_to_resolve(mle.mu, mle.mu_sd)), sd: rounded(mle.mu_sd, 3) },
    };
    let shape = n.clamp(5.0, 1e6);
    let sigma = SigmaPrior::InverseGamma { shape, scale: rounded((shape - 1.0) * mle.sigma, 3) };
    std::iter::once(MU_PRIOR.to(Some(mu))).chain(model.has_scale().then(|| SIGMA_PRIOR.to(Some(sigma)))).collect()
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
            let estimate = model(&cx.settings).maximum_likelihood(&Sample::new(&drawn));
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
            sigma: Some(SigmaPrior::Uniform { lower: sigma.low, upper: sigma.high }),
            moments: Some(PriorMoments::of_draws(&mus, &sigmas)),
        };
        Ok((Rc::new(rest), priors))
    }
}

//! The Bayes lab's priors: stated, scaled to the data, or bootstrapped from a part of them.

use std::rc::Rc;

use super::evidence::Evidence;
use super::keys::{
    GROUP_PRIORS, MU_PRIOR, MuPrior, PRIOR_FROM, PRIOR_PART, PRIOR_RESAMPLES, PRIOR_SIZE, SIGMA_PRIOR, SigmaPrior,
    has_scale, has_terms, model_name,
};
use super::models::{Description, Model, ModelParameter};
use super::regression;
use crate::data::Scenario;
use crate::estimators::bayes::linear::PriorMoments;
use crate::fitting::{Context, Dataset, Truth};
use crate::setting::{Parameter, Settings, Value};
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::numeric::extent;
use crate::stats::random::{self, Purpose, Streams};
use crate::stats::sample::{MeanAndSd, Sample};
use crate::stats::weights::WeightKind;
use crate::study::keys::{draws_truth, needs_stated_priors};
use crate::text::{Change, Message, Note, Outcome, write_number};
use crate::{msg, note};

pub struct Priors {
    /// For each parameter, whether its prior is the vague one, which is made to suit the data.
    are_defaults: Vec<bool>,
    /// There is one law for each parameter.
    pub laws: Vec<Law>,
    /// What linear Bayes takes of them. `None` where σ has no fourth moment.
    pub moments: Option<PriorMoments>,
}

/// Linear Bayes shrinks towards Eσ², so it cannot use as vague a default as the posterior can.
pub const LINEAR_SHAPE: f64 = 5.0;
/// The scale is in units of the estimated σ.
pub const LINEAR_SCALE: f64 = 3.5;

fn law_of(family: &str, numbers: &[f64]) -> Option<Law> {
    Some(match (family, numbers) {
        ("normal", &[mean, sd]) => Law::Normal { mean, sd },
        ("uniform", &[lower, upper]) => Law::Uniform { lower, upper },
        ("beta", &[a, b]) => Law::Beta { a, b },
        ("gamma", &[shape, rate]) => Law::Gamma { shape, rate },
        ("invgamma", &[shape, scale]) => Law::InverseGamma { shape, scale },
        _ => return None,
    })
}

/// The change that states this prior.
pub fn stating(parameter: &ModelParameter, prior: &Law) -> Change {
    let (family, numbers) = match *prior {
        Law::Normal { mean, sd } => ("normal", [mean, sd]),
        Law::Uniform { lower, upper } => ("uniform", [lower, upper]),
        Law::Beta { a, b } => ("beta", [a, b]),
        Law::Gamma { shape, rate } => ("gamma", [shape, rate]),
        Law::InverseGamma { shape, scale } => ("invgamma", [shape, scale]),
        _ => return parameter.prior.reset(),
    };
    parameter.prior.written_as(format!("{family}({})", numbers.map(write_number).join(",")))
}

/// Returns `None` where the prior is left to the lab or is improper, and an error where it does not suit the parameter.
pub fn stated(settings: &Settings, model: &Description, parameter: &ModelParameter) -> Outcome<Option<Law>> {
    let Some(value @ Value::Family(family, numbers)) = settings.value(parameter.prior) else { return Ok(None) };
    if family.parameters.is_empty() && parameter.prior_families.contains(&family.name) {
        return Ok(None);
    }
    let suits = |law: &Law| {
        parameter.prior_families.contains(&family.name) && law.support().within(parameter.range) == law.support()
    };
    law_of(family.name, numbers).filter(suits).map(Some).ok_or_else(|| {
        let suited = msg!(format!("priors-of.{}", if model.is_continuous() { "scaled" } else { model.id }));
        note!("bad-setting.prior-family", value.to_string(), model.name(), suited).resetting(parameter.prior)
    })
}

pub fn is_improper(settings: &Settings) -> bool {
    settings.get(&MU_PRIOR) == Some(MuPrior::Flat {})
        || (has_scale(settings) && settings.get(&SIGMA_PRIOR) == Some(SigmaPrior::Jeffreys {}))
}

/// A proper law that no computation here can tell from the improper prior that the scene states, if it states one.
pub fn reference(settings: &Settings, parameter: Parameter, location: f64, scale: f64) -> Option<Law> {
    const VAST: f64 = 1e6;
    match parameter {
        Parameter::Mu if settings.get(&MU_PRIOR) == Some(MuPrior::Flat {}) => {
            Some(Law::Uniform { lower: location - VAST * scale, upper: location + VAST * scale })
        }
        Parameter::Sigma if settings.get(&SIGMA_PRIOR) == Some(SigmaPrior::Jeffreys {}) => {
            Some(Law::InverseGamma { shape: VAST.recip(), scale: scale / VAST })
        }
        _ => None,
    }
}

/// The settings with this group's own prior for μ, if it has one.
pub fn of_group(cx: &Context) -> Outcome<Option<Settings>> {
    let (Some(whole), true) = (&cx.split_from, cx.settings.has_effect(&GROUP_PRIORS)) else { return Ok(None) };
    let refusal = |error: Note| Note::new(error.message).resetting(&GROUP_PRIORS);
    let stated = Scenario::parse(&cx.get(&GROUP_PRIORS)).map_err(refusal)?;
    if let Some((level, _)) = stated.0.iter().find(|(level, _)| whole.groups.iter().all(|own| own.level.name != *level))
    {
        return Err(refusal(note!("bad-setting.no-such-group", level.as_str())));
    }
    let group =
        whole.groups.iter().find(|group| group.data.as_deref().is_ok_and(|data| std::ptr::eq(data, cx.original())));
    let prior = group.and_then(|group| stated.value(&group.level.name));
    prior.map(|prior| cx.settings.with(&MU_PRIOR, prior).map_err(refusal)).transpose()
}

/// The chosen law or, in a study that asks for it, one of the model's with parameters drawn from the priors.
pub fn truth(settings: &Settings, streams: Streams) -> Outcome<Truth> {
    let model = model_name(settings).model();
    if has_terms(settings) {
        return regression::truth(settings, streams);
    } else if !draws_truth(settings) {
        return model.truth(settings, streams);
    }
    let rng = &mut streams.stream(Purpose::Truth);
    let mut values = Vec::new();
    for parameter in model.description().parameters {
        values.push(stated(settings, model.description(), parameter)?.ok_or_else(needs_stated_priors)?.draw(rng));
    }
    Ok(Truth::of(model.law(&values)))
}

impl Priors {
    /// `mle` is of all the data, so that the priors hold still while observations are added.
    pub fn stated(settings: &Settings, model: &dyn Model, mle: &[MeanAndSd]) -> Outcome<Self> {
        let description = model.description();
        let given = description.parameters.iter().map(|parameter| stated(settings, description, parameter));
        let mut given: Vec<Option<Law>> = given.collect::<Outcome<_>>()?;
        for (law, parameter) in given.iter_mut().zip(description.parameters).filter(|(law, _)| law.is_none()) {
            *law = reference(settings, parameter.id, mle[0].mean, model.unit(mle));
        }
        let laws: Vec<Law> = given
            .iter()
            .zip(model.default_priors(mle))
            .map(|(given, default)| given.clone().unwrap_or(default))
            .collect();
        let of_scale = description.scale_in(mle).map(|sigma| {
            given[1].clone().unwrap_or(Law::InverseGamma { shape: LINEAR_SHAPE, scale: LINEAR_SCALE * sigma })
        });
        Ok(Self {
            moments: PriorMoments::of_laws(&laws[0], of_scale.as_ref()),
            laws,
            are_defaults: given.iter().map(Option::is_none).collect(),
        })
    }

    /// A notice for the first prior that all but rules out what the data say.
    pub fn conflict(&self, model: &dyn Model, evidence: &Evidence) -> Option<Note> {
        if evidence.sample.is_none() || evidence.lacks_spread {
            return None;
        }
        let conflict = |(place, parameter): (usize, &ModelParameter)| {
            let (MeanAndSd { mean, sd }, link) = (evidence.mle[place], parameter.link);
            let plausible = if place == 0 {
                model.plausible(&evidence.mle, evidence.size(), PLAUSIBLE_ERRORS)
            } else {
                let linked = Interval::around(link.forward(mean), PLAUSIBLE_ERRORS * sd / link.stretch(mean));
                Interval::new(link.backward(linked.low), link.backward(linked.high))
            };
            conflict_between(parameter.name(), plausible, self.laws[place].central(0.0005))
        };
        model
            .description()
            .parameters
            .iter()
            .enumerate()
            .filter(|&(place, _)| !self.are_defaults[place])
            .find_map(conflict)
    }
}

/// So many standard errors on either side hold 99.9% of a normal distribution.
pub const PLAUSIBLE_ERRORS: f64 = 3.29;

/// A notice, if what the data make plausible misses what the prior allows.
pub fn conflict_between(parameter: Message, plausible: Interval, allowed: Interval) -> Option<Note> {
    let notice = note!("prior-conflict", parameter, plausible.low, plausible.high, allowed.low, allowed.high);
    (plausible.low > allowed.high || plausible.high < allowed.low).then_some(notice)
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
        let mut rest =
            cx.data.with_frame(rest).map_err(|_| note!("constant-data.rest", part).resetting(&PRIOR_FROM))?;
        rest.truth.clone_from(&cx.data.truth);
        let model = model_name(&cx.settings).model();
        let mut estimates = vec![Vec::new(); model.description().parameters.len()];
        for _ in 0..cx.get(&PRIOR_RESAMPLES) {
            let drawn: Vec<f64> = (0..size).map(|_| values[random::index(part, rng)]).collect();
            for (own, estimate) in estimates.iter_mut().zip(model.maximum_likelihood(&Sample::new(&drawn))) {
                own.push(estimate.mean);
            }
        }
        let spanning = |estimates: &Vec<f64>| match extent(estimates.iter().copied()) {
            Some(Interval { low, high }) if low < high => Ok(Law::Uniform { lower: low, upper: high }),
            _ => Err(note!("constant-data.part", part).beside(&PRIOR_PART)),
        };
        let laws: Vec<Law> = estimates.iter().map(spanning).collect::<Outcome<_>>()?;
        let moments = estimates.get(1).map(|sigmas| PriorMoments::of_draws(&estimates[0], sigmas));
        Ok((Rc::new(rest), Priors { are_defaults: vec![false; laws.len()], laws, moments }))
    }
}

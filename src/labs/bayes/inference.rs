//! The data to estimate from, with the model and the priors to use.

use std::rc::Rc;

use nalgebra::Vector2;

use super::evidence::Evidence;
use super::keys::{
    FIRST, MU_MEAN, MU_PRIOR, MU_SD, PRIOR_FROM, SIGMA_PRIOR, SQUARE_MEAN, SQUARE_SD, SigmaPrior, is_bootstrapped,
    model_name,
};
use super::model_choice;
use super::models::{Model, ModelParameter};
use super::priors::{self, Bootstrap, LINEAR_SCALE, LINEAR_SHAPE, Priors};
use crate::estimators::bayes::linear::PriorMoments;
use crate::estimators::bayes::target::Target;
use crate::fitting::Context;
use crate::setting::Key;
use crate::text::{Note, Outcome, rounded};
use crate::{msg, note};

pub struct Inference<'a> {
    pub cx: &'a Context,
    pub model: &'static dyn Model,
    /// All the data, or what is left after some went into the prior.
    pub available: Rc<Evidence>,
    /// The first so many of those.
    pub evidence: Rc<Evidence>,
    pub priors: Priors,
    /// Where the data were generated from one of the model's laws, its parameters.
    pub truth: Option<Vec<f64>>,
}

impl<'a> Inference<'a> {
    pub fn new(cx: &'a Context) -> Outcome<Self> {
        model_choice::check(cx)?;
        let model = model_name(&cx.settings).model();
        let split = is_bootstrapped(&cx.settings).then(|| Bootstrap::new(cx).split(cx)).transpose()?;
        let (data, bootstrapped) = split.unzip();
        let data = data.unwrap_or_else(|| Rc::clone(&cx.data));
        let available = Evidence::all(model, &data);
        let evidence = Evidence::first(
            model,
            &data,
            cx.get(&FIRST).filter(|_| cx.settings.has_effect(&FIRST)).unwrap_or(usize::MAX),
        );
        let of_group = priors::of_group(cx)?;
        let settings = of_group.as_ref().unwrap_or(&cx.settings);
        if (evidence.sample.is_none() || evidence.lacks_spread) && priors::is_improper(settings) {
            return Err(note!("too-few-values.improper").resetting(&FIRST));
        }
        let priors = bootstrapped.map_or_else(|| Priors::stated(settings, model, &available.mle), Ok)?;
        let truth = cx.data.law().and_then(|law| model.values_of(law));
        Ok(Self { cx, model, available, evidence, priors, truth })
    }

    pub fn parameters(&self) -> &'static [ModelParameter] {
        self.model.description().parameters
    }

    pub fn is_continuous(&self) -> bool {
        self.model.description().is_continuous()
    }

    /// This is about the SD of one value, which gives sliders their scale.
    pub fn unit(&self) -> f64 {
        self.model.unit(&self.available.mle)
    }

    pub fn target(&self) -> Outcome<Box<dyn Target<'_> + '_>> {
        self.evidence.likelihood.posterior(&self.priors.laws).ok_or_else(|| self.unresolved())
    }

    pub fn unresolved(&self) -> Note {
        let error = note!("bad-setting.prior-scale").beside(&MU_PRIOR);
        let resets: Vec<_> =
            self.parameters().iter().map(|parameter| parameter.prior.reset()).chain([PRIOR_FROM.reset()]).collect();
        error.offer(msg!("preset.scaled-priors"), resets)
    }

    /// The priors' moments, with any that the user typed in their place.
    pub fn prior_moments(&self) -> Option<PriorMoments> {
        let cx = self.cx;
        let implied = self.priors.moments;
        let typed = |key: &Key<Option<f64>>| if (key.applies)(&cx.settings) { cx.get(key) } else { None };
        if [&MU_MEAN, &MU_SD, &SQUARE_MEAN, &SQUARE_SD].iter().all(|key| typed(key).is_none()) {
            return implied;
        }
        let mu = typed(&MU_MEAN).or(implied.map(|prior| prior.mean.x))?;
        let square = typed(&SQUARE_MEAN).or(implied.map(|prior| prior.mean.y))?;
        let mu_sd = typed(&MU_SD).or(implied.map(|prior| prior.covariance.m11.sqrt()))?;
        let square_sd = typed(&SQUARE_SD).or(implied.map(|prior| prior.covariance.m22.sqrt()))?;
        Some(PriorMoments::independent(Vector2::new(mu, square), Vector2::new(mu_sd.powi(2), square_sd.powi(2))))
    }

    /// Adds to the note an offer of a prior for σ that has a fourth moment.
    pub fn offer_fourth_moment(&self, note: Note) -> Note {
        let usable = SigmaPrior::InverseGamma { shape: LINEAR_SHAPE, scale: rounded(LINEAR_SCALE * self.unit(), 3) };
        note.beside(&SIGMA_PRIOR).offer(msg!("fix.shape-five"), [SIGMA_PRIOR.to(Some(usable))])
    }
}

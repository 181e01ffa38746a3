//! The data to estimate from, with the priors to use.

use std::rc::Rc;

use nalgebra::Vector2;

use super::keys::{MU_MEAN, MU_PRIOR, MU_SD, SIGMA_PRIOR, SQUARE_MEAN, SQUARE_SD, SigmaPrior, is_bootstrapped};
use super::priors::{Bootstrap, LINEAR_SCALE, LINEAR_SHAPE, Priors};
use crate::estimators::laplace::Estimate;
use crate::estimators::laplace::gibbs::Gibbs;
use crate::estimators::laplace::linear::PriorMoments;
use crate::estimators::laplace::posterior::{Deviations, Posterior};
use crate::estimators::laplace::simple::moments;
use crate::fitting::{Context, Dataset};
use crate::stats::law::Law;
use crate::stats::random::Purpose;
use crate::text::{Note, Outcome, rounded};
use crate::{msg, note, question};

question!(struct SortedDeviations {} -> Deviations);

pub fn deviations_of(data: &Dataset) -> Rc<Deviations> {
    data.memo.get(SortedDeviations {}, || Deviations::new(data.sample()))
}

pub struct Inference<'a> {
    pub cx: &'a Context,
    /// All the data, or what is left after some went into the prior.
    pub data: Rc<Dataset>,
    pub deviations: Rc<Deviations>,
    pub priors: Priors,
    /// Where the data were generated from a Laplace law. It has no SDs.
    pub truth: Option<Estimate>,
}

impl<'a> Inference<'a> {
    pub fn new(cx: &'a Context) -> Outcome<Self> {
        let split = is_bootstrapped(&cx.settings).then(|| Bootstrap::new(cx).split(cx)).transpose()?;
        let (data, bootstrapped) = split.unzip();
        let data = data.unwrap_or_else(|| Rc::clone(&cx.data));
        let deviations = deviations_of(&data);
        let priors = bootstrapped.unwrap_or_else(|| Priors::stated(&cx.settings, deviations.mle));
        let truth = match cx.data.law() {
            Some(&Law::Ald { location, scale, tau: 0.5 }) => {
                Some(Estimate { mu: location, sigma: 2.0 * scale, ..Estimate::UNDEFINED })
            }
            _ => None,
        };
        Ok(Self { cx, data, deviations, priors, truth })
    }

    pub fn posterior(&self) -> Outcome<Posterior<'_>> {
        Posterior::new(&self.deviations, &self.priors.mu.law(), &self.priors.sigma.law()).ok_or_else(|| {
            let error = note!("bad-setting.prior-scale").beside(&MU_PRIOR);
            error.offer(msg!("preset.scaled-priors"), [MU_PRIOR.reset(), SIGMA_PRIOR.reset()])
        })
    }

    /// The first chain starts at T, as in the paper, and the others around it.
    pub fn start_chain<'p>(&self, posterior: Posterior<'p>, index: usize) -> Gibbs<'p> {
        let dispersion = if index == 0 { 0.0 } else { 3.0 };
        Gibbs::new(posterior, moments(self.data.sample()), dispersion, self.cx.streams.fast(Purpose::Chain, index))
    }

    /// The priors' moments, with any that the user typed in their place.
    pub fn prior_moments(&self) -> Option<PriorMoments> {
        let cx = self.cx;
        let implied = self.priors.moments;
        if [&MU_MEAN, &MU_SD, &SQUARE_MEAN, &SQUARE_SD].iter().all(|key| cx.get(key).is_none()) {
            return implied;
        }
        let mu = cx.get(&MU_MEAN).or(implied.map(|prior| prior.mean.x))?;
        let square = cx.get(&SQUARE_MEAN).or(implied.map(|prior| prior.mean.y))?;
        let mu_sd = cx.get(&MU_SD).or(implied.map(|prior| prior.covariance.m11.sqrt()))?;
        let square_sd = cx.get(&SQUARE_SD).or(implied.map(|prior| prior.covariance.m22.sqrt()))?;
        Some(PriorMoments::independent(Vector2::new(mu, square), Vector2::new(mu_sd.powi(2), square_sd.powi(2))))
    }

    /// With the offer of a prior for σ that has a fourth moment.
    pub fn offer_fourth_moment(&self, note: Note) -> Note {
        let usable = SigmaPrior::InverseGamma {
            shape: LINEAR_SHAPE,
            scale: rounded(LINEAR_SCALE * self.deviations.mle.sigma, 3),
        };
        note.beside(&SIGMA_PRIOR).offer(msg!("fix.shape-five"), [SIGMA_PRIOR.to(Some(usable))])
    }
}

//! The posterior that the scene's priors lead to at each τ, and what their sliders need to know of it.

use nalgebra::DVector;

use super::keys::{BETA_PRIOR, BetaPrior, SIGMA_PRIOR, SLOPE_PRIOR, ScaleChoice, SlopePrior, middle_tau};
use super::methods::{self, CONSTANT};
use super::regressor::Regressor;
use crate::estimators::quantile::bugs::TrickLikelihood;
use crate::estimators::quantile::design::Design;
use crate::estimators::quantile::model::{QuantileModel, ScalePrior};
use crate::estimators::quantile::prior::CoefficientPrior;
use crate::estimators::quantile::residuals::Fence;
use crate::report::Report;
use crate::setting::{Parametric, Units};
use crate::stats::sample::MeanAndSd;

/// How many SDs of the response a default prior's own SD is.
const VAGUENESS: f64 = 10.0;

/// What a sampler is given at one τ.
pub struct Posterior {
    pub model: QuantileModel,
    pub coefficient_prior: CoefficientPrior,
    pub scale_prior: ScalePrior,
    pub fence: Option<Fence>,
}

impl Regressor<'_> {
    /// Under the default prior for σ, far responses are first pulled in, and the priors scaled by what remains.
    pub fn posterior(&self, tau: f64, classical: &DVector<f64>) -> Posterior {
        let fence = self.fence(classical);
        let residuals = || self.design.regression.residuals(classical.as_slice());
        let fenced = fence.as_ref().map(|fence| fence.apply(&self.design, &residuals()));
        let design = fenced.as_ref().unwrap_or(&self.design);
        let coefficient_prior = self.coefficient_prior(design, tau);
        let scale_prior = match self.cx.get(&SIGMA_PRIOR) {
            Some(ScaleChoice::Fixed { sigma }) => ScalePrior::Fixed(sigma),
            Some(ScaleChoice::ChiSquared { df }) => ScalePrior::ChiSquared(df),
            Some(ScaleChoice::InverseGamma { shape, scale }) => ScalePrior::InverseGamma { shape, scale },
            None => ScalePrior::InverseGamma { shape: 1.0, scale: design.mean_loss(tau, classical) },
        };
        let model = QuantileModel::new(design, tau, classical, &coefficient_prior, scale_prior);
        Posterior { model, coefficient_prior, scale_prior, fence }
    }

    fn coefficient_prior(&self, design: &Design, tau: f64) -> CoefficientPrior {
        let mut prior = match self.cx.get(&BETA_PRIOR) {
            Some(BetaPrior::Normal { mean, sd }) => CoefficientPrior::alike(design, Some(MeanAndSd { mean, sd })),
            Some(BetaPrior::Flat {}) => CoefficientPrior::alike(design, None),
            None => {
                let sd = design.unit * MeanAndSd::weighted(&design.regression.y, &self.cx.data.weights).sd;
                CoefficientPrior::scaled(
                    design,
                    MeanAndSd { mean: self.cx.data.sample().quantile(tau), sd: VAGUENESS * sd },
                )
            }
        };
        if let Some(SlopePrior::Normal { mean, sd }) = self.cx.get(&SLOPE_PRIOR)
            && let Some(slope) = self.covariates().slope_with_prior()
        {
            prior.each[slope] = Some(MeanAndSd { mean, sd });
        }
        prior
    }

    pub fn fence(&self, classical: &DVector<f64>) -> Option<Fence> {
        let residuals = match self.cx.get(&SIGMA_PRIOR) {
            Some(_) => return None,
            None => self.design.regression.residuals(classical.as_slice()),
        };
        Fence::find(&residuals, &self.cx.data.weights)
    }
}

/// Gives the posterior at the middle τ, which they describe.
pub async fn describe_controls(regressor: &Regressor<'_>, report: &mut Report) -> Posterior {
    let Regressor { cx, design, .. } = regressor;
    let tau = middle_tau(&cx.settings);
    let posterior = regressor.posterior(tau, &*regressor.classical(tau).await);

    let mut units = Units::of_scale(cx.data.sd);
    if let Some(BetaPrior::Normal { sd, .. }) = cx.get(&BETA_PRIOR) {
        units.reach = units.scale.min(2.0 * sd);
    }
    report.hint(&BETA_PRIOR).measured_in(units);

    let slope = regressor.covariates().slope_with_prior().unwrap_or(regressor.covariates().slope_in_focus());
    let units = match slope {
        0 => Units::new(cx.data.mean, design.unit),
        _ => Units::of_scale(design.unit / design.own_spread(slope)),
    };
    let hint = report.hint(&SLOPE_PRIOR).measured_in(units);
    if let Some(MeanAndSd { mean, sd }) = posterior.coefficient_prior.each[slope] {
        hint.resolved_to(SlopePrior::Normal { mean, sd }.into_value());
    }

    // Measured from the median fit, so that the slider's range holds still while τ moves.
    let usual_loss = design.mean_loss(0.5, &*regressor.classical(0.5).await);
    let hint = report.hint(&SIGMA_PRIOR).measured_in(Units::of_scale(usual_loss));
    if let ScalePrior::InverseGamma { shape, scale } = posterior.scale_prior {
        hint.resolved_to(ScaleChoice::InverseGamma { shape, scale }.into_value());
    }

    let least = TrickLikelihood::least_constant(tau, posterior.model.expected_sigma());
    let constant = methods::trick_likelihood(&cx.settings, &posterior.model).constant;
    report
        .hint(&CONSTANT)
        .measured_in(Units::new(least.round(), 1.0))
        .resolved_to(constant)
        .tick("least-constant", least);
    posterior
}

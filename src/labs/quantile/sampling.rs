//! Running one sampler at one τ.

use nalgebra::DVector;

use super::keys::{BETA_PRIOR, scaled_priors};
use super::methods::Start;
use crate::estimators::quantile::design::{Covariance, Scatter};
use crate::estimators::quantile::model::{QuantileModel, State};
use crate::fitting::Context;
use crate::fitting::chains::{ChainPlan, Draws};
use crate::stats::random::Purpose;
use crate::text::Outcome;
use crate::{msg, note};

pub struct Sampled {
    /// The posterior mean, in the design's basis.
    pub mean: DVector<f64>,
    pub posterior: Covariance,
    pub sandwich: Covariance,
    /// The draws of the raw coefficients.
    pub coefficients: Vec<Draws>,
    /// This is `None` where σ is fixed.
    pub sigma: Option<Draws>,
}

pub async fn sample(cx: &Context, start: Start, model: &QuantileModel, plan: ChainPlan) -> Outcome<Sampled> {
    let begin =
        |index| start(State::dispersed(model, cx.streams.fast(Purpose::Chain, index)), &cx.settings, plan.warmup);
    let mut coefficients = plan.run(cx, model.size() + 1, model.regression.x.stored.numbers(), begin).await;
    let sigma = coefficients.remove(model.size());
    let scatter = to_raw_coefficients(cx, model, plan, &mut coefficients).await;
    let posterior = Covariance { basis: model.basis.clone(), matrix: scatter.covariance() };
    if !posterior.matrix.iter().all(|entry| entry.is_finite()) {
        let error = note!("bad-setting.prior-scale").beside(&BETA_PRIOR);
        return Err(error.offer(msg!("preset.scaled-priors"), scaled_priors()));
    }
    Ok(Sampled {
        mean: model.in_design.raw(&scatter.mean),
        sandwich: model.adjusted(&posterior, sigma.mean_and_sd().mean),
        posterior,
        coefficients,
        sigma: model.estimates_sigma().then_some(sigma),
    })
}

/// Turns each draw of δ into raw coefficients where it lies. Returns the scatter of the kept ones, as δ.
async fn to_raw_coefficients(
    cx: &Context,
    model: &QuantileModel,
    plan: ChainPlan,
    coefficients: &mut [Draws],
) -> Scatter {
    let mut scatter = Scatter::new(model.size());
    let mut delta = DVector::zeros(model.size());
    let mut raw = DVector::zeros(model.size());
    for chain in 0..plan.chains {
        for iteration in 0..plan.length() {
            for (j, draws) in coefficients.iter().enumerate() {
                delta[j] = draws.chains[chain][iteration];
            }
            if iteration >= plan.warmup {
                scatter.add(delta.as_slice());
            }
            model.basis.matrix.mul_to(&delta, &mut raw);
            for (j, draws) in coefficients.iter_mut().enumerate() {
                draws.chains[chain][iteration] = model.basis.origin[j] + raw[j];
            }
        }
        cx.pace.yield_if_due().await;
    }
    scatter
}

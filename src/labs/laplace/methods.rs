//! The Laplace lab's estimators.

use super::inference::Inference;
use super::keys::{MU_MEAN, MU_SD, PAST, SQUARE_MEAN, SQUARE_SD};
use super::r_code;
use crate::estimators::density::bandwidth::{Choice, Rule};
use crate::estimators::density::kernel::Shape;
use crate::estimators::laplace::Estimate;
use crate::estimators::laplace::exact::Exact;
use crate::estimators::laplace::linear::LinearBayes;
use crate::estimators::laplace::simple::{empirical_bayes, moments};
use crate::figure::{Dash, Pen};
use crate::fitting::Dataset;
use crate::fitting::chains::{CHAINS, DRAWS, Trace, WARMUP};
use crate::setting::{Estimator, Key, SHOW, Setting, Settings};
use crate::stats::law::Law;
use crate::stats::random::Purpose;
use crate::stats::sample::Sample;
use crate::stats::weights::WeightKind;
use crate::text::Outcome;
use crate::{msg, note};

/// What the estimators draw on.
pub struct Posteriors<'a> {
    pub inference: &'a Inference<'a>,
    pub exact: Exact<'a>,
    /// Of μ and σ, if the sampler is shown.
    pub traces: Vec<Trace>,
}

pub struct Recipe {
    pub estimate: fn(&Posteriors) -> Outcome<Estimate>,
    /// R code that leaves μ and σ in `estimate`, if there is any.
    pub r_code: fn(&Inference, Estimate) -> Option<String>,
}

crate::methods! { Recipe;
    LINEAR => Recipe { estimate: linear, r_code: |inference, _| r_code::linear(inference) },
    GIBBS => Recipe { estimate: gibbs, r_code: r_code::gibbs },
    EXACT => Recipe { estimate: |given| Ok(given.exact.estimate()), r_code: r_code::exact },
    MLE => Recipe { estimate: |given| Ok(given.inference.deviations.mle), r_code: |_, _| Some(r_code::MLE.to_owned()) },
    MOMENTS => Recipe {
        estimate: |given| Ok(moments(given.inference.data.sample())),
        r_code: |_, _| Some(r_code::MOMENTS.to_owned()),
    },
    EMPIRICAL => Recipe { estimate: |given| empirical(given.inference), r_code: |_, _| None },
}

pub static LINEAR: Estimator = Estimator {
    id: "linear",
    pen: Pen::series(1),
    settings: &[&MU_MEAN.setting, &MU_SD.setting, &SQUARE_MEAN.setting, &SQUARE_SD.setting],
};
pub static GIBBS: Estimator = Estimator { id: "gibbs", pen: Pen::series(2).dash(Dash::Solid), settings: &[] };
pub static EXACT: Estimator = Estimator { id: "exact", pen: Pen::series(0).dash(Dash::DashDot), settings: &[] };
static MLE: Estimator = Estimator { id: "mle", pen: Pen::series(3), settings: &[] };
static MOMENTS: Estimator = Estimator { id: "moments", pen: Pen::series(4), settings: &[] };
pub static EMPIRICAL: Estimator = Estimator { id: "empirical", pen: Pen::series(5), settings: &[&PAST.setting] };

fn shows_sampler(settings: &Settings) -> bool {
    settings.shows(&GIBBS)
}

static OWN_CHAINS: Key<usize> = CHAINS.copied().when(shows_sampler);
static OWN_DRAWS: Key<usize> = DRAWS.copied().when(shows_sampler);
static OWN_WARMUP: Key<usize> = WARMUP.copied().when(shows_sampler);
pub const CHAIN_SETTINGS: &[&Setting] = &[&OWN_CHAINS.setting, &OWN_DRAWS.setting, &OWN_WARMUP.setting];

fn linear(Posteriors { inference, .. }: &Posteriors) -> Outcome<Estimate> {
    let settings = &inference.cx.settings;
    match inference.prior_moments() {
        Some(prior) => Ok(LinearBayes::new(inference.data.sample(), &prior).estimate),
        // Beside the posterior, a slider that passes through such priors costs only this one row.
        None if settings.shows(&EXACT) || settings.shows(&GIBBS) => Ok(Estimate::UNDEFINED),
        None => Err(inference.offer_fourth_moment(note!("bad-setting.fourth-moment"))),
    }
}

fn gibbs(Posteriors { traces, .. }: &Posteriors) -> Outcome<Estimate> {
    let mu = traces[0].draws.mean_and_sd();
    let sigma = traces[1].draws.mean_and_sd();
    Ok(Estimate { mu: mu.mean, sigma: sigma.mean, mu_sd: mu.sd, sigma_sd: sigma.sd })
}

/// The last observation is the present one. The past is the rest of the sample, or is simulated with μ from its prior.
fn empirical(inference: &Inference) -> Outcome<Estimate> {
    let Dataset { frame, weights, .. } = &*inference.data;
    let values = &frame.variable.values;
    if weights.kind() == Some(WeightKind::Survey) {
        let hide = inference.cx.settings.showing(&EMPIRICAL, false);
        return Err(note!("bad-setting.survey", EMPIRICAL.name())
            .beside(&SHOW)
            .offer(msg!("fix.leave-out", EMPIRICAL.name()), [hide]));
    }
    let sigma = inference.truth.unwrap_or(inference.deviations.mle).sigma;
    let prior = inference.priors.mu.law();
    let rng = &mut inference.cx.streams.stream(Purpose::Past);
    let past: Vec<f64> = match inference.cx.get(&PAST).given() {
        Some(count) => (0..count as usize).map(|_| Law::laplace(prior.draw(rng), sigma).draw(rng)).collect(),
        None => weights.thinned(weights.total() - 1.0, 5000).into_iter().map(|row| values[row]).collect(),
    };
    let past = Sample::new(&past);
    if past.min() == past.max() {
        return Ok(Estimate::UNDEFINED);
    }
    let h = Choice::new(&past, Rule::Normal, 0).bandwidth(Shape::Gaussian);
    Ok(empirical_bayes(values[values.len() - 1], sigma, &past, h))
}

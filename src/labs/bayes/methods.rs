//! The Bayes lab's estimators.

use super::inference::Inference;
use super::keys::{LEAP, LEAPS, MU_MEAN, MU_SD, PAST, SQUARE_MEAN, SQUARE_SD, STARTS, STEP, has_terms, model_name};
use super::r_code;
use super::sampling::Sampler;
use crate::estimators::bayes::Estimate;
use crate::estimators::bayes::linear::LinearBayes;
use crate::estimators::bayes::simple::{empirical_bayes, moments};
use crate::estimators::density::bandwidth::{Choice, Rule};
use crate::estimators::density::kernel::Shape;
use crate::figure::{Dash, Ink, Pen};
use crate::fitting::Method;
use crate::fitting::chains::{CHAINS, DRAWS, WARMUP};
use crate::setting::{Estimator, Key, SHOW, Setting, Settings};
use crate::stats::law::Law;
use crate::stats::random::Purpose;
use crate::stats::sample::{MeanAndSd, Sample};
use crate::stats::weights::WeightKind;
use crate::text::{Change, Outcome};
use crate::{msg, note};

#[derive(Clone, Copy)]
pub enum Route {
    /// A formula gives a mean and an SD, and the interval is the normal one.
    Formula(fn(&Inference) -> Outcome<Vec<MeanAndSd>>),
    MaximumLikelihood,
    Exact,
    Sampler(Sampler),
}

pub struct Recipe {
    pub route: Route,
    /// R code that leaves the parameters in `estimate`, if there is any. It is given the posterior's means and SDs.
    pub r_code: fn(&Inference, &[MeanAndSd]) -> Option<String>,
}

crate::methods! { Recipe;
    LINEAR => Recipe { route: Route::Formula(linear), r_code: |inference, _| r_code::linear(inference) },
    GIBBS => Recipe { route: Route::Sampler(Sampler::Gibbs), r_code: r_code::jags },
    WALK => Recipe { route: Route::Sampler(Sampler::Walk), r_code: r_code::jags },
    HMC => Recipe { route: Route::Sampler(Sampler::Hamiltonian), r_code: r_code::jags },
    EXACT => Recipe { route: Route::Exact, r_code: r_code::exact },
    MLE => Recipe { route: Route::MaximumLikelihood, r_code: |inference, _| r_code::mle(inference) },
    MOMENTS => Recipe {
        route: Route::Formula(|inference| Ok(inference.evidence.sample.as_ref().map_or(Estimate::UNDEFINED, moments).parts(2))),
        r_code: |_, _| Some(r_code::MOMENTS.to_owned()),
    },
    EMPIRICAL => Recipe { route: Route::Formula(|inference| Ok(empirical(inference)?.parts(2))), r_code: |_, _| None },
}

pub static LINEAR: Estimator = Estimator {
    id: "linear",
    pen: Pen::series(1),
    settings: &[&MU_MEAN.setting, &MU_SD.setting, &SQUARE_MEAN.setting, &SQUARE_SD.setting],
};
static GIBBS: Estimator = Estimator { id: "gibbs", pen: Pen::series(2).dash(Dash::Solid), settings: &[] };
pub static WALK: Estimator =
    Estimator { id: "walk", pen: Pen::new(Ink::Series(7)).dash(Dash::Long), settings: &[&STEP.setting] };
pub static HMC: Estimator =
    Estimator { id: "hmc", pen: Pen::new(Ink::Series(10)), settings: &[&LEAP.setting, &LEAPS.setting] };
pub static EXACT: Estimator = Estimator { id: "exact", pen: Pen::series(0).dash(Dash::DashDot), settings: &[] };
pub static MLE: Estimator = Estimator { id: "mle", pen: Pen::series(3), settings: &[] };
pub static MOMENTS: Estimator = Estimator { id: "moments", pen: Pen::series(4), settings: &[] };
pub static EMPIRICAL: Estimator = Estimator { id: "empirical", pen: Pen::series(5), settings: &[&PAST.setting] };

pub fn offers(settings: &Settings, estimator: &Estimator) -> bool {
    let of_model = if has_terms(settings) { &[&EXACT] } else { model_name(settings).0.estimators };
    [&GIBBS, &WALK, &HMC, &MLE].contains(&estimator) || of_model.contains(&estimator)
}

/// The exact posterior ends at two coefficients, and Gibbs sampling slows down with each further one.
pub fn on_terms(has_terms: bool) -> Vec<Change> {
    vec![SHOW.to(if has_terms { HMC.id } else { EXACT.id }.to_owned())]
}

/// The samplers that are shown.
pub fn samplers(settings: &Settings) -> impl Iterator<Item = Sampler> {
    let shown = Method::shown(METHODS, settings).into_iter();
    shown.filter_map(|method| if let Route::Sampler(sampler) = method.fit.route { Some(sampler) } else { None })
}

/// The page asks this, so it keeps clear of [`METHODS`], whose code is in the lab's own part.
pub fn shows_sampler(settings: &Settings) -> bool {
    [&GIBBS, &WALK, &HMC].into_iter().any(|sampler| settings.shows(sampler))
}

static OWN_CHAINS: Key<usize> = CHAINS.copied().when(shows_sampler);
static OWN_DRAWS: Key<usize> = DRAWS.copied().when(shows_sampler);
static OWN_WARMUP: Key<usize> = WARMUP.copied().when(shows_sampler);
static OWN_STARTS: Key<Vec<f64>> =
    STARTS.copied().folded().when(|settings| shows_sampler(settings) && !has_terms(settings));
pub const CHAIN_SETTINGS: &[&Setting] =
    &[&OWN_CHAINS.setting, &OWN_DRAWS.setting, &OWN_WARMUP.setting, &OWN_STARTS.setting];

fn linear(inference: &Inference) -> Outcome<Vec<MeanAndSd>> {
    let settings = &inference.cx.settings;
    match inference.model.standard().zip(inference.prior_moments()) {
        Some((model, prior)) => {
            let fit = LinearBayes::new(model, inference.evidence.sample.as_ref(), &prior);
            Ok(fit.estimate.parts(inference.parameters().len()))
        }
        // Beside the posterior, a slider that passes through such priors costs only this one row.
        None if settings.shows(&EXACT) || shows_sampler(settings) => {
            Ok(inference.model.description().undefined_estimate())
        }
        None => Err(inference.offer_fourth_moment(note!("bad-setting.fourth-moment"))),
    }
}

/// The last observation is the present one. The past is the rest of the sample, or is simulated with μ from its prior.
fn empirical(Inference { cx, evidence, priors, truth, available, .. }: &Inference) -> Outcome<Estimate> {
    if evidence.weights.kind() == Some(WeightKind::Survey) {
        let hide = cx.settings.swapping(Some(&EMPIRICAL), None);
        return Err(note!("bad-setting.survey", EMPIRICAL.name())
            .beside(&SHOW)
            .offer(msg!("fix.leave-out", EMPIRICAL.name()), [hide]));
    }
    let sigma = truth.as_ref().map_or(available.mle[1].mean, |truth| truth[1]);
    let prior = &priors.laws[0];
    let rng = &mut cx.streams.stream(Purpose::Past);
    let past: Vec<f64> = match cx.get(&PAST).given() {
        Some(count) => (0..count as usize).map(|_| Law::laplace(prior.draw(rng), sigma).draw(rng)).collect(),
        None => {
            evidence.weights.thinned(evidence.size() - 1.0, 5000).into_iter().map(|row| evidence.values[row]).collect()
        }
    };
    let varies = past.iter().any(|&value| value != past[0]);
    let last = match evidence.values.last() {
        Some(&last) if varies => last,
        _ => return Ok(Estimate::UNDEFINED),
    };
    let past = Sample::new(&past);
    let h = Choice::new(&past, Rule::Normal, 0).bandwidth(Shape::Gaussian);
    Ok(empirical_bayes(last, sigma, &past, h))
}

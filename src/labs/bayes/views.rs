//! The Bayes lab's views beneath the posterior.

use super::keys::{BETA_PRIOR, CENTRED, CHECKED, SIGMA_PRIOR, has_scale, has_terms};
use super::methods::{HMC, LINEAR, WALK, shows_sampler};
use crate::data::keys::asks_prediction;
use crate::setting::{Offer, Settings, View};

/// Whoever adds a sampler that is not the usual one has come to see its path.
fn watching(settings: &Settings) -> Offer {
    match settings.shows(&WALK) || (settings.shows(&HMC) && !has_terms(settings)) {
        true => Offer::Asked,
        false => Offer::when(shows_sampler(settings)),
    }
}

pub static VIEWS: &[View] = &[
    View::new("coefficients", &["marginal"])
        .with(&[&BETA_PRIOR.setting, &SIGMA_PRIOR.setting])
        .offered(|settings| Offer::when(has_terms(settings))),
    View::single("prediction", &["predicted"])
        .offered(|settings| Offer::asked_when(has_terms(settings) && asks_prediction(settings))),
    View::single("chains", &["trace", "draws", "acf"]).offered(|settings| Offer::when(shows_sampler(settings))),
    View::new("walk", &["contours", "growth"]).with(&[&CENTRED.setting]).offered(watching),
    View::single("scale", &["marginal", "contours"])
        .with(&[&SIGMA_PRIOR.setting])
        .offered(|settings| Offer::when(has_scale(settings) && !has_terms(settings))),
    View::new("fit", &["misfits", "next", "replicas", "check", "quantiles", "fitted"]).with(&[&CHECKED.setting]),
    View::single("linear", &["shrinkage"]).offered(|settings| Offer::when(settings.shows(&LINEAR))),
];

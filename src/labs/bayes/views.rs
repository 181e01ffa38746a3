//! The Bayes lab's views beneath the posterior.

use super::keys::{CHECKED, SIGMA_PRIOR, has_scale};
use super::methods::{LINEAR, WALK, shows_sampler};
use crate::setting::{Offer, View};

pub static VIEWS: &[View] = &[
    // Whoever adds the random walk has come to see its path.
    View::new("walk", &["contours", "trace", "draws", "acf"])
        .opening(2)
        .offered(|settings| Offer::asked_when(settings.shows(&WALK))),
    View::single("chains", &["trace", "contours", "draws", "acf"])
        .offered(|settings| Offer::when(shows_sampler(settings) && !settings.shows(&WALK))),
    View::single("scale", &["marginal", "contours"])
        .with(&[&SIGMA_PRIOR.setting])
        .offered(|settings| Offer::when(has_scale(settings))),
    View::new("fit", &["next", "replicas", "check", "quantiles", "fitted"]).with(&[&CHECKED.setting]),
    View::single("linear", &["shrinkage"]).offered(|settings| Offer::when(settings.shows(&LINEAR))),
];

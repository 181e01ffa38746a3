//! The quantile lab's priors. The defaults scale to the data; the paper's suit only the paper's units.

use super::methods::shows_sampler;
use crate::estimators::quantile::model::{CoefficientPrior, ScalePrior};
use crate::labs::Context;
use crate::labs::families::{CENTRE, DEGREES, INVERSE_GAMMA_PRIOR, SPREAD};
use crate::labs::setting::{Family, Kind, Quantity, Setting};

const COEFFICIENT_PRIORS: &[Family] = &[
    Family { name: "flat", parameters: &[] },
    Family {
        name: "normal",
        parameters: &[CENTRE.named("mean", 0.0), Quantity { slider: (0.001, 50.0), ..SPREAD }.named("sd", 10.0)],
    },
];
const SCALE_PRIORS: &[Family] = &[
    INVERSE_GAMMA_PRIOR,
    Family { name: "fixed", parameters: &[SPREAD.named("sigma", 1.0)] },
    Family { name: "chisq", parameters: &[DEGREES.named("df", 4.0)] },
];

pub const SETTINGS: &[Setting] = &[
    Setting::new("beta.prior", "auto", Kind::Family(COEFFICIENT_PRIORS))
        .or(&["auto"])
        .when(shows_sampler)
        .tied_to_data(),
    Setting::new("sigma.prior", "auto", Kind::Family(SCALE_PRIORS)).or(&["auto"]).when(shows_sampler).tied_to_data(),
];

/// `response_sd` is that of the responses that the samplers see.
pub fn coefficients(cx: &Context, tau: f64, response_sd: f64) -> CoefficientPrior {
    match cx.settings.family("beta.prior") {
        Some(("normal", &[mean, sd])) => CoefficientPrior::Normal { mean, sd },
        Some(_) => CoefficientPrior::Flat,
        None => CoefficientPrior::Scaled { level: cx.data.sample().quantile(tau), sd: 10.0 * response_sd },
    }
}

/// `mean_loss` is the classical fit's.
pub fn scale(cx: &Context, mean_loss: f64) -> ScalePrior {
    match cx.settings.family("sigma.prior") {
        Some(("fixed", &[sigma])) => ScalePrior::Fixed(sigma),
        Some(("chisq", &[df])) => ScalePrior::ChiSquared(df),
        Some((_, &[shape, scale])) => ScalePrior::InverseGamma { shape, scale },
        _ => ScalePrior::InverseGamma { shape: 1.0, scale: mean_loss },
    }
}

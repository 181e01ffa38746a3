//! The line and the errors that the quantile lab generates data from.

use super::keys::{
    BEND, BETA_PRIOR, BetaPrior, ERRORS, ErrorLaw, SIGMA_PRIOR, SLOPE_PRIOR, ScaleChoice, SlopePrior, TRUE_INTERCEPT,
    TRUE_SLOPE, middle_tau,
};
use crate::fitting::{Bend, Line, Pattern, Truth};
use crate::setting::Settings;
use crate::stats::law::Law;
use crate::stats::random::{Purpose, Streams};
use crate::study::keys::{draws_truth, needs_stated_priors};
use crate::text::Outcome;

fn ald(settings: &Settings, scale: f64) -> Law {
    Law::Ald { location: 0.0, scale, tau: middle_tau(settings) }
}

pub fn truth(settings: &Settings, streams: Streams) -> Outcome<Truth> {
    if draws_truth(settings) {
        return from_priors(settings, streams).ok_or_else(needs_stated_priors);
    }
    let errors = settings.get(&ERRORS);
    let law = match errors {
        ErrorLaw::Ald { sigma } => ald(settings, sigma),
        ErrorLaw::Normal { sd } | ErrorLaw::Growing { sd, .. } => Law::Normal { mean: 0.0, sd },
        ErrorLaw::Student { df } => Law::Student { df },
    };
    let fan = if let ErrorLaw::Growing { sd, growth } = errors { growth / sd } else { 0.0 };
    Ok(Truth {
        law,
        pattern: Pattern::Line(Line {
            intercept: settings.get(&TRUE_INTERCEPT),
            slope: settings.get(&TRUE_SLOPE),
            bend: settings.get(&BEND),
            fan,
        }),
    })
}

/// Returns `None` unless both priors are stated and proper.
fn from_priors(settings: &Settings, streams: Streams) -> Option<Truth> {
    let BetaPrior::Normal { mean, sd } = settings.get(&BETA_PRIOR)? else { return None };
    let rng = &mut streams.stream(Purpose::Truth);
    let coefficient = Law::Normal { mean, sd };
    let of_slope = settings.get(&SLOPE_PRIOR).map(|SlopePrior::Normal { mean, sd }| Law::Normal { mean, sd });
    let intercept = coefficient.draw(rng);
    let line = Line { intercept, slope: of_slope.unwrap_or(coefficient).draw(rng), bend: Bend::None {}, fan: 0.0 };
    let sigma = match settings.get(&SIGMA_PRIOR)? {
        ScaleChoice::Fixed { sigma } => sigma,
        ScaleChoice::InverseGamma { shape, scale } => Law::InverseGamma { shape, scale }.draw(rng),
        ScaleChoice::ChiSquared { df } => Law::ChiSquared { df }.draw(rng),
    };
    Some(Truth { law: ald(settings, sigma), pattern: Pattern::Line(line) })
}

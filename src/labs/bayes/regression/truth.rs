//! The line that generated data follow.

use crate::estimators::bayes::model::StandardModel;
use crate::fitting::{Bend, Line, Pattern, Truth};
use crate::labs::bayes::keys::{BETA_PRIOR, SLOPE_PRIOR, TRUE_SLOPE, model_name};
use crate::labs::bayes::models::SIGMA;
use crate::labs::bayes::priors;
use crate::note;
use crate::setting::Settings;
use crate::stats::law::Law;
use crate::stats::random::{Purpose, Streams};
use crate::study::keys::{draws_truth, needs_stated_priors};
use crate::terms::priors::{BetaPrior, SlopePrior};
use crate::text::Outcome;

pub fn standard_model(settings: &Settings) -> Outcome<StandardModel> {
    let name = model_name(settings);
    name.model()
        .standard()
        .ok_or_else(|| note!("bad-setting.no-regression", name.0.name()).resetting(settings.lab.roles.terms_key()))
}

/// The law at x = 0 and the slope, drawn from the priors. `None` unless those are stated and proper.
fn from_priors(settings: &Settings, model: StandardModel, streams: Streams) -> Option<(Law, f64)> {
    let BetaPrior::Normal { mean, sd } = settings.get(&BETA_PRIOR)? else { return None };
    let of_any = Law::Normal { mean, sd };
    let of_slope =
        settings.get(&SLOPE_PRIOR).map_or(of_any.clone(), |SlopePrior::Normal { mean, sd }| Law::Normal { mean, sd });
    let rng = &mut streams.stream(Purpose::Truth);
    let [intercept, slope] = [of_any, of_slope].map(|prior| prior.draw(rng));
    let sigma = if model.has_scale() {
        priors::stated(settings, model_name(settings).0, &SIGMA).ok()??.draw(rng)
    } else {
        f64::NAN
    };
    Some((model.law(model.link().backward(intercept), sigma), slope))
}

pub fn truth(settings: &Settings, streams: Streams) -> Outcome<Truth> {
    let model = standard_model(settings)?;
    let (law, slope) = match draws_truth(settings) {
        true => from_priors(settings, model, streams).ok_or_else(needs_stated_priors)?,
        false => (model_name(settings).model().truth(settings, streams)?.law, settings.get(&TRUE_SLOPE)),
    };
    let line = Line { intercept: 0.0, slope, bend: Bend::None {}, fan: 0.0 };
    Ok(Truth { law, pattern: if model.has_scale() { Pattern::Line(line) } else { Pattern::Linked(slope) } })
}

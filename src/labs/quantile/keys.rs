//! The quantile lab's settings, besides those of its estimators.

use super::methods::shows_sampler;
use crate::data::keys::{FOCUS, PREDICT, RESPONSE, SIZE, SLOPE_OF, SOURCE, Source, TERMS, VERSUS, generating};
use crate::data::{Formula, MOST_SLOPES};
use crate::fitting::Bend;
use crate::fitting::chains::{CHAINS, DRAWS, WARMUP};
use crate::fitting::laws::{CONFIDENCE, DEGREES, GAMMA_SCALE, GAMMA_SHAPE, LEVEL_TAU, SCALE, SPREAD};
use crate::setting::{Control, Group, Key, Preset, Quantity, SHOW, Scope, Setting, Settings};
use crate::stats::order::sorted;
use crate::study::keys::{STUDY, TRUTH};
pub use crate::terms::priors::{BetaPrior, SlopePrior};
use crate::text::Change;
use crate::{families, words};

families! {
    pub enum ErrorLaw {
        Ald = "ald" { sigma: SCALE.named("sigma", 1.0) },
        Normal = "normal" { sd: SCALE.named("sd", 1.0) },
        Growing = "hetero" {
            sd: SCALE.named("sd-at-zero", 0.5),
            growth: Quantity::real(0.0, 2.0).within(0.0, 1e15).named("sd-growth", 0.5),
        },
        Student = "t" { df: DEGREES },
    }
}

families! {
    pub enum ScaleChoice {
        InverseGamma = "invgamma" { shape: GAMMA_SHAPE, scale: GAMMA_SCALE },
        Fixed = "fixed" { sigma: SPREAD.named("sigma", 1.0) },
        ChiSquared = "chisq" { df: DEGREES.named("df", 4.0) },
    }
}

words! {
    pub enum Intervals {
        Adjusted = "adjusted",
        Raw = "raw",
    }
}

static OWN_SOURCE: Key<Source> = SOURCE.defaulting("engel");
static OWN_SIZE: Key<usize> = SIZE.defaulting("75");
static SHOWN: Key<String> = SHOW.defaulting("gibbs,classical");
static OWN_CHAINS: Key<usize> = CHAINS.copied().when(shows_sampler);
static OWN_DRAWS: Key<usize> = DRAWS.copied().when(shows_sampler);
static OWN_WARMUP: Key<usize> = WARMUP.copied().when(shows_sampler);
pub static ERRORS: Key<ErrorLaw> = generating(Key::family("errors", "ald(1)")).with_folded_parameters();
pub static BEND: Key<Bend> = generating(Key::family("curve", "straight"));
pub static TRUE_INTERCEPT: Key<f64> =
    generating(Key::number("intercept", "1", Quantity::real(-10.0, 10.0).within(-1e15, 1e15))).folded();
pub static TRUE_SLOPE: Key<f64> =
    generating(Key::number("slope", "2", Quantity::real(-5.0, 5.0).within(-1e15, 1e15))).folded();
pub static TAUS: Key<Vec<f64>> =
    Key::list("tau", "0.5", LEVEL_TAU, 30).shown_as(Control::Slider).offered_as_factor(true);
pub static INTERVALS: Key<Intervals> = Key::choice("intervals").under(Group::Question).folded().when(shows_sampler);
pub static LEVEL: Key<f64> = Key::number("level", "0.95", CONFIDENCE).under(Group::Question).folded();
pub static REARRANGE: Key<bool> = Key::flag("rearrange", true).folded().when(|settings| taus(settings).len() > 1);
pub static AT: Key<Vec<f64>> =
    Key::optional_list("at", "", Quantity::real(0.0, 1.0), 5000).under(Group::Unlisted).following(Scope::Focus);
/// A study varies this. It overrides the formula's sizes.
pub static SIZE_OF_CURVES: Key<Option<usize>> =
    Key::automatic_count("x.size", Quantity::count(1.0, 16.0).within(1.0, MOST_SLOPES as f64))
        .under(Group::Unlisted)
        .when(|settings| settings.get(&STUDY) && Formula::may_have_curve(settings));
/// For one coefficient, in place of what [`BETA_PRIOR`] gives it.
pub static SLOPE_PRIOR: Key<Option<SlopePrior>> =
    Key::scaled_family("slope.prior").when(shows_sampler).following(Scope::Slope);
static OWN_SLOPE_OF: Key<String> =
    SLOPE_OF.copied().when(|settings| shows_sampler(settings) && !settings.get(&SLOPE_OF).is_empty());
/// The defaults scale to the data; the paper's suit only the paper's units.
pub static BETA_PRIOR: Key<Option<BetaPrior>> = Key::scaled_family("beta.prior").when(shows_sampler);
pub static SIGMA_PRIOR: Key<Option<ScaleChoice>> = Key::scaled_family("sigma.prior").when(shows_sampler);

pub const ALL: &[&Setting] = &[
    &OWN_SOURCE.setting,
    &BEND.setting,
    &ERRORS.setting,
    &OWN_SIZE.setting,
    &TRUE_INTERCEPT.setting,
    &TRUE_SLOPE.setting,
    &RESPONSE.setting,
    &TERMS.setting,
    &SHOWN.setting,
    &TAUS.setting,
    &INTERVALS.setting,
    &LEVEL.setting,
    &REARRANGE.setting,
    &FOCUS.setting,
    &AT.setting,
    &SIZE_OF_CURVES.setting,
    &TRUTH.setting,
    &SLOPE_PRIOR.setting,
    &OWN_SLOPE_OF.setting,
    &BETA_PRIOR.setting,
    &SIGMA_PRIOR.setting,
    &PREDICT.setting,
    &VERSUS.setting,
    &OWN_CHAINS.setting,
    &OWN_DRAWS.setting,
    &OWN_WARMUP.setting,
];

pub const PRIORS: &[&Setting] =
    &[&SLOPE_PRIOR.setting, &OWN_SLOPE_OF.setting, &BETA_PRIOR.setting, &SIGMA_PRIOR.setting];

pub static PRESETS: &[Preset] = &[
    Preset { name: "one-tau", beside: &TAUS.setting, changes: || vec![TAUS.reset()] },
    Preset { name: "fan", beside: &TAUS.setting, changes: || vec![TAUS.to(vec![0.1, 0.25, 0.5, 0.75, 0.9])] },
    Preset {
        name: "quantile-paper-priors",
        beside: &SIGMA_PRIOR.setting,
        changes: || {
            vec![
                SLOPE_PRIOR.reset(),
                SLOPE_OF.reset(),
                BETA_PRIOR.to(Some(BetaPrior::Normal { mean: 0.0, sd: 10.0 })),
                SIGMA_PRIOR.to(Some(ScaleChoice::Fixed { sigma: 1.0 })),
            ]
        },
    },
    Preset { name: "scaled-priors", beside: &SIGMA_PRIOR.setting, changes: scaled_priors },
];

pub fn scaled_priors() -> Vec<Change> {
    vec![SLOPE_PRIOR.reset(), SLOPE_OF.reset(), BETA_PRIOR.reset(), SIGMA_PRIOR.reset()]
}

/// Ascending, and each once.
pub fn taus(settings: &Settings) -> Vec<f64> {
    let mut taus = sorted(&settings.get(&TAUS));
    taus.dedup();
    taus
}

/// The τ in the middle of the list as it is written. The slider moves it, and the figures of one fit show it.
pub fn tau_in_focus(settings: &Settings) -> f64 {
    let listed = settings.get(&TAUS);
    listed[listed.len() / 2]
}

/// The τ that generated ALD errors have.
pub fn middle_tau(settings: &Settings) -> f64 {
    let taus = taus(settings);
    taus[taus.len() / 2]
}

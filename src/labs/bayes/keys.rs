//! The Bayes lab's settings.

use super::methods::shows_sampler;
use super::models::{BERNOULLI, Description, ModelName, POISSON};
use crate::data::Formula;
use crate::data::keys::{
    FOCUS, PREDICT, SIZE, SLOPE_OF, SOURCE, VARIABLE, VERSUS, column, generating, is_generated, is_split,
};
use crate::estimators::bayes::check::Feature;
use crate::fitting::answers::BETWEEN;
use crate::fitting::laws::{CENTRE, CONFIDENCE, GAMMA_SCALE, GAMMA_SHAPE, LAW, NamedLaw, SPREAD};
use crate::plots::density::BINS;
use crate::setting::{
    Control, DataKind, Group, Key, LARGEST, Parameter, Preset, Quantity, Roles, SHOW, Scope, Setting, Settings, Tuned,
    Unit, Words,
};
use crate::study::keys::TRUTH;
use crate::terms::priors::{BetaPrior, SlopePrior};
use crate::{families, words};

const SCALE_LIMIT: Quantity = SPREAD.sliding(0.05, 8.0).within(0.0, LARGEST);
const PSEUDO_COUNT: Quantity = Quantity::positive(0.2, 200.0).within(1e-3, 1e9);
const SQUARE: Quantity = Quantity::positive(0.02, 50.0).within(1e-70, 1e70).in_units(Unit::Scale);

families! {
    pub enum MuPrior {
        Normal = "normal" { mean: CENTRE.named("mean", 0.0), sd: SPREAD.named("sd", 1.0) },
        Uniform = "uniform" { lower: CENTRE.named("from", -1.0), upper: CENTRE.named("to", 1.0).upper_end() },
        Beta = "beta" { a: PSEUDO_COUNT.named("a", 2.0), b: PSEUDO_COUNT.named("b", 2.0) },
        Gamma = "gamma" { shape: PSEUDO_COUNT.named("shape", 2.0), rate: Quantity::positive(0.01, 100.0).within(1e-30, 1e9).named("rate", 1.0) },
        Flat = "flat" {},
    }
}

words!(impl Feature { Farthest = "farthest", Least = "min", Greatest = "max", Mean = "mean", Sd = "sd", Zeros = "zero-share", Switches = "switches" });

families! {
    pub enum SigmaPrior {
        InverseGamma = "invgamma" { shape: GAMMA_SHAPE, scale: GAMMA_SCALE },
        Uniform = "uniform" { lower: SCALE_LIMIT.named("from", 0.5), upper: SCALE_LIMIT.named("to", 1.5).upper_end() },
        Jeffreys = "jeffreys" {},
    }
}

words! {
    pub enum PriorFrom {
        Given = "given",
        Bootstrap = "bootstrap",
    }
}

words! {
    pub enum Past {
        Sample = "sample",
    }
}

pub fn model_name(settings: &Settings) -> ModelName {
    settings.get(&MODEL).unwrap_or(ModelName::FALLBACK)
}

pub fn is_model(settings: &Settings, description: &Description) -> bool {
    model_name(settings).0.id == description.id
}

pub fn data_kind(settings: &Settings) -> DataKind {
    // Answers that are all no must get as far as the choice of a model.
    if settings.is_unset(&MODEL) { DataKind::Counts } else { model_name(settings).0.data_kind }
}

fn is_continuous(settings: &Settings) -> bool {
    model_name(settings).0.is_continuous()
}

/// A chance is called p and a rate λ, so those models have words of their own.
pub fn wording(settings: &Settings) -> &'static str {
    if is_continuous(settings) { "laplace" } else { model_name(settings).0.id }
}

pub fn has_scale(settings: &Settings) -> bool {
    model_name(settings).0.place_of(Parameter::Sigma).is_some()
}

/// Models of measurements can share their data and priors, so that they can be compared.
fn needs_other_priors(settings: &Settings, text: &str) -> bool {
    let is_scaled_prior = !matches!(settings.get(&MU_PRIOR), Some(MuPrior::Beta { .. } | MuPrior::Gamma { .. }));
    let stays_continuous = ModelName::from_word(text).is_none_or(|next| next.0.is_continuous());
    !(is_continuous(settings) && is_scaled_prior && stays_continuous)
}

pub fn has_terms(settings: &Settings) -> bool {
    Formula::is_stated(settings)
}

fn has_no_terms(settings: &Settings) -> bool {
    !has_terms(settings)
}

/// Whether the rows are interchangeable, with neither predictors nor sizes of their own.
pub fn is_plain_sample(settings: &Settings) -> bool {
    has_no_terms(settings) && ROLES.exposure_in(settings).is_none()
}

fn has_mu_prior(settings: &Settings) -> bool {
    has_no_terms(settings) && !is_bootstrapped(settings)
}

/// A column that is named decides the model, if that is left to the lab.
fn takes_column(settings: &Settings, key: &Key<String>, model: &Description) -> bool {
    !is_generated(settings)
        && (is_model(settings, model) || (settings.is_unset(&MODEL) && !settings.get(key).is_empty()))
}

pub fn is_bootstrapped(settings: &Settings) -> bool {
    is_continuous(settings) && has_no_terms(settings) && settings.get(&PRIOR_FROM) == PriorFrom::Bootstrap
}

const fn bootstrap_size(key: &'static str, quantity: Quantity) -> Key<Option<usize>> {
    Key::automatic_count(key, quantity).folded().when(is_bootstrapped).following(Scope::Values)
}

pub static MODEL: Key<Option<ModelName>> = Key::automatic_choice("model")
    .defaulting("laplace")
    .offered_as_factor(true)
    .replacing_when(Scope::Values, needs_other_priors);
static OWN_LAW: Key<NamedLaw> =
    LAW.defaulting("laplace(0,1)").folded().when(|settings| is_generated(settings) && is_continuous(settings));
pub static FIRST: Key<Option<usize>> = Key::automatic_count("first", Quantity::count(0.0, 100.0).within(0.0, 2e9))
    .under(Group::Source)
    .folded()
    .when(is_plain_sample)
    .following(Scope::Values);
pub static LEVEL: Key<f64> = Key::number("level", "0.95", CONFIDENCE).folded();
pub static CHECKED: Key<Option<Feature>> =
    Key::automatic_choice("check").under(Group::Question).folded().when(is_plain_sample);
/// For each chain, the first parameter as it is and the others on their linked scales, such as a μ and a log σ.
pub static STARTS: Key<Vec<f64>> =
    Key::optional_list("start", "", Quantity::real(0.0, 1.0), 32).following(Scope::Values);
pub static STEP: Key<Option<f64>> = Key::automatic("walk.step", Quantity::positive(0.01, 30.0).in_units(Unit::Scale));
pub static LEAP: Key<Option<f64>> = Key::automatic("hmc.step", Quantity::positive(0.02, 3.0).within(1e-4, 100.0));
pub static LEAPS: Key<Option<usize>> =
    Key::automatic_count("hmc.steps", Quantity::count(1.0, 60.0).within(1.0, 1000.0)).folded();

pub const ROLES: Roles = Roles {
    variable: &VARIABLE,
    terms: Some(&TERMS),
    is_regression: false,
    exposures: &[&TRIALS, &EXPOSURE],
    second: None,
};
static TERMS: Key<String> =
    column("terms", Control::Terms).when(|_| true).folded_unless(|settings| !is_generated(settings));
pub static TRIALS: Key<String> = column("trials", Control::OtherColumn)
    .when(|settings| takes_column(settings, &TRIALS, &BERNOULLI))
    .replacing(Scope::Points);
pub static EXPOSURE: Key<String> = column("exposure", Control::OtherColumn)
    .when(|settings| takes_column(settings, &EXPOSURE, &POISSON))
    .replacing(Scope::Points);
pub static TRUE_SLOPE: Key<f64> =
    generating(Key::number("slope", "0.4", Quantity::real(-2.0, 2.0).within(-1e15, 1e15)))
        .folded()
        .when(|settings| is_generated(settings) && has_terms(settings));
/// For one coefficient, in place of what [`BETA_PRIOR`] gives it.
pub static SLOPE_PRIOR: Key<Option<SlopePrior>> =
    Key::scaled_family("slope.prior").when(has_terms).following(Scope::Slope);
static OWN_SLOPE_OF: Key<String> =
    SLOPE_OF.copied().when(|settings| has_terms(settings) && !settings.get(&SLOPE_OF).is_empty());
pub static BETA_PRIOR: Key<Option<BetaPrior>> = Key::scaled_family("beta.prior").when(has_terms);
pub static PRIOR_LINES: Key<bool> = Key::flag("prior.lines", false).when(has_terms);
pub static OTHER_ERRORS: Key<bool> = Key::flag("other.errors", false)
    .under(Group::Question)
    .when(|settings| has_terms(settings) && is_continuous(settings));
pub static CENTRED: Key<bool> =
    Key::flag("centre", true).when(|settings| has_terms(settings) && shows_sampler(settings));
static OWN_PREDICT: Key<String> = PREDICT.copied().when(has_terms);
static OWN_VERSUS: Key<String> = VERSUS.copied().when(has_terms);
/// Groups with their own priors for μ, as in `North:beta(2,8);South:beta(8,2)`.
pub static GROUP_PRIORS: Key<String> = Key::text("by.prior")
    .shown_as(Control::PerGroup)
    .folded()
    .when(|settings| is_split(settings) && has_mu_prior(settings))
    .never_varying()
    .following(Scope::Values);

static OWN_SIZE: Key<usize> = SIZE.defaulting("10");
static OWN_BINS: Key<Option<usize>> = BINS.copied().under(Group::Unlisted);
static SHOWN: Key<String> = SHOW.defaulting("linear,gibbs,exact,mle,moments");
pub static MU_PRIOR: Key<Option<MuPrior>> = Key::scaled_family("mu.prior").when(has_mu_prior);
pub static SIGMA_PRIOR: Key<Option<SigmaPrior>> =
    Key::scaled_family("sigma.prior").when(|settings| has_scale(settings) && !is_bootstrapped(settings));
pub static PRIOR_FROM: Key<PriorFrom> =
    Key::choice("prior").folded().when(|settings| is_continuous(settings) && has_no_terms(settings));
pub static PRIOR_PART: Key<Option<usize>> =
    bootstrap_size("prior.part", Quantity::count(3.0, 200.0).within(3.0, 5000.0));
pub static PRIOR_SIZE: Key<Option<usize>> =
    bootstrap_size("prior.size", Quantity::count(2.0, 200.0).within(2.0, 2000.0));
pub static PRIOR_RESAMPLES: Key<usize> =
    Key::count("prior.resamples", "500", Quantity::count(20.0, 2000.0)).folded().when(is_bootstrapped);

pub static MU_MEAN: Key<Option<f64>> = Key::automatic("linear.mu.mean", CENTRE).folded();
pub static MU_SD: Key<Option<f64>> = Key::automatic("linear.mu.sd", SPREAD).folded();
pub static SQUARE_MEAN: Key<Option<f64>> = Key::automatic("linear.sigma2.mean", SQUARE).folded().when(has_scale);
pub static SQUARE_SD: Key<Option<f64>> = Key::automatic("linear.sigma2.sd", SQUARE).folded().when(has_scale);
pub static PAST: Key<Tuned<Past>> = Key::tuned("empirical.past", Quantity::count(5.0, 5000.0));

/// The models' own settings go between these two lists.
pub const BEFORE_MODELS: &[&Setting] = &[
    &SOURCE.setting,
    &OWN_LAW.setting,
    &SHOWN.setting,
    &OWN_BINS.setting,
    &TRUTH.setting,
    &MODEL.setting,
    &MU_PRIOR.setting,
    &GROUP_PRIORS.setting,
    &SLOPE_PRIOR.setting,
    &OWN_SLOPE_OF.setting,
    &PRIOR_LINES.setting,
    &BETA_PRIOR.setting,
    &SIGMA_PRIOR.setting,
    &CENTRED.setting,
];
pub const AFTER_MODELS: &[&Setting] = &[
    &OWN_SIZE.setting,
    &VARIABLE.setting,
    &TRIALS.setting,
    &EXPOSURE.setting,
    &TERMS.setting,
    &FOCUS.setting,
    &TRUE_SLOPE.setting,
    &FIRST.setting,
    &BETWEEN.setting,
    &OWN_PREDICT.setting,
    &OWN_VERSUS.setting,
    &OTHER_ERRORS.setting,
    &LEVEL.setting,
    &CHECKED.setting,
    &PRIOR_FROM.setting,
    &PRIOR_PART.setting,
    &PRIOR_SIZE.setting,
    &PRIOR_RESAMPLES.setting,
];

pub static PRESETS: &[Preset] = &[
    Preset {
        name: "paper-priors",
        beside: &PRIOR_FROM.setting,
        changes: || {
            let mu = MuPrior::Uniform { lower: -1.0, upper: 1.0 };
            let sigma = SigmaPrior::Uniform { lower: 0.5, upper: 1.0 };
            vec![MODEL.reset(), PRIOR_FROM.reset(), MU_PRIOR.to(Some(mu)), SIGMA_PRIOR.to(Some(sigma))]
        },
    },
    Preset {
        name: "scaled-priors",
        beside: &PRIOR_FROM.setting,
        changes: || vec![PRIOR_FROM.reset(), MU_PRIOR.reset(), SIGMA_PRIOR.reset()],
    },
];

//! The Bayes lab's settings.

use super::models::{Description, ModelName};
use crate::data::keys::{SIZE, SOURCE, VARIABLE, is_generated};
use crate::estimators::bayes::check::Feature;
use crate::fitting::answers::BETWEEN;
use crate::fitting::laws::{CENTRE, CONFIDENCE, GAMMA_SCALE, GAMMA_SHAPE, LAW, NamedLaw, SPREAD};
use crate::plots::density::BINS;
use crate::setting::{
    DataKind, Group, Key, LARGEST, Parameter, Preset, Quantity, SHOW, Scope, Setting, Settings, Tuned, Unit, Words,
};
use crate::study::keys::TRUTH;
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
    }
}

words!(impl Feature { Farthest = "farthest", Least = "min", Greatest = "max", Mean = "mean", Sd = "sd", Zeros = "zero-share", Switches = "switches" });

families! {
    pub enum SigmaPrior {
        InverseGamma = "invgamma" { shape: GAMMA_SHAPE, scale: GAMMA_SCALE },
        Uniform = "uniform" { lower: SCALE_LIMIT.named("from", 0.5), upper: SCALE_LIMIT.named("to", 1.5).upper_end() },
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

pub fn is_bootstrapped(settings: &Settings) -> bool {
    is_continuous(settings) && settings.get(&PRIOR_FROM) == PriorFrom::Bootstrap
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
    .following(Scope::Values);
pub static LEVEL: Key<f64> = Key::number("level", "0.95", CONFIDENCE).folded();
pub static CHECKED: Key<Option<Feature>> = Key::automatic_choice("check").under(Group::Question).folded();
/// For each chain, the first parameter as it is and the others on their linked scales, such as a μ and a log σ.
pub static STARTS: Key<Vec<f64>> =
    Key::optional_list("start", "", Quantity::real(0.0, 1.0), 32).following(Scope::Values);
pub static STEP: Key<Option<f64>> = Key::automatic("walk.step", Quantity::positive(0.005, 10.0).in_units(Unit::Scale));
static OWN_SIZE: Key<usize> = SIZE.defaulting("10");
static OWN_BINS: Key<Option<usize>> = BINS.copied().under(Group::Unlisted);
static SHOWN: Key<String> = SHOW.defaulting("linear,gibbs,exact,mle,moments");
pub static MU_PRIOR: Key<Option<MuPrior>> = Key::scaled_family("mu.prior").when(|settings| !is_bootstrapped(settings));
pub static SIGMA_PRIOR: Key<Option<SigmaPrior>> =
    Key::scaled_family("sigma.prior").when(|settings| has_scale(settings) && !is_bootstrapped(settings));
pub static PRIOR_FROM: Key<PriorFrom> = Key::choice("prior").folded().when(is_continuous);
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
    &SIGMA_PRIOR.setting,
];
pub const AFTER_MODELS: &[&Setting] = &[
    &OWN_SIZE.setting,
    &VARIABLE.setting,
    &FIRST.setting,
    &BETWEEN.setting,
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

//! The Laplace lab's settings.

use crate::data::keys::{SIZE, SOURCE, VARIABLE};
use crate::fitting::laws::{CENTRE, GAMMA_SCALE, GAMMA_SHAPE, LAW, NamedLaw, SPREAD};
use crate::plots::density::BINS;
use crate::setting::{Group, Key, LARGEST, Preset, Quantity, SHOW, Scope, Setting, Settings, Tuned, Unit};
use crate::stats::law::Law;
use crate::study::keys::TRUTH;
use crate::{families, words};

const SIGMA_FIGURE: &str = "marginal:sigma";
const SCALE_LIMIT: Quantity = SPREAD.sliding(0.05, 8.0).within(0.0, LARGEST);
const SQUARE: Quantity = Quantity::positive(0.02, 50.0).within(1e-70, 1e70).in_units(Unit::Scale);

families! {
    pub enum MuPrior {
        Normal = "normal" { mean: CENTRE.named("mean", 0.0), sd: SPREAD.named("sd", 1.0) },
        Uniform = "uniform" { lower: CENTRE.named("from", -1.0), upper: CENTRE.named("to", 1.0).upper_end() },
    }
}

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

impl MuPrior {
    pub fn law(self) -> Law {
        match self {
            Self::Normal { mean, sd } => Law::Normal { mean, sd },
            Self::Uniform { lower, upper } => Law::Uniform { lower, upper },
        }
    }

    pub fn sd(self) -> f64 {
        match self {
            Self::Normal { sd, .. } => sd,
            Self::Uniform { lower, upper } => (upper - lower) / 12f64.sqrt(),
        }
    }
}

impl SigmaPrior {
    pub fn law(self) -> Law {
        match self {
            Self::InverseGamma { shape, scale } => Law::InverseGamma { shape, scale },
            Self::Uniform { lower, upper } => Law::Uniform { lower, upper },
        }
    }
}

pub fn is_bootstrapped(settings: &Settings) -> bool {
    settings.get(&PRIOR_FROM) == PriorFrom::Bootstrap
}

const fn bootstrap_size(key: &'static str, quantity: Quantity) -> Key<Option<usize>> {
    Key::automatic_count(key, quantity).folded().when(is_bootstrapped).following(Scope::Values)
}

static OWN_LAW: Key<NamedLaw> = LAW.defaulting("laplace(0,1)");
static OWN_SIZE: Key<usize> = SIZE.defaulting("10");
static OWN_BINS: Key<Option<usize>> = BINS.copied().under(Group::Unlisted);
static SHOWN: Key<String> = SHOW.defaulting("linear,gibbs,exact,mle,moments");
pub static MU_PRIOR: Key<Option<MuPrior>> = Key::prior("mu.prior").when(|settings| !is_bootstrapped(settings));
pub static SIGMA_PRIOR: Key<Option<SigmaPrior>> =
    Key::prior("sigma.prior").when(|settings| !is_bootstrapped(settings)).watched_on(SIGMA_FIGURE);
pub static PRIOR_FROM: Key<PriorFrom> = Key::choice("prior").folded();
pub static PRIOR_PART: Key<Option<usize>> =
    bootstrap_size("prior.part", Quantity::count(3.0, 200.0).within(3.0, 5000.0));
pub static PRIOR_SIZE: Key<Option<usize>> =
    bootstrap_size("prior.size", Quantity::count(2.0, 200.0).within(2.0, 2000.0));
pub static PRIOR_RESAMPLES: Key<usize> =
    Key::count("prior.resamples", "500", Quantity::count(20.0, 2000.0)).folded().when(is_bootstrapped);

pub static MU_MEAN: Key<Option<f64>> = Key::automatic("linear.mu.mean", CENTRE).folded();
pub static MU_SD: Key<Option<f64>> = Key::automatic("linear.mu.sd", SPREAD).folded();
pub static SQUARE_MEAN: Key<Option<f64>> =
    Key::automatic("linear.sigma2.mean", SQUARE).folded().watched_on(SIGMA_FIGURE);
pub static SQUARE_SD: Key<Option<f64>> = Key::automatic("linear.sigma2.sd", SQUARE).folded().watched_on(SIGMA_FIGURE);
pub static PAST: Key<Tuned<Past>> = Key::tuned("empirical.past", Quantity::count(5.0, 5000.0));

/// Besides those of the estimators and the chains.
pub const ALL: &[&Setting] = &[
    &SOURCE.setting,
    &OWN_LAW.setting,
    &OWN_SIZE.setting,
    &VARIABLE.setting,
    &SHOWN.setting,
    &OWN_BINS.setting,
    &TRUTH.setting,
    &MU_PRIOR.setting,
    &SIGMA_PRIOR.setting,
    &PRIOR_FROM.setting,
    &PRIOR_PART.setting,
    &PRIOR_SIZE.setting,
    &PRIOR_RESAMPLES.setting,
];

pub const PRESETS: &[Preset] = &[
    Preset {
        name: "paper-priors",
        changes: || {
            let mu = MuPrior::Uniform { lower: -1.0, upper: 1.0 };
            let sigma = SigmaPrior::Uniform { lower: 0.5, upper: 1.0 };
            vec![PRIOR_FROM.reset(), MU_PRIOR.to(Some(mu)), SIGMA_PRIOR.to(Some(sigma))]
        },
    },
    Preset { name: "scaled-priors", changes: || vec![PRIOR_FROM.reset(), MU_PRIOR.reset(), SIGMA_PRIOR.reset()] },
];

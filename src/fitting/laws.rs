//! The laws that links can name for generated data, and the parameters that priors share.

use super::Truth;
use crate::data::keys::generating;
use crate::families;
use crate::setting::{Key, Quantity, Settings, Unit};
use crate::stats::law::{Component, Law};
use crate::stats::marron_wand;
use crate::stats::random::Streams;
use crate::text::Outcome;

const LOCATION: Quantity = Quantity::real(-5.0, 5.0).within(-1e15, 1e15);
pub const SCALE: Quantity = Quantity::positive(0.1, 10.0).within(1e-15, 1e15);
pub const DEGREES: Quantity = Quantity::positive(1.0, 30.0).within(0.5, 1000.0).named("df", 3.0);
pub const LEVEL_TAU: Quantity = Quantity::real(0.01, 0.99).within(0.001, 0.999);
pub const CONFIDENCE: Quantity = Quantity::real(0.5, 0.99).within(0.5, 0.999);

/// Parameters of priors, whose sliders follow the data.
pub const CENTRE: Quantity = Quantity::real(-6.0, 6.0).in_units(Unit::Location);
pub const SPREAD: Quantity = Quantity::positive(0.02, 20.0).in_units(Unit::Scale);
pub const GAMMA_SHAPE: Quantity = Quantity::positive(0.5, 100.0).within(1e-3, 1e6).named("shape", 5.0);
pub const GAMMA_SCALE: Quantity = Quantity::positive(0.1, 200.0).in_units(Unit::Scale).named("scale", 4.0);

const SHAPE: Quantity = Quantity::positive(0.5, 20.0).within(0.1, 1e4);
const WEIGHT: Quantity = Quantity::positive(0.05, 5.0).within(0.001, 100.0);

families! {
    pub enum NamedLaw {
        Bimodal = "bimodal" {
            gap: Quantity::real(0.0, 6.0).within(-1e6, 1e6).named("gap", 2.0),
            sd: Quantity::positive(0.1, 3.0).within(1e-6, 1e6).named("second-sd", 0.5),
            weight: Quantity::real(0.05, 0.95).within(0.0, 1.0).named("second-weight", 0.5),
        },
        Skewed = "skewed" { skew: Quantity::real(-3.0, 3.0).within(-100.0, 100.0).named("skew", 1.0) },
        Claw = "claw" { sd: Quantity::positive(0.03, 0.3).within(1e-3, 10.0).named("claw-sd", 0.1) },
        Normal = "normal" { mean: LOCATION.named("mean", 0.0), sd: SCALE.named("sd", 1.0) },
        Uniform = "uniform" { lower: LOCATION.named("from", -1.0), upper: LOCATION.named("to", 1.0).upper_end() },
        ChiSquared = "chisq" { df: DEGREES.named("df", 2.0) },
        Laplace = "laplace" { location: LOCATION.named("mu", 0.0), scale: SCALE.named("sigma", 1.0) },
        Ald = "ald" {
            location: LOCATION.named("mu", 0.0),
            scale: SCALE.named("sigma", 1.0),
            tau: LEVEL_TAU.named("tau", 0.25),
        },
        Student = "t" { df: DEGREES },
        Cauchy = "cauchy" {},
        LogNormal = "lognormal" {
            mean: Quantity::real(-2.0, 2.0).within(-30.0, 30.0).named("log-mean", 0.0),
            sd: Quantity::positive(0.1, 2.0).within(1e-6, 5.0).named("log-sd", 1.0),
        },
        Gamma = "gamma" { shape: SHAPE.named("shape", 3.0), rate: SCALE.named("rate", 1.0) },
        Beta = "beta" { a: SHAPE.named("a", 2.0), b: SHAPE.named("b", 5.0) },
        MarronWand = "marron-wand" { number: Quantity::count(1.0, marron_wand::COUNT as f64).named("number", 3.0) },
        Mixture = "mixture" {
            weight1: WEIGHT.named("weight-1", 1.0),
            mean1: LOCATION.named("mean-1", -2.0),
            sd1: SCALE.named("sd-1", 0.7),
            weight2: WEIGHT.named("weight-2", 1.0),
            mean2: LOCATION.named("mean-2", 0.5),
            sd2: SCALE.named("sd-2", 0.4),
            weight3: WEIGHT.named("weight-3", 1.0),
            mean3: LOCATION.named("mean-3", 3.0),
            sd3: SCALE.named("sd-3", 1.0),
        },
    }
}

pub static LAW: Key<NamedLaw> = generating(Key::family("law", "bimodal(2,0.5,0.5)")).with_folded_parameters();

impl NamedLaw {
    fn law(self) -> Law {
        let standard = |weight| Component { weight, mean: 0.0, sd: 1.0 };
        match self {
            Self::Normal { mean, sd } => Law::Normal { mean, sd },
            Self::Uniform { lower, upper } => Law::Uniform { lower, upper },
            Self::ChiSquared { df } => Law::ChiSquared { df },
            Self::Laplace { location, scale } => Law::laplace(location, scale),
            Self::Ald { location, scale, tau } => Law::Ald { location, scale, tau },
            Self::Student { df } => Law::Student { df },
            Self::Cauchy {} => Law::Student { df: 1.0 },
            Self::LogNormal { mean, sd } => Law::LogNormal { mean, sd },
            Self::Gamma { shape, rate } => Law::Gamma { shape, rate },
            Self::Beta { a, b } => Law::Beta { a, b },
            Self::MarronWand { number } => Law::Mixture(marron_wand::mixture(number as usize)),
            Self::Mixture { weight1, mean1, sd1, weight2, mean2, sd2, weight3, mean3, sd3 } => {
                let part =
                    |weight: f64, mean, sd| Component { weight: weight / (weight1 + weight2 + weight3), mean, sd };
                Law::Mixture(vec![part(weight1, mean1, sd1), part(weight2, mean2, sd2), part(weight3, mean3, sd3)])
            }
            Self::Bimodal { gap, sd, weight } => {
                Law::Mixture(vec![standard(1.0 - weight), Component { weight, mean: gap, sd }])
            }
            // Marron and Wand's (1992) second and tenth densities, at the parameters' usual values.
            Self::Skewed { skew } => Law::Mixture(vec![
                standard(0.2),
                Component { weight: 0.2, mean: skew / 2.0, sd: 2.0 / 3.0 },
                Component { weight: 0.6, mean: skew * 13.0 / 12.0, sd: 5.0 / 9.0 },
            ]),
            Self::Claw { sd } => {
                let claws = (-2..=2).map(|place| Component { weight: 0.1, mean: f64::from(place) / 2.0, sd });
                Law::Mixture(std::iter::once(standard(0.5)).chain(claws).collect())
            }
        }
    }
}

/// The truth of a lab of one variable.
pub fn chosen_law(settings: &Settings, _: Streams) -> Outcome<Truth> {
    Ok(Truth::of(settings.get(&LAW).law()))
}

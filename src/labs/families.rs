//! The families of laws that links can name, for generated data and for priors.

use super::setting::{Family, Group, Kind, Quantity, Setting, Unit};
use super::{Settings, Truth};
use crate::stats::law::Law;
use crate::stats::random::Streams;
use crate::text::Outcome;

const LOCATION: Quantity = Quantity::real(-5.0, 5.0).within(-1e15, 1e15);
pub const SCALE: Quantity = Quantity::positive(0.1, 10.0).within(1e-15, 1e15);
pub const DEGREES: Quantity = Quantity::positive(1.0, 30.0).within(0.5, 1000.0).named("df", 3.0);
pub const TAU: Quantity = Quantity::real(0.01, 0.99).within(0.001, 0.999);

const LAWS: &[Family] = &[
    Family {
        name: "bimodal",
        parameters: &[
            Quantity::real(0.0, 6.0).within(-1e6, 1e6).named("gap", 2.0),
            Quantity::positive(0.1, 3.0).within(1e-6, 1e6).named("second-sd", 0.5),
            Quantity::real(0.05, 0.95).within(0.0, 1.0).named("second-weight", 0.5),
        ],
    },
    Family { name: "skewed", parameters: &[Quantity::real(-3.0, 3.0).within(-100.0, 100.0).named("skew", 1.0)] },
    Family { name: "claw", parameters: &[Quantity::positive(0.03, 0.3).within(1e-3, 10.0).named("claw-sd", 0.1)] },
    Family { name: "normal", parameters: &[LOCATION.named("mean", 0.0), SCALE.named("sd", 1.0)] },
    Family { name: "uniform", parameters: &[LOCATION.named("from", -1.0), LOCATION.named("to", 1.0)] },
    Family { name: "chisq", parameters: &[DEGREES.named("df", 2.0)] },
    Family { name: "laplace", parameters: &[LOCATION.named("mu", 0.0), SCALE.named("sigma", 1.0)] },
    Family { name: "ald", parameters: &[LOCATION.named("mu", 0.0), SCALE.named("sigma", 1.0), TAU.named("tau", 0.25)] },
    Family { name: "t", parameters: &[DEGREES] },
];

/// Parameters of priors, whose sliders follow the data.
pub const CENTRE: Quantity = Quantity::real(-6.0, 6.0).in_units(Unit::Location);
pub const SPREAD: Quantity = Quantity::positive(0.02, 20.0).in_units(Unit::Scale);
pub const NORMAL_PRIOR: Family =
    Family { name: "normal", parameters: &[CENTRE.named("mean", 0.0), SPREAD.named("sd", 1.0)] };
pub const INVERSE_GAMMA_PRIOR: Family = Family {
    name: "invgamma",
    parameters: &[
        Quantity::positive(0.5, 100.0).within(1e-3, 1e6).named("shape", 5.0),
        Quantity::positive(0.1, 200.0).in_units(Unit::Scale).named("scale", 4.0),
    ],
};

pub const fn law_setting(default: &'static str) -> Setting {
    Setting::new("law", default, Kind::Family(LAWS)).under(Group::Source).when(Settings::is_generated)
}

/// The law that a setting names. `None` for a word such as `auto`, or a family that is no law.
pub fn law(settings: &Settings, key: &str) -> Option<Law> {
    Some(match settings.family(key)? {
        ("normal", &[mean, sd]) => Law::Normal { mean, sd },
        ("uniform", &[lower, upper]) => Law::Uniform { lower, upper },
        ("chisq", &[df]) => Law::ChiSquared { df },
        ("laplace", &[location, scale]) => Law::laplace(location, scale),
        ("ald", &[location, scale, tau]) => Law::Ald { location, scale, tau },
        ("t", &[df]) => Law::Student { df },
        ("invgamma", &[shape, scale]) => Law::InverseGamma { shape, scale },
        ("bimodal", &[gap, sd, weight]) => Law::Mixture(vec![[1.0 - weight, 0.0, 1.0], [weight, gap, sd]]),
        // Marron and Wand's (1992) second and tenth densities, at the parameters' usual values.
        ("skewed", &[skew]) => {
            Law::Mixture(vec![[0.2, 0.0, 1.0], [0.2, skew / 2.0, 2.0 / 3.0], [0.6, skew * 13.0 / 12.0, 5.0 / 9.0]])
        }
        ("claw", &[sd]) => {
            Law::Mixture([[0.5, 0.0, 1.0]].into_iter().chain((-2..=2).map(|i| [0.1, f64::from(i) / 2.0, sd])).collect())
        }
        _ => return None,
    })
}

/// The truth of a lab of one variable.
pub fn chosen_law(settings: &Settings, _: Streams) -> Outcome<Truth> {
    Ok(Truth { law: law(settings, "law").expect("every family of the law setting is a law"), line: None })
}

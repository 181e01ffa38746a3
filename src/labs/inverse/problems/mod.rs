//! The inverse lab's problems. Each has a [`Description`] for the page, and a [`Problem`] that computes.

mod blur;
mod deconvolution;
mod description;
pub mod distribution;
mod gravity;
mod integral;
mod pasted;
pub mod picture;
mod problem;
mod shaw;
mod signal;

pub use description::Description;
pub use problem::Problem;

use super::keys::{self, PROBLEM};
use crate::setting::{Family, Parametric, Setting, Settings, Value};
use crate::{data, study};

/// The one list of problems, from which the menu and the lab's settings are made.
macro_rules! problems {
    ($($file:ident),* $(,)?) => {
        static DESCRIPTIONS: &[&Description] = &[$(&$file::DESCRIPTION),*];
        static PROBLEMS: &[&dyn Problem] = &[$(&$file::PROBLEM),*];
        const FAMILIES: &[Family] =
            &[$(Family { name: $file::DESCRIPTION.id, parameters: $file::DESCRIPTION.parameters }),*];
        pub const SETTINGS: &[&[&Setting]] = &[
            keys::BEFORE_PROBLEMS,
            $($file::DESCRIPTION.settings,)*
            keys::AFTER_PROBLEMS,
            data::keys::COMMON,
            study::keys::COMMON,
        ];
    };
}

problems![distribution, blur, picture, gravity, shaw, integral, deconvolution, pasted];

/// A problem as a link names it, such as `blur(0.03)`.
pub struct ProblemName {
    /// The problem's place in the list of problems.
    pub place: usize,
    parameters: Vec<f64>,
}

impl Parametric for ProblemName {
    const FAMILIES: &'static [Family] = FAMILIES;

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Family(family, parameters) = value else { return None };
        let place = FAMILIES.iter().position(|listed| listed.name == family.name)?;
        Some(Self { place, parameters: parameters.clone() })
    }

    fn into_value(self) -> Value {
        Value::Family(&FAMILIES[self.place], self.parameters)
    }
}

pub fn description(settings: &Settings) -> &'static Description {
    DESCRIPTIONS[settings.get(&PROBLEM).place]
}

pub fn chosen(settings: &Settings) -> &'static dyn Problem {
    PROBLEMS[settings.get(&PROBLEM).place]
}

//! The Bayes lab's models. Each has a [`Description`] for the page, and a [`Model`] that computes.

mod counts;
mod description;
mod measurements;
mod model;

pub use counts::{BERNOULLI, POISSON};
pub use description::{Description, MU, ModelParameter, SIGMA};
pub use model::{ConjugateUpdate, Likelihood, Model, ModelCode};

use super::{keys, methods};
use crate::setting::{Measure, Setting, Words};
use crate::{data, study};

/// A model as a link names it.
#[derive(Clone, Copy)]
pub struct ModelName(pub &'static Description);

impl PartialEq for ModelName {
    fn eq(&self, other: &Self) -> bool {
        self.0.id == other.0.id
    }
}

/// The one list of models, from which the menu, the lab's settings and its measures are made.
macro_rules! models {
    ($($description:expr => $model:expr),* $(,)?) => {
        impl Words for ModelName {
            const ALL: &'static [Self] = &[$(Self(&$description)),*];
            const WORDS: &'static [&'static str] = &[$($description.id),*];

            fn word(self) -> &'static str {
                self.0.id
            }
        }

        pub static MODELS: &[&dyn Model] = &[$(&$model),*];
        pub const SETTINGS: &[&[&Setting]] = &[
            keys::BEFORE_MODELS,
            $($description.settings,)*
            keys::AFTER_MODELS,
            methods::CHAIN_SETTINGS,
            data::keys::COMMON,
            study::keys::COMMON,
        ];
        pub const MEASURES: &[&[Measure]] = &[super::OTHER_MEASURES, $($description.measures),*];
    };
}

models! {
    measurements::LAPLACE => measurements::LAPLACE_MODEL,
    measurements::NORMAL => measurements::NORMAL_MODEL,
    counts::BERNOULLI => counts::BERNOULLI_MODEL,
    counts::POISSON => counts::POISSON_MODEL,
}

impl ModelName {
    /// This model suits any data, and stands in until they have chosen one.
    pub const FALLBACK: Self = Self(&measurements::NORMAL);

    pub fn model(self) -> &'static dyn Model {
        *MODELS.iter().find(|model| model.description().id == self.0.id).expect("both are from one list")
    }
}

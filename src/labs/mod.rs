//! The labs. Each has a description, and apart from that a computation that turns a scene into a report.

pub mod bayes;
pub mod density;
pub mod inverse;
pub mod quantile;

use crate::fitting::Computation;
use crate::part::{self, Part};
use crate::setting::Lab;

/// The one list of labs, each with the part of the app that holds its computation.
macro_rules! labs {
    ($($module:ident in $part:ty),* $(,)?) => {
        pub static LABS: [&Lab; [$(stringify!($module)),*].len()] = [$(&$module::LAB),*];

        pub async fn computation(lab: &Lab) -> &'static Computation {
            $(if *lab == $module::LAB {
                return <$part>::run(async { &$module::COMPUTATION }).await;
            })*
            unreachable!("every lab is in the list")
        }
    };
}

labs! {
    density in part::Density,
    inverse in part::Inverse,
    bayes in part::Laplace,
    quantile in part::Quantile,
}

//! What the regressions of both Bayesian labs share: from a formula to a design, and back to words and pictures.

pub mod cases;
pub mod checked;
mod covariates;
pub mod dots;
mod expansion;
pub mod feature;
pub mod naming;
pub mod priors;
pub mod profile;
pub mod sizing;

pub use covariates::{Covariates, expanded, refuse, restating};
pub use expansion::{Terms, Unusable, place_of};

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

pub use covariates::{Covariates, expanded, refuse, restating};
pub use expansion::{Terms, Unusable, place_of};

/// What each coefficient must add to the log-likelihood when a curve's size is chosen. Schwarz's log(n)/2 gives curves
/// so stiff that their intervals miss the bends.
pub const PRICE_OF_COEFFICIENT: f64 = 1.6;
pub const LEAST_ROWS_A_COEFFICIENT: f64 = 4.0;

//! The mathematics: numbers in, numbers out. `docs/methods.md` has the formulas and the bibliography.

pub mod bayes;
pub mod density;
pub mod inverse;
pub mod joint;
pub mod quantile;
pub mod standardised;

/// A value within this share of a bin's width from an edge is on it, however floating point rounded the two.
pub const ON_EDGE: f64 = 1e-9;

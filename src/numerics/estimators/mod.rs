//! The mathematics: numbers in, numbers out. `docs/methods.md` has the formulas and the bibliography.

pub mod bayes;
pub mod density;
pub mod inverse;
pub mod quantile;

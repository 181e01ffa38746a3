//! Everything in Estimator Lab that needs no browser. `docs/architecture.md` has the map.

pub mod data;
pub mod engine;
pub mod figure;
pub mod labs;
pub mod text;

pub use numerics::{estimators, stats};

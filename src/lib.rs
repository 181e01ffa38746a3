//! Everything in Estimator Lab that needs no browser. `docs/architecture.md` has the map.

pub mod data;
pub mod engine;
pub mod estimators;
pub mod figure;
pub mod labs;
pub mod stats;
pub mod text;

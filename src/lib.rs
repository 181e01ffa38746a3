//! Everything in Estimator Lab that needs no browser. `docs/architecture.md` has the map.

pub mod data;
pub mod engine;
pub mod figure;
pub mod fitting;
mod groups;
pub mod labs;
pub mod part;
mod plots;
pub mod report;
pub mod scene;
mod script;
pub mod setting;
pub mod study;
mod terms;

pub use numerics::{estimators, stats};
pub use text::{self, msg, note};

//! Monte Carlo studies: a scene rerun on fresh samples, over a grid of settings. One mechanism serves every lab.

mod by_group;
mod cell;
mod csv;
mod factor;
mod finding;
pub mod keys;
mod moments;
mod plan;
mod replication_figures;
mod results;
mod sweep_figures;
mod tally;

pub use factor::Factor;
pub use plan::StudyPlan;
pub use tally::Tally;

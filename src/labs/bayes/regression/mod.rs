//! The Bayes lab with predictors.

mod figures;
mod finding;
mod fit;
mod ground;
mod lines;
mod prediction;
mod report;
mod script;
mod setup;
mod truth;

pub use fit::trial;
pub use report::report;
pub use script::export;
pub use truth::truth;

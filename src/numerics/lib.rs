//! Estimator Lab's arithmetic. It is a package of its own only so that it can be compiled for speed, while the
//! rest of the app is compiled for size.

pub mod estimators;
pub mod stats;

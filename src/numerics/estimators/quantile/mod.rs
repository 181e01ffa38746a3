//! Linear quantile regression, classical and under the asymmetric Laplace likelihood
//! τ(1 − τ)/σ·exp(−ρ(y − x'β)/σ) (Wei and others).
//!
//! Nothing is computed on the raw predictors, whose size and correlation would cost digits. A [`design::Design`]
//! gives them an orthogonal basis, and a [`model::QuantileModel`] one in which the posterior is about standard normal.

pub mod band;
pub mod bootstrap;
pub mod bugs;
pub mod classical;
pub mod columns;
pub mod conditional;
pub mod design;
pub mod gibbs;
pub mod metropolis;
pub mod model;
pub mod narrowing;
pub mod natural_spline;
mod nested_bands;
pub mod nid;
pub mod predictors;
pub mod prior;
pub mod regression;
pub mod residuals;
pub mod simplex;
pub mod wald;

//! Regression under the four standard models: with the identity link for measurements, the logit for successes out of
//! trials, and the log for counts over an exposure.
//!
//! The work is done on standardised columns and a standardised response. Their coefficients are called γ, and the
//! user's own ones raw. With t = log σ, the log-likelihood is −nt − A(γ)·e⁻ᵏᵗ for measurements, and else −A(γ).

pub mod check;
mod likelihood;
mod peak;
mod posterior;
mod prior;
mod quadrature;

pub use likelihood::Likelihood;
pub use peak::Peak;
pub use posterior::{Coordinates, Posterior};
pub use prior::CoefficientPrior;
pub use quadrature::Quadrature;

//! Any model's posterior: as the samplers see it, and integrated.

use super::Estimate;
use super::exact::Exact;
use super::gibbs::Gibbs;
use super::marginal::Marginal;
use super::posterior::Posterior;
use super::rate::{Rate, Slices};
use crate::stats::chain::Chain;
use crate::stats::random::FastRng;

#[derive(Clone, Copy)]
pub enum Target<'a> {
    Scaled(Posterior<'a>),
    Rate(Rate),
}

pub enum Integrated<'a> {
    Scaled(Exact<'a>),
    Rate(Rate),
}

/// Where a chain begins: so many standard errors around a point, and inside the priors.
#[derive(Clone, Copy)]
pub struct Start {
    pub around: Estimate,
    pub scatter: f64,
}

impl<'a> Target<'a> {
    /// It gives μ and σ.
    pub fn gibbs(self, Start { around, scatter }: Start, rng: FastRng) -> Box<dyn Chain + 'a> {
        match self {
            Self::Scaled(posterior) => Box::new(Gibbs::new(posterior, around, scatter, rng)),
            Self::Rate(rate) => Box::new(Slices::new(rate, around.mu, scatter, rng)),
        }
    }

    pub fn integrated(self) -> Integrated<'a> {
        match self {
            Self::Scaled(posterior) => Integrated::Scaled(Exact::new(posterior)),
            Self::Rate(rate) => Integrated::Rate(rate),
        }
    }
}

impl Integrated<'_> {
    pub fn estimate(&self) -> Estimate {
        match self {
            Self::Scaled(exact) => exact.estimate(),
            Self::Rate(rate) => rate.estimate(),
        }
    }

    pub fn mu(&self) -> Option<Marginal> {
        match self {
            Self::Scaled(exact) => exact.location_marginal(),
            Self::Rate(rate) => rate.marginal(),
        }
    }

    pub fn sigma(&self) -> Option<Marginal> {
        if let Self::Scaled(exact) = self { exact.scale_marginal() } else { None }
    }

    /// The quantile of σ given μ. NaN without a scale.
    pub fn sigma_given(&self, mu: f64, share: f64) -> f64 {
        if let Self::Scaled(exact) = self { exact.scale_quantile(mu, share) } else { f64::NAN }
    }
}

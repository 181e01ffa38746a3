//! The four models that have closed forms, and what each makes of the data without a prior.

use super::Estimate;
use super::marginal::Link;
use crate::stats::interval::Interval;
use crate::stats::law::Law;
use crate::stats::normal::wilson;
use crate::stats::sample::Sample;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StandardModel {
    Laplace,
    Normal,
    Bernoulli,
    Poisson,
}

impl StandardModel {
    pub fn has_scale(self) -> bool {
        matches!(self, Self::Laplace | Self::Normal)
    }

    pub fn link(self) -> Link {
        match self {
            Self::Laplace | Self::Normal => Link::Identity,
            Self::Bernoulli => Link::Logit,
            Self::Poisson => Link::Log,
        }
    }

    /// The law of one value.
    pub fn law(self, mu: f64, sigma: f64) -> Law {
        match self {
            Self::Laplace => Law::laplace(mu, sigma),
            Self::Normal => Law::Normal { mean: mu, sd: sigma },
            Self::Bernoulli => Law::Bernoulli { chance: mu },
            Self::Poisson => Law::Poisson { mean: mu },
        }
    }

    /// The parameters of a law that is one of this model's.
    pub fn parameters_of(self, law: &Law) -> Option<Estimate> {
        let (mu, sigma) = match (self, law) {
            (Self::Laplace, &Law::Ald { location, scale, tau: 0.5 }) => (location, 2.0 * scale),
            (Self::Normal, &Law::Normal { mean, sd }) => (mean, sd),
            (Self::Bernoulli, &Law::Bernoulli { chance: mean }) | (Self::Poisson, &Law::Poisson { mean }) => {
                (mean, f64::NAN)
            }
            _ => return None,
        };
        Some(Estimate { mu, sigma, ..Estimate::UNDEFINED })
    }

    /// The range of μ.
    pub fn range(self) -> Interval {
        match self {
            Self::Laplace | Self::Normal => Interval::UNBOUNDED,
            Self::Bernoulli => Interval::UNIT,
            Self::Poisson => Interval::new(0.0, f64::INFINITY),
        }
    }

    pub fn allows(self, value: f64) -> bool {
        self.has_scale() || (value.fract() == 0.0 && self.range().contains(value))
    }

    /// The uncertainties are large-sample standard errors.
    pub fn maximum_likelihood(self, sample: &Sample) -> Estimate {
        let n = sample.size();
        let mean = sample.mean;
        let without_scale = |variance: f64| Estimate { mu: mean, mu_sd: (variance / n).sqrt(), ..Estimate::UNDEFINED };
        match self {
            Self::Laplace => {
                let mu = sample.median();
                let sigma = sample.mean_of(|x| (x - mu).abs());
                Estimate { mu, sigma, mu_sd: sigma / n.sqrt(), sigma_sd: sigma / n.sqrt() }
            }
            Self::Normal => {
                let sigma = sample.mean_of(|x| (x - mean).powi(2)).sqrt();
                Estimate { mu: mean, sigma, mu_sd: sigma / n.sqrt(), sigma_sd: sigma / (2.0 * n).sqrt() }
            }
            Self::Bernoulli => without_scale(mean * (1.0 - mean)),
            Self::Poisson => without_scale(mean),
        }
    }

    /// The values of μ that lie within `z` standard errors of the `mle` from n values. Without a scale each value is
    /// judged by its own error (Wilson's interval), which keeps a width where all the data are 0.
    pub fn plausible(self, mle: Estimate, n: f64, z: f64) -> Interval {
        let pull = z * z / n;
        match self {
            Self::Laplace | Self::Normal => Interval::around(mle.mu, z * mle.mu_sd),
            Self::Poisson => {
                Interval::around(mle.mu + pull / 2.0, (pull * (mle.mu + pull / 4.0)).sqrt()).within(self.range())
            }
            Self::Bernoulli => wilson(mle.mu, n, z),
        }
    }
}

//! The posterior at one τ as a JAGS model.

use super::methods::{self, BUGS};
use super::priors::Posterior;
use super::regressor::Regressor;
use crate::estimators::quantile::bugs::{LEAST_LOG_PROBABILITY, Trick, TrickLikelihood};
use crate::estimators::quantile::model::ScalePrior;
use crate::fitting::chains::ChainPlan;
use crate::script::{JagsRun, jags_prior, jags_sigma_start, r_number, r_vector};
use crate::stats::law::{Law, check_loss};
use crate::stats::sample::MeanAndSd;

pub struct Jags<'a> {
    regressor: &'a Regressor<'a>,
    posterior: Posterior,
    classical: Vec<f64>,
    trick_likelihood: TrickLikelihood,
}

impl<'a> Jags<'a> {
    pub async fn new(regressor: &'a Regressor<'a>, tau: f64) -> Self {
        let settings = &regressor.cx.settings;
        let classical = regressor.classical(tau).await;
        let posterior = regressor.posterior(tau, &classical);
        let model = &posterior.model;
        let worst = model.regression.y.iter().map(|&r| check_loss(r * model.unit, tau)).fold(0.0, f64::max);
        // The zeros trick stays on the log scale, so JAGS cannot underflow on it, whatever the data's units.
        let may_underflow = -2.0 * worst / model.expected_sigma() < LEAST_LOG_PROBABILITY;
        let chosen = methods::trick_likelihood(settings, model);
        // Only its Poisson mean can be multiplied by a weight.
        let is_weighted = regressor.cx.data.frame.weight.is_some();
        let trick = if settings.shows(&BUGS) && !may_underflow && !is_weighted { chosen.trick } else { Trick::Zeros };
        let classical = regressor.raw(&classical);
        Self { regressor, posterior, classical, trick_likelihood: TrickLikelihood { trick, ..chosen } }
    }

    fn is_weighted(&self) -> bool {
        self.regressor.cx.data.frame.weight.is_some()
    }

    fn observation(&self) -> u8 {
        u8::from(self.trick_likelihood.trick == Trick::Ones)
    }

    fn sigma_law(&self) -> Option<Law> {
        match self.posterior.scale_prior {
            ScalePrior::Fixed(_) => None,
            ScalePrior::ChiSquared(df) => Some(Law::ChiSquared { df }),
            ScalePrior::InverseGamma { shape, scale } => Some(Law::InverseGamma { shape, scale }),
        }
    }

    pub fn run(&self, plan: ChainPlan) -> String {
        let model = &self.posterior.model;
        let sigma = format!("{} * runif(1, 0.8, 1.25)", r_number(model.expected_sigma()));
        let sigma_start = self.sigma_law().map_or(String::new(), |law| format!(", {}", jags_sigma_start(&law, &sigma)));
        let weight = if self.is_weighted() { ", weight = weight" } else { "" };
        let data =
            format!("y = y, X = X, made_up = rep({}, length(y)), zero = numeric(ncol(X)){weight}", self.observation());
        JagsRun {
            model: &self.model(),
            data: &data,
            start: &format!("z = rnorm(ncol(X), 0, 2){sigma_start}"),
            monitored: if model.estimates_sigma() { "\"beta\", \"sigma\"" } else { "\"beta\"" },
            plan,
            seed: self.regressor.cx.streams.seed,
        }
        .code()
    }

    pub fn model(&self) -> String {
        let Self { posterior: Posterior { model, .. }, trick_likelihood, .. } = self;
        let likelihood = match trick_likelihood.trick {
            Trick::Ones => "dbern(min(exp(loglik[i] - C), 1))",
            Trick::Zeros if self.is_weighted() => "dpois(weight[i] * max(C - loglik[i], 0))  # with the data's weight",
            Trick::Zeros => "dpois(max(C - loglik[i], 0))",
            Trick::NegativeBinomial => "dnegbin(min(exp(loglik[i] - C), 1), 1)",
        };
        let sigma = match self.sigma_law() {
            Some(law) => jags_prior("sigma", &law),
            None => format!("sigma <- {}", r_number(model.expected_sigma())),
        };
        format!(
            "# Data: y; the matrix X, with ones in its first column; made_up, a {} for each row; zero, a 0 for each column.\n\
             model {{\n  tau <- {}\n  C <- {}\n  for (i in 1:length(y)) {{\n    {}\n    \
             loglik[i] <- log(tau * (1 - tau) / sigma) - r[i] * (tau - step(-r[i])) / sigma\n    \
             made_up[i] ~ {likelihood}\n  }}\n  {}\n  {}\n  {sigma}\n}}\n",
            self.observation(),
            model.tau,
            r_number(trick_likelihood.constant),
            self.residual(),
            self.centred_coefficients(),
            self.coefficient_priors(),
        )
    }

    fn residual(&self) -> String {
        let Some(fence) = &self.posterior.fence else { return "r[i] <- y[i] - inprod(X[i, ], beta)".to_owned() };
        let [low, high] = [fence.low, fence.high].map(|end| r_number(end * self.regressor.design.unit));
        format!(
            "# A far response is pulled in to a fence around the classical line.\n    \
             line[i] <- inprod(X[i, ], {})\n    \
             r[i] <- line[i] + max({low}, min(y[i] - line[i], {high})) - inprod(X[i, ], beta)",
            r_vector(&self.classical)
        )
    }

    /// JAGS moves one node at a time, which crawls where the coefficients are correlated.
    fn centred_coefficients(&self) -> String {
        let basis = &self.posterior.model.basis;
        let mut lines = vec![
            "# The chains move z, which is centred and scaled so that its posterior is about standard normal."
                .to_owned(),
            format!("for (j in 1:{}) {{ z[j] ~ dnorm(0, 1e-12) }}", basis.origin.len()),
        ];
        for (j, row) in basis.matrix.row_iter().enumerate() {
            let weights = r_vector(row.transpose().as_slice());
            lines.push(format!("beta[{}] <- {} + inprod({weights}, z)", j + 1, r_number(basis.origin[j])));
        }
        lines.join("\n  ")
    }

    fn coefficient_priors(&self) -> String {
        let prior = &self.posterior.coefficient_prior;
        let means: Vec<f64> =
            std::iter::once(1.0).chain(self.regressor.design.spreads.iter().map(|spread| spread.mean)).collect();
        let line = |(law, j): (&Option<MeanAndSd>, usize)| {
            let MeanAndSd { mean, sd } = (*law)?;
            let of = if prior.is_centred && j == 1 {
                format!("inprod({}, beta)", r_vector(&means))
            } else {
                format!("beta[{j}]")
            };
            Some(format!("\n  zero[{j}] ~ dnorm({of} - ({}), pow({}, -2))", r_number(mean), r_number(sd)))
        };
        let lines: String = prior.each.iter().zip(1..).filter_map(line).collect();
        format!(
            "# A normal prior enters as a 0 observed around the distance from its mean. Without one, it is flat.{lines}"
        )
    }
}

//! The law of one more value: the model's, averaged over points spread evenly through the posterior.

use super::marginal::Marginal;
use super::model::Model;
use super::target::Integrated;
use crate::stats::interval::Interval;
use crate::stats::law::{Law, whole_quantile};
use crate::stats::numeric::{GOLDEN, bisect, extent, midpoints};

const POINTS: usize = 300;

pub struct Predictive {
    /// Of equal weight.
    pub laws: Vec<Law>,
}

impl Predictive {
    pub fn new(model: Model, posterior: &Integrated, mu: &Marginal) -> Self {
        let law = |(place, share): (usize, f64)| {
            let mu = mu.quantile(share);
            model.law(mu, posterior.sigma_given(mu, ((place as f64 + 0.5) * GOLDEN).fract()))
        };
        Self { laws: midpoints(0.0, 1.0, POINTS).into_iter().enumerate().map(law).collect() }
    }

    fn average(&self, of: impl Fn(&Law) -> f64) -> f64 {
        self.laws.iter().map(of).sum::<f64>() / self.laws.len() as f64
    }

    pub fn pdf(&self, x: f64) -> f64 {
        self.average(|law| law.pdf(x))
    }

    pub fn quantile(&self, p: f64) -> f64 {
        let below = |x: f64| self.average(|law| law.cdf(x)) < p;
        if self.laws[0].is_discrete() {
            // The laws are in the order of their means, and so of their quantiles.
            let [first, last] = [0, self.laws.len() - 1].map(|place| self.laws[place].quantile(p));
            return whole_quantile(Interval::new(first, last), below);
        }
        let Interval { low, high } = extent(self.laws.iter().map(|law| law.quantile(p))).unwrap_or_default();
        bisect(low, high, 24, below)
    }

    /// With equal tails.
    pub fn interval(&self, level: f64) -> Interval {
        Interval::central(level, |p| self.quantile(p))
    }
}

//! The law of one more value: the model's, averaged over points spread evenly through the posterior.

use super::marginal::Marginal;
use super::target::PosteriorSummary;
use crate::stats::interval::Interval;
use crate::stats::law::{Law, whole_quantile};
use crate::stats::numeric::{bisect, extent};

const POINTS: usize = 300;

pub struct Predictive {
    /// The laws are of equal weight.
    pub laws: Vec<Law>,
}

impl Predictive {
    /// `first` is the marginal of the first parameter, and `law` gives that of one value.
    pub fn new(posterior: &dyn PosteriorSummary, first: &Marginal, law: impl Fn(&[f64]) -> Law) -> Self {
        Self { laws: posterior.typical_values(first, POINTS).iter().map(|values| law(values)).collect() }
    }

    fn average(&self, of: impl Fn(&Law) -> f64) -> f64 {
        self.laws.iter().map(of).sum::<f64>() / self.laws.len() as f64
    }

    pub fn mean(&self) -> f64 {
        self.average(|law| law.mean_and_sd().mean)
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

    /// An interval with equal tails.
    pub fn interval(&self, level: f64) -> Interval {
        Interval::central(level, |p| self.quantile(p))
    }
}

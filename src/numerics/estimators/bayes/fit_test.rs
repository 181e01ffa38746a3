//! A Kolmogorov–Smirnov test of a law with a scale, with estimated parameters, by parametric bootstrap.

use rand::Rng;

use super::model::StandardModel;
use crate::stats::sample::Sample;

/// √n·D has all but reached its limit by this size, so larger samples are simulated at it.
const LARGEST_SIMULATED: usize = 400;

/// √n times the largest gap between the empirical and the fitted distribution function.
pub fn statistic(model: StandardModel, sample: &Sample) -> f64 {
    let fit = model.maximum_likelihood(sample);
    let n = sample.size();
    let law = model.law(fit.mu, fit.sigma);
    let gap = |(place, &x): (usize, &f64)| {
        let half = sample.weights.of(place) / 2.0;
        (law.cdf(x) - (sample.weights.before(place) + half) / n).abs() + half / n
    };
    n.sqrt() * sample.sorted.iter().enumerate().map(gap).fold(0.0, f64::max)
}

/// One draw of the statistic under the law. Its distribution does not depend on μ and σ.
pub fn simulate(model: StandardModel, n: usize, rng: &mut impl Rng) -> f64 {
    let law = model.law(0.0, 1.0);
    statistic(model, &Sample::new(&(0..n.min(LARGEST_SIMULATED)).map(|_| law.draw(rng)).collect::<Vec<_>>()))
}

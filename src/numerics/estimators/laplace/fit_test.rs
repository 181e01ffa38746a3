//! A Kolmogorov–Smirnov test of the Laplace law with estimated parameters, by parametric bootstrap.

use rand::Rng;

use super::simple::maximum_likelihood;
use crate::stats::law::Law;
use crate::stats::sample::Sample;

/// √n·D has all but reached its limit by this size, so larger samples are simulated at it.
const LARGEST_SIMULATED: usize = 400;

/// √n times the largest gap between the empirical and the fitted distribution function.
pub fn statistic(sample: &Sample) -> f64 {
    let fit = maximum_likelihood(sample);
    let n = sample.size();
    let law = Law::laplace(fit.mu, fit.sigma);
    let gap = |(place, &x): (usize, &f64)| {
        let half = sample.weights.of(place) / 2.0;
        (law.cdf(x) - (sample.weights.before(place) + half) / n).abs() + half / n
    };
    n.sqrt() * sample.sorted.iter().enumerate().map(gap).fold(0.0, f64::max)
}

/// One draw of the statistic under the law. Its distribution does not depend on μ and σ.
pub fn simulate(n: usize, rng: &mut impl Rng) -> f64 {
    let law = Law::laplace(0.0, 1.0);
    statistic(&Sample::new(&(0..n.min(LARGEST_SIMULATED)).map(|_| law.draw(rng)).collect::<Vec<_>>()))
}

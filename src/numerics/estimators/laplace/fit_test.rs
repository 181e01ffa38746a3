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
    let gap = |(&x, below): (&f64, u32)| (law.cdf(x) - (f64::from(below) + 0.5) / n).abs() + 0.5 / n;
    n.sqrt() * sample.sorted.iter().zip(0..).map(gap).fold(0.0, f64::max)
}

/// One draw of the statistic under the law. Its distribution does not depend on μ and σ.
pub fn simulate(n: usize, rng: &mut impl Rng) -> f64 {
    let law = Law::laplace(0.0, 1.0);
    statistic(&Sample::new(&(0..n.min(LARGEST_SIMULATED)).map(|_| law.draw(rng)).collect::<Vec<_>>()))
}

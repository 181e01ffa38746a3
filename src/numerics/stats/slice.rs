//! Slice sampling (Neal 2003) for unimodal densities.

use rand::Rng;

use super::random::{exponential, uniform};

/// One update that leaves `log_density` invariant. `width` is a guess at its spread.
///
/// A unimodal density's slice is one interval, so any bracket that covers it gives a uniform draw from it.
/// That allows doubling outwards without Neal's acceptance test, which is what copes with a start far in a tail.
pub fn slice_step(x: f64, width: f64, rng: &mut impl Rng, mut log_density: impl FnMut(f64) -> f64) -> f64 {
    const MOST_TRIES: usize = 200;
    let level = log_density(x) - exponential(rng);
    let [mut left, mut right] = [-width, width].map(|mut reach| {
        for _ in 0..MOST_TRIES {
            if log_density(x + reach) > level { reach *= 2.0 } else { break }
        }
        x + reach
    });
    for _ in 0..MOST_TRIES {
        let candidate = left + (right - left) * uniform(rng);
        if log_density(candidate) >= level {
            return candidate;
        }
        *(if candidate < x { &mut left } else { &mut right }) = candidate;
    }
    x
}

//! Random streams keyed by seed, purpose, replication and chain, so no result depends on the order of work.

pub use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Exp1, StandardNormal};

/// The numbers are part of the link format: changing one changes the samples behind stored links.
#[derive(Clone, Copy)]
pub enum Purpose {
    Data = 1,
    Truth = 2,
    Noise = 3,
    Chain = 4,
    Bootstrap = 5,
    Band = 6,
    Past = 7,
    Prior = 8,
    Dither = 9,
    Replicate = 10,
    Subsample = 11,
}

/// Samplers spend most of their time drawing, and this generator is several times faster than ChaCha in wasm.
pub type FastRng = Xoshiro256PlusPlus;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Streams {
    pub seed: u64,
    /// 0 is the scene's own sample; a study counts from 1.
    pub replication: u64,
}

impl Streams {
    fn keyed(self, purpose: Purpose, chain: u64) -> ChaCha8Rng {
        let mut key = [0; 32];
        for (slot, part) in key.chunks_mut(8).zip([self.seed, purpose as u64, self.replication, chain]) {
            slot.copy_from_slice(&part.to_le_bytes());
        }
        ChaCha8Rng::from_seed(key)
    }

    pub fn stream(self, purpose: Purpose) -> ChaCha8Rng {
        self.keyed(purpose, 0)
    }

    pub fn fast(self, purpose: Purpose, chain: usize) -> FastRng {
        FastRng::from_rng(&mut self.keyed(purpose, chain as u64))
    }
}

pub fn uniform(rng: &mut impl Rng) -> f64 {
    rng.random()
}

pub fn normal(rng: &mut impl Rng) -> f64 {
    StandardNormal.sample(rng)
}

pub fn exponential(rng: &mut impl Rng) -> f64 {
    Exp1.sample(rng)
}

/// The scale is 1. A shape that is not positive gives NaN.
pub fn gamma(shape: f64, rng: &mut impl Rng) -> f64 {
    rand_distr::Gamma::new(shape, 1.0).map_or(f64::NAN, |law| law.sample(rng))
}

/// Drawn as a u32, so that 32-bit wasm and 64-bit machines agree.
pub fn index(below: usize, rng: &mut impl Rng) -> usize {
    rng.random_range(0..below as u32) as usize
}

/// A whole number below this one, which may be too large for an index.
pub fn place(below: f64, rng: &mut impl Rng) -> f64 {
    if below <= f64::from(u32::MAX) { index(below as usize, rng) as f64 } else { (below * uniform(rng)).floor() }
}

/// Returns NaN for a chance outside [0, 1].
pub fn binomial(trials: f64, chance: f64, rng: &mut impl Rng) -> f64 {
    rand_distr::Binomial::new(trials as u64, chance).map_or(f64::NAN, |law| law.sample(rng) as f64)
}

/// Past 1e12 the counts are as good as normal.
pub fn poisson(mean: f64, rng: &mut impl Rng) -> f64 {
    if mean > 1e12 {
        return (mean + mean.sqrt() * normal(rng)).round();
    }
    rand_distr::Poisson::new(mean).map_or(0.0, |law| law.sample(rng))
}

//! A Markov chain that yields one draw at a time, so that progress and stopping come free.

pub trait Chain {
    fn advance(&mut self);

    /// Writes the current value of each parameter.
    fn read(&self, into: &mut [f64]);

    /// What the last iteration tried. A sampler that only draws from conditional distributions tries nothing.
    fn proposal(&self) -> Option<Proposal> {
        None
    }
}

pub struct Proposal {
    /// The parameters at each point that was visited, in the order of time.
    pub path: Vec<Vec<f64>>,
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// Metropolis's rule accepts if `uniform` is below the ratio of the two densities, which are given as logarithms.
    Metropolis {
        before: f64,
        proposed: f64,
        uniform: f64,
        is_accepted: bool,
    },
    /// A point of the path was drawn by its weight.
    Drawn,
    Diverged,
}

/// A sampler that tunes a step reads these out after its parameters.
pub struct Tuning<T> {
    /// Whether the proposal was accepted, or the chance that it would be.
    pub accepted: T,
    pub step: T,
    /// 1 where the path diverged, and otherwise 0.
    pub diverged: T,
}

impl<T> Tuning<T> {
    pub const READINGS: usize = 3;

    /// Takes them off the end of a chain's readings.
    pub fn split_from(readings: &mut Vec<T>) -> Self {
        let [diverged, step, accepted] = [(); 3].map(|()| readings.pop().expect("the readings end in these three"));
        Self { accepted, step, diverged }
    }
}

impl Tuning<f64> {
    pub fn write(self, into: &mut [f64]) {
        into.copy_from_slice(&[self.accepted, self.step, self.diverged]);
    }
}

/// The factor by which a warm-up changes a step, so that the chance of acceptance settles at `best` (Robbins–Monro).
pub fn step_growth(chance: f64, best: f64, iteration: usize) -> f64 {
    ((chance - best) / (iteration as f64).powf(0.6)).exp()
}

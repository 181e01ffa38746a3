//! A first restoration of a picture that needs no tuning. The defaults are those that come nearest to it.
//!
//! Each wave's amplitude is normal, with a variance that falls as the cube of its frequency, as it does where there are
//! edges. The ratio of noise to signal, and any unknown noise, maximise the marginal likelihood. Cross-validation would
//! take the errors of a JPEG file for detail, and magnify them a hundredfold.

use super::cosine_transform::PRECISION;
use super::expansion::Expansion;
use super::picture::{Band, Blurred};
use super::pilot::Pilot;
use crate::stats::numeric::{cumulative, logspace};

const RATIOS: usize = 120;
/// A JPEG file has less noise in its finest waves than just past the signal, where it matters. So unknown noise is
/// estimated again, from the first waves alone: so many times those that the last fit kept, and a few more.
const WINDOW: f64 = 2.0;
const LEAST_WINDOW: f64 = 200.0;
const REFITS: usize = 2;

/// Waves that are taken to have one variance.
struct Group {
    count: f64,
    /// Their mean variance in the data, for each unit of the signal's.
    signal: f64,
    /// The sum of their squared parts of the data.
    energy: f64,
}

struct Candidate {
    /// The noise's SD, over the unit of the signal's.
    ratio: f64,
    noise_sd: f64,
    log_likelihood: f64,
    /// The effective number of waves that it keeps.
    kept: f64,
}

fn likeliest(groups: &[Group], stated_sd: Option<f64>) -> Candidate {
    let waves: f64 = groups.iter().map(|group| group.count).sum();
    let candidate = |ratio: f64| {
        let (mut log_determinant, mut squares, mut kept) = (0.0, 0.0, 0.0);
        for Group { count, signal, energy } in groups {
            let variance = 1.0 + signal / (ratio * ratio);
            log_determinant += count * variance.ln();
            squares += energy / variance;
            kept += count - count / variance;
        }
        let noise_sd = stated_sd.unwrap_or((squares / waves).sqrt());
        let noise = (noise_sd * noise_sd).max(1e-200);
        Candidate {
            ratio,
            noise_sd,
            kept,
            log_likelihood: -(waves * noise.ln() + log_determinant + squares / noise) / 2.0,
        }
    };
    let candidates = logspace(PRECISION * 10.0, 100.0, RATIOS).into_iter().map(candidate);
    candidates.max_by(|a, b| a.log_likelihood.total_cmp(&b.log_likelihood)).expect("there is a ratio")
}

impl Blurred {
    fn signal_variance(&self, index: usize, value: f64) -> f64 {
        let roughness = self.roughness(index);
        value * value / (roughness * roughness.sqrt())
    }

    /// The first band's waves differ widely in roughness, so they are taken one by one. The mean has no prior.
    fn groups(&self) -> Vec<Group> {
        let signal = |index: usize| self.signal_variance(index, self.singular_values()[index]);
        let single = |index: usize| Group { count: 1.0, signal: signal(index), energy: self.data_part(index).powi(2) };
        let pooled = |Band { indices, energy, .. }: &Band| {
            let count = indices.len() as f64;
            Group { count, signal: indices.clone().map(signal).sum::<f64>() / count, energy: *energy }
        };
        self.bands[0].indices.clone().skip(1).map(single).chain(self.bands[1..].iter().map(pooled)).collect()
    }

    pub fn pilot(&self, stated_sd: Option<f64>) -> Pilot {
        let groups = self.groups();
        let ends = cumulative(&groups.iter().map(|group| group.count).collect::<Vec<_>>());
        let refit = |last: Candidate, _| {
            let within = ends.partition_point(|&end| end < WINDOW * last.kept + LEAST_WINDOW);
            likeliest(&groups[..groups.len().min(within + 1)], None)
        };
        let refits = if stated_sd.is_none() { REFITS } else { 0 };
        let Candidate { ratio, noise_sd, log_likelihood, .. } = (0..refits).fold(likeliest(&groups, stated_sd), refit);
        let share = |index, value| 1.0 / (1.0 + ratio * ratio / self.signal_variance(index, value));
        Pilot { solution: self.keeping(share), noise_sd, log_likelihood }
    }
}

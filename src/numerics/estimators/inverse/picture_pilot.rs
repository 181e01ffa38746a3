//! A first restoration of a picture that needs no tuning. The defaults are those that come nearest to it.
//!
//! Each wave's amplitude is normal, with a variance that falls as the cube of its frequency, as it does where there are
//! edges. The ratio of noise to signal, and any unknown noise, maximise the marginal likelihood. Cross-validation would
//! take the errors of a JPEG file for detail, and magnify them a hundredfold.

use super::cosine_transform::PRECISION;
use super::expansion::Expansion;
use super::picture::{Band, Blurred};
use super::pilot::Pilot;
use crate::stats::numeric::logspace;

const RATIOS: usize = 120;

impl Blurred {
    /// The variance of a wave's part of the data, for each unit of the signal's.
    fn signal_variance(&self, index: usize, value: f64) -> f64 {
        let roughness = self.roughness(index);
        value * value / (roughness * roughness.sqrt())
    }

    pub fn pilot(&self, stated_sd: Option<f64>) -> Pilot {
        let values = self.singular_values();
        let single = |i: usize| (1.0, self.signal_variance(i, values[i]), self.data_part(i).powi(2));
        let pooled = |Band { indices, energy, .. }: &Band| {
            let count = indices.len() as f64;
            (count, indices.clone().map(|i| self.signal_variance(i, values[i])).sum::<f64>() / count, *energy)
        };
        // The first band's waves differ widely in roughness, so they are taken one by one. The mean has no prior.
        let first = self.bands[0].indices.clone().skip(1);
        let groups: Vec<(f64, f64, f64)> = first.map(single).chain(self.bands[1..].iter().map(pooled)).collect();
        let waves = (values.len() - 1) as f64;
        let candidate = |ratio: f64| {
            let (mut log_determinant, mut squares) = (0.0, 0.0);
            for (count, signal, energy) in &groups {
                let variance = 1.0 + signal / (ratio * ratio);
                log_determinant += count * variance.ln();
                squares += energy / variance;
            }
            let noise = stated_sd.map_or(squares / waves, |sd| sd * sd).max(1e-200);
            (-(waves * noise.ln() + log_determinant + squares / noise) / 2.0, ratio, noise.sqrt())
        };
        let candidates = logspace(PRECISION * 10.0, 100.0, RATIOS).into_iter().map(candidate);
        let (log_likelihood, ratio, noise_sd) =
            candidates.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a ratio");
        let share = |index, value| 1.0 / (1.0 + ratio * ratio / self.signal_variance(index, value));
        Pilot { solution: self.keeping(share), noise_sd: stated_sd.unwrap_or(noise_sd), log_likelihood }
    }
}

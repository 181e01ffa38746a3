//! Sums of a kernel over all the pairs of a sample, in units of its robust scale.

use crate::stats::normal;
use crate::stats::sample::Sample;
use crate::stats::vector::dot;

/// This many kernel SDs are enough for the twelfth derivative of φ, the highest in use.
pub const REACH: f64 = 8.0;

/// How many ordered pairs of observations lie each distance apart, after linear binning.
/// Only occupied bins are kept, so a far outlier costs neither time nor resolution.
pub struct Pairs {
    step: f64,
    by_lag: Vec<f64>,
}

impl Pairs {
    pub fn new(sample: &Sample, step: f64, reach: f64) -> Self {
        let width = step * sample.robust_scale();
        let lags = (reach / step) as usize + 1;
        let mut by_lag = vec![0.0; lags];
        let mut weights = sample.weights.iter();
        for cluster in sample.sorted.chunk_by(|a, b| b - a <= lags as f64 * width) {
            let bins = occupied_bins(cluster, &mut weights, width);
            let span = bins.last().map_or(0, |bin| bin.0 + 1);
            if span < 4 * bins.len() {
                let mut dense = vec![0.0; span];
                for &(bin, weight) in bins.iter() {
                    dense[bin] = weight;
                }
                for (sum, lag) in by_lag.iter_mut().zip(0..span) {
                    *sum += dot(&dense, &dense[lag..]);
                }
                continue;
            }
            for (i, (bin, weight)) in bins.iter().enumerate() {
                for (other, other_weight) in bins[i..].iter().take_while(|other| other.0 - bin < lags) {
                    by_lag[other - bin] += weight * other_weight;
                }
            }
        }
        for count in &mut by_lag[1..] {
            *count *= 2.0;
        }
        Self { step, by_lag }
    }

    /// ΣᵢΣⱼφ⁽ᵐ⁾((Xᵢ − Xⱼ)/g)/gᵐ⁺¹ for even m, with i = j included.
    pub fn sum(&self, m: usize, g: f64) -> f64 {
        let near = self.by_lag.iter().enumerate().take((REACH * g / self.step) as usize + 1);
        let term = |(lag, count): (usize, &f64)| count * normal::derivative(m, lag as f64 * self.step / g);
        near.filter(|pair| *pair.1 > 0.0).map(term).sum::<f64>() / g.powi(m as i32 + 1)
    }
}

fn occupied_bins(sorted: &[f64], weights: impl Iterator<Item = f64>, width: f64) -> Vec<(usize, f64)> {
    let mut bins: Vec<(usize, f64)> = Vec::new();
    let per_unit: f64 = width.recip();
    for (value, weight) in sorted.iter().zip(weights) {
        let position = (value - sorted[0]) * per_unit;
        let bin = position as usize;
        let next_free = bins.last().map_or(0, |last| last.0 + 1);
        bins.extend((bin.max(next_free)..bin + 2).map(|bin| (bin, 0.0)));
        if let [.., (_, left), (_, right)] = &mut bins[..] {
            *left += weight * (1.0 - (position - bin as f64));
            *right += weight * (position - bin as f64);
        }
    }
    bins
}

//! The density that a ladder of quantiles implies.
//!
//! Against z = Φ⁻¹(τ) a quantile function Q is nearly straight, so its slope is smoothed there. The density at Q(z) is
//! then φ(z)/Q′(z), which is positive, has area 1, and is exact for a normal law.

use crate::stats::normal;
use crate::stats::numeric::{cumulative, gaps, interpolate, linspace};
use crate::stats::order::sorted;
use crate::stats::sample::mean;

const REACH: f64 = 3.0;
const POINTS: usize = 181;

pub struct ImpliedDensity {
    pub x: Vec<f64>,
    pub density: Vec<f64>,
}

impl ImpliedDensity {
    /// `taus` ascend, and the quantiles may cross. `rows_each` is the sample's size over the number of coefficients.
    /// `None` if the quantiles are all the same.
    pub fn new(taus: &[f64], quantiles: &[f64], rows_each: f64) -> Option<Self> {
        let quantiles = sorted(quantiles);
        let scores: Vec<f64> = taus.iter().map(|&tau| normal::quantile(tau)).collect();
        let rises = gaps(&quantiles);
        let runs = gaps(&scores);
        let usual_slope = Some(rises.iter().sum::<f64>() / runs.iter().sum::<f64>()).filter(|&slope| slope > 0.0)?;
        let bandwidth = (1.1 * rows_each.powf(-0.2)).max(0.15);
        let slope_at = |z: f64| {
            // Far quantiles rest on few rows.
            let bandwidth = bandwidth * (1.0 + z * z / 2.0).sqrt();
            let nearness = |step: usize| normal::pdf((scores[step] + runs[step] / 2.0 - z) / bandwidth);
            let near = |lengths: &[f64]| (0..lengths.len()).map(|step| nearness(step) * lengths[step]).sum::<f64>();
            // Tied responses give equal quantiles, whose density would be infinite.
            (near(&rises) / near(&runs)).max(usual_slope / 20.0)
        };
        let z = linspace(-REACH, REACH, POINTS);
        let slopes: Vec<f64> = z.iter().map(|&z| slope_at(z)).collect();
        let step = z[1] - z[0];
        let steps: Vec<f64> = slopes.windows(2).map(|pair| step * pair[0].midpoint(pair[1])).collect();
        let climbed = [vec![0.0], cumulative(&steps)].concat();
        let misses: Vec<f64> = scores
            .iter()
            .zip(&quantiles)
            .map(|(&score, quantile)| quantile - interpolate(&z, &climbed, score))
            .collect();
        let start = mean(&misses);
        Some(Self {
            x: climbed.iter().map(|height| start + height).collect(),
            density: z.iter().zip(&slopes).map(|(&z, slope)| normal::pdf(z) / slope).collect(),
        })
    }
}

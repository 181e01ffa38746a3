//! Rules for the cut k and for Tikhonov's λ.

use super::system::{System, damping};
use crate::stats::numeric::{argmin, cumulative, logspace};
use crate::stats::vector::dot;

impl System<'_> {
    /// The variance of vector'w from sampling, for the plain solution w.
    fn sampling_variance(&self, vector: &[f64]) -> f64 {
        let squares: Vec<f64> = vector.iter().map(|v| v * v).collect();
        (dot(&squares, &self.data.shares) - dot(vector, &self.data.shares).powi(2)) / (self.data.n - 1.0)
    }

    /// The variance of cᵢ, from sampling and from the added noise.
    pub fn variance(&self, i: usize) -> f64 {
        self.sampling_variance(&self.svd.right_vector(i)) + self.data.noise / self.svd.singular_values[i].powi(2)
    }

    /// What the baseline adds to the risk at the cut k: its part beyond the kept vectors is one more of them.
    fn baseline_risk(&self, k: usize, penalty: f64) -> f64 {
        let mut beyond = self.baseline.clone();
        beyond[..k].fill(0.0);
        let size = dot(&beyond, &beyond);
        if size == 0.0 {
            return 0.0;
        }
        let noise: f64 = beyond.iter().zip(&self.svd.singular_values).map(|(e, s)| (e / s).powi(2)).sum();
        let variance = self.sampling_variance(&self.svd.rotate(&beyond)) + self.data.noise * noise;
        (penalty * variance - dot(&beyond, &self.coefficients).powi(2)) / size
    }

    /// Σ_{i≤k}(`penalty`·varᵢ − cᵢ²) for k = 1, 2, … up to `most`; with a penalty of 2 that is the squared error, but for
    /// a constant. It ends ten past its minimum, since on rounded data it falls again much later, on a comb.
    pub fn risks(&self, penalty: f64, most: usize) -> Vec<f64> {
        let mut risks: Vec<f64> = Vec::new();
        let mut sum = 0.0;
        for i in 0..most.clamp(1, self.svd.cells()) {
            sum += penalty * self.variance(i) - self.coefficients[i].powi(2);
            risks.push(sum + self.baseline_risk(i + 1, penalty));
            if argmin(&risks).is_some_and(|best| i == best + 10) {
                break;
            }
        }
        risks
    }

    /// The λ of least estimated error, taking the first `k` coefficients to hold all the signal.
    pub fn least_error_lambda(&self, k: usize) -> f64 {
        let values = &self.svd.singular_values;
        let height = self.heights()[k - 1];
        // A vector that oscillates fast has mean square 1/M under any density.
        let fast_variance =
            |i: usize| 1.0 / (values.len() as f64 * (self.data.n - 1.0)) + self.data.noise / values[i].powi(2);
        let variances: Vec<f64> =
            (0..values.len()).map(|i| if i < k { self.variance(i) } else { fast_variance(i) }).collect();
        let signal = |i: usize| ((self.coefficients[i] - height * self.baseline[i]).powi(2) - variances[i]).max(0.0);
        let error = |&lambda: &f64| {
            let bias: f64 = (0..k).map(|i| (1.0 - damping(values[i], lambda)).powi(2) * signal(i)).sum();
            let kept = values.iter().zip(&variances).map(|(&s, variance)| damping(s, lambda).powi(2) * variance);
            bias + kept.sum::<f64>()
        };
        let candidates = logspace(values[values.len() - 1] / 2.0, values[0], 60);
        candidates[argmin(&candidates.iter().map(error).collect::<Vec<f64>>()).unwrap_or(0)]
    }

    /// Among the first half: towards k = M the score is a ratio of two vanishing numbers.
    pub fn cross_validated_k(&self) -> usize {
        let residuals = self.squared_residuals();
        let scores: Vec<f64> =
            (1..=residuals.len() / 2).map(|k| residuals[k - 1] / ((residuals.len() - k) as f64).powi(2)).collect();
        argmin(&scores).unwrap_or(0) + 1
    }

    /// The first k whose residual is no larger than the expected error in F.
    pub fn discrepancy_k(&self) -> usize {
        let expected: f64 = cumulative(&self.data.shares)
            .iter()
            .map(|f| (f * (1.0 - f)).max(0.0) / self.data.n + self.data.noise)
            .sum();
        self.squared_residuals().iter().position(|&residual| residual <= expected).unwrap_or(0) + 1
    }

    /// The point of the log–log L-curve farthest below the chord, if it bends that way anywhere. The last tenth is
    /// left out: with a square K the residual plunges to 0 there, whatever the data.
    pub fn corner_k(&self) -> Option<usize> {
        let residuals = self.squared_residuals();
        let norms = self.squared_norms();
        let last = residuals.len() * 9 / 10 - 1;
        let heights = |from: usize| {
            let across = |i: usize| residuals[i].ln() - residuals[from].ln();
            let up = |i: usize| norms[i].ln() - norms[from].ln();
            (from..=last).map(|i| across(i) * up(last) - up(i) * across(last)).collect::<Vec<_>>()
        };
        let corner = |from: usize| argmin(&heights(from)).map(|i| from + i).filter(|&i| from < i && i < last);
        // While the first vectors bring in the signal, the curve bulges the other way, and can hide a later corner.
        let shoulder = || argmin(&heights(0).iter().map(|height| -height).collect::<Vec<_>>());
        corner(0).or_else(|| corner(shoulder()?)).map(|i| i + 1)
    }
}

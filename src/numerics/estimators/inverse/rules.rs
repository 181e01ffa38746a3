//! The estimated errors that the default k and λ of a distribution function rest on.

use super::expansion::Filter;
use super::noise::sampling_variance;
use super::system::System;
use crate::stats::numeric::argmin;
use crate::stats::vector::dot;

impl System {
    /// The variance of vector'w from sampling, for the plain solution w.
    fn sampling_variance(&self, vector: &[f64]) -> f64 {
        sampling_variance(vector, &self.data.shares, self.data.n)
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

    /// The squared error of each filter, taking the first `k` coefficients to hold all the signal.
    pub fn filter_risks(&self, k: usize, filters: &[Filter]) -> Vec<f64> {
        let values = &self.svd.singular_values;
        let height = self.heights()[k - 1];
        // A vector that oscillates fast has mean square 1/M under any density.
        let fast_variance =
            |i: usize| 1.0 / (values.len() as f64 * (self.data.n - 1.0)) + self.data.noise / values[i].powi(2);
        let variances: Vec<f64> =
            (0..values.len()).map(|i| if i < k { self.variance(i) } else { fast_variance(i) }).collect();
        let signal = |i: usize| ((self.coefficients[i] - height * self.baseline[i]).powi(2) - variances[i]).max(0.0);
        let error = |filter: &Filter| {
            let bias: f64 = (0..k).map(|i| (1.0 - filter.factor(i, values[i])).powi(2) * signal(i)).sum();
            bias + (0..values.len()).map(|i| filter.factor(i, values[i]).powi(2) * variances[i]).sum::<f64>()
        };
        filters.iter().map(error).collect()
    }
}

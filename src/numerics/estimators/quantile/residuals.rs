//! What the classical fit's residuals say of the data: ties on the line, responses far from it, and a missed curve.

use statrs::function::gamma::gamma_ur;

use super::design::Design;
use crate::stats::numeric::linspace;
use crate::stats::sample::Sample;
use crate::stats::weights::Weights;

/// A residual under this share of the response's robust scale counts as 0.
pub const ON_LINE: f64 = 1e-7;

/// A tie has more rows on the line than it takes to fix it, and so many more that they matter beside the sampling
/// error.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    pub observations: u64,
    /// How far the nearest other row is from the line: 1 for counts. In the design's units.
    pub step: f64,
}

impl Tie {
    pub fn find(residuals: &[f64], weights: &Weights, coefficients: usize) -> Option<Self> {
        let counts = weights.observations();
        let on_line: f64 =
            (0..residuals.len()).filter(|&row| residuals[row].abs() <= ON_LINE).map(|row| counts.of(row)).sum();
        let step = residuals.iter().map(|r| r.abs()).filter(|&r| r > ON_LINE).reduce(f64::min)?;
        let least = coefficients as f64 + (0.5 * counts.total().sqrt()).max(3.0);
        (on_line >= least).then_some(Self { observations: on_line as u64, step })
    }
}

/// Limits three widths beyond the central 90% of the residuals. A residual past them inflates σ, which flattens the
/// posterior and drags its mean. Pulled in, it leaves the likelihood of β as it was, but for σ.
#[derive(Clone, Debug)]
pub struct Fence {
    /// The limits are in the design's units.
    pub low: f64,
    pub high: f64,
    pub rows_beyond: Vec<usize>,
}

impl Fence {
    /// Returns `None` if no residual lies beyond the fence.
    pub fn find(residuals: &[f64], weights: &Weights) -> Option<Self> {
        let counts = weights.observations();
        let sample = Sample::weighted(residuals, &counts);
        let trimmed = (sample.size() / 20.0).floor().max(1.0);
        let low = sample.at(trimmed).min(0.0);
        let high = sample.at(sample.size() - 1.0 - trimmed).max(0.0);
        let width = if high - low > ON_LINE { high - low } else { usual_size_off_line(residuals, &counts)? };
        let low = low - 3.0 * width;
        let high = high + 3.0 * width;
        let rows_beyond: Vec<usize> = (0..residuals.len()).filter(|&i| !(low..=high).contains(&residuals[i])).collect();
        (!rows_beyond.is_empty() && sample.size() >= 8.0).then_some(Self { low, high, rows_beyond })
    }

    /// The design with each response pulled in to the fence.
    pub fn apply(&self, design: &Design, residuals: &[f64]) -> Design {
        let mut fenced = design.clone();
        for &row in &self.rows_beyond {
            fenced.regression.y[row] += residuals[row].clamp(self.low, self.high) - residuals[row];
        }
        fenced
    }
}

fn usual_size_off_line(residuals: &[f64], counts: &Weights) -> Option<f64> {
    let rows: Vec<usize> = (0..residuals.len()).filter(|&row| residuals[row].abs() > ON_LINE).collect();
    let sizes: Vec<f64> = rows.iter().map(|&row| residuals[row].abs()).collect();
    (!sizes.is_empty()).then(|| Sample::weighted(&sizes, &counts.select(&rows)).median())
}

/// How far the share of negative residuals strays from τ along a predictor.
#[derive(Clone, Copy, Debug)]
pub struct SignPattern {
    pub p: f64,
    /// The root mean square of the strays, in SDs of one sign.
    pub strength: f64,
}

impl SignPattern {
    /// Counts the signs in stretches of the predictor that hold equal shares of its `sample`. Returns `None` where
    /// fewer than three differ, or each would expect under 4 points on one side.
    pub fn of(
        residuals: &[f64],
        predictor: &[f64],
        sample: &Sample,
        weights: &Weights,
        tau: f64,
        stretches: usize,
    ) -> Option<Self> {
        let stretches = stretches.min((weights.total() * tau.min(1.0 - tau) / 4.0) as usize).max(1);
        let cuts: Vec<f64> = linspace(0.0, 1.0, stretches + 1)[1..].iter().map(|&p| sample.quantile(p)).collect();
        let mut sizes = vec![0.0; stretches + 1];
        let mut scores = vec![0.0; stretches + 1];
        for ((&residual, &x), weight) in residuals.iter().zip(predictor).zip(weights.iter()) {
            let stretch = cuts.partition_point(|&cut| cut < x);
            sizes[stretch] += weight;
            if residual.abs() > ON_LINE {
                scores[stretch] += weight * (tau - f64::from(residual < 0.0));
            }
        }
        let filled = || sizes.iter().zip(&scores).filter(|(size, _)| **size > 0.0);
        let chi_squared = filled().map(|(size, score)| score * score / size).sum::<f64>() / (tau * (1.0 - tau));
        let freedom = filled().count() as f64 - 1.0;
        (freedom >= 2.0 && chi_squared > 0.0).then(|| Self {
            p: gamma_ur(freedom / 2.0, chi_squared / 2.0),
            strength: (chi_squared / weights.total()).sqrt(),
        })
    }
}

//! What the classical fit's residuals say of the data: ties on the line, and responses far from it.

use super::design::Design;
use crate::stats::sample::Sample;
use crate::stats::weights::Weights;

/// In the response's robust scale, a residual this small is 0.
pub const ON_LINE: f64 = 1e-7;

/// More rows on the line than it takes to fix it, and so many more that the ties matter beside the sampling error.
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
    /// In the design's units.
    pub low: f64,
    pub high: f64,
    pub rows_beyond: Vec<usize>,
}

impl Fence {
    /// `None` if no residual lies beyond it.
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

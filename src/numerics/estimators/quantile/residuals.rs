//! What the classical fit's residuals say of the data: ties on the line, and responses far from it.

use super::design::Design;
use crate::stats::sample::{quantile, sorted};

/// In the response's robust scale, a residual this small is 0.
pub const ON_LINE: f64 = 1e-7;

/// More rows on the line than it takes to fix it, and so many more that the ties matter beside the sampling error.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    pub rows: usize,
    /// How far the nearest other row is from the line: 1 for counts. In the design's units.
    pub step: f64,
}

impl Tie {
    pub fn find(residuals: &[f64], coefficients: usize) -> Option<Self> {
        let rows = residuals.iter().filter(|r| r.abs() <= ON_LINE).count();
        let step = residuals.iter().map(|r| r.abs()).filter(|&r| r > ON_LINE).reduce(f64::min)?;
        let least = coefficients as f64 + (0.5 * (residuals.len() as f64).sqrt()).max(3.0);
        (rows as f64 >= least).then_some(Self { rows, step })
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
    pub fn find(residuals: &[f64]) -> Option<Self> {
        let ascending = sorted(residuals);
        let trimmed = (residuals.len() / 20).max(1);
        let low = ascending[trimmed].min(0.0);
        let high = ascending[residuals.len() - 1 - trimmed].max(0.0);
        let width = if high - low > ON_LINE { high - low } else { usual_size_off_line(residuals)? };
        let low = low - 3.0 * width;
        let high = high + 3.0 * width;
        let rows_beyond: Vec<usize> = (0..residuals.len()).filter(|&i| !(low..=high).contains(&residuals[i])).collect();
        (!rows_beyond.is_empty() && residuals.len() >= 8).then_some(Self { low, high, rows_beyond })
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

fn usual_size_off_line(residuals: &[f64]) -> Option<f64> {
    let sizes: Vec<f64> = residuals.iter().map(|r| r.abs()).filter(|&size| size > ON_LINE).collect();
    (!sizes.is_empty()).then(|| quantile(&sorted(&sizes), 0.5))
}

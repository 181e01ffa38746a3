//! A law from its density on a grid.

use super::interval::Interval;
use super::numeric::{area, interpolate};

pub struct Tabulated {
    x: Vec<f64>,
    density: Vec<f64>,
    below: Vec<f64>,
}

impl Tabulated {
    /// `x` ascends. A gap or a negative height counts as 0, and the rest is scaled to an area of 1.
    pub fn new(x: Vec<f64>, heights: &[f64]) -> Option<Self> {
        let heights: Vec<f64> = heights.iter().map(|height| height.max(0.0)).collect();
        let total = Some(area(&x, &heights)).filter(|total| total.is_normal())?;
        let density: Vec<f64> = heights.iter().map(|height| height / total).collect();
        let mut below = vec![0.0];
        for step in 1..x.len() {
            below.push(below[step - 1] + area(&x[step - 1..=step], &density[step - 1..=step]));
        }
        Some(Self { x, density, below })
    }

    pub fn points(&self) -> &[f64] {
        &self.x
    }

    pub fn range(&self) -> Interval {
        Interval::new(self.x[0], self.x[self.x.len() - 1])
    }

    pub fn pdf(&self, x: f64) -> f64 {
        if self.range().contains(x) { interpolate(&self.x, &self.density, x) } else { 0.0 }
    }

    pub fn cdf(&self, x: f64) -> f64 {
        interpolate(&self.x, &self.below, x)
    }

    pub fn quantile(&self, p: f64) -> f64 {
        interpolate(&self.below, &self.x, p)
    }
}

//! A law from its density on a grid.

use super::interval::Interval;
use super::numeric::{area, cumulative, interpolate};

pub struct Tabulated {
    x: Vec<f64>,
    density: Vec<f64>,
    below: Vec<f64>,
}

impl Tabulated {
    /// `x` ascends. A gap or a negative height counts as 0, and the rest is scaled to an area of 1.
    pub fn new(x: Vec<f64>, heights: &[f64]) -> Option<Self> {
        let heights: Vec<f64> = heights.iter().map(|height| height.max(0.0)).collect();
        let strip = |step: usize| area(&x[step.saturating_sub(1)..=step], &heights[step.saturating_sub(1)..=step]);
        let areas = cumulative(&(0..x.len()).map(strip).collect::<Vec<_>>());
        Self::with_areas(x, &heights, areas)
    }

    /// This serves where the area to the left of each point is known better than the heights tell it.
    pub fn with_areas(x: Vec<f64>, heights: &[f64], areas: Vec<f64>) -> Option<Self> {
        let total = areas.last().copied().filter(|total| total.is_normal())?;
        let scaled = |values: &[f64]| values.iter().map(|value| value / total).collect();
        Some(Self { x, density: scaled(heights), below: scaled(&areas) })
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

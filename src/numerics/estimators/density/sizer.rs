//! SiZer (Chaudhuri and Marron 1999): where a Gaussian kernel estimate of f′ differs significantly from 0.

use std::f64::consts::{PI, SQRT_2};

use super::kernel::Kernel;
use super::tree::Tree;
use crate::stats::normal;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slope {
    Rising,
    Falling,
    Unclear,
    /// The window holds the equivalent of fewer than five observations.
    Sparse,
}

/// One row of the map, at the 95% level and simultaneous over the row's independent windows.
pub fn slopes(tree: &Tree, h: f64, points: &[f64]) -> Vec<Slope> {
    let n = tree.total;
    let kernel = Kernel::gaussian(h);
    let narrow = Kernel::gaussian(h / SQRT_2);
    let window_sizes: Vec<f64> = kernel.curve(tree, 0, points).iter().map(|f| f * n * h / normal::PEAK).collect();
    let filled: Vec<f64> = window_sizes.iter().copied().filter(|&size| size >= 5.0).collect();
    let windows = (n * filled.len() as f64 / filled.iter().sum::<f64>()).max(1.0);
    let critical = normal::critical(0.95f64.powf(windows.recip()));

    // φ′(u)² = (φ + φ″)(√2·u)/(2√(2π)), so the mean square of the terms comes from two more kernel estimates.
    let slope = kernel.curve(tree, 1, points);
    let level = narrow.curve(tree, 0, points);
    let bend = narrow.curve(tree, 2, points);
    let classify = |i: usize| {
        let mean_square = (level[i] * narrow.h + bend[i] * narrow.h.powi(3)) / (2.0 * (2.0 * PI).sqrt() * h.powi(4));
        match slope[i] / ((mean_square - slope[i].powi(2)).max(0.0) / n).sqrt() {
            _ if window_sizes[i] < 5.0 => Slope::Sparse,
            z if z > critical => Slope::Rising,
            z if z < -critical => Slope::Falling,
            _ => Slope::Unclear,
        }
    };
    (0..points.len()).map(classify).collect()
}

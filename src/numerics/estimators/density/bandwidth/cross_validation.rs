//! The three kinds of cross-validation. Each gives its bandwidth, and the criterion that it minimises.

use std::f64::consts::{PI, SQRT_2};

use super::pairs::{Pairs, REACH};
use super::{Criterion, estimated_psi, normal_psi, optimum, refined_psi};
use crate::estimators::density::kernel::Shape;
use crate::stats::normal;
use crate::stats::numeric::{argmin, logspace};
use crate::stats::sample::Sample;

/// Unbiased cross-validation. Its largest local minimum is taken, because the smaller ones chase noise and ties.
pub fn unbiased(sample: &Sample, order: usize) -> (f64, Criterion) {
    let n = sample.size();
    let m = 2 * order;
    let reference = optimum(Shape::Gaussian, order, normal_psi(m + 4), n);
    let grid = logspace(reference / 12.0, reference * 2.5, 70);
    let pairs = Pairs::new(sample, grid[0] / 6.0, REACH * SQRT_2 * grid[grid.len() - 1]);
    let score = |h: f64| {
        let others = pairs.sum(m, h) - n * normal::derivative(m, 0.0) / h.powi(m as i32 + 1);
        (-1f64).powi(order as i32) * (pairs.sum(m, SQRT_2 * h) / (n * n) - 2.0 * others / (n * (n - 1.0)))
    };
    let scores: Vec<f64> = grid.iter().map(|&h| score(h)).collect();
    let dip = (1..grid.len() - 1).rev().find(|&i| scores[i] < scores[i - 1] && scores[i] <= scores[i + 1]);
    let best = dip.map_or_else(|| grid[argmin(&scores).unwrap_or(0)], |dip| refined(&grid, dip, score));
    (best, Criterion { bandwidths: grid, scores })
}

/// The least score between the neighbours of this place on the grid.
fn refined(grid: &[f64], place: usize, score: impl Fn(f64) -> f64) -> f64 {
    let fine = logspace(grid[place.saturating_sub(1)], grid[(place + 1).min(grid.len() - 1)], 41);
    fine[argmin(&fine.iter().map(|&h| score(h)).collect::<Vec<_>>()).unwrap_or(20)]
}

fn minimise_between(least: f64, most: f64, score: &dyn Fn(f64) -> f64) -> (f64, Criterion) {
    let bandwidths = logspace(least, most, 40);
    let scores: Vec<f64> = bandwidths.iter().map(|&h| score(h)).collect();
    (refined(&bandwidths, argmin(&scores).unwrap_or(0), score), Criterion { bandwidths, scores })
}

/// Biased cross-validation (Scott and Terrell 1987), over the same range as R's `bw.bcv`.
pub fn biased(sample: &Sample) -> (f64, Criterion) {
    let n = sample.size();
    let oversmoothed = 1.144 * sample.sd / sample.robust_scale() * n.powf(-0.2);
    let pairs = Pairs::new(sample, oversmoothed / 100.0, REACH * SQRT_2 * oversmoothed);
    let score = |h: f64| {
        let others = pairs.sum(4, SQRT_2 * h) - n * normal::derivative(4, 0.0) / (SQRT_2 * h).powi(5);
        Shape::Gaussian.roughness(0) / (n * h) + h.powi(4) / 4.0 * others / (n * n)
    };
    minimise_between(oversmoothed / 10.0, oversmoothed, &score)
}

/// Smoothed cross-validation, with the pilot of Jones, Marron and Park (1991), as R's `ks::hscv`.
pub fn smoothed(sample: &Sample) -> (f64, Criterion) {
    let (n, sd) = (sample.size(), sample.sd / sample.robust_scale());
    let [psi4, psi8] = [4, 8].map(|m| {
        let first = (2.0 / ((m + 3) as f64 * n)).powf(1.0 / (m + 5) as f64) * SQRT_2 * sd;
        refined_psi(sample, m, estimated_psi(sample, m + 2, first))
    });
    let constant =
        (441.0 / (64.0 * PI)).powf(1.0 / 18.0) * (4.0 * PI).powf(-0.2) * psi4.powf(-0.4) * psi8.powf(-1.0 / 9.0);
    let pilot = |h: f64| constant * n.powf(-23.0 / 45.0) / (h * h);
    let reference = sd * optimum(Shape::Gaussian, 0, normal_psi(4), n);
    let (least, most) = (reference / 10.0, 2.0 * reference);
    let pairs = Pairs::new(sample, reference / 60.0, REACH * SQRT_2 * pilot(least).hypot(most));
    let score = |h: f64| {
        let overlap = |kernels: f64| pairs.sum(0, (kernels * h * h + 2.0 * pilot(h).powi(2)).sqrt()) / (n * n);
        Shape::Gaussian.roughness(0) / (n * h) + (overlap(2.0) - 2.0 * overlap(1.0) + overlap(0.0)).max(0.0)
    };
    minimise_between(least, most, &score)
}

//! Gaussian estimates without sorting. The values in each narrow cell give way to two weighted points that have the same
//! first four moments (Gauss's rule), which changes a curve by about 1e-9 of its height.

use wide::f64x4;

use super::kernel::GAUSSIAN_REACH;
use super::tree::Tree;
use crate::stats::interval::Interval;
use crate::stats::order::{ROUNDER, whole_in};
use crate::stats::sample::Tied;

const CELLS_PER_H: f64 = 32.0;
const MOST_CELLS: usize = 1 << 17;

/// A tree that stands in for the `values` under a Gaussian kernel of about this `h`, at points within `range`. `None`
/// where that would take too many cells to be quick, or no value is within reach.
pub fn condensed(values: &[f64], h: f64, range: Interval) -> Option<Tree> {
    let reach = range.widened(GAUSSIAN_REACH * h);
    let per_unit = CELLS_PER_H / h;
    let last = Some((reach.width() * per_unit).ceil() as usize).filter(|last| (2..MOST_CELLS).contains(last))?;
    let mut cells = vec![f64x4::ZERO; last + 1];
    let mut add = |four: [f64; 4]| {
        let places = ((f64x4::from_array(four) - reach.low) * per_unit)
            .fast_max(f64x4::ZERO)
            .fast_min(f64x4::splat(last as f64));
        let rounded = places + ROUNDER;
        let offsets = places - (rounded - ROUNDER);
        let squares = offsets * offsets;
        let powers = f64x4::transpose([f64x4::ONE, offsets, squares, squares * offsets]);
        for (rounded, powers) in rounded.to_array().into_iter().zip(powers) {
            cells[whole_in(rounded)] += powers;
        }
    };
    // The filling falls into the first cell.
    let (fours, rest) = values.as_chunks();
    let last_four = std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(reach.low));
    for &four in fours.iter().chain([&last_four]) {
        add(four);
    }
    // The first and last cells have collected whatever is out of reach.
    let mut points = Vec::new();
    let mut counts = Vec::new();
    for (cell, sums) in cells.iter().enumerate().take(last).skip(1) {
        for Tied { value, count } in gauss_points(sums.to_array()).into_iter().filter(|point| point.count > 0.0) {
            points.push(reach.low + (cell as f64 + value) / per_unit);
            counts.push(count);
        }
    }
    (!points.is_empty()).then(|| Tree::weighted(points, counts).out_of(values.len() as f64))
}

/// Makes two points from the sums of the powers 0 to 3 of the offsets in a cell.
fn gauss_points([count, first, second, third]: [f64; 4]) -> [Tied; 2] {
    let mean = first / count;
    let variance = second / count - mean * mean;
    if count < 2.0 || variance < 1e-10 {
        return [Tied { value: mean, count }, Tied { value: mean, count: 0.0 }];
    }
    let lean = (third / count - mean * (3.0 * variance + mean * mean)) / (2.0 * variance);
    let half = (lean * lean + variance).sqrt();
    [-half, half].map(|side| Tied { value: mean + lean + side, count: count * (1.0 - lean / side) / 2.0 })
}

//! The clear modes of a surface, and which of them each place rises to. A mode that is not clear joins the neighbour
//! that it has the highest pass to.

use super::Pair;
use super::lattice::Lattice;
use super::surface::Surface;
use crate::stats::modes::PROMINENCE;

/// The difference between the roots of two heights has about this SD, wherever they are.
const SD_OF_RISE: f64 = 0.2;

/// A bump that fewer than three points make is not worth a word.
const LEAST_HEIGHT: f32 = 0.4;

/// The rise that chance reaches somewhere, among as many independent patches as the data cover.
fn least_rise(heights: &Lattice) -> f32 {
    let nodes = heights.values.iter().filter(|&&height| height > LEAST_HEIGHT / 3.0).count();
    let patches = nodes as f64 * heights.steps[0] * heights.steps[1] / (4.0 * std::f64::consts::PI);
    (SD_OF_RISE * (2.0 * patches.max(12.0).ln()).sqrt()) as f32
}

pub struct Basins {
    /// From the left.
    pub modes: Vec<Pair>,
    /// How many more stand out on the surface, though the data do not support them.
    pub doubtful: usize,
    /// The node at the top of each of those.
    tops: Vec<usize>,
    /// For each node, another that is nearer to its top. A top has itself.
    above: Vec<usize>,
}

fn top_of(above: &[usize], mut node: usize) -> usize {
    while above[node] != node {
        node = above[node];
    }
    node
}

/// The top of the quadratic through a node and its eight neighbours.
fn summit(heights: &Lattice, node: usize) -> Pair {
    let at = |across: isize, up: isize| {
        f64::from(heights.values[node.wrapping_add_signed(up * heights.columns as isize + across)])
    };
    let slopes = [(at(1, 0) - at(-1, 0)) / 2.0, (at(0, 1) - at(0, -1)) / 2.0];
    let bends = [at(1, 0) + at(-1, 0) - 2.0 * at(0, 0), at(0, 1) + at(0, -1) - 2.0 * at(0, 0)];
    let twist = (at(1, 1) + at(-1, -1) - at(1, -1) - at(-1, 1)) / 4.0;
    let determinant = bends[0] * bends[1] - twist * twist;
    let shift = |axis: usize| (twist * slopes[1 - axis] - bends[1 - axis] * slopes[axis]) / determinant;
    let step = |axis: usize| if determinant > 0.0 { shift(axis).clamp(-1.0, 1.0) * heights.steps[axis] } else { 0.0 };
    [0, 1].map(|axis| heights.place(node)[axis] + step(axis))
}

impl Basins {
    pub fn of(surface: &Surface) -> Self {
        let Lattice { values, columns, .. } = &surface.heights;
        let inner = columns + 1..values.len() - columns - 1;
        let occupied: Vec<usize> = inner.filter(|&node| values[node] > 1e-3).collect();
        let forwards = [1, columns - 1, *columns, columns + 1];
        let mut above: Vec<usize> = (0..values.len()).collect();
        for &node in &occupied {
            let higher = |best: usize, other: usize| if values[other] > values[best] { other } else { best };
            above[node] = forwards.iter().fold(node, |best, step| higher(higher(best, node + step), node - step));
        }
        for &node in &occupied {
            above[node] = top_of(&above, node);
        }
        let mut passes = Vec::new();
        for &node in &occupied {
            for other in forwards.map(|step| node + step) {
                if above[other] != above[node] && values[other] > 1e-3 {
                    passes.push((values[node].min(values[other]), above[node], above[other]));
                }
            }
        }
        // Heights are not negative, so their bits are in their order.
        passes.sort_unstable_by_key(|pass| !pass.0.to_bits());

        let highest = values.iter().copied().fold(0.0, f32::max);
        let least_rise = least_rise(&surface.heights);
        let is_prominent = |top: usize, pass: f32| values[top] - pass >= PROMINENCE as f32 * highest;
        let is_clear =
            |top: usize, pass: f32| is_prominent(top, pass) && values[top].sqrt() - pass.sqrt() >= least_rise;
        let mut doubtful = 0;
        for (pass, one, other) in passes {
            let [one, other] = [one, other].map(|node| top_of(&above, node));
            let (lower, higher) = if values[one] < values[other] { (one, other) } else { (other, one) };
            if lower != higher && !is_clear(lower, pass) {
                doubtful += usize::from(is_prominent(lower, pass) && values[lower] >= LEAST_HEIGHT);
                above[lower] = higher;
            }
        }
        let is_mode = |&node: &usize| above[node] == node && (is_clear(node, 0.0) || values[node] == highest);
        let mut tops: Vec<usize> = occupied.into_iter().filter(is_mode).collect();
        tops.sort_unstable_by_key(|top| top % columns);
        Self {
            modes: tops.iter().map(|&top| surface.coloured(summit(&surface.heights, top))).collect(),
            doubtful,
            tops,
            above,
        }
    }

    /// The place among the modes of the one that this point rises to. A lone point rises to none.
    pub fn reached_from(&self, surface: &Surface, at: Pair) -> Option<usize> {
        let nodes = surface.heights.nodes_around(surface.whitened(at))?;
        let (nearest, _) = nodes.into_iter().max_by(|one, other| one.1.total_cmp(&other.1))?;
        let top = top_of(&self.above, nearest);
        self.tops.iter().position(|&own| own == top)
    }
}

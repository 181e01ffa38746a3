//! Values that hold far more of a sample than their neighbours do: point masses, and heaps on round numbers.
//! Smoothed like the rest, the first make a needle and the second a comb.

use std::f64::consts::TAU;
use std::ops::Range;

use super::interval::Interval;
use super::numeric::midpoints;
use super::sample::{Rounding, Sample, sorted};

/// Values this close, as a share of the data's width, are equal but for dust.
const DUST: f64 = 1e-5;
/// The least share that is worth a stem of its own.
const LEAST_MASS: f64 = 0.02;
/// Up to this many rounding steps, the data are a few levels, and none of them is an exception.
const FEW_STEPS: f64 = 15.0;

#[derive(Clone, Debug, PartialEq)]
pub struct PointMass {
    pub value: f64,
    /// Its place among the sorted values.
    pub ranks: Range<usize>,
}

/// Whether the data take only a few evenly spaced values, as ratings and small counts do.
pub fn has_few_levels(sample: &Sample) -> bool {
    let Interval { low, high } = sample.bulk();
    !sample.rounding.is_heaped && high - low <= FEW_STEPS * sample.rounding.step
}

/// Empty where too little would be left to have a density.
pub fn point_masses(sample: &Sample) -> Vec<PointMass> {
    if has_few_levels(sample) {
        return Vec::new();
    }
    let levels = Levels::new(sample);
    let mut masses = levels.holding(((LEAST_MASS * sample.size()) as usize).max(5));
    masses.retain(|level| levels.is_point_mass(level));
    match without(sample, &masses)[..] {
        [least, _, .., greatest] if greatest - least > levels.dust => masses,
        _ => Vec::new(),
    }
}

/// The sorted values that are in none of the `masses`.
pub fn without(sample: &Sample, masses: &[PointMass]) -> Vec<f64> {
    let mut rest = Vec::new();
    let mut start = 0;
    for mass in masses {
        rest.extend(&sample.sorted[start..mass.ranks.start]);
        start = mass.ranks.end;
    }
    rest.extend(&sample.sorted[start..]);
    rest
}

/// Whether the rounding is coarse enough to distort an estimate that takes each value at its word.
pub fn is_coarse(sample: &Sample) -> bool {
    sample.rounding.step >= 0.15 * sample.robust_scale()
}

/// The values with each tie spread evenly over its rounding step, as far as the `bounds` allow.
pub fn spread(sample: &Sample, bounds: Interval) -> Vec<f64> {
    let half = sample.rounding.step / 2.0;
    let over_step =
        |tied: &[f64]| midpoints((tied[0] - half).max(bounds.low), (tied[0] + half).min(bounds.high), tied.len());
    sample.sorted.chunk_by(|a, b| a == b).flat_map(over_step).collect()
}

/// The round numbers that the data are heaped on, if they are.
pub fn heaps(sample: &Sample) -> Option<Rounding> {
    if sample.rounding.step == 0.0 {
        return None;
    }
    let levels = Levels::new(sample);
    let mut heaps = levels.holding((sample.sorted.len() / 2000).max(4));
    heaps.retain(|level| levels.is_heap(level));
    if heaps.len() < 3 {
        return None;
    }
    let spacings: Vec<f64> = heaps.windows(2).map(|pair| pair[1].value - pair[0].value).collect();
    let step = sorted(&spacings)[(spacings.len() - 1) / 2];
    let origin = heaps.iter().max_by_key(|heap| heap.ranks.len())?.value;
    let steps_to = |heap: &PointMass| (heap.value - origin) / step;
    let count = heaps.len();
    heaps.retain(|heap| (steps_to(heap) - steps_to(heap).round()).abs() < 0.01);
    let held: usize = heaps.iter().map(|heap| heap.ranks.len()).sum();
    let widest = 1.5 * sample.robust_scale();
    let is_regular = 4 * heaps.len() >= 3 * count && held as f64 >= 0.1 * sample.size() && step <= widest;
    is_regular.then(|| Rounding { step: coarsest_step(&heaps, step, sample.robust_scale()), origin, is_heaped: true })
}

/// Heaps on the fives are often higher still on the tens.
fn coarsest_step(heaps: &[PointMass], step: f64, widest: f64) -> f64 {
    let total: f64 = heaps.iter().map(|heap| heap.ranks.len() as f64).sum();
    let wave = |period: f64, part: fn(f64) -> f64| -> f64 {
        heaps.iter().map(|heap| heap.ranks.len() as f64 * part(TAU * (heap.value - heaps[0].value) / period)).sum()
    };
    let ripples =
        |period: &f64| wave(*period, f64::cos).hypot(wave(*period, f64::sin)) > (4.0 * total.sqrt()).max(0.2 * total);
    [10.0, 5.0, 2.0]
        .into_iter()
        .map(|multiple| multiple * step)
        .filter(|&period| period <= widest)
        .find(ripples)
        .unwrap_or(step)
}

/// The sample as runs of values that are equal but for dust.
struct Levels<'a> {
    sample: &'a Sample,
    dust: f64,
}

impl<'a> Levels<'a> {
    fn new(sample: &'a Sample) -> Self {
        let Interval { low, high } = sample.bulk();
        Self { sample, dust: DUST * (high - low) }
    }

    fn around(&self, value: f64) -> Range<usize> {
        self.sample.count_below(value - self.dust)..self.sample.count_up_to(value + self.dust)
    }

    /// The levels of at least `count` values. Each holds a rank that is a multiple of that, so only those are visited.
    fn holding(&self, count: usize) -> Vec<PointMass> {
        let mut levels: Vec<PointMass> = Vec::new();
        for &value in self.sample.sorted.iter().step_by(count) {
            let ranks = self.around(value);
            if ranks.len() >= count && levels.last().is_none_or(|last| last.ranks.end <= ranks.start) {
                levels.push(PointMass { value: self.sample.sorted[ranks.start + ranks.len() / 2], ranks });
            }
        }
        levels
    }

    /// The sizes of the `count` levels on each side.
    fn neighbours(&self, level: &PointMass, count: usize) -> Vec<f64> {
        let values = &self.sample.sorted;
        let Range { mut start, mut end } = level.ranks;
        let mut sizes = Vec::new();
        for _ in 0..count {
            if start > 0 {
                let further = self.around(values[start - 1] - self.dust).start;
                sizes.push((start - further) as f64);
                start = further;
            }
            if end < values.len() {
                let further = self.around(values[end] + self.dust).end;
                sizes.push((further - end) as f64);
                end = further;
            }
        }
        sizes
    }

    fn towers(&self, level: &PointMass, ratio: f64) -> bool {
        self.neighbours(level, 1).iter().all(|size| level.ranks.len() as f64 >= ratio * size)
    }

    fn is_heap(&self, level: &PointMass) -> bool {
        self.towers(level, 1.5) && deviance(level.ranks.len() as f64, &self.neighbours(level, 2)) > 7.0
    }

    fn is_point_mass(&self, level: &PointMass) -> bool {
        let Rounding { step, is_heaped, .. } = self.sample.rounding;
        let outdoes_heap = |offset: f64| level.ranks.len() >= 3 * self.around(level.value + offset).len();
        let is_among_heaps = is_heaped && !(outdoes_heap(-step) && outdoes_heap(step));
        let is_at_end = level.ranks.start == 0 || level.ranks.end == self.sample.sorted.len();
        let neighbours = self.neighbours(level, if is_at_end { 8 } else { 4 });
        let stands_out =
            !neighbours.is_empty() && self.towers(level, 3.0) && deviance(level.ranks.len() as f64, &neighbours) > 14.0;
        stands_out && !is_among_heaps && self.is_narrow(level)
    }

    /// Beside the spread of the other values. Two tight clusters far apart are not two points.
    fn is_narrow(&self, level: &PointMass) -> bool {
        let width = self.sample.sorted[level.ranks.end - 1] - self.sample.sorted[level.ranks.start];
        let others = || Sample::new(&without(self.sample, std::slice::from_ref(level)));
        width == 0.0 || width <= 1e-3 * others().robust_scale()
    }
}

/// The Poisson likelihood ratio statistic for `count` having another mean than its `neighbours`.
fn deviance(count: f64, neighbours: &[f64]) -> f64 {
    let total: f64 = neighbours.iter().sum();
    let common = (count + total) / (neighbours.len() + 1) as f64;
    2.0 * (count * (count / common).ln() + total * (total / neighbours.len() as f64 / common).ln())
}

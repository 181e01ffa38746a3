//! Values that hold far more of a sample than their neighbours do: point masses, and heaps on round numbers.
//! Smoothed like the rest, the first make a needle and the second a comb.

use std::borrow::Cow;
use std::f64::consts::TAU;
use std::ops::Range;

use super::interval::Interval;
use super::numeric::midpoints;
use super::order::sorted;
use super::sample::{Rounding, Sample, Tied};
use super::weights::Weights;

/// Values this close, as a share of the data's width, are equal but for dust.
const DUST: f64 = 1e-5;
/// The least share that is worth a stem of its own.
const LEAST_MASS: f64 = 0.02;
/// Up to this many rounding steps, the data are a few levels, and none of them is an exception.
const FEW_STEPS: f64 = 15.0;
/// A larger tie is spread over no more points than this, each with its share of the weight.
const MOST_PIECES: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq)]
pub struct PointMass {
    pub value: f64,
    /// The places among the sorted values.
    pub places: Range<usize>,
    pub weight: f64,
}

/// Whether the data take only a few evenly spaced values, as ratings and small counts do.
pub fn has_few_levels(sample: &Sample) -> bool {
    let Interval { low, high } = sample.bulk();
    !sample.rounding.is_heaped && ((high - low) / sample.rounding.step).round() <= FEW_STEPS
}

/// The list is empty where too little would be left to have a density.
pub fn point_masses(sample: &Sample) -> Vec<PointMass> {
    if has_few_levels(sample) {
        return Vec::new();
    }
    let levels = Levels::new(sample);
    let mut masses = levels.holding((LEAST_MASS * levels.counts.total()).floor().max(5.0));
    masses.retain(|level| levels.is_point_mass(level));
    let has_density = |rest: &Sample| rest.weights.observations().total() >= 3.0 && rest.range().width() > levels.dust;
    if !masses.is_empty() && without(sample, &masses).as_ref().is_some_and(has_density) { masses } else { Vec::new() }
}

/// The values that are in none of the `masses`, if there are any.
pub fn without(sample: &Sample, masses: &[PointMass]) -> Option<Sample> {
    let is_kept = |place: &usize| masses.iter().all(|mass| !mass.places.contains(place));
    let kept: Vec<usize> = (0..sample.sorted.len()).filter(is_kept).collect();
    let values = || kept.iter().map(|&place| sample.sorted[place]).collect();
    (!kept.is_empty()).then(|| Sample::of_sorted(values(), sample.weights.select(&kept)))
}

/// The `rest` of a sample, with as much put back at each point mass as its lesser neighbour holds. An adaptive estimate
/// would otherwise draw the hole that it left.
pub fn refilled<'s>(rest: &'s Sample, masses: &[PointMass]) -> Cow<'s, Sample> {
    if masses.is_empty() {
        return Cow::Borrowed(rest);
    }
    let step = rest.rounding.step;
    let mut values = rest.sorted.clone();
    let mut weights: Vec<f64> = rest.weights.iter().collect();
    for mass in masses {
        let [below, above] =
            [-step, step].map(|offset| rest.count_inside(Interval::around(mass.value + offset, step / 2.0)));
        if below.min(above) > 0.0 {
            values.push(mass.value);
            weights.push(below.min(above));
        }
    }
    Cow::Owned(Sample { rounding: rest.rounding, ..Sample::weighted(&values, &rest.weights.shared_out(weights)) })
}

/// Whether the rounding is coarse enough to distort an estimate that takes each value at its word.
pub fn is_coarse(sample: &Sample) -> bool {
    sample.rounding.step >= 0.15 * sample.robust_scale()
}

/// With each tie spread evenly over its rounding step, as far as the `bounds` allow. It keeps its `rounding`.
pub fn spread(sample: &Sample, bounds: Interval) -> Sample {
    let mut values = Vec::new();
    let mut weights = Vec::new();
    for Tied { value, count } in sample.ties() {
        let step = Interval::around(value, sample.rounding.step / 2.0).within(bounds);
        let pieces = count.ceil().min(MOST_PIECES);
        values.extend(midpoints(step.low, step.high, pieces as usize));
        weights.resize(values.len(), count / pieces);
    }
    Sample { rounding: sample.rounding, ..Sample::weighted(&values, &sample.weights.shared_out(weights)) }
}

/// The count below x if each rounding step held its values evenly, as far as the `bounds` allow.
pub fn count_below_when_spread(sample: &Sample, bounds: Interval, x: f64) -> f64 {
    let Rounding { step, origin, .. } = sample.rounding;
    if step == 0.0 {
        return sample.count_below(x);
    }
    let whole = Interval::around(origin + ((x - origin) / step).round() * step, step / 2.0);
    let own = whole.within(bounds);
    let [below, up_to] = whole.ends().map(|edge| sample.count_below(edge - 1e-6 * step));
    let share = if own.width() > 0.0 { (x - own.low) / own.width() } else { f64::from(x > own.low) };
    below + share.clamp(0.0, 1.0) * (up_to - below)
}

/// How many times the counts of finely rounded values vary beyond Poisson's variance, or 1. Copies of a value, such as
/// a town's tax rate in each of its tracts, say no more of a density than one of them does.
pub fn dispersion(sample: &Sample) -> f64 {
    let step = sample.rounding.step;
    if step == 0.0 || is_coarse(sample) || sample.rounding.is_heaped {
        return 1.0;
    }
    // So many distinct values tell it well enough, and a large sample then costs no more than a small one.
    let ties: Vec<Tied> = sample.ties().take(20_000).collect();
    // A count times the fourth difference around it has 6 times its variance as its mean, whatever the trend.
    let excess = |near: &[Tied]| {
        let factor =
            |other: &Tied| [6.0, -4.0, 1.0].get(((other.value - near[2].value).abs() / step).round() as usize).copied();
        near[2].count * near.iter().map(|other| factor(other).unwrap_or(0.0) * other.count).sum::<f64>() / 6.0
    };
    let ratio = ties.windows(5).map(excess).sum::<f64>() / ties.windows(5).map(|near| near[2].count).sum::<f64>();
    let mean_count = ties.iter().map(|tied| tied.count).sum::<f64>() / ties.len() as f64;
    if ratio > 1.5 { ratio.min(mean_count).max(1.0) } else { 1.0 }
}

/// The round numbers that the data are heaped on, if they are.
pub fn heaps(sample: &Sample) -> Option<Rounding> {
    if sample.rounding.step == 0.0 {
        return None;
    }
    let levels = Levels::new(sample);
    let mut heaps = levels.holding((levels.counts.total() / 2000.0).floor().max(4.0));
    heaps.retain(|level| levels.is_heap(level));
    if heaps.len() < 3 {
        return None;
    }
    let spacings: Vec<f64> = heaps.windows(2).map(|pair| pair[1].value - pair[0].value).collect();
    let step = sorted(&spacings)[(spacings.len() - 1) / 2];
    let origin = heaps.iter().max_by(|a, b| a.weight.total_cmp(&b.weight))?.value;
    let steps_to = |heap: &PointMass| (heap.value - origin) / step;
    let count = heaps.len();
    heaps.retain(|heap| (steps_to(heap) - steps_to(heap).round()).abs() < 0.01);
    let held: f64 = heaps.iter().map(|heap| heap.weight).sum();
    let widest = 1.5 * sample.robust_scale();
    let is_regular = 4 * heaps.len() >= 3 * count && held >= 0.1 * sample.size() && step <= widest;
    is_regular.then(|| Rounding { step: coarsest_step(&heaps, step, sample.robust_scale()), origin, is_heaped: true })
}

/// Heaps on the fives are often higher still on the tens.
fn coarsest_step(heaps: &[PointMass], step: f64, widest: f64) -> f64 {
    let total: f64 = heaps.iter().map(|heap| heap.weight).sum();
    let wave = |period: f64, part: fn(f64) -> f64| -> f64 {
        heaps.iter().map(|heap| heap.weight * part(TAU * (heap.value - heaps[0].value) / period)).sum()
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
    counts: Cow<'a, Weights>,
    dust: f64,
}

impl<'a> Levels<'a> {
    fn new(sample: &'a Sample) -> Self {
        Self { sample, counts: sample.weights.observations(), dust: DUST * sample.bulk().width() }
    }

    fn around(&self, value: f64) -> Range<usize> {
        self.sample.places(Interval::around(value, self.dust))
    }

    fn count(&self, level: &PointMass) -> f64 {
        self.counts.within(&level.places)
    }

    /// The levels of at least `count` values. Each holds a rank that is a multiple of that, so only those are visited.
    fn holding(&self, count: f64) -> Vec<PointMass> {
        let value_at = |rank: f64| self.sample.sorted[self.counts.row_at(rank)];
        let mut levels: Vec<PointMass> = Vec::new();
        for multiple in 0..(self.counts.total() / count).ceil() as usize {
            let places = self.around(value_at(multiple as f64 * count));
            let held = self.counts.within(&places);
            if held >= count && levels.last().is_none_or(|last| last.places.end <= places.start) {
                let value = value_at(self.counts.before(places.start) + held / 2.0);
                levels.push(PointMass { value, weight: self.sample.weights.within(&places), places });
            }
        }
        levels
    }

    /// The sizes of the `count` levels on each side.
    fn neighbours(&self, level: &PointMass, count: usize) -> Vec<f64> {
        let values = &self.sample.sorted;
        let Range { mut start, mut end } = level.places;
        let mut sizes = Vec::new();
        for _ in 0..count {
            if start > 0 {
                let further = self.around(values[start - 1] - self.dust).start;
                sizes.push(self.counts.within(&(further..start)));
                start = further;
            }
            if end < values.len() {
                let further = self.around(values[end] + self.dust).end;
                sizes.push(self.counts.within(&(end..further)));
                end = further;
            }
        }
        sizes
    }

    fn towers(&self, level: &PointMass, ratio: f64) -> bool {
        self.neighbours(level, 1).iter().all(|size| self.count(level) >= ratio * size)
    }

    /// Dust leaves a few spellings of one value, but the values of a tight cluster all differ.
    fn is_repeated(&self, level: &PointMass) -> bool {
        let spellings = self.sample.sorted[level.places.clone()].chunk_by(|a, b| a == b).count();
        2.0 * spellings as f64 <= self.count(level)
    }

    fn is_heap(&self, level: &PointMass) -> bool {
        self.is_repeated(level)
            && self.towers(level, 1.5)
            && deviance(self.count(level), &self.neighbours(level, 2)) > 7.0
    }

    fn is_point_mass(&self, level: &PointMass) -> bool {
        let Rounding { step, is_heaped, .. } = self.sample.rounding;
        let outdoes_heap =
            |offset: f64| self.count(level) >= 3.0 * self.counts.within(&self.around(level.value + offset));
        let is_among_heaps = is_heaped && !(outdoes_heap(-step) && outdoes_heap(step));
        let is_at_end = level.places.start == 0 || level.places.end == self.sample.sorted.len();
        let neighbours = self.neighbours(level, if is_at_end { 8 } else { 4 });
        let stands_out =
            !neighbours.is_empty() && self.towers(level, 3.0) && deviance(self.count(level), &neighbours) > 14.0;
        stands_out && !is_among_heaps && self.is_narrow(level)
    }

    /// Beside the spread of the other values. Two tight clusters far apart are not two points.
    fn is_narrow(&self, level: &PointMass) -> bool {
        let width = self.sample.sorted[level.places.end - 1] - self.sample.sorted[level.places.start];
        let others = || without(self.sample, std::slice::from_ref(level));
        width == 0.0 || others().is_some_and(|others| width <= 1e-3 * others.robust_scale())
    }
}

/// The Poisson likelihood ratio statistic for `count` having another mean than its `neighbours`.
fn deviance(count: f64, neighbours: &[f64]) -> f64 {
    let total: f64 = neighbours.iter().sum();
    let common = (count + total) / (neighbours.len() + 1) as f64;
    2.0 * (count * (count / common).ln() + total * (total / neighbours.len() as f64 / common).ln())
}

//! A sorted sample and its summaries. Quantiles are R's type 7, and the SD divides by n − 1.

use std::ops::Range;

use super::interval::Interval;
use super::order::{sort_key, sorted, sorted_places};
use super::vector::sum_over;
use super::weights::{WeightKind, Weights};

/// Summed as offsets from the first value, so a large common offset costs no digits.
pub fn mean(values: &[f64]) -> f64 {
    let origin = values.first().copied().unwrap_or(f64::NAN);
    origin + sum_over(values, values, |value, _| value - origin) / values.len() as f64
}

pub fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    sum_over(values, values, |value, _| (value - centre) * (value - centre)) / (values.len() as f64 - 1.0)
}

pub fn sd(values: &[f64]) -> f64 {
    variance(values).sqrt()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanAndSd {
    pub mean: f64,
    pub sd: f64,
}

pub fn means_of(parts: &[MeanAndSd]) -> Vec<f64> {
    parts.iter().map(|part| part.mean).collect()
}

impl MeanAndSd {
    pub fn of(values: &[f64]) -> Self {
        Self { mean: mean(values), sd: sd(values) }
    }

    pub fn weighted(values: &[f64], weights: &Weights) -> Self {
        let Some((each, origin)) = weights.listed().zip(values.first()) else { return Self::of(values) };
        let sum = |term: &dyn Fn(f64) -> f64| values.iter().zip(each).map(|(&x, w)| w * term(x)).sum::<f64>();
        let mean = origin + sum(&|x| x - origin) / weights.total();
        Self { mean, sd: (sum(&|x| (x - mean).powi(2)) / (weights.total() - 1.0)).sqrt() }
    }
}

pub fn quantile(sorted: &[f64], p: f64) -> f64 {
    let position = p * (sorted.len() - 1) as f64;
    let below = sorted[position.floor() as usize];
    let above = sorted[position.ceil() as usize];
    below + position.fract() * (above - below)
}

/// The [`quantile`]s at 0, ¼, ½, ¾ and 1, without the cost of sorting.
pub fn five_numbers(values: &[f64]) -> [f64; 5] {
    let mut values = values.to_vec();
    let mut placed = 0;
    [0.0, 0.25, 0.5, 0.75, 1.0].map(|p| {
        let position = p * (values.len() - 1) as f64;
        for rank in [position.floor() as usize, position.ceil() as usize] {
            if rank >= placed {
                values[placed..].select_nth_unstable_by_key(rank - placed, |&value| sort_key(value));
                placed = rank + 1;
            }
        }
        quantile(&values, p)
    })
}

/// The evenly spaced values that the data were rounded to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rounding {
    /// The smallest gap between distinct values, or 0 without ties.
    pub step: f64,
    /// One of the values.
    pub origin: f64,
    /// Whether only some of the data were rounded so, and stand in heaps above the rest.
    pub is_heaped: bool,
}

/// One or more finite values. Its size, ranks and counts are those of the values repeated by their weights.
#[derive(Clone, Debug)]
pub struct Sample {
    pub sorted: Vec<f64>,
    /// The weights of the sorted values.
    pub weights: Weights,
    pub mean: f64,
    pub sd: f64,
    pub rounding: Rounding,
}

/// A distinct value of a sample.
pub struct Tied {
    pub value: f64,
    pub count: f64,
}

impl Sample {
    pub fn new(values: &[f64]) -> Self {
        Self::of_sorted(sorted(values), Weights::equal(values.len()))
    }

    pub fn weighted(values: &[f64], weights: &Weights) -> Self {
        if weights.kind().is_none() {
            return Self::new(values);
        }
        let rows = sorted_places(values);
        Self::of_sorted(rows.iter().map(|&row| values[row]).collect(), weights.select(&rows))
    }

    pub fn of_sorted(sorted: Vec<f64>, weights: Weights) -> Self {
        let MeanAndSd { mean, sd } = MeanAndSd::weighted(&sorted, &weights);
        let sample = Self { mean, sd, rounding: Rounding::default(), sorted, weights };
        let rounding = Rounding { step: sample.find_rounding_step(), origin: sample.min(), is_heaped: false };
        Self { rounding, ..sample }
    }

    /// A sample of these sorted values, with the rounding of the whole.
    pub fn part(&self, places: Range<usize>) -> Self {
        let weights = self.weights.select(&places.clone().collect::<Vec<_>>());
        Self { rounding: self.rounding, ..Self::of_sorted(self.sorted[places].to_vec(), weights) }
    }

    /// Takes the heaps' spacing as the rounding, if the sample has heaps.
    pub fn minding_heaps(self) -> Self {
        Self { rounding: super::ties::heaps(&self).unwrap_or(self.rounding), ..self }
    }

    pub fn size(&self) -> f64 {
        self.weights.total()
    }

    pub fn min(&self) -> f64 {
        self.sorted[0]
    }

    pub fn max(&self) -> f64 {
        self.sorted[self.sorted.len() - 1]
    }

    /// The value at this rank, from 0.
    pub fn at(&self, rank: f64) -> f64 {
        self.sorted[self.weights.row_at(rank)]
    }

    /// The mean of the values from this rank to the next, which for whole weights is type 7's interpolation.
    fn interpolated(&self, rank: f64) -> f64 {
        let first = self.weights.row_at(rank);
        let rise = |place: usize| {
            (rank + 1.0 - self.weights.before(place)).max(0.0) * (self.sorted[place] - self.sorted[place - 1])
        };
        self.sorted[first] + (first + 1..=self.weights.row_at(rank + 1.0)).map(rise).sum::<f64>()
    }

    pub fn quantile(&self, p: f64) -> f64 {
        self.interpolated(p * (self.size() - 1.0))
    }

    /// This median minimises the absolute deviations under survey weights too, which the interpolated quantile need
    /// not.
    pub fn median(&self) -> f64 {
        let half = self.size() / 2.0;
        self.at(half.next_down()).midpoint(self.at(half))
    }

    pub fn mean_of(&self, term: impl Fn(f64) -> f64) -> f64 {
        self.sorted.iter().zip(self.weights.iter()).map(|(&x, weight)| weight * term(x)).sum::<f64>() / self.size()
    }

    /// The ties come in ascending order.
    pub fn ties(&self) -> impl Iterator<Item = Tied> {
        let mut weights = self.weights.iter();
        let tied = move |run: &[f64]| Tied { value: run[0], count: weights.by_ref().take(run.len()).sum() };
        self.sorted.chunk_by(|a, b| a == b).map(tied)
    }

    pub fn iqr(&self) -> f64 {
        self.quantile(0.75) - self.quantile(0.25)
    }

    /// min(SD, IQR/`divisor`), or the SD where the IQR is 0.
    pub fn scale_by(&self, divisor: f64) -> f64 {
        if self.iqr() > 0.0 { self.sd.min(self.iqr() / divisor) } else { self.sd }
    }

    pub fn robust_scale(&self) -> f64 {
        self.scale_by(1.349)
    }

    /// Counts the values that `holds` is true of, which must be the least ones.
    pub fn count_while(&self, holds: impl Fn(f64) -> bool) -> f64 {
        self.weights.before(self.sorted.partition_point(|&value| holds(value)))
    }

    pub fn count_below(&self, x: f64) -> f64 {
        self.count_while(|value| value < x)
    }

    pub fn count_up_to(&self, x: f64) -> f64 {
        self.count_while(|value| value <= x)
    }

    pub fn count_inside(&self, range: Interval) -> f64 {
        self.weights.within(&self.places(range))
    }

    /// For a message, which counts a survey's rows and not their weights.
    pub fn observations_outside(&self, range: Interval) -> u64 {
        let observations = self.weights.observations();
        (observations.total() - observations.within(&self.places(range))) as u64
    }

    /// The places of the sorted values that lie in `range`.
    pub fn places(&self, range: Interval) -> Range<usize> {
        let start = self.sorted.partition_point(|&value| value < range.low);
        start..self.sorted.partition_point(|&value| value <= range.high).max(start)
    }

    /// The extent of the values in `range`, if they are not all the same.
    pub fn extent_within(&self, range: Interval) -> Option<Interval> {
        match self.sorted[self.places(range)] {
            [least, .., greatest] if least < greatest => Some(Interval::new(least, greatest)),
            _ => None,
        }
    }

    pub fn range(&self) -> Interval {
        Interval::new(self.min(), self.max())
    }

    fn find_rounding_step(&self) -> f64 {
        // `max` also stands in for the SD that a single value lacks.
        let scale = self.robust_scale().max(0.0);
        let mut is_tied = self.weights.kind() == Some(WeightKind::Counts) && self.size() > self.sorted.len() as f64;
        let mut step = f64::INFINITY;
        for pair in self.sorted.windows(2) {
            if is_tied && pair[1] - pair[0] >= step {
                continue;
            }
            // Arithmetic, or a spell in single precision, leaves dust between values that are really equal.
            let dust = (2e-7 * pair[0].abs()).clamp(1e-10 * scale, 1e-5 * scale);
            if pair[1] - pair[0] <= dust {
                is_tied = true;
            } else if pair[1] - pair[0] < step {
                step = pair[1] - pair[0];
            }
        }
        if is_tied && step.is_finite() { step } else { 0.0 }
    }

    /// The range of the data without far outliers, which would squeeze the rest of a picture into a line.
    pub fn bulk(&self) -> Interval {
        let kept = self.without_strays();
        let steps = (self.count_inside(kept) - 1.0).max(0.0);
        let tail = steps.recip().clamp(0.025, 0.25);
        let [low, high] = [tail, 1.0 - tail].map(|p| self.interpolated(self.count_below(kept.low) + p * steps));
        // A few values say little about the tails, so the margin is wider for them.
        self.extent_within(Interval::new(low, high).padded(1.15 + 15.0 * tail).within(kept)).unwrap_or(kept)
    }

    /// Strays are up to 8% of the values on a side, beyond a gap half as wide again as all that lies within it.
    fn without_strays(&self) -> Interval {
        let most = (self.size() * 8.0 / 100.0).floor();
        let mut kept = Interval::new(self.at(most), self.at(self.size() - 1.0 - most));
        loop {
            match self.extent_within(kept.padded(1.5)) {
                Some(wider) if wider == kept => return kept,
                Some(wider) => kept = wider,
                None => return self.range(),
            }
        }
    }
}

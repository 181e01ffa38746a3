//! How much of a sample each row stands for.
//!
//! Survey weights are scaled to add up to the effective size (Σw)²/Σw². Every formula for counts then also holds for
//! them, with that size as n.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use rand::Rng;

use super::numeric::{cumulative, linspace};
use super::random;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WeightKind {
    /// A row is so many observations.
    #[default]
    Counts,
    /// A row is one observation, which matters more or less.
    Survey,
}

#[derive(Clone, Debug)]
pub struct Weights {
    rows: usize,
    /// This is `None` where each row counts once. The two lists are then empty.
    kind: Option<WeightKind>,
    each: Vec<f64>,
    /// The total weight of the first k rows, for k = 0…rows.
    sums: Vec<f64>,
}

impl Weights {
    pub fn equal(rows: usize) -> Self {
        Self { rows, kind: None, each: Vec::new(), sums: Vec::new() }
    }

    /// The `given` numbers must be positive.
    pub fn new(kind: WeightKind, given: &[f64]) -> Self {
        let factor = match kind {
            WeightKind::Counts => 1.0,
            WeightKind::Survey => given.iter().sum::<f64>() / given.iter().map(|w| w * w).sum::<f64>(),
        };
        Self::unscaled(kind, given.iter().map(|w| w * factor).collect())
    }

    fn unscaled(kind: WeightKind, each: Vec<f64>) -> Self {
        Self { rows: each.len(), kind: Some(kind), sums: [&[0.0], &cumulative(&each)[..]].concat(), each }
    }

    /// The weights of these rows, on the same scale.
    pub fn select(&self, rows: &[usize]) -> Self {
        let of_kind = |kind| Self::unscaled(kind, rows.iter().map(|&row| self.each[row]).collect());
        self.kind.map_or(Self::equal(rows.len()), of_kind)
    }

    /// The weights of other rows, which share out the total of these.
    pub fn shared_out(&self, each: Vec<f64>) -> Self {
        Self::unscaled(self.kind.unwrap_or(WeightKind::Counts), each)
    }

    pub fn kind(&self) -> Option<WeightKind> {
        self.kind
    }

    /// Returns `None` where each row counts once.
    pub fn listed(&self) -> Option<&[f64]> {
        self.kind.map(|_| &self.each[..])
    }

    pub fn of(&self, row: usize) -> f64 {
        self.each.get(row).copied().unwrap_or(1.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> + Clone {
        (0..self.rows).map(|row| self.of(row))
    }

    pub fn before(&self, row: usize) -> f64 {
        self.sums.get(row).copied().unwrap_or(row as f64)
    }

    pub fn within(&self, rows: &Range<usize>) -> f64 {
        self.before(rows.end) - self.before(rows.start)
    }

    pub fn total(&self) -> f64 {
        self.before(self.rows)
    }

    /// The row that would stand at this place, from 0, if the rows were repeated.
    pub fn row_at(&self, place: f64) -> usize {
        let row =
            if self.kind.is_some() { self.sums[1..].partition_point(|&sum| sum <= place) } else { place as usize };
        row.min(self.rows - 1)
    }

    /// The rows at no more than `most` evenly spread places among the first `size`.
    pub fn thinned(&self, size: f64, most: usize) -> Vec<usize> {
        let places = linspace(0.0, size - 1.0, most.min(size as usize));
        places.into_iter().map(|place| self.row_at(place.round())).collect()
    }

    /// Each value times its row's weight.
    pub fn applied_to<'v>(&self, values: &'v [f64]) -> Cow<'v, [f64]> {
        let weighted = |each: &[f64]| values.iter().zip(each).map(|(value, weight)| value * weight).collect();
        self.listed().map_or(Cow::Borrowed(values), weighted)
    }

    /// How many independent observations each row is. These, and not survey weights, make a tie and are resampled.
    pub fn observations(&self) -> Cow<'_, Self> {
        if self.kind == Some(WeightKind::Survey) { Cow::Owned(Self::equal(self.rows)) } else { Cow::Borrowed(self) }
    }

    /// The rows of `count` observations, drawn with replacement.
    pub fn draw(&self, count: usize, rng: &mut impl Rng) -> Vec<usize> {
        let observations = self.observations();
        (0..count).map(|_| observations.row_at(random::place(observations.total(), rng))).collect()
    }

    /// Does what [`Self::draw`] does without replacement, by a shuffle that keeps only the places that it has touched.
    pub fn draw_distinct(&self, count: usize, rng: &mut impl Rng) -> Vec<usize> {
        let observations = self.observations();
        let mut moved: BTreeMap<u64, u64> = BTreeMap::new();
        let draw = |front: u64| {
            let chosen = front + random::place(observations.total() - front as f64, rng) as u64;
            let displaced = moved.remove(&front).unwrap_or(front);
            let drawn = if chosen == front { displaced } else { moved.insert(chosen, displaced).unwrap_or(chosen) };
            observations.row_at(drawn as f64)
        };
        (0..count as u64).map(draw).collect()
    }

    /// How often each row comes in a bootstrap of all the observations, at a cost that does not grow with them.
    pub fn redrawn(&self, rng: &mut impl Rng) -> Vec<f64> {
        let mut left = self.total();
        let draw = |row: usize| {
            let count = random::binomial(left, self.of(row) / self.within(&(row..self.rows)), rng);
            left -= count;
            count
        };
        (0..self.rows).map(draw).collect()
    }
}

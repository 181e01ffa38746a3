//! Putting numbers in order.

use super::numeric::thin;

/// An integer that sorts as the number does. Integers compare faster than `total_cmp`.
pub fn sort_key(value: f64) -> i64 {
    flip_negative(value.to_bits() as i64)
}

fn value_of_key(key: i64) -> f64 {
    f64::from_bits(flip_negative(key) as u64)
}

fn flip_negative(bits: i64) -> i64 {
    bits ^ (((bits >> 63) as u64) >> 1) as i64
}

pub fn sorted(values: &[f64]) -> Vec<f64> {
    Slots::spanning(values).map_or_else(|| by_comparing(values), |slots| slots.sorted(values))
}

fn by_comparing(values: &[f64]) -> Vec<f64> {
    let mut keys: Vec<i64> = values.iter().map(|&value| sort_key(value)).collect();
    keys.sort_unstable();
    keys.into_iter().map(value_of_key).collect()
}

/// The places of the values in ascending order. Equal ones keep theirs.
pub fn sorted_places(values: &[f64]) -> Vec<usize> {
    sorted_places_of_keys(values.iter().map(|&value| sort_key(value)))
}

pub fn sorted_places_of_keys(keys: impl Iterator<Item = i64>) -> Vec<usize> {
    let mut keys: Vec<(i64, usize)> = keys.zip(0..).collect();
    keys.sort_unstable();
    keys.into_iter().map(|(_, place)| place).collect()
}

/// The one that has `rank` others before it, without the cost of sorting.
pub fn value_of_rank(values: impl Iterator<Item = f64>, rank: usize) -> f64 {
    let mut keys: Vec<i64> = values.map(sort_key).collect();
    value_of_key(*keys.select_nth_unstable(rank).1)
}

/// Adding this rounds a number from 0 to 2³¹, and leaves it in the low bits. In wasm that is quicker than a saturating cast.
pub const ROUNDER: f64 = (1u64 << 52) as f64;

/// The whole number that adding [`ROUNDER`] has left in a sum.
#[inline(always)]
pub fn whole_in(sum: f64) -> usize {
    sum.to_bits() as u32 as usize
}

/// Narrow, even slots across the bulk of many values. Two passes of a radix sort put them in the order of their slots,
/// and few then share one.
struct Slots {
    start: f64,
    per_unit: f64,
}

impl Slots {
    const LEAST_VALUES: usize = 20_000;
    const DIGITS: usize = 1 << 11;
    const COUNT: usize = Self::DIGITS * Self::DIGITS;

    /// Returns `None` where comparing is quicker: for few values, and for many ties.
    fn spanning(values: &[f64]) -> Option<Self> {
        if values.len() < Self::LEAST_VALUES {
            return None;
        }
        let few = sorted(&thin(values, 1000));
        let per_unit = Self::COUNT as f64 / (few[few.len() - 2] - few[1]);
        let shared = few.windows(2).filter(|pair| (pair[1] - pair[0]) * per_unit < 1.0).count();
        // A NaN has no slot.
        let is_suited = per_unit.is_normal() && shared < few.len() / 10 && !values.iter().any(|value| value.is_nan());
        is_suited.then_some(Self { start: few[1], per_unit })
    }

    /// The first and last slots take whatever lies beyond.
    fn of(&self, value: f64) -> usize {
        whole_in(((value - self.start) * self.per_unit).clamp(0.0, (Self::COUNT - 1) as f64) + ROUNDER) % Self::COUNT
    }

    fn sorted(&self, values: &[f64]) -> Vec<f64> {
        let mut low_counts = [0; Self::DIGITS];
        let mut high_counts = [0; Self::DIGITS];
        for &value in values {
            low_counts[self.of(value) % Self::DIGITS] += 1;
            high_counts[self.of(value) / Self::DIGITS] += 1;
        }
        let by_low_digit = Self::dealt(values, low_counts, |value| self.of(value) % Self::DIGITS);
        let mut values = Self::dealt(&by_low_digit, high_counts, |value| self.of(value) / Self::DIGITS);
        self.sort_within_slots(&mut values);
        values
    }

    /// One pass, which keeps the order of values that have the same `digit`.
    fn dealt(values: &[f64], counts: [usize; Self::DIGITS], digit: impl Fn(f64) -> usize) -> Vec<f64> {
        let mut before = 0;
        let mut places = counts.map(|count| {
            before += count;
            before - count
        });
        let mut dealt = vec![0.0; values.len()];
        for &value in values {
            let place = &mut places[digit(value)];
            dealt[*place] = value;
            *place += 1;
        }
        dealt
    }

    /// Sorts by insertion, or by comparing for a slot that proves crowded.
    fn sort_within_slots(&self, values: &mut [f64]) {
        const CROWDED: usize = 16;
        for next in 1..values.len() {
            let value = values[next];
            let mut place = next;
            while place > 0 && sort_key(value) < sort_key(values[place - 1]) && next - place < CROWDED {
                values.swap(place, place - 1);
                place -= 1;
            }
            if next - place == CROWDED {
                let start = values.partition_point(|&other| self.of(other) < self.of(value));
                let end = values.partition_point(|&other| self.of(other) <= self.of(value));
                let in_order = by_comparing(&values[start..end]);
                values[start..end].copy_from_slice(&in_order);
            }
        }
    }
}

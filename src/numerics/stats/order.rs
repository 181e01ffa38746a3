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
    let mut keys: Vec<i64> = values.iter().map(|&value| sort_key(value)).collect();
    match Slots::spanning(values) {
        Some(slots) => slots.sort(&mut keys),
        None => keys.sort_unstable(),
    }
    keys.into_iter().map(value_of_key).collect()
}

/// The places of the values in ascending order. Equal ones keep theirs.
pub fn sorted_places(values: &[f64]) -> Vec<usize> {
    let mut keys: Vec<(i64, usize)> = values.iter().map(|&value| sort_key(value)).zip(0..).collect();
    keys.sort_unstable();
    keys.into_iter().map(|(_, place)| place).collect()
}

/// The one that has `rank` others before it, without the cost of sorting.
pub fn value_of_rank(values: impl Iterator<Item = f64>, rank: usize) -> f64 {
    let mut keys: Vec<i64> = values.map(sort_key).collect();
    value_of_key(*keys.select_nth_unstable(rank).1)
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

    /// `None` where comparing is quicker: for few values, and for many ties.
    fn spanning(values: &[f64]) -> Option<Self> {
        let few = (values.len() >= Self::LEAST_VALUES).then(|| sorted(&thin(values, 1000)))?;
        let per_unit = Self::COUNT as f64 / (few[few.len() - 2] - few[1]);
        let shared = few.windows(2).filter(|pair| (pair[1] - pair[0]) * per_unit < 1.0).count();
        // A NaN has no slot.
        let is_suited = per_unit.is_normal() && shared < few.len() / 10 && !values.iter().any(|value| value.is_nan());
        is_suited.then_some(Self { start: few[1], per_unit })
    }

    /// The first and last slots take whatever lies beyond.
    fn of(&self, key: i64) -> usize {
        (((value_of_key(key) - self.start) * self.per_unit) as usize).min(Self::COUNT - 1)
    }

    fn sort(&self, keys: &mut [i64]) {
        let mut spare = vec![0; keys.len()];
        Self::deal(keys, &mut spare, |key| self.of(key) % Self::DIGITS);
        Self::deal(&spare, keys, |key| self.of(key) / Self::DIGITS);
        let mut next = 1;
        while next < keys.len() {
            if keys[next] < keys[next - 1] {
                let slot = self.of(keys[next]);
                let start = next - keys[..next].iter().rev().take_while(|&&key| self.of(key) == slot).count();
                next += keys[next..].iter().take_while(|&&key| self.of(key) == slot).count();
                keys[start..next].sort_unstable();
            } else {
                next += 1;
            }
        }
    }

    /// One pass, which keeps the order of keys that have the same `digit`.
    fn deal(keys: &[i64], into: &mut [i64], digit: impl Fn(i64) -> usize) {
        let mut places = [0; Self::DIGITS];
        for &key in keys {
            places[digit(key)] += 1;
        }
        let mut before = 0;
        for place in &mut places {
            before += std::mem::replace(place, before);
        }
        for &key in keys {
            let place = &mut places[digit(key)];
            into[*place] = key;
            *place += 1;
        }
    }
}

//! A sorted sample and its summaries. Quantiles are R's type 7, and the SD divides by n − 1.

use super::interval::Interval;

/// Summed as offsets from the first value, so a large common offset costs no digits.
pub fn mean(values: &[f64]) -> f64 {
    let origin = values.first().copied().unwrap_or(f64::NAN);
    origin + values.iter().map(|value| value - origin).sum::<f64>() / values.len() as f64
}

pub fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len() as f64 - 1.0)
}

pub fn sd(values: &[f64]) -> f64 {
    variance(values).sqrt()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanAndSd {
    pub mean: f64,
    pub sd: f64,
}

impl MeanAndSd {
    pub fn of(values: &[f64]) -> Self {
        Self { mean: mean(values), sd: sd(values) }
    }
}

/// An integer that sorts as the number does. Integers compare faster than `total_cmp`.
pub fn sort_key(value: f64) -> i64 {
    flip_negative(value.to_bits() as i64)
}

fn flip_negative(bits: i64) -> i64 {
    bits ^ (((bits >> 63) as u64) >> 1) as i64
}

pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut keys: Vec<i64> = values.iter().map(|&value| sort_key(value)).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| f64::from_bits(flip_negative(key) as u64)).collect()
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

/// One or more finite values.
#[derive(Clone, Debug)]
pub struct Sample {
    pub sorted: Vec<f64>,
    pub mean: f64,
    pub sd: f64,
    pub rounding: Rounding,
}

impl Sample {
    pub fn new(values: &[f64]) -> Self {
        let sorted = sorted(values);
        let sample = Self { mean: mean(&sorted), sd: sd(&sorted), rounding: Rounding::default(), sorted };
        let rounding = Rounding { step: sample.find_rounding_step(), origin: sample.quantile(0.0), is_heaped: false };
        Self { rounding, ..sample }
    }

    /// With the heaps' spacing as its rounding, if it has heaps.
    pub fn minding_heaps(self) -> Self {
        Self { rounding: super::ties::heaps(&self).unwrap_or(self.rounding), ..self }
    }

    pub fn size(&self) -> f64 {
        self.sorted.len() as f64
    }

    pub fn min(&self) -> f64 {
        self.sorted[0]
    }

    pub fn max(&self) -> f64 {
        self.sorted[self.sorted.len() - 1]
    }

    pub fn quantile(&self, p: f64) -> f64 {
        quantile(&self.sorted, p)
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

    pub fn count_below(&self, x: f64) -> usize {
        self.sorted.partition_point(|&value| value < x)
    }

    pub fn count_up_to(&self, x: f64) -> usize {
        self.sorted.partition_point(|&value| value <= x)
    }

    pub fn count_outside(&self, range: Interval) -> usize {
        self.sorted.len() - self.inside(range).len()
    }

    pub fn inside(&self, range: Interval) -> &[f64] {
        let start = self.count_below(range.low);
        &self.sorted[start..self.count_up_to(range.high).max(start)]
    }

    pub fn range(&self) -> Interval {
        Interval::new(self.min(), self.max())
    }

    fn find_rounding_step(&self) -> f64 {
        // `max` also stands in for the SD that a single value lacks.
        let scale = self.robust_scale().max(0.0);
        let mut is_tied = false;
        let mut step = f64::INFINITY;
        for pair in self.sorted.windows(2) {
            // Arithmetic, or a spell in single precision, leaves dust between values that are really equal.
            let dust = (2e-7 * pair[0].abs()).clamp(1e-10 * scale, 1e-5 * scale);
            if pair[1] - pair[0] <= dust {
                is_tied = true;
            } else {
                step = step.min(pair[1] - pair[0]);
            }
        }
        if is_tied && step.is_finite() { step } else { 0.0 }
    }

    /// The range of the data without far outliers, which would squeeze the rest of a picture into a line.
    pub fn bulk(&self) -> Interval {
        let kept = without_strays(&self.sorted);
        let tail = (1.0 / (kept.len() as f64 - 1.0)).clamp(0.025, 0.25);
        let low = quantile(kept, tail);
        let high = quantile(kept, 1.0 - tail);
        // A few values say little about the tails, so the margin is wider for them.
        let margin = (1.15 + 15.0 * tail) * (high - low);
        let first = kept.partition_point(|&value| value < low - margin);
        let end = kept.partition_point(|&value| value <= high + margin);
        match kept[first..end] {
            [least, .., greatest] if least < greatest => Interval::new(least, greatest),
            _ => Interval::new(kept[0], kept[kept.len() - 1]),
        }
    }
}

/// Strays are up to 8% of the values on a side, beyond a gap half as wide again as all that lies within it.
fn without_strays(sorted: &[f64]) -> &[f64] {
    let most = sorted.len() * 8 / 100;
    let mut kept = most..sorted.len() - most;
    loop {
        let least = sorted[kept.start];
        let greatest = sorted[kept.end - 1];
        let gap = if least < greatest { 1.5 * (greatest - least) } else { f64::INFINITY };
        let start = sorted.partition_point(|&value| value < least - gap);
        let end = sorted.partition_point(|&value| value <= greatest + gap);
        if (start..end) == kept {
            return &sorted[kept];
        }
        kept = start..end;
    }
}

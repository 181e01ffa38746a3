//! A checked axis range with its own ticks. Plotters' ranges hang or panic on infinite, empty and NaN limits.

use crate::stats::interval::Interval;
use crate::stats::numeric::logspace;
use crate::text::{digits_to_resolve, show_number};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    range: Interval,
    log: bool,
    is_reversed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scales {
    pub x: Scale,
    pub y: Scale,
}

pub struct AxisTick {
    pub value: f64,
    pub label: String,
}

impl Scale {
    /// Returns `None` unless the range is finite, ascending, wide enough to label, and positive if logarithmic.
    pub fn new(range: Interval, log: bool) -> Option<Self> {
        let Interval { low, high } = range;
        let resolved = high - low > 1e-15 * low.abs().max(high.abs()).max(1e-280);
        (resolved && (high - low).is_finite() && (!log || low > 1e-300)).then_some(Self {
            range,
            log,
            is_reversed: false,
        })
    }

    pub fn or_unit(range: Interval, log: bool) -> Self {
        Self::new(range, log).unwrap_or(Self {
            range: if log { Interval::new(1.0, 10.0) } else { Interval::UNIT },
            log,
            is_reversed: false,
        })
    }

    /// Puts the low end at the top, or on the right.
    pub fn reversed(self) -> Self {
        Self { is_reversed: true, ..self }
    }

    fn turned(self, share: f64) -> f64 {
        if self.is_reversed { 1.0 - share } else { share }
    }

    pub fn range(self) -> Interval {
        self.range
    }

    pub fn is_log(self) -> bool {
        self.log
    }

    /// Evenly spaced along the axis, from end to end.
    pub fn points(self, count: usize) -> Vec<f64> {
        let even = if self.log { logspace(self.range.low, self.range.high, count) } else { self.range.points(count) };
        even.into_iter().map(|value| self.range.clamp(value)).collect()
    }

    /// 0 at the start of the axis and 1 at its end. NaN for what a logarithmic axis cannot show.
    pub fn share(self, value: f64) -> f64 {
        let Interval { low, high } = self.range;
        self.turned(match self.log {
            true if value > 0.0 => (value.ln() - low.ln()) / (high.ln() - low.ln()),
            true => f64::NAN,
            false => (value - low) / (high - low),
        })
    }

    pub fn value(self, share: f64) -> f64 {
        let (Interval { low, high }, share) = (self.range, self.turned(share));
        if self.log { (low.ln() + share * (high.ln() - low.ln())).exp() } else { low + share * (high - low) }
    }

    /// The value at `share`, with no more digits than a pointer can mean.
    pub fn round_value(self, share: f64) -> f64 {
        let value = self.value(share);
        crate::text::rounded(value, digits_to_resolve(value, self.value(share + 0.02) - value))
    }

    /// Gives about `most` round values with their labels, and never fewer than the two that it takes to read a scale.
    pub fn ticks(self, most: usize) -> Vec<AxisTick> {
        (most.max(2)..most + 8)
            .map(|most| self.ticks_up_to(most as f64))
            .find(|ticks| ticks.len() > 1)
            .unwrap_or_default()
    }

    fn ticks_up_to(self, most: f64) -> Vec<AxisTick> {
        let Interval { low, high } = self.range;
        if self.log && high / low > 8.0 {
            let decades = high.log10() - low.log10();
            let multiples: &[f64] = if 3.0 * decades <= most {
                &[1.0, 2.0, 5.0]
            } else if 2.0 * decades <= most + 1.0 {
                &[1.0, 3.0]
            } else {
                &[1.0]
            };
            let every = (decades / most).ceil() as i32;
            let powers = (low.log10().floor() as i32..=high.log10() as i32).filter(|power| power % every == 0);
            let values = powers.flat_map(|power| multiples.iter().map(move |multiple| multiple * 10f64.powi(power)));
            return values
                .filter(|value| (low..=high).contains(value))
                .map(|value| AxisTick { value, label: label(value, value) })
                .collect();
        }
        let unit = 10f64.powf(((high - low) / most).log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|multiple| multiple * unit);
        let step = steps.find(|step| (high - low) / step <= most + 0.5).unwrap_or(10.0 * unit);
        let first = (low / step - 1e-9).ceil();
        let values = (0..=most as usize + 1).map(|i| (first + i as f64) * step);
        values
            .filter(|&value| value <= high + 1e-9 * step)
            .map(|value| AxisTick { value, label: label(value, step) })
            .collect()
    }
}

fn label(value: f64, step: f64) -> String {
    let digits = digits_to_resolve(value, step);
    if value != 0.0 && (step >= 1e6 || value.abs() < 1e-3 && step < 1e-4) {
        format!("{:e}", crate::text::rounded(value, digits)).replace('-', "−")
    } else {
        show_number(value, digits)
    }
}

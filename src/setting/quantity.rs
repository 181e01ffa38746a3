//! One number, alone or as a parameter of a family: what may be typed for it, and what its slider covers.

use serde::{Deserialize, Serialize};

use super::typed::read_number;
use crate::figure::Scale;
use crate::msg;
use crate::stats::interval::Interval;
use crate::text::{Message, digits_to_resolve, rounded};

/// Data are held to 1e30 either way, which leaves their eighth powers finite.
pub const LARGEST: f64 = 1e40;

/// What a slider's ends are measured in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Plain,
    Location,
    Scale,
}

/// The size of those units in the data at hand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Units {
    pub centre: f64,
    pub scale: f64,
    /// The unit of a location's slider. It is finer than `scale` under a narrow prior.
    pub reach: f64,
    /// The slider's very range, where no multiple of a unit would do.
    pub span: Option<Interval>,
}

impl Units {
    pub const fn new(centre: f64, scale: f64) -> Self {
        Self { centre, scale, reach: scale, span: None }
    }

    pub const fn of_scale(scale: f64) -> Self {
        Self::new(0.0, scale)
    }

    pub const fn spanning(low: f64, high: f64) -> Self {
        Self { span: Some(Interval::new(low, high)), ..Self::of_scale(1.0) }
    }
}

impl Default for Units {
    fn default() -> Self {
        Self::of_scale(1.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    pub name: &'static str,
    /// What may be typed.
    pub limits: Interval,
    /// What may be dragged, in `unit`.
    pub slider: Interval,
    /// A parameter's value where a link leaves it out, and in `unit` where the user picks its family.
    pub usual: f64,
    pub unit: Unit,
    pub log: bool,
    pub whole: bool,
    /// Whether it must exceed the parameter before it.
    pub is_upper_end: bool,
}

impl Quantity {
    pub const fn real(from: f64, to: f64) -> Self {
        Self {
            name: "",
            limits: Interval::new(-LARGEST, LARGEST),
            slider: Interval::new(from, to),
            usual: 0.0,
            unit: Unit::Plain,
            log: false,
            whole: false,
            is_upper_end: false,
        }
    }

    pub const fn positive(from: f64, to: f64) -> Self {
        Self { log: true, ..Self::real(from, to) }.within(1.0 / LARGEST, LARGEST)
    }

    pub const fn count(from: f64, to: f64) -> Self {
        Self { whole: true, log: to > 200.0 && from > 0.0, ..Self::real(from, to) }.within(from, to)
    }

    pub const fn within(self, least: f64, most: f64) -> Self {
        Self { limits: Interval::new(least, most), ..self }
    }

    pub const fn sliding(self, from: f64, to: f64) -> Self {
        Self { slider: Interval::new(from, to), ..self }
    }

    pub const fn in_units(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    pub const fn named(self, name: &'static str, usual: f64) -> Self {
        Self { name, usual, ..self }
    }

    pub const fn upper_end(self) -> Self {
        Self { is_upper_end: true, ..self }
    }

    pub fn label(&self) -> Message {
        msg!(format!("parameter.{}", self.name))
    }

    pub(super) fn read(&self, text: &str) -> Option<f64> {
        read_number(text).filter(|&number| self.limits.contains(number) && !(self.whole && number.fract() != 0.0))
    }

    pub(super) fn expectation(&self) -> Message {
        let Interval { low, high } = self.limits;
        match high {
            _ if self.whole => msg!("expect.whole", low as usize, high as usize),
            LARGEST if low == -LARGEST => msg!("expect.number"),
            LARGEST if low > 0.0 => msg!("expect.positive"),
            LARGEST => msg!("expect.at-least", low),
            _ => msg!("expect.between", low, high),
        }
    }

    fn scaled(&self, number: f64, units: Units) -> f64 {
        match self.unit {
            Unit::Plain => number,
            Unit::Location => units.centre + number * units.reach,
            Unit::Scale => number * units.scale,
        }
    }

    pub fn usual_in(&self, units: Units) -> f64 {
        let units = Units::new(units.centre, units.scale);
        self.shortened(self.scaled(self.usual, units), units)
    }

    /// Drops the digits that say nothing.
    pub fn shortened(&self, number: f64, units: Units) -> f64 {
        match self.unit {
            _ if self.whole => number.round(),
            Unit::Location => rounded(number, digits_to_resolve(number, units.reach / 10.0)),
            _ => rounded(number, 3),
        }
    }

    /// The slider's range, stretched to hold `value`.
    pub fn track(&self, units: Units, value: Option<f64>) -> Scale {
        let ends = units.span.map_or(self.slider.ends().map(|end| self.scaled(end, units)), Interval::ends);
        let [low, high] = ends.map(|end| self.limits.clamp(end));
        let value = value.filter(|&value| self.limits.contains(value) && (value > 0.0 || !self.log));
        Scale::or_unit(Interval::new(low, high).including(value.unwrap_or(low)), self.log)
    }

    /// The round value at this share of the way along `track`.
    pub fn value_at(&self, track: Scale, share: f64) -> f64 {
        let value = track.value(share);
        // A logarithmic slider can still be turned off.
        let value = if self.log && share == 0.0 && self.limits.low == 0.0 {
            0.0
        } else if self.whole {
            rounded(value, if value < 100.0 { 16 } else { 3 }).round()
        } else if self.log {
            rounded(value, 3)
        } else {
            let unit = 10f64.powf((track.range().width() / 90.0).log10().floor());
            rounded((value / unit).round() * unit, 14)
        };
        self.limits.clamp(value)
    }
}

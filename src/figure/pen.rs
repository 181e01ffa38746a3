//! How a mark is drawn, with colours named, so that the page can supply the theme.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ink {
    Series(u8),
    /// A place in an ordered family such as a fan of quantiles, from 0 to 1.
    Ramp(f32),
    Strong,
    Muted,
    Alert,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dash {
    Solid,
    Long,
    DashDot,
    Short,
    Dotted,
    DashDotDot,
}

impl Dash {
    /// Lengths of strokes and gaps in turn, in pixels.
    pub fn pattern(self) -> &'static [f64] {
        match self {
            Self::Solid => &[],
            Self::Long => &[13.0, 5.0],
            Self::DashDot => &[10.0, 4.0, 2.5, 4.0],
            Self::Short => &[6.0, 4.0],
            Self::Dotted => &[2.5, 3.5],
            Self::DashDotDot => &[12.0, 3.5, 2.5, 3.5, 2.5, 3.5],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pen {
    pub ink: Ink,
    pub dash: Dash,
    /// A line's width or a point's radius, in pixels.
    pub width: f32,
    pub opacity: f32,
}

impl Pen {
    pub const MUTED: Self = Self::new(Ink::Muted);
    pub const STRONG: Self = Self::new(Ink::Strong).width(1.8);

    pub const fn new(ink: Ink) -> Self {
        Self { ink, dash: Dash::Solid, width: 2.5, opacity: 1.0 }
    }

    /// The colour and dash of this number. They differ together, so colour is never the only cue.
    pub const fn series(index: usize) -> Self {
        let dashes = [Dash::Solid, Dash::Long, Dash::DashDot, Dash::Short, Dash::Dotted, Dash::DashDotDot];
        Self::new(Ink::Series((index % 6) as u8)).dash(dashes[(index + index / 6) % 6])
    }

    pub const fn dash(self, dash: Dash) -> Self {
        Self { dash, ..self }
    }

    pub const fn width(self, width: f32) -> Self {
        Self { width, ..self }
    }

    pub const fn opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// A fine solid line in the same colour, for a crowd of curves.
    pub const fn faint(self, opacity: f32) -> Self {
        self.dash(Dash::Solid).width(1.0).opacity(opacity)
    }
}

//! The scales on which a density may be simpler than it is in x.

use crate::stats::sample::Sample;

/// An ascending function t(x).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Map {
    Linear {
        centre: f64,
        scale: f64,
    },
    /// This map draws in both tails.
    Asinh {
        centre: f64,
        scale: f64,
    },
    /// The logarithm of the distance from the `pole`. The `side` is 1 for data above it, and −1 for data below.
    Log {
        pole: f64,
        side: f64,
    },
}

impl Map {
    /// The maps that are worth trying. The first is linear.
    pub fn all_for(sample: &Sample) -> Vec<Self> {
        let centre = sample.median();
        let scale = sample.robust_scale();
        let half_step = sample.rounding.step / 2.0;
        let below = centre - sample.min() + half_step;
        let above = sample.max() + half_step - centre;
        // The fewer the values, the more of their law lies past the last, where the pole would squeeze it.
        let to_pole = 1.25 + 16.0 / sample.size();
        let mut maps = vec![Self::Linear { centre, scale }, Self::Asinh { centre, scale }];
        if above > 1.5 * below && below > 0.0 {
            maps.push(Self::Log { pole: centre - to_pole * below, side: 1.0 });
        } else if below > 1.5 * above && above > 0.0 {
            maps.push(Self::Log { pole: centre + to_pole * above, side: -1.0 });
        }
        if sample.min() > half_step && sample.max() > 20.0 * sample.min() {
            maps.push(Self::Log { pole: 0.0, side: 1.0 });
        }
        maps
    }

    /// The result is not finite at a pole or beyond it.
    pub fn forward(self, x: f64) -> f64 {
        match self {
            Self::Linear { centre, scale } => (x - centre) / scale,
            Self::Asinh { centre, scale } => ((x - centre) / scale).asinh(),
            Self::Log { pole, side } => side * (side * (x - pole)).max(0.0).ln(),
        }
    }

    pub fn backward(self, t: f64) -> f64 {
        match self {
            Self::Linear { centre, scale } => centre + scale * t,
            Self::Asinh { centre, scale } => centre + scale * t.sinh(),
            Self::Log { pole, side } => pole + side * (side * t).exp(),
        }
    }

    /// log t′(x), and its first three derivatives.
    pub fn log_slope(self, x: f64) -> [f64; 4] {
        match self {
            Self::Linear { scale, .. } => [-scale.ln(), 0.0, 0.0, 0.0],
            Self::Asinh { centre, scale } => {
                let z = (x - centre) / scale;
                let unit = scale * (1.0 + z * z);
                [
                    -0.5 * (scale * unit).ln(),
                    -z / unit,
                    (z * z - 1.0) / unit.powi(2),
                    2.0 * z * (3.0 - z * z) / unit.powi(3),
                ]
            }
            Self::Log { pole, .. } => {
                let distance = x - pole;
                [-distance.abs().ln(), -1.0 / distance, 1.0 / distance.powi(2), -2.0 / distance.powi(3)]
            }
        }
    }
}

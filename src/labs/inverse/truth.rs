//! What the inverse lab generates its data from: a law, or a signal seen through a matrix.

use std::f64::consts::SQRT_2;

use nalgebra::DVector;

use super::keys::{CELLS, HEIGHTS, MEASUREMENT, Measurement, NOISE_LEVEL, PROBLEM, Problem, SIGNAL, Signal};
use super::matrices;
use crate::data::keys::{SOURCE, is_generated};
use crate::fitting::{Context, Pattern, Truth, laws};
use crate::note;
use crate::setting::Settings;
use crate::stats::law::Law;
use crate::stats::numeric::{interpolate, midpoints};
use crate::stats::random::Streams;
use crate::text::{Outcome, rounded};

/// Where each stands, and how high. The middle two are too close for most blurs to keep apart.
const SPIKES: [(f64, f64); 4] = [(0.2, 1.0), (0.46, 0.7), (0.53, 0.9), (0.8, 0.5)];

impl Measurement {
    const GENERATED: Self = Self::Normal { sd: 0.5 };

    /// Given data cannot tell the size of their own error, so until it is stated a share of their spread stands in.
    pub fn of(cx: &Context) -> Self {
        const USUAL_SHARE: f64 = 0.3;
        match cx.get(&MEASUREMENT) {
            Some(stated) => stated,
            None if is_generated(&cx.settings) => Self::GENERATED,
            None => Self::Normal {
                sd: rounded(USUAL_SHARE * cx.split_from.as_deref().unwrap_or(cx.original()).sample().robust_scale(), 2),
            },
        }
    }

    pub fn sd(self) -> f64 {
        let (Self::Normal { sd } | Self::Laplace { sd }) = self;
        sd
    }

    fn law(self) -> Law {
        match self {
            Self::Normal { sd } => Law::Normal { mean: 0.0, sd },
            Self::Laplace { sd } => Law::laplace(0.0, sd / SQRT_2),
        }
    }
}

/// The true x, in so many cells.
pub fn signal(settings: &Settings, cells: usize) -> Vec<f64> {
    let drawn = settings.get(&HEIGHTS);
    let drawn_at = midpoints(0.0, 1.0, drawn.len());
    let kind = settings.get(&SIGNAL);
    let hump = |t: f64, centre: f64, width: f64| (-0.5 * ((t - centre) / width).powi(2)).exp();
    let height = |(cell, t): (usize, f64)| match kind {
        Signal::Smooth => hump(t, 0.3, 0.08) + 0.6 * hump(t, 0.7, 0.1),
        Signal::Steps => f64::from((0.15..0.35).contains(&t)) + 0.5 * f64::from((0.55..0.8).contains(&t)),
        Signal::Spikes => {
            SPIKES.iter().filter(|(at, _)| (at * cells as f64) as usize == cell).map(|(_, height)| height).sum()
        }
        Signal::Drawn => interpolate(&drawn_at, &drawn, t),
    };
    midpoints(0.0, 1.0, cells).into_iter().enumerate().map(height).collect()
}

pub fn truth(settings: &Settings, streams: Streams) -> Outcome<Truth> {
    let cells = settings.get(&CELLS);
    let Some(operator) = matrices::operator(settings, cells) else {
        let truth = laws::chosen_law(settings, streams)?;
        return match settings.get(&PROBLEM) {
            Problem::Own {} => Err(note!("no-data.matrix").beside(&SOURCE)),
            Problem::Deconvolution {} => {
                let error = settings.get(&MEASUREMENT).unwrap_or(Measurement::GENERATED);
                Ok(Truth { pattern: Pattern::Measured(error.law()), ..truth })
            }
            _ => Ok(truth),
        };
    };
    matrices::check_cells(cells)?;
    let exact = operator.matrix(cells) * DVector::from_vec(signal(settings, cells));
    let sd = settings.get(&NOISE_LEVEL) * exact.norm() / (cells as f64).sqrt();
    Ok(Truth { law: Law::Normal { mean: 0.0, sd }, pattern: Pattern::Series(exact.data.into()) })
}

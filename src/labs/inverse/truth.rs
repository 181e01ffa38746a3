//! The true x: a signal that data are generated from, or what the user gives beside their own.

use super::keys::{HEIGHTS, SIGNAL, Signal, takes_truth};
use crate::setting::Settings;
use crate::stats::numeric::{interpolate, midpoints};

/// The place and height of each spike. The middle two are too close for most blurs to keep apart.
const SPIKES: [(f64, f64); 4] = [(0.2, 1.0), (0.46, 0.7), (0.53, 0.9), (0.8, 0.5)];

/// The true x, in so many cells.
pub fn signal(settings: &Settings, cells: usize) -> Vec<f64> {
    let drawn = Some(settings.get(&HEIGHTS)).filter(|heights| !heights.is_empty()).unwrap_or(vec![0.0, 1.0, 0.0]);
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

/// The truth that is given for so many unknowns, if one is.
pub fn given(settings: &Settings, unknowns: usize) -> Option<Vec<f64>> {
    Some(settings.get(&HEIGHTS)).filter(|heights| takes_truth(settings) && heights.len() == unknowns)
}

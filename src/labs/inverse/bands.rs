//! How far the noise alone moves a filtered solution. The bias is not in it.

use super::equations::Equations;
use super::keys::{BANDS, PROJECT};
use super::problems;
use super::summary::Fit;
use crate::estimators::inverse::noise::Noise;
use crate::fitting::answers;
use crate::stats::interval::Interval;
use crate::stats::normal;
use crate::stats::numeric::{interpolate, thin};

/// Unless the noise is white, each cell's width is slow to work out. Past this many cells, only some have theirs.
const MOST_EXACT: usize = 200;
const SOME: usize = 50;

/// The limits in each cell, if the scene shows bands and the fit has one.
pub fn limits(equations: &Equations, fit: &Fit) -> Option<Vec<Interval>> {
    let Equations { cx, grid, noise, .. } = equations;
    let is_shown = cx.get(&BANDS).unwrap_or(problems::description(&cx.settings).shows_band_by_default);
    let (filter, tuner) = fit.filtering(equations).filter(|_| is_shown && cx.settings.has_effect(&BANDS))?;
    let is_quick = matches!(noise, Noise::White { .. }) || grid.count() <= MOST_EXACT;
    let cells = thin(&(0..grid.count()).collect::<Vec<_>>(), if is_quick { grid.count().max(2) } else { SOME });
    let places: Vec<f64> = cells.iter().map(|&cell| grid.centres[cell]).collect();
    let spread = grid.drawn(&tuner.expansion.spread(filter, &cells)?);
    let least = if equations.cells.is_some() && cx.get(&PROJECT) { 0.0 } else { f64::NEG_INFINITY };
    let critical = normal::critical(answers::LEVEL);
    let at = |(&x, &y): (&f64, &f64)| {
        Interval::around(y, critical * interpolate(&places, &spread, x)).within(Interval::new(least, f64::INFINITY))
    };
    Some(grid.centres.iter().zip(&fit.shown).map(at).collect())
}

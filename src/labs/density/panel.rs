//! The fits' curves of one derivative over the view, as the figures draw them and the results list them.

use super::smoother::Band;
use super::summary::{Fit, Summary};
use crate::estimators::density::poly::Estimate;
use crate::figure::Scale;
use crate::stats::interval::Interval;
use crate::stats::numeric::thin;
use crate::stats::order::sorted;
use crate::text::Outcome;

pub const GRID: usize = 512;

pub struct Panel<'s, 'a> {
    pub order: usize,
    pub curves: Vec<FittedCurve<'s, 'a>>,
}

pub struct FittedCurve<'s, 'a> {
    pub fit: &'s Fit<'a>,
    pub x: Vec<f64>,
    pub estimates: Vec<Estimate>,
    pub band: Option<PlottedBand<'s>>,
}

pub struct PlottedBand<'s> {
    pub band: Band<'s>,
    pub x: Vec<f64>,
    pub limits: Vec<Interval>,
}

impl<'s, 'a> Panel<'s, 'a> {
    /// The density, and then the derivative if one is asked for. They have no bands yet.
    pub fn all(summary: &'s Summary<'a>, view: Scale) -> Vec<Self> {
        let grids: Vec<Vec<f64>> = summary.fits.iter().map(|fit| plotting_grid(fit, view)).collect();
        let mut orders = vec![0, summary.target.order];
        orders.dedup();
        let panel = |order: usize| {
            let curve = |(fit, x): (&'s Fit<'a>, &Vec<f64>)| FittedCurve {
                fit,
                x: x.clone(),
                estimates: fit.smoother.estimates(order, x),
                band: None,
            };
            Self { order, curves: summary.fits.iter().zip(&grids).map(curve).collect() }
        };
        orders.into_iter().map(panel).collect()
    }

    pub async fn add_bands(&mut self) -> Outcome<()> {
        for curve in &mut self.curves {
            if let Some(band) = curve.fit.smoother.band(self.order).await? {
                // A step needs the points on both of its sides.
                let has_steps = curve.fit.smoother.is_histogram() || curve.fit.smoother.cutoff().is_some();
                let x = if has_steps { curve.x.clone() } else { thin(&curve.x, (curve.x.len() / 2).max(GRID / 4)) };
                let limits = x.iter().map(|&x| (band.at)(x)).collect();
                curve.band = Some(PlottedBand { band, x, limits });
            }
        }
        Ok(())
    }
}

impl FittedCurve<'_, '_> {
    pub fn y(&self) -> Vec<f64> {
        self.estimates.iter().map(|estimate| estimate.value).collect()
    }
}

/// The estimator's own points where it has them close enough, and even ones over the rest of the view.
fn plotting_grid(fit: &Fit, view: Scale) -> Vec<f64> {
    let mut own: Vec<f64> = fit.pieces().iter().flat_map(|piece| &piece.x).copied().collect();
    own.retain(|&x| view.range().contains(x));
    let steps = if own.is_empty() { 2 * GRID } else { 200 };
    let mut even = view.points(steps + 1);
    even.retain(|&x| {
        let next = own.partition_point(|&point| point < x);
        next == 0 || next == own.len() || view.share(own[next]) - view.share(own[next - 1]) > 1.5 / steps as f64
    });
    let mut grid = sorted(&[even, thin(&own, 6 * GRID), view.range().ends().to_vec()].concat());
    grid.dedup();
    grid
}

//! What a density estimator gives the lab. It must have a curve and say where that lies; the rest is optional.

use super::cutoff::Cutoff;
use super::side_figures::SideFigures;
use crate::estimators::density::poly::Estimate;
use crate::figure::{Mark, Pen};
use crate::fitting::Work;
use crate::report::{Report, Variant};
use crate::stats::interval::Interval;

/// Intervals around a curve. They need not be centred on it.
pub struct Band<'a> {
    pub level: f64,
    /// Whether they hold at all the points at once.
    pub is_uniform: bool,
    pub at: Box<dyn Fn(f64) -> Interval + 'a>,
}

pub type Fitted<'a> = Box<dyn Smoother<'a> + 'a>;

/// An estimator once it is fitted.
pub trait Smoother<'a> {
    /// The derivative of this order of the one curve that the estimator draws. The error is NaN if it has none.
    fn estimates(&self, order: usize, points: &[f64]) -> Vec<Estimate>;

    /// Grids over the stretches where the density is not negligible, fine enough to draw and integrate it on.
    fn integration_grids(&self) -> Vec<Vec<f64>>;

    fn curve(&self, order: usize, points: &[f64]) -> Vec<f64> {
        self.estimates(order, points).iter().map(|estimate| estimate.value).collect()
    }

    /// The area to the left of each point, if the estimate can integrate itself. Otherwise its grids are summed over.
    fn areas_below(&self, _points: &[f64]) -> Option<Vec<f64>> {
        None
    }

    /// The same estimator under other rules, to show beside it.
    fn rivals(&self) -> Vec<(Variant, Fitted<'a>)> {
        Vec::new()
    }

    /// If the estimate is a histogram, the figure needs no other.
    fn is_histogram(&self) -> bool {
        false
    }

    /// Where it is fitted on each side apart.
    fn cutoff(&self) -> Option<Cutoff> {
        None
    }

    fn bandwidth(&self) -> Option<f64> {
        None
    }

    /// A kernel estimate's SD, which places it on the map of slopes.
    fn kernel_sd(&self) -> Option<f64> {
        None
    }

    /// Returns `None` unless intervals were asked for.
    fn band(&self, _order: usize) -> Work<'_, Option<Band<'_>>> {
        Box::pin(async { Ok(None) })
    }

    /// If the band is slow, the page gets the curves without waiting for it.
    fn has_slow_band(&self) -> bool {
        false
    }

    /// Where the derivative is decided by the method, whatever the data.
    fn forced_stretches(&self) -> Vec<Interval> {
        Vec::new()
    }

    /// Adds hints for its controls, and notices.
    fn annotate(&self, _report: &mut Report) {}

    /// Adds hints that are worth having only once all else is on the page.
    fn add_slow_hints<'s>(&'s self, _report: &'s mut Report) -> Work<'s, ()> {
        Box::pin(async { Ok(()) })
    }

    fn add_side_figures<'s>(&'s self, _figures: &mut SideFigures<'s, '_>) {}

    /// What makes the estimate at x.
    fn contributions_at(&self, _order: usize, _x: f64, _pen: Pen) -> Vec<Mark> {
        Vec::new()
    }

    /// R code that defines `estimate(r)`, the derivative r at `points`, which are in `at`.
    fn r_code(&self, _points: &[f64]) -> Option<String> {
        None
    }
}

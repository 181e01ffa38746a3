//! The joint posterior of the intercept and the slope in focus, as the ground that a sampler is watched on.

use std::f64::consts::TAU;

use nalgebra::DMatrix;

use super::setup::Regression;
use crate::estimators::bayes::regression::Posterior;
use crate::estimators::bayes::target::Target;
use crate::figure::{Figure, Mark, Point};
use crate::labs::bayes::keys::CENTRED;
use crate::labs::bayes::watch::{CONTOURS, Ground, contour_style};
use crate::msg;
use crate::stats::numeric::{bisect, linspace};
use crate::stats::vector::dot;
use crate::text::Message;

/// With more data than this the contours are the normal law's ellipses, which they then hardly differ from.
const MOST_COST_FOR_CONTOURS: usize = 1000;
const DIRECTIONS: usize = 60;

pub struct Plane<'a> {
    regression: &'a Regression<'a>,
    posterior: &'a Posterior<'a>,
    slope: usize,
    /// The row of the design whose fitted value is on the x axis. Without centring that is the intercept.
    pivot: Vec<f64>,
}

impl<'a> Plane<'a> {
    pub fn new(regression: &'a Regression<'a>, posterior: &'a Posterior<'a>) -> Self {
        let at_origin = (0..regression.terms.coefficients()).map(|place| f64::from(place == 0)).collect();
        let pivot = if regression.cx.get(&CENTRED) { posterior.pivot() } else { at_origin };
        Self { regression, posterior, slope: regression.covariates().slope_in_focus(), pivot }
    }

    /// Two perpendicular directions from the peak that span the plane. Along them the other parameters take the values
    /// that are most probable under the matching normal law.
    fn directions(&self) -> DMatrix<f64> {
        let size = self.posterior.dimension();
        let moved = |along: usize| {
            self.place(
                &self.posterior.around_peak(&(0..size).map(|place| f64::from(place == along)).collect::<Vec<_>>()),
            )
        };
        let origin = moved(size);
        let changes: Vec<Point> = (0..size).map(moved).collect();
        DMatrix::from_fn(size, 2, |place, axis| [changes[place].x - origin.x, changes[place].y - origin.y][axis])
            .qr()
            .q()
    }
}

impl Ground for Plane<'_> {
    fn is_joint(&self) -> bool {
        true
    }

    /// A ridge is too narrow for a grid, so each contour is found along rays from the peak.
    fn draw(&self, blank: Figure) -> Figure {
        let across =
            msg!(if self.regression.cx.get(&CENTRED) { "axis.centred-intercept" } else { "parameter.intercept" });
        let mut figure = blank.labelled(across, self.traced().1);
        let (directions, log_summit) = (self.directions(), self.log_summit());
        for (share, dash) in CONTOURS {
            let of_ellipse = (-2.0 * share.ln()).sqrt();
            let on_ray = |angle: f64| {
                let ray = directions.column(0) * angle.cos() + directions.column(1) * angle.sin();
                let at = |distance: f64| self.posterior.around_peak((&ray * distance).as_slice());
                let is_inside = |distance| {
                    self.posterior.log_density(&self.posterior.point_of(&at(distance))) > log_summit + share.ln()
                };
                let is_cheap = self.posterior.likelihood.cost() <= MOST_COST_FOR_CONTOURS;
                let point =
                    self.place(&at(if is_cheap { bisect(0.0, 4.0 * of_ellipse, 10, is_inside) } else { of_ellipse }));
                (point.x, point.y)
            };
            let (x, y): (Vec<f64>, Vec<f64>) = linspace(0.0, TAU, DIRECTIONS + 1).into_iter().map(on_ray).unzip();
            figure.add(Mark::line(&x, &y, contour_style(dash)));
        }
        figure
    }

    fn place(&self, parameters: &[f64]) -> Point {
        Point::new(dot(&self.pivot, parameters), parameters[self.slope])
    }

    fn traced(&self) -> (usize, Message) {
        (self.slope, self.regression.parameters().swap_remove(self.slope).1)
    }

    fn log_summit(&self) -> f64 {
        self.posterior.log_density(&vec![0.0; self.posterior.dimension()])
    }
}

//! The shown estimators, fitted. The table, the figures, a study's trials and the R script all read this.

use std::cell::OnceCell;

use super::error::ErrorGrid;
use super::methods::METHODS;
use super::smoother::Fitted;
use super::target::Target;
use crate::figure::Pen;
use crate::fitting::answers::{self, Answers};
use crate::fitting::{Context, Distribution, Method};
use crate::report::{Curve, SeriesId, Variant};
use crate::stats::interval::Interval;
use crate::stats::numeric::area;
use crate::stats::tabulated::Tabulated;
use crate::text::Outcome;

pub struct Summary<'a> {
    pub target: Target,
    /// This exists where the truth is known.
    pub error_grid: Option<ErrorGrid>,
    pub fits: Vec<Fit<'a>>,
}

pub struct Fit<'a> {
    pub series: SeriesId,
    pub pen: Pen,
    pub smoother: Fitted<'a>,
    pieces: OnceCell<Vec<Curve>>,
}

impl<'a> Summary<'a> {
    pub async fn new(cx: &'a Context) -> Outcome<Self> {
        let target = Target::new(cx)?;
        let mut fits = Vec::new();
        for method in Method::shown(METHODS, &cx.settings) {
            let smoother = (method.fit)(cx, target.clone()).await?;
            let rivals = smoother.rivals();
            for (variant, smoother) in std::iter::once((Variant::Only, smoother)).chain(rivals) {
                let series = SeriesId::new(method.estimator, variant);
                fits.push(Fit { pen: series.pen(cx.settings.lab), series, smoother, pieces: OnceCell::new() });
            }
        }
        let error_grid = cx.data.law().map(|law| ErrorGrid::new(cx, law, target.order)).transpose()?;
        Ok(Self { target, error_grid, fits })
    }

    /// Returns `None` for an estimate that has no area.
    pub fn distribution(&self, fit: &Fit) -> Option<Distribution> {
        let x: Vec<f64> = fit.pieces().iter().flat_map(|piece| piece.x.clone()).collect();
        let continuous = match fit.smoother.areas_below(&x) {
            Some(areas) => Tabulated::with_areas(x.clone(), &fit.smoother.curve(0, &x), areas),
            None => Distribution::of_pieces(fit.pieces()),
        };
        Some(Distribution::new(continuous?, &self.target.data, Interval::UNBOUNDED))
    }

    pub fn answers(&self, cx: &Context) -> Vec<Answers> {
        let of = |fit: &Fit| Some(Answers::new(cx, &fit.series, fit.pen, &self.distribution(fit)?, false));
        if answers::are_wanted(cx) { self.fits.iter().filter_map(of).collect() } else { Vec::new() }
    }
}

impl Fit<'_> {
    /// The density on each of its grids.
    pub fn pieces(&self) -> &[Curve] {
        let piece = |x: Vec<f64>| Curve { y: self.smoother.curve(0, &x), x };
        self.pieces.get_or_init(|| self.smoother.integration_grids().into_iter().map(piece).collect())
    }

    /// Returns `None` where the estimate is not drawn at all.
    pub fn area(&self) -> Option<f64> {
        let pieces = self.pieces();
        let summed = || pieces.iter().map(|piece| area(&piece.x, &piece.y)).sum();
        let is_drawn = pieces.iter().flat_map(|piece| &piece.y).any(|y| y.is_finite());
        is_drawn.then(|| self.smoother.areas_below(&[f64::INFINITY]).map_or_else(summed, |areas| areas[0]))
    }

    /// Returns NaN if the estimator has no bandwidth.
    pub fn bandwidth(&self) -> f64 {
        self.smoother.bandwidth().unwrap_or(f64::NAN)
    }

    /// Where the estimate is undefined it counts as 0, as it does outside its support.
    pub fn filled_curve(&self, order: usize, points: &[f64]) -> Vec<f64> {
        self.smoother.curve(order, points).into_iter().map(|y| if y.is_nan() { 0.0 } else { y }).collect()
    }
}

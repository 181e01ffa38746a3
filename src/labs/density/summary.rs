//! The shown estimators, fitted. The table, the figures, a study's trials and the R script all read this.

use super::error::ErrorGrid;
use super::methods::METHODS;
use super::smoother::Smoother;
use super::target::Target;
use crate::fitting::{Context, Method};
use crate::report::SeriesId;
use crate::setting::Estimator;
use crate::text::Outcome;

pub struct Summary<'a> {
    pub target: Target,
    /// Where the truth is known.
    pub error_grid: Option<ErrorGrid>,
    pub fits: Vec<Fit<'a>>,
}

pub struct Fit<'a> {
    pub estimator: &'static Estimator,
    pub series: SeriesId,
    pub smoother: Box<dyn Smoother + 'a>,
}

impl<'a> Summary<'a> {
    pub async fn new(cx: &'a Context) -> Outcome<Self> {
        let target = Target::new(cx)?;
        let mut fits = Vec::new();
        for method in Method::shown(METHODS, &cx.settings) {
            let smoother = (method.fit)(cx, target.clone()).await?;
            fits.push(Fit { estimator: method.estimator, series: SeriesId::of(method.estimator), smoother });
        }
        let error_grid = cx.data.law().map(|law| ErrorGrid::new(cx, law, target.order)).transpose()?;
        Ok(Self { target, error_grid, fits })
    }
}

impl Fit<'_> {
    /// NaN if it has none.
    pub fn bandwidth(&self) -> f64 {
        self.smoother.bandwidth().unwrap_or(f64::NAN)
    }

    /// Where the estimate is undefined it counts as 0, as it does outside its support.
    pub fn filled_curve(&self, order: usize, points: &[f64]) -> Vec<f64> {
        self.smoother.curve(order, points).into_iter().map(|y| if y.is_nan() { 0.0 } else { y }).collect()
    }
}

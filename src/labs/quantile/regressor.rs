//! The scene's terms and design, and their classical fits.

use std::rc::Rc;

use nalgebra::DVector;

use super::methods::{self, CLASSICAL};
use super::{keys, minimising, sizing};
use crate::data::Formula;
use crate::estimators::quantile::bootstrap::resample;
use crate::estimators::quantile::design::Design;
use crate::estimators::quantile::residuals::Tie;
use crate::fitting::chains::ChainPlan;
use crate::fitting::{Context, Dataset, Line};
use crate::setting::SHOW;
use crate::stats::random::Purpose;
use crate::terms::checked;
use crate::terms::sizing::Sizes;
use crate::terms::{Covariates, Terms, Unusable, expanded, refuse};
use crate::text::Outcome;
use crate::{cache_key, msg, note};

const MOST_SKETCHED_ROWS: usize = 20_000;

cache_key!(struct CheckedDesign { formula: Formula } -> Result<Rc<Design>, Unusable>);
cache_key!(struct ClassicalFit { formula: Formula, tau: f64 } -> DVector<f64>);

pub struct Regressor<'a> {
    pub cx: &'a Context,
    /// The formula as the scene has it, with any sizes left open.
    pub stated: Formula,
    pub terms: Rc<Terms>,
    pub design: Rc<Design>,
    pub taus: Vec<f64>,
}

pub fn checked_design(terms: &Terms, data: &Dataset) -> Result<Design, Unusable> {
    checked::design(terms, data, |columns| Design::new(columns, data.values(), &data.weights, data.sample()))
}

impl<'a> Regressor<'a> {
    pub async fn new(cx: &'a Context) -> Outcome<Self> {
        let stated = Formula::of(&cx.settings, &cx.data.frame)?;
        let Sizes { shared, own } = sizing::sized(cx, &stated).await;
        Self::of_size(cx, stated.clone(), shared).or_else(|_| Self::of_size(cx, stated, own))
    }

    pub fn of_size(cx: &'a Context, stated: Formula, sized: Formula) -> Outcome<Self> {
        let terms = expanded(cx, &sized).map_err(|unusable| refuse(cx, &stated, unusable))?;
        let design =
            cx.data.bulky.get(CheckedDesign { formula: sized }, || checked_design(&terms, &cx.data).map(Rc::new));
        let design = (*design).clone().map_err(|unusable| refuse(cx, &stated, unusable))?;
        if design.is_perfect && methods::shows_sampler(&cx.settings) {
            let error = note!("perfect-fit").beside(&SHOW);
            return Err(error.offer(msg!("fix.classical-only"), [SHOW.to(CLASSICAL.id.to_owned())]));
        }
        Ok(Self { cx, stated, terms, design, taus: keys::taus(&cx.settings) })
    }

    pub fn covariates(&self) -> Covariates<'_> {
        Covariates { cx: self.cx, stated: &self.stated, terms: &self.terms }
    }

    /// What a remembered fit depends on, besides the data.
    pub fn formula(&self) -> Formula {
        self.terms.formula.clone()
    }

    pub fn sampler_runs(&self) -> usize {
        methods::samplers(&self.cx.settings).len() * self.taus.len()
    }

    pub fn plan(&self) -> Outcome<ChainPlan> {
        ChainPlan::new(&self.cx.settings, self.sampler_runs() * (self.terms.coefficients() + 1))
    }

    /// The classical fit in the design's basis.
    pub async fn classical(&self, tau: f64) -> Rc<DVector<f64>> {
        let fit = minimising::fit(&self.design, &self.design.regression, tau, 1e-10, &self.cx.pace);
        self.cx.data.memo.get_async(ClassicalFit { formula: self.formula(), tau }, fit).await
    }

    /// The classical fit on a thinned table, where that is accurate enough for a picture.
    pub async fn sketch(&self, tau: f64) -> Vec<f64> {
        let whole = &self.design.regression;
        let rng = &mut self.cx.streams.fast(Purpose::Bootstrap, 1);
        let thinned = if whole.y.len() > MOST_SKETCHED_ROWS { resample(whole, MOST_SKETCHED_ROWS, rng) } else { None };
        self.raw(&minimising::fit(&self.design, thinned.as_ref().unwrap_or(whole), tau, 1e-6, &self.cx.pace).await)
    }

    /// A fit in the design's basis, as coefficients of the terms' own columns.
    pub fn raw(&self, fit: &DVector<f64>) -> Vec<f64> {
        self.design.basis.raw(fit).data.into()
    }

    /// The residuals, in the data's units, of a fit in the design's basis.
    pub fn residuals(&self, fit: &DVector<f64>) -> Vec<f64> {
        self.design.regression.residuals(fit.as_slice()).iter().map(|residual| residual * self.design.unit).collect()
    }

    pub fn tie(&self, classical: &DVector<f64>) -> Option<Tie> {
        Tie::find(&self.design.regression.residuals(classical.as_slice()), &self.cx.data.weights, classical.len())
    }

    /// Where the data were generated from a line, and a line is fitted.
    pub fn true_coefficients(&self, tau: f64) -> Option<Vec<f64>> {
        let is_line = self.stated == Formula::of_lines([Line::PREDICTOR]);
        if is_line && tau.is_finite() { self.cx.data.truth.as_ref()?.quantile_line(tau) } else { None }
    }

    /// The true τ-quantile of generated data, as a function of their one predictor.
    pub fn true_curve(&self, tau: f64) -> Option<impl Fn(f64) -> f64 + use<>> {
        if tau.is_finite() { self.cx.data.truth.as_ref()?.quantile_curve(tau) } else { None }
    }
}

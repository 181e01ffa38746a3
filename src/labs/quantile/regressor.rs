//! The scene's terms and design, and their classical fits.

use std::rc::Rc;

use nalgebra::DVector;

use super::feature::Rows;
use super::methods::{self, CLASSICAL};
use super::sizing::Sizes;
use super::terms::{Slope, Terms, Unusable, place_of};
use super::{checked, keys, minimising, sizing};
use crate::data::Formula;
use crate::data::keys::{FOCUS, SLOPE_OF, TERMS};
use crate::estimators::quantile::bootstrap::resample;
use crate::estimators::quantile::design::Design;
use crate::estimators::quantile::residuals::Tie;
use crate::fitting::chains::ChainPlan;
use crate::fitting::{Context, Line};
use crate::setting::{Parameter, SHOW};
use crate::stats::numeric::distinct;
use crate::stats::random::Purpose;
use crate::text::{Change, Message, Note, Outcome};
use crate::{cache_key, msg, note};

const MOST_SKETCHED_ROWS: usize = 20_000;

cache_key!(struct Expanded { formula: Formula } -> Result<Rc<Terms>, Unusable>);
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

/// The changes that put other terms in place of the `stated` ones.
pub fn restating(cx: &Context, stated: &Formula, next: &Formula) -> Vec<Change> {
    stated.changes_to(next, &cx.data.frame.variable.name, &cx.settings)
}

fn refuse(cx: &Context, stated: &Formula, Unusable { term, why }: Unusable) -> Note {
    let mut error = why.beside(&TERMS);
    let Some(culprit) = stated.terms.get(term) else { return error };
    if culprit.0.iter().any(|part| part.size.is_some()) {
        let open = stated.map(|own| if culprit.0.contains(own) { own.sized(None) } else { own.clone() });
        error = error.offer(msg!("fix.automatic-size"), restating(cx, stated, &open));
    }
    let mut rest = stated.clone();
    rest.terms.remove(term);
    error.offer(msg!("fix.leave-out", culprit.to_string()), restating(cx, stated, &rest))
}

/// A group that lies beside most of the shared knots has no sound fit on them, and takes its own.
fn expanded(sized: &Formula, rows: Rows) -> Result<Terms, Unusable> {
    let shared = Terms::new(sized.clone(), rows)?;
    let has_shared_curve = !rows.shared.groups.is_empty() && sized.parts().any(|part| part.size.is_some());
    if has_shared_curve && (!rows.reaches_knots(sized) || checked::design(&shared, rows.own).is_err()) {
        Terms::new(sized.clone(), Rows::alone(rows.own))
    } else {
        Ok(shared)
    }
}

impl<'a> Regressor<'a> {
    pub async fn new(cx: &'a Context) -> Outcome<Self> {
        let stated = Formula::of(&cx.settings, &cx.data.frame)?;
        let Sizes { shared, own } = sizing::sized(cx, &stated).await;
        Self::of_size(cx, stated.clone(), shared).or_else(|_| Self::of_size(cx, stated, own))
    }

    /// A resample keeps the knots and levels of the data that it was drawn from, so its coefficients mean the same.
    pub fn of_size(cx: &'a Context, stated: Formula, sized: Formula) -> Outcome<Self> {
        let original = cx.original();
        let rows = Rows { own: original, shared: cx.split_from.as_deref().unwrap_or(original) };
        let terms = original.memo.get(Expanded { formula: sized.clone() }, || expanded(&sized, rows).map(Rc::new));
        let terms = (*terms).clone().map_err(|unusable| refuse(cx, &stated, unusable))?;
        let design =
            cx.data.bulky.get(CheckedDesign { formula: sized }, || checked::design(&terms, &cx.data).map(Rc::new));
        let design = (*design).clone().map_err(|unusable| refuse(cx, &stated, unusable))?;
        if design.is_perfect && methods::shows_sampler(&cx.settings) {
            let error = note!("perfect-fit").beside(&SHOW);
            return Err(error.offer(msg!("fix.classical-only"), [SHOW.to(CLASSICAL.id.to_owned())]));
        }
        Ok(Self { cx, stated, terms, design, taus: keys::taus(&cx.settings) })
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

    pub fn name(&self, parameter: Parameter) -> Message {
        match parameter {
            Parameter::Coefficient(index) => self.terms.coefficient_name(index, &self.cx.data.frame),
            _ => msg!("parameter.sigma"),
        }
    }

    /// The place in the frame of the predictor that the figures show.
    pub fn focus(&self) -> Option<usize> {
        place_of(&self.cx.data.frame, &self.stated.focus(&self.cx.get(&FOCUS))?.column)
    }

    /// The coefficient that the figures show: that predictor's first, or else the intercept.
    pub fn slope_in_focus(&self) -> usize {
        self.focus().and_then(|place| self.terms.first_coefficient_of(place)).unwrap_or(0)
    }

    /// Whether the predictor in focus enters as a straight line, and in no interaction.
    pub fn has_one_slope_in_focus(&self) -> bool {
        let uses_focus = |slope: &&Slope| slope.features.iter().any(|feature| Some(feature.place) == self.focus());
        let own: Vec<&Slope> = self.terms.slopes.iter().filter(uses_focus).collect();
        matches!(own[..], [Slope { features, .. }] if features.len() == 1 && features[0].is_straight())
    }

    /// The one category that the slope in focus differs by, if that predictor is a line and interacts with nothing else.
    pub fn category_of_slopes(&self) -> Option<usize> {
        let focus = self.focus()?;
        let with_focus = self.terms.slopes.iter().filter(|slope| slope.features.iter().any(|own| own.place == focus));
        let partners =
            with_focus.flat_map(|slope| &slope.features).filter(|own| !(own.place == focus && own.is_straight()));
        match distinct(partners.map(|feature| feature.place))[..] {
            [other] if other != focus && !self.terms.levels[other].is_empty() => Some(other),
            _ => None,
        }
    }

    /// The coefficient that the slope's own prior is for. `None` if its predictor is not in the formula.
    pub fn slope_with_prior(&self) -> Option<usize> {
        match self.cx.get(&SLOPE_OF).as_str() {
            "" => Some(self.slope_in_focus()),
            name => self.terms.first_coefficient_of(place_of(&self.cx.data.frame, name)?),
        }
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

//! The checked design, its classical fits, and the posterior that they lead to at each τ.

use std::rc::Rc;

use nalgebra::DVector;

use super::keys::{self, BETA_PRIOR, BetaPrior, FOCUS, SIGMA_PRIOR, ScaleChoice};
use super::methods::{self, CLASSICAL};
use crate::data::Frame;
use crate::data::keys::{REGRESSION, TERMS};
use crate::estimators::quantile::bootstrap::resample;
use crate::estimators::quantile::classical::Solver;
use crate::estimators::quantile::design::{Design, Redundant, Regression};
use crate::estimators::quantile::model::{CoefficientPrior, Model, ScalePrior};
use crate::estimators::quantile::residuals::{Fence, Tie};
use crate::fitting::Context;
use crate::fitting::chains::ChainPlan;
use crate::setting::{Parameter, SHOW};
use crate::stats::random::Purpose;
use crate::stats::sample::MeanAndSd;
use crate::text::{Message, Note, Outcome};
use crate::{msg, note, question};

/// A design is held several times over while it is fitted.
const MOST_ENTRIES: usize = 10_000_000;
const MOST_SKETCHED_ROWS: usize = 20_000;
/// About how many steps the interior-point method takes.
const USUAL_STEPS: f64 = 30.0;

question!(struct CheckedDesign {} -> Result<Rc<Design>, Redundant>);
question!(struct ClassicalFit { tau: f64 } -> DVector<f64>);

pub struct Regressor<'a> {
    pub cx: &'a Context,
    pub design: Rc<Design>,
    pub taus: Vec<f64>,
}

/// What a sampler is given at one τ.
pub struct Posterior {
    pub model: Model,
    pub coefficient_prior: CoefficientPrior,
    pub scale_prior: ScalePrior,
    pub fence: Option<Fence>,
}

fn refuse_design(frame: &Frame, redundant: Redundant) -> Note {
    let (Redundant::Constant(column) | Redundant::Collinear(column)) = redundant;
    let mut others: Vec<&str> = frame.terms.iter().map(|term| term.name.as_str()).collect();
    let name = others.remove(column);
    let error = match redundant {
        Redundant::Constant(_) => note!("collinear.constant", name),
        Redundant::Collinear(_) => note!("collinear", name),
    };
    error.beside(&TERMS).offer(msg!("fix.leave-out", name), REGRESSION.naming(&frame.variable.name, &others))
}

impl<'a> Regressor<'a> {
    pub fn new(cx: &'a Context) -> Outcome<Self> {
        let frame = &cx.data.frame;
        let n = frame.rows();
        let p = frame.terms.len() + 1;
        if n < p {
            return Err(note!("too-few-values.rows", n, p).beside(&TERMS));
        } else if n * p > MOST_ENTRIES {
            return Err(note!("too-large.design", n, p, MOST_ENTRIES).beside(&TERMS));
        }
        let terms: Vec<&[f64]> = frame.terms.iter().map(|term| &term.values[..]).collect();
        let design = cx.data.memo.get(CheckedDesign {}, || {
            Design::new(&terms, cx.data.values(), &cx.data.weights, cx.data.sample()).map(Rc::new)
        });
        let design = (*design).clone().map_err(|redundant| refuse_design(frame, redundant))?;
        if design.is_perfect && methods::shows_sampler(&cx.settings) {
            let error = note!("perfect-fit").beside(&SHOW);
            return Err(error.offer(msg!("fix.classical-only"), [SHOW.to(CLASSICAL.id.to_owned())]));
        }
        Ok(Self { cx, design, taus: keys::taus(&cx.settings) })
    }

    /// With the intercept.
    pub fn coefficients(&self) -> usize {
        self.cx.data.frame.terms.len() + 1
    }

    pub fn sampler_runs(&self) -> usize {
        methods::samplers(&self.cx.settings).len() * self.taus.len()
    }

    pub fn plan(&self) -> Outcome<ChainPlan> {
        ChainPlan::new(&self.cx.settings, self.sampler_runs() * (self.coefficients() + 1))
    }

    async fn minimise(&self, regression: &Regression, tau: f64, accuracy: f64) -> DVector<f64> {
        let mut solver = Solver::new(regression, tau, &self.design.least_squares, accuracy);
        let mut steps = 0.0;
        while !self.design.is_perfect && solver.step() {
            steps += 1.0;
            self.cx.pace.advance_to(steps / (steps + USUAL_STEPS / 3.0));
            self.cx.pace.breathe().await;
        }
        solver.coefficients
    }

    /// The classical fit in the design's basis.
    pub async fn classical(&self, tau: f64) -> Rc<DVector<f64>> {
        self.cx.data.memo.get_slowly(ClassicalFit { tau }, self.minimise(&self.design.regression, tau, 1e-10)).await
    }

    /// The classical fit on a thinned table, where that is accurate enough for a picture.
    pub async fn sketch(&self, tau: f64) -> Vec<f64> {
        let whole = &self.design.regression;
        let rng = &mut self.cx.streams.fast(Purpose::Bootstrap, 1);
        let thinned = if whole.y.len() > MOST_SKETCHED_ROWS { resample(whole, MOST_SKETCHED_ROWS, rng) } else { None };
        self.raw(&self.minimise(thinned.as_ref().unwrap_or(whole), tau, 1e-6).await)
    }

    /// A fit in the design's basis, as coefficients of the data's own columns.
    pub fn raw(&self, fit: &DVector<f64>) -> Vec<f64> {
        self.design.basis.raw(fit).data.into()
    }

    /// Of a fit in the design's basis, in the data's units.
    pub fn residuals(&self, fit: &DVector<f64>) -> Vec<f64> {
        self.design.regression.residuals(fit.as_slice()).iter().map(|residual| residual * self.design.unit).collect()
    }

    /// In the data's units.
    pub fn mean_loss(&self, tau: f64, classical: &DVector<f64>) -> f64 {
        mean_loss(&self.design, tau, classical)
    }

    /// Under the default prior for σ, far responses are first pulled in, and the priors scaled by what remains.
    pub fn posterior(&self, tau: f64, classical: &DVector<f64>) -> Posterior {
        let fence = self.fence(classical);
        let fenced = fence
            .as_ref()
            .map(|fence| fence.apply(&self.design, &self.design.regression.residuals(classical.as_slice())));
        let design = fenced.as_ref().unwrap_or(&self.design);
        let coefficient_prior = match self.cx.get(&BETA_PRIOR) {
            Some(BetaPrior::Normal { mean, sd }) => CoefficientPrior::Normal { mean, sd },
            Some(BetaPrior::Flat {}) => CoefficientPrior::Flat,
            None => CoefficientPrior::Scaled {
                level: self.cx.data.sample().quantile(tau),
                sd: 10.0 * (design.unit * MeanAndSd::weighted(&design.regression.y, &self.cx.data.weights).sd),
            },
        };
        let scale_prior = match self.cx.get(&SIGMA_PRIOR) {
            Some(ScaleChoice::Fixed { sigma }) => ScalePrior::Fixed(sigma),
            Some(ScaleChoice::ChiSquared { df }) => ScalePrior::ChiSquared(df),
            Some(ScaleChoice::InverseGamma { shape, scale }) => ScalePrior::InverseGamma { shape, scale },
            None => ScalePrior::InverseGamma { shape: 1.0, scale: mean_loss(design, tau, classical) },
        };
        let model = Model::new(design, tau, classical, coefficient_prior, scale_prior);
        Posterior { model, coefficient_prior, scale_prior, fence }
    }

    pub fn fence(&self, classical: &DVector<f64>) -> Option<Fence> {
        let is_default = self.cx.get(&SIGMA_PRIOR).is_none();
        if is_default {
            Fence::find(&self.design.regression.residuals(classical.as_slice()), &self.cx.data.weights)
        } else {
            None
        }
    }

    pub fn tie(&self, classical: &DVector<f64>) -> Option<Tie> {
        Tie::find(&self.design.regression.residuals(classical.as_slice()), &self.cx.data.weights, classical.len())
    }

    pub fn name(&self, parameter: Parameter) -> Message {
        match parameter {
            Parameter::Coefficient(0) => msg!("parameter.intercept"),
            Parameter::Coefficient(index) => msg!("parameter.slope", self.cx.data.frame.terms[index - 1].name.as_str()),
            _ => msg!("parameter.sigma"),
        }
    }

    /// The coefficient that the figures show: the named predictor's, else the first's, else the intercept.
    pub fn focus(&self) -> usize {
        let terms = &self.cx.data.frame.terms;
        let named = self.cx.get(&FOCUS);
        terms.iter().position(|term| term.name == named).map_or(terms.len().min(1), |place| place + 1)
    }
}

fn mean_loss(design: &Design, tau: f64, classical: &DVector<f64>) -> f64 {
    let residuals = design.regression.residuals(classical.as_slice());
    design.unit * (design.regression.weighted_loss(&residuals, tau) / design.regression.weights.total())
}

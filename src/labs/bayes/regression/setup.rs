//! From the scene to a regression's likelihood, its priors and its posterior.

use std::rc::Rc;

use super::truth::standard_model;
use crate::data::Formula;
use crate::estimators::bayes::model::StandardModel;
use crate::estimators::bayes::regression::{CoefficientPrior, Coordinates, Likelihood, Peak, Posterior};
use crate::estimators::standardised::Standardised;
use crate::fitting::{Context, Dataset, Line};
use crate::labs::bayes::keys::{BETA_PRIOR, CENTRED, SIGMA_PRIOR, SLOPE_PRIOR, model_name};
use crate::labs::bayes::models::SIGMA;
use crate::labs::bayes::{model_choice, priors};
use crate::setting::Parameter;
use crate::stats::law::Law;
use crate::stats::numeric::distinct;
use crate::stats::sample::MeanAndSd;
use crate::terms::feature::Rows;
use crate::terms::priors::{BetaPrior, SlopePrior};
use crate::terms::sizing::{LEAST_ROWS_A_COEFFICIENT, PRICE_OF_COEFFICIENT, Sizes, choose};
use crate::terms::{Covariates, Terms, Unusable, checked, expanded, refuse};
use crate::text::{Message, Note, Outcome};
use crate::{cache_key, msg, note};

const SIZES: [usize; 8] = [1, 2, 3, 4, 5, 6, 7, 8];
/// Errors below this share of the response's SD are those of rounding.
const LEAST_SCALE: f64 = 1e-8;

cache_key!(struct Prepared { formula: Formula, model: StandardModel } -> Result<Rc<Evidence>, Unusable>);
cache_key!(struct Sized { formula: Formula, model: StandardModel } -> Formula);

/// What the data alone say.
pub struct Evidence {
    pub likelihood: Likelihood,
    /// There is none where the predictors separate the outcomes.
    pub mle: Option<Peak>,
}

impl Evidence {
    fn new(terms: &Terms, data: &Dataset, model: StandardModel) -> Result<Self, Unusable> {
        let design = checked::design(terms, data, |columns| Standardised::new(columns, &data.weights))?;
        let exposure = data.frame.exposure.as_ref().map(|column| &column.values[..]);
        let likelihood = Likelihood::new(model, design, data.values(), exposure, &data.weights);
        Ok(Self { mle: Peak::of_likelihood(&likelihood), likelihood })
    }

    /// Minus the highest log-likelihood, with the price of the coefficients. `None` where the data cannot bear them.
    fn criterion(&self) -> Option<f64> {
        let (likelihood, mle, size) = (&self.likelihood, self.mle.as_ref()?, self.likelihood.coefficients() as f64);
        let misfit = if likelihood.model.has_scale() {
            likelihood.n * mle.log_scale
        } else {
            likelihood.misfit(mle.gamma.as_slice(), &mut [])
        };
        (LEAST_ROWS_A_COEFFICIENT * size <= likelihood.n).then_some(misfit + PRICE_OF_COEFFICIENT * size)
    }
}

async fn sized_for(cx: &Context, stated: &Formula, data: &Dataset, model: StandardModel) -> Formula {
    let criterion = async |formula| {
        cx.pace.yield_if_due().await;
        Evidence::new(&Terms::new(formula, Rows::alone(data)).ok()?, data, model).ok()?.criterion()
    };
    (*data.memo.get_async(Sized { formula: stated.clone(), model }, choose(stated, &SIZES, criterion)).await).clone()
}

pub struct Regression<'a> {
    pub cx: &'a Context,
    pub model: StandardModel,
    stated: Formula,
    pub terms: Rc<Terms>,
    pub evidence: Rc<Evidence>,
}

impl<'a> Regression<'a> {
    pub async fn new(cx: &'a Context) -> Outcome<Self> {
        model_choice::check(cx)?;
        let model = standard_model(&cx.settings)?;
        let stated = Formula::of(&cx.settings, &cx.data.frame)?;
        let sizes = Sizes::among_groups(cx, &stated, async |data| sized_for(cx, &stated, data, model).await).await;
        let of_size = |sized: &Formula| {
            let terms = expanded(cx, sized).map_err(|unusable| refuse(cx, &stated, unusable))?;
            Self::of_terms(cx, model, stated.clone(), terms)
        };
        of_size(&sizes.shared).or_else(|_| of_size(&sizes.own))
    }

    fn of_terms(cx: &'a Context, model: StandardModel, stated: Formula, terms: Rc<Terms>) -> Outcome<Self> {
        let key = Prepared { formula: terms.formula.clone(), model };
        let evidence = cx.data.bulky.get(key, || Evidence::new(&terms, &cx.data, model).map(Rc::new));
        let evidence = (*evidence).clone().map_err(|unusable| refuse(cx, &stated, unusable))?;
        if model.has_scale() && evidence.mle.as_ref().is_none_or(|mle| mle.log_scale.exp() < LEAST_SCALE) {
            return Err(note!("perfect-fit.line").resetting(cx.settings.lab.roles.terms_key()));
        }
        Ok(Self { cx, model, stated, terms, evidence })
    }

    /// The same with Laplace errors in place of normal ones, or the reverse.
    pub fn with_other_errors(&self) -> Outcome<Self> {
        let other = if self.model == StandardModel::Normal { StandardModel::Laplace } else { StandardModel::Normal };
        Self::of_terms(self.cx, other, self.stated.clone(), Rc::clone(&self.terms))
    }

    pub fn covariates(&self) -> Covariates<'_> {
        Covariates { cx: self.cx, stated: &self.stated, terms: &self.terms }
    }

    /// The coefficients, and then any σ.
    pub fn parameters(&self) -> Vec<(Parameter, Message)> {
        let all = (0..self.terms.coefficients())
            .map(Parameter::Coefficient)
            .chain(self.model.has_scale().then_some(Parameter::Sigma));
        all.map(|parameter| (parameter, self.covariates().name(parameter))).collect()
    }

    /// The parameters' places, with the coefficient in focus first.
    pub fn places(&self) -> Vec<usize> {
        distinct([self.covariates().slope_in_focus()].into_iter().chain(0..self.parameters().len()))
    }

    /// The mean of the response at this row of the design.
    pub fn mean_at(&self, row: &[f64], parameters: &[f64]) -> f64 {
        self.model.link().backward(row.iter().zip(parameters).map(|(entry, coefficient)| entry * coefficient).sum())
    }

    /// What the curve gives, as in "chance of dead".
    pub fn subject(&self) -> Message {
        msg!("answer.of", msg!("answer.subject").in_words_of(model_name(&self.cx.settings).0.id), self.cx.data.label())
    }

    /// The parameters that generated the data, where the fitted model is the true one.
    pub fn truth(&self) -> Option<Vec<f64>> {
        let truth = self.cx.data.truth.as_ref().filter(|_| self.stated == Formula::of_lines([Line::PREDICTOR]))?;
        let at_zero = self.model.parameters_of(&truth.law)?;
        Some(
            [self.model.link().forward(at_zero.mu), truth.slope()?]
                .into_iter()
                .chain(self.model.has_scale().then_some(at_zero.sigma))
                .collect(),
        )
    }

    fn coefficient_prior(&self) -> Outcome<CoefficientPrior> {
        let Evidence { likelihood, mle } = &*self.evidence;
        let of_slope = match (self.cx.get(&SLOPE_PRIOR), self.covariates().slope_with_prior()) {
            (Some(SlopePrior::Normal { mean, sd }), Some(slope @ 1..)) => Some((slope, MeanAndSd { mean, sd })),
            _ => None,
        };
        let of_each = match self.cx.get(&BETA_PRIOR) {
            None => return Ok(CoefficientPrior::vague(likelihood, of_slope)),
            Some(BetaPrior::Flat {}) if mle.is_none() => {
                return Err(note!("bad-setting.separation").resetting(&BETA_PRIOR));
            }
            Some(BetaPrior::Flat {}) => CoefficientPrior::FLAT,
            Some(BetaPrior::Normal { mean, sd }) => MeanAndSd { mean, sd },
        };
        let mut raw = vec![of_each; likelihood.coefficients()];
        if let Some((slope, own)) = of_slope {
            raw[slope] = own;
        }
        Ok(CoefficientPrior::independent(likelihood, &raw))
    }

    pub fn sigma_prior(&self) -> Outcome<Option<Law>> {
        let Evidence { likelihood, mle } = &*self.evidence;
        let Some(scale) = mle.as_ref().and_then(|mle| mle.sigma(likelihood)) else { return Ok(None) };
        let settings = &self.cx.settings;
        let stated = priors::stated(settings, model_name(settings).0, &SIGMA)?.or(priors::reference(
            settings,
            Parameter::Sigma,
            0.0,
            scale,
        ));
        // The residuals understate σ, by more the more coefficients have been fitted to them.
        let inflation = (likelihood.n / (likelihood.n - likelihood.coefficients() as f64).max(1.0)).sqrt();
        Ok(Some(stated.unwrap_or(Law::InverseGamma { shape: 1.0, scale: scale * inflation })))
    }

    pub fn posterior(&self) -> Outcome<Posterior<'_>> {
        let Evidence { likelihood, mle } = &*self.evidence;
        let coordinates = if self.cx.get(&CENTRED) { Coordinates::Centred } else { Coordinates::Raw };
        Posterior::new(likelihood, self.coefficient_prior()?, self.sigma_prior()?.as_ref(), mle.as_ref(), coordinates)
            .ok_or_else(unresolved)
    }
}

fn unresolved() -> Note {
    let resets = [SLOPE_PRIOR.reset(), BETA_PRIOR.reset(), SIGMA_PRIOR.reset()];
    note!("bad-setting.prior-scale").beside(&BETA_PRIOR).offer(msg!("preset.scaled-priors"), resets)
}

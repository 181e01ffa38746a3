//! One way to regularise, by a cut or by damping, and where each rule would set it.

use std::rc::Rc;

use super::grid::Grid;
use super::keys::{CUT, LAMBDA, Rule};
use crate::estimators::inverse::expansion::{Expansion, Filter};
use crate::estimators::inverse::noise::Noise;
use crate::estimators::inverse::path::Path;
use crate::note;
use crate::setting::{Key, Settings, Statistic, Tuned};
use crate::stats::numeric::argmin;
use crate::text::Outcome;

pub struct Tuner {
    pub expansion: Rc<dyn Expansion>,
    pub path: Path,
    /// The default rule's criterion, for the first filters of the path.
    pub risks: Vec<f64>,
    pub default: Filter,
    /// The l₂ error of each filter's unprojected solution, where the truth is known.
    pub errors: Option<Vec<f64>>,
    pub cross_validation_scores: Vec<f64>,
    /// The squared residual that the noise can explain.
    pub noise: f64,
    /// The mean of the noise's squared size.
    pub expected_noise: f64,
    /// UPRE's criterion, which holds only for white noise.
    pub predictive_risks: Option<Vec<f64>>,
}

/// What tuners of one scene have in common.
#[derive(Clone, Copy)]
pub struct TunerInputs<'a> {
    pub grid: &'a Grid,
    pub noise: &'a Noise,
    pub least_free_share: f64,
}

impl Tuner {
    /// The default is the filter of least risk.
    pub fn new(inputs: TunerInputs, expansion: Rc<dyn Expansion>, filters: Vec<Filter>, risks: Vec<f64>) -> Self {
        let TunerInputs { grid, noise, least_free_share } = inputs;
        let errors = grid.true_solution().map(|truth| {
            expansion.squared_errors(&truth, &filters).into_iter().map(|squares| grid.l2(squares)).collect()
        });
        let default = filters[argmin(&risks).unwrap_or(0)];
        let path = Path::new(expansion.as_ref(), filters);
        let cross_validation_scores = path.cross_validation_scores(least_free_share);
        let rows = expansion.data().len();
        let predictive_risks =
            if let Noise::White { sd } = noise { Some(path.predictive_risks(sd * sd)) } else { None };
        Self {
            expansion,
            path,
            risks,
            default,
            errors,
            cross_validation_scores,
            noise: noise.allowance(rows),
            expected_noise: noise.expected(rows),
            predictive_risks,
        }
    }

    /// The default is the filter whose solution lies nearest to the `pilot`.
    pub fn nearest(inputs: TunerInputs, expansion: Rc<dyn Expansion>, filters: Vec<Filter>, pilot: &[f64]) -> Self {
        let distances = expansion.squared_errors(pilot, &filters);
        Self::new(inputs, expansion, filters, distances)
    }

    pub fn defaulting_to(self, default: Filter) -> Self {
        Self { default, ..self }
    }

    pub fn is_cut(&self) -> bool {
        matches!(self.default, Filter::Cut(_))
    }

    pub fn key(&self) -> &'static Key<Tuned<Rule>> {
        if self.is_cut() { &CUT } else { &LAMBDA }
    }

    pub fn statistic(&self) -> Statistic {
        if self.is_cut() { Statistic::K } else { Statistic::Lambda }
    }

    /// Returns `None` for the best filter where the truth is unknown, for an L-curve without a corner, and for UPRE
    /// where the noise is not white.
    pub fn by(&self, rule: Rule) -> Option<Filter> {
        let least = |scores: &[f64]| self.path.filters[argmin(scores).unwrap_or(0)];
        match rule {
            Rule::Automatic => Some(self.default),
            Rule::CrossValidation => Some(self.path.weakest_of_least(&self.cross_validation_scores)),
            Rule::Morozov => Some(self.path.matching(self.expansion.as_ref(), self.expected_noise)),
            Rule::PredictiveRisk => self.predictive_risks.as_deref().map(|risks| self.path.refined_least(risks)),
            Rule::Discrepancy => Some(self.path.discrepant(self.noise)),
            Rule::Corner => self.path.corner(),
            Rule::Best => self.errors.as_deref().map(least),
        }
    }

    /// A k past the last singular value keeps them all, so that dragging the cells down is no error.
    pub fn chosen(&self, settings: &Settings) -> Outcome<Filter> {
        match settings.get(self.key()) {
            Tuned::Given(k) if self.is_cut() => {
                Ok(Filter::Cut((k as usize).min(self.expansion.singular_values().len())))
            }
            Tuned::Given(lambda) => Ok(Filter::Damping(lambda)),
            Tuned::By(rule) => self.by(rule).ok_or_else(|| match rule {
                Rule::Best => note!("bad-setting.needs-truth").resetting(self.key()),
                Rule::PredictiveRisk => note!("bad-setting.needs-white-noise").resetting(self.key()),
                _ => note!("bad-setting.no-corner").resetting(self.key()),
            }),
        }
    }
}

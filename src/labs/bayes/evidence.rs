//! The observations that the posterior rests on: all of them, or the first few.

use std::cell::OnceCell;
use std::rc::Rc;

use super::models::{Likelihood, Model};
use crate::cache_key;
use crate::estimators::bayes::check::Summary;
use crate::fitting::Dataset;
use crate::stats::sample::{MeanAndSd, Sample};
use crate::stats::weights::{WeightKind, Weights};

cache_key!(struct AllEvidence { model: &'static str } -> Evidence);
cache_key!(struct FirstEvidence { model: &'static str, first: usize } -> Evidence);

pub struct Evidence {
    /// The values are in the order of the rows.
    pub values: Vec<f64>,
    pub weights: Weights,
    /// This is `None` before the first observation.
    pub sample: Option<Sample>,
    pub mle: Vec<MeanAndSd>,
    /// Whether the model has a scale, and these values are all the same.
    pub lacks_spread: bool,
    pub likelihood: Box<dyn Likelihood>,
    /// The Kolmogorov–Smirnov statistic, once it has been wanted.
    pub misfit: OnceCell<f64>,
    summary: OnceCell<Summary>,
}

impl Evidence {
    /// The estimate from `all` the data gives the units where these values are too few to.
    fn new(
        model: &'static dyn Model,
        values: Vec<f64>,
        weights: Weights,
        sample: Option<Sample>,
        all: Option<&Self>,
    ) -> Self {
        let description = model.description();
        let mle = sample.as_ref().map_or(description.undefined_estimate(), |sample| model.maximum_likelihood(sample));
        let likelihood = model.likelihood(sample.as_ref(), all.map_or(&mle, |all| &all.mle));
        let lacks_spread = description.scale_in(&mle) == Some(0.0);
        Self {
            values,
            weights,
            sample,
            mle,
            lacks_spread,
            likelihood,
            misfit: OnceCell::new(),
            summary: OnceCell::new(),
        }
    }

    pub fn all(model: &'static dyn Model, data: &Dataset) -> Rc<Self> {
        data.memo.get(AllEvidence { model: model.description().id }, || {
            let Some(exposure) = &data.frame.exposure else {
                return Self::new(
                    model,
                    data.values().to_vec(),
                    data.weights.clone(),
                    Some(data.sample().clone()),
                    None,
                );
            };
            // The likelihood of 3 in 10 is that of ten values of 0.3.
            let rates: Vec<f64> =
                data.values().iter().zip(&exposure.values).map(|(count, size)| count / size).collect();
            let weights = Weights::new(WeightKind::Counts, &data.weights.applied_to(&exposure.values));
            let sample = Sample::weighted(&rates, &weights);
            Self::new(model, rates, weights, Some(sample), None)
        })
    }

    /// A row with a count is so many observations.
    pub fn first(model: &'static dyn Model, data: &Dataset, first: usize) -> Rc<Self> {
        let all = Self::all(model, data);
        if first as u64 >= data.observations() {
            return all;
        }
        data.bulky.get(FirstEvidence { model: model.description().id, first }, || {
            let counts = data.weights.observations();
            let rows = if first == 0 { 0 } else { counts.row_at(first as f64 - 1.0) + 1 };
            let taken = |row: usize| counts.of(row).min(first as f64 - counts.before(row));
            let weights = match data.weights.kind() {
                _ if rows == 0 => Weights::equal(0),
                Some(kind @ WeightKind::Counts) => Weights::new(kind, &(0..rows).map(taken).collect::<Vec<_>>()),
                Some(kind) => Weights::new(kind, &data.weights.iter().take(rows).collect::<Vec<_>>()),
                None => Weights::equal(rows),
            };
            let values = data.values()[..rows].to_vec();
            let sample = (rows > 0).then(|| Sample::weighted(&values, &weights));
            Self::new(model, values, weights, sample, Some(&all))
        })
    }

    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| Summary::of(&self.values, &self.weights))
    }

    pub fn size(&self) -> f64 {
        self.weights.total()
    }
}

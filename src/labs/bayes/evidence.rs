//! The observations that the posterior rests on: all of them, or the first few.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::estimators::bayes::Estimate;
use crate::estimators::bayes::check::Summary;
use crate::estimators::bayes::model::Model;
use crate::estimators::bayes::posterior::Deviations;
use crate::fitting::Dataset;
use crate::question;
use crate::stats::sample::Sample;
use crate::stats::weights::{WeightKind, Weights};

question!(struct AllEvidence { model: Model } -> Evidence);
question!(struct FirstEvidence { model: Model, first: usize } -> Evidence);

pub struct Evidence {
    /// In the order of the rows.
    pub values: Vec<f64>,
    pub weights: Weights,
    /// `None` before the first observation.
    pub sample: Option<Sample>,
    pub mle: Estimate,
    /// For a model with a scale.
    pub deviations: Option<Deviations>,
    /// The Kolmogorov–Smirnov statistic, once it has been wanted.
    pub misfit: OnceCell<f64>,
    summary: OnceCell<Summary>,
}

impl Evidence {
    /// `usual` gives the units where these values are too few to.
    fn new(model: Model, values: Vec<f64>, weights: Weights, sample: Option<Sample>, usual: Estimate) -> Self {
        let mle = sample.as_ref().map_or(Estimate::UNDEFINED, |sample| model.maximum_likelihood(sample));
        let deviations = model.has_scale().then(|| Deviations::of_any(model, sample.as_ref(), usual));
        Self { values, weights, sample, mle, deviations, misfit: OnceCell::new(), summary: OnceCell::new() }
    }

    pub fn all(model: Model, data: &Dataset) -> Rc<Self> {
        let sample = || Some(data.sample().clone());
        data.memo.get(AllEvidence { model }, || {
            Self::new(model, data.values().to_vec(), data.weights.clone(), sample(), Estimate::UNDEFINED)
        })
    }

    /// A row with a count is so many observations.
    pub fn first(model: Model, data: &Dataset, first: usize) -> Rc<Self> {
        let all = Self::all(model, data);
        if first as u64 >= data.observations() {
            return all;
        }
        data.bulky.get(FirstEvidence { model, first }, || {
            let counts = data.weights.observations();
            let rows = if first == 0 { 0 } else { counts.row_at(first as f64 - 1.0) + 1 };
            let taken = |row: usize| counts.of(row).min(first as f64 - counts.before(row));
            let weights = match data.weights.kind().filter(|_| rows > 0) {
                Some(kind @ WeightKind::Counts) => Weights::new(kind, &(0..rows).map(taken).collect::<Vec<_>>()),
                Some(kind) => Weights::new(kind, &data.weights.iter().take(rows).collect::<Vec<_>>()),
                None => Weights::equal(rows),
            };
            let values = data.values()[..rows].to_vec();
            let sample = (rows > 0).then(|| Sample::weighted(&values, &weights));
            Self::new(model, values, weights, sample, all.mle)
        })
    }

    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| Summary::of(&self.values, &self.weights))
    }

    pub fn size(&self) -> f64 {
        self.weights.total()
    }

    pub fn sum(&self) -> f64 {
        self.sample.as_ref().map_or(0.0, |sample| sample.mean * sample.size())
    }
}

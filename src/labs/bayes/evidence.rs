//! The observations that the posterior rests on: all of them, or the first few.

use std::cell::OnceCell;
use std::rc::Rc;

use super::keys::MODEL;
use crate::estimators::bayes::Estimate;
use crate::estimators::bayes::model::Model;
use crate::estimators::bayes::posterior::Deviations;
use crate::fitting::{Context, Dataset};
use crate::setting::Words;
use crate::stats::sample::Sample;
use crate::stats::weights::{WeightKind, Weights};
use crate::text::{Message, Note, Outcome};
use crate::{msg, note, question};

question!(struct AllEvidence { model: Model } -> Evidence);
question!(struct FirstEvidence { model: Model, first: usize } -> Evidence);
question!(struct Stray { model: Model } -> Option<f64>);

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
}

impl Evidence {
    /// `usual` gives the units where these values are too few to.
    fn new(model: Model, values: Vec<f64>, weights: Weights, sample: Option<Sample>, usual: Estimate) -> Self {
        let mle = sample.as_ref().map_or(Estimate::UNDEFINED, |sample| model.maximum_likelihood(sample));
        let deviations = model.has_scale().then(|| Deviations::of_any(model, sample.as_ref(), usual));
        Self { values, weights, sample, mle, deviations, misfit: OnceCell::new() }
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

    pub fn size(&self) -> f64 {
        self.weights.total()
    }

    pub fn sum(&self) -> f64 {
        self.sample.as_ref().map_or(0.0, |sample| sample.mean * sample.size())
    }

    /// At most so many observations, evenly through the rows.
    pub fn thinned(&self, most: usize) -> Vec<f64> {
        self.weights.thinned(self.size(), most).into_iter().map(|row| self.values[row]).collect()
    }
}

pub fn model_name(model: Model) -> Message {
    msg!(format!("word.model.{}", model.word()))
}

/// A value that the model cannot give.
fn stray(model: Model, data: &Dataset) -> Option<f64> {
    *data.memo.get(Stray { model }, || data.values().iter().copied().find(|&value| !model.allows(value)))
}

fn offering(note: Note, model: Model) -> Note {
    note.offer(msg!("fix.model", model_name(model)), [MODEL.to(model)])
}

pub fn check_model(cx: &Context) -> Outcome<()> {
    let model = cx.get(&MODEL);
    let Some(value) = stray(model, &cx.data) else { return Ok(()) };
    let error = if model == Model::Bernoulli {
        note!("outside-bounds.bernoulli", value)
    } else {
        note!("outside-bounds.poisson", value)
    };
    let error = error.beside(&MODEL);
    Err(match stray(Model::Poisson, cx.all_rows()) {
        None if is_tallied(cx.all_rows()) => offering(error, Model::Poisson),
        _ => offering(offering(error, Model::Normal), Model::Laplace),
    })
}

/// Whole numbers that are heights or prices are no counts. Counts come near 0, and repeat.
fn is_tallied(data: &Dataset) -> bool {
    let sample = data.sample();
    sample.min() <= 2.0 + 0.1 * sample.mean
        && 4 * sample.ties().take(200).count() as u64 <= 3 * data.observations().min(200)
}

/// For answers or counts under a model of measurements.
pub fn suggest_model(cx: &Context) -> Option<Note> {
    let data = cx.all_rows();
    if !cx.get(&MODEL).has_scale() || data.truth.is_some() {
        None
    } else if stray(Model::Bernoulli, data).is_none() {
        Some(offering(note!("other-model.bernoulli"), Model::Bernoulli))
    } else {
        (stray(Model::Poisson, data).is_none() && is_tallied(data))
            .then(|| offering(note!("other-model.poisson"), Model::Poisson))
    }
}

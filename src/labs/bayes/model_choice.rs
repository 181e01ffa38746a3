//! The model that the lab takes where the scene names none, and what it says of one that does not suit.

use super::keys::{MODEL, MU_PRIOR, model};
use super::priors;
use crate::estimators::bayes::choice::{PREFERENCE, suits};
use crate::estimators::bayes::model::Model;
use crate::fitting::{Context, Dataset};
use crate::report::Report;
use crate::setting::{Settings, Words};
use crate::text::{Change, Message, Note, Outcome};
use crate::{msg, note, question};

question!(struct Suited {} -> Vec<Model>);
question!(struct Stray { model: Model } -> Option<f64>);

pub fn model_name(model: Model) -> Message {
    msg!(format!("word.model.{}", model.word()))
}

/// The models that suit every group, from the best. The groups share one, so that they can be compared.
fn suited(data: &Dataset) -> Vec<Model> {
    let groups: Vec<&Dataset> = data.groups.iter().filter_map(|group| group.data.as_deref().ok()).collect();
    let groups = if groups.is_empty() { vec![data] } else { groups };
    let suits_all = |&model: &Model| groups.iter().all(|group| suits(model, group.sample()));
    (*data.memo.get(Suited {}, || PREFERENCE.into_iter().filter(suits_all).collect())).clone()
}

/// A prior that has been stated rules out the models that have no use for it.
pub fn resolve(settings: &Settings, data: &Dataset) -> Vec<Change> {
    if !settings.is_unset(&MODEL) {
        return Vec::new();
    }
    let takes_prior = |&model: &Model| settings.get(&MU_PRIOR).is_none_or(|prior| priors::suits(prior, model));
    vec![MODEL.to(Some(suited(data).into_iter().find(takes_prior).unwrap_or(Model::Normal)))]
}

fn offering(note: Note, model: Model) -> Note {
    note.offer(msg!("fix.model", model_name(model)), [MODEL.to(Some(model))])
}

/// Refuses data that the model cannot give.
pub fn check(cx: &Context) -> Outcome<()> {
    let model = model(&cx.settings);
    let values = cx.data.values();
    let stray = cx.data.memo.get(Stray { model }, || values.iter().copied().find(|&value| !model.allows(value)));
    let error = match *stray {
        Some(value) if model == Model::Bernoulli => note!("outside-bounds.bernoulli", value),
        Some(value) => note!("outside-bounds.poisson", value),
        None if model.has_scale() && cx.data.sd == 0.0 => return Err(note!("constant-data", values[0]).beside(&MODEL)),
        None => return Ok(()),
    };
    Err(offering(error.beside(&MODEL), suited(cx.all_rows())[0]))
}

/// Names the lab's own choice, or offers a better one for answers or counts under a model of measurements.
pub fn describe(cx: &Context, report: &mut Report) {
    let model = model(&cx.settings);
    report.hint(&MODEL).resolved_to(model.word());
    if cx.settings.is_unset(&MODEL) {
        report.notice(note!("chosen-model", model_name(model), msg!(format!("chosen-because.{}", model.word()))));
    } else if model.has_scale() && cx.data.truth.is_none() {
        match suited(cx.all_rows())[0] {
            better @ Model::Bernoulli => report.notice(offering(note!("other-model.bernoulli"), better)),
            better @ Model::Poisson => report.notice(offering(note!("other-model.poisson"), better)),
            Model::Laplace | Model::Normal => {}
        }
    }
}

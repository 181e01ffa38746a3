//! The model that the lab takes where the scene names none, and what it says of one that does not suit.

use super::keys::{MODEL, model_name};
use super::models::{MODELS, Model, ModelName};
use super::priors;
use crate::fitting::{Context, Dataset};
use crate::report::Report;
use crate::setting::Settings;
use crate::text::{Change, Note, Outcome};
use crate::{cache_key, msg, note};

cache_key!(struct Suited {} -> Vec<ModelName>);
cache_key!(struct ImpossibleValue { model: ModelName } -> Option<f64>);

/// The models that suit every group, from the best. The groups share one, so that they can be compared.
fn suited(data: &Dataset) -> Vec<ModelName> {
    let groups: Vec<&Dataset> = data.groups.iter().filter_map(|group| group.data.as_deref().ok()).collect();
    let groups = if groups.is_empty() { vec![data] } else { groups };
    let ranked = |model: &&dyn Model| {
        let preferences = groups.iter().map(|group| model.preference(group.sample()));
        Some((preferences.min()??, ModelName(model.description())))
    };
    let find = || {
        let mut suited: Vec<(u8, ModelName)> = MODELS.iter().filter_map(ranked).collect();
        suited.sort_by_key(|&(preference, _)| preference);
        suited.into_iter().map(|(_, name)| name).collect()
    };
    (*data.memo.get(Suited {}, find)).clone()
}

/// A prior that has been stated rules out the models that have no use for it.
pub fn resolve(settings: &Settings, data: &Dataset) -> Vec<Change> {
    if !settings.is_unset(&MODEL) {
        return Vec::new();
    }
    let takes_prior = |ModelName(model): &ModelName| priors::stated(settings, model, &model.parameters[0]).is_ok();
    vec![MODEL.to(Some(suited(data).into_iter().find(takes_prior).unwrap_or(ModelName::FALLBACK)))]
}

fn offering(note: Note, model: ModelName) -> Note {
    note.offer(msg!("fix.model", model.0.name()), [MODEL.to(Some(model))])
}

/// Refuses data that the model cannot give.
pub fn check(cx: &Context) -> Outcome<()> {
    let name = model_name(&cx.settings);
    let (model, values) = (name.model(), cx.data.values());
    let impossible = || values.iter().copied().find(|&value| !model.allows(value));
    match *cx.data.memo.get(ImpossibleValue { model: name }, impossible) {
        Some(value) => {
            let refusal = Note::new(msg!(format!("note.outside-bounds.{}", name.0.id), value));
            Err(offering(refusal.beside(&MODEL), suited(cx.all_rows())[0]))
        }
        None if name.0.is_continuous() && cx.data.sd == 0.0 => Err(note!("constant-data", values[0]).beside(&MODEL)),
        None => Ok(()),
    }
}

/// Names the lab's own choice, or offers a better one for answers or counts under a model of measurements.
pub fn describe(cx: &Context, report: &mut Report) {
    let ModelName(model) = model_name(&cx.settings);
    report.hint(&MODEL).resolved_to(model.id);
    if cx.settings.is_unset(&MODEL) {
        report.notice(note!("chosen-model", model.name(), msg!(format!("chosen-because.{}", model.id))));
    } else if model.is_continuous() && cx.data.truth.is_none() {
        let best = suited(cx.all_rows())[0];
        if !best.0.is_continuous() {
            report.notice(offering(Note::new(msg!(format!("note.other-model.{}", best.0.id))), best));
        }
    }
}

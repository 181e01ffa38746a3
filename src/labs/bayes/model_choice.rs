//! The model that the lab takes where the scene names none, and what it says of one that does not suit.

use super::keys::{MODEL, ROLES, TRIALS, has_terms, model_name};
use super::models::{BERNOULLI, MODELS, Model, ModelName, POISSON};
use super::priors;
use crate::data::Column;
use crate::fitting::{Context, Dataset};
use crate::report::Report;
use crate::setting::{Key, Settings};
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
    if let Some(key) = ROLES.exposure_in(settings) {
        return vec![MODEL.to(Some(ModelName(if **key == *TRIALS { &BERNOULLI } else { &POISSON })))];
    }
    let takes_prior = |name @ ModelName(model): &ModelName| match has_terms(settings) {
        // The shape of the response says little of the shape of the errors.
        true => !model.is_continuous() || *name == ModelName::FALLBACK,
        false => priors::stated(settings, model, &model.parameters[0]).is_ok(),
    };
    vec![MODEL.to(Some(suited(data).into_iter().find(takes_prior).unwrap_or(ModelName::FALLBACK)))]
}

fn offering(note: Note, model: ModelName) -> Note {
    note.offer(msg!("fix.model", model.0.name()), [MODEL.to(Some(model))])
}

fn check_exposure(cx: &Context, key: &'static Key<String>, exposure: &Column) -> Outcome<()> {
    let is_count = |value: f64| value >= 0.0 && value.fract() == 0.0;
    let is_sound = |(&count, &size): (&f64, &f64)| {
        is_count(count) && size > 0.0 && (**key != *TRIALS || (is_count(size) && count <= size))
    };
    let Some(row) = cx.data.values().iter().zip(&exposure.values).position(|row| !is_sound(row)) else {
        return Ok(());
    };
    let (count, size) = (cx.data.values()[row], exposure.values[row]);
    let row = 1 + cx.data.frame.source_rows[row].map_or(row, |source| source as usize);
    let [counts, sizes] = [&cx.data.frame.variable, exposure].map(|column| column.name.as_str());
    Err(Note::new(msg!(format!("note.outside-bounds.{}", key.key), counts, count, sizes, size, row)).resetting(key))
}

/// Refuses data that the model cannot give.
pub fn check(cx: &Context) -> Outcome<()> {
    if let Some((key, exposure)) = ROLES.exposure_in(&cx.settings).zip(cx.data.frame.exposure.as_ref()) {
        return check_exposure(cx, key, exposure);
    }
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
        report.notice(note!(
            "chosen-model",
            model.name(),
            msg!(format!("chosen-because.{}", ROLES.exposure_in(&cx.settings).map_or(model.id, |key| key.key)))
        ));
    } else if model.is_continuous() && cx.data.truth.is_none() {
        let best = suited(cx.all_rows())[0];
        if !best.0.is_continuous() {
            report.notice(offering(Note::new(msg!(format!("note.other-model.{}", best.0.id))), best));
        }
    }
}

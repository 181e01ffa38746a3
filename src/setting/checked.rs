//! A lab's settings once they are checked, each with its value or its default.

use super::{DataKind, Estimator, Key, Kind, Lab, SHOW, Setting, Value};
use crate::msg;
use crate::stats::numeric::distinct;
use crate::text::{Change, Note, Outcome};

#[derive(Clone, PartialEq)]
pub struct Settings {
    pub lab: &'static Lab,
    entries: Vec<Entry>,
}

#[derive(Clone, PartialEq)]
struct Entry {
    setting: &'static Setting,
    value: Value,
    /// What the data made of a value that was left to the lab.
    resolved: Option<Value>,
}

impl Entry {
    fn is_unset(&self) -> bool {
        self.setting.unset.is_some_and(|word| self.value == Value::Word(word))
    }
}

impl Settings {
    /// With defaults in place of bad values, so that the controls work while there is an error to mend.
    /// The note is about the first of those.
    pub fn read<'a>(lab: &'static Lab, written: impl Fn(&Setting) -> Option<&'a str>) -> (Self, Option<Note>) {
        let mut fault = None;
        let mut entries = Vec::new();
        for setting in lab.all_settings() {
            let value = match written(setting).map(|text| check(lab, setting, text)) {
                Some(Ok(value)) => value,
                Some(Err(error)) => {
                    fault.get_or_insert(error);
                    setting.default_value()
                }
                None => setting.default_value(),
            };
            entries.push(Entry { setting, value, resolved: None });
        }
        (Self { lab, entries }, fault)
    }

    /// A lab that lacks the setting gives its default.
    pub fn get<T>(&self, key: &Key<T>) -> T {
        match self.entry(key) {
            Some(Entry { value, resolved, .. }) => (key.read)(resolved.as_ref().unwrap_or(value)),
            None => (key.read)(&key.default_value()),
        }
    }

    fn entry(&self, setting: &Setting) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.setting == setting)
    }

    /// Whether the scene leaves it to the lab, whatever the lab has made of it.
    pub fn is_unset(&self, setting: &Setting) -> bool {
        self.entry(setting).is_some_and(Entry::is_unset)
    }

    /// Fills in the lab's `choices` for settings that the scene leaves to it. Other settings apply as if those were
    /// stated.
    pub fn resolving(mut self, choices: &[Change]) -> Self {
        for entry in self.entries.iter_mut().filter(|entry| entry.is_unset()) {
            let choice = choices.iter().find(|choice| choice.key == entry.setting.key);
            entry.resolved = choice.and_then(|choice| entry.setting.read(&choice.value).ok());
        }
        self
    }

    pub fn value(&self, setting: &Setting) -> Option<&Value> {
        self.entry(setting).map(|entry| &entry.value)
    }

    /// A copy with one value changed, and checked like any other.
    pub fn with(&self, setting: &Setting, text: &str) -> Outcome<Self> {
        let mut changed = self.clone();
        if let Some(entry) = changed.entries.iter_mut().find(|entry| entry.setting == setting) {
            entry.value = check(self.lab, setting, text)?;
            entry.resolved = None;
        }
        Ok(changed)
    }

    pub fn has_effect(&self, setting: &Setting) -> bool {
        (setting.applies)(self) && self.lab.owner_of(setting).is_none_or(|owner| self.shows(owner))
    }

    pub fn in_effect(&self) -> impl Iterator<Item = &'static Setting> {
        self.lab.all_settings().filter(|setting| self.has_effect(setting))
    }

    /// Every setting that has an effect or is not at its default, as a link writes it.
    pub fn spelled_out(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for Entry { setting, value, .. } in &self.entries {
            let text = value.to_string();
            if text != setting.default || (self.has_effect(setting) && !text.is_empty()) {
                changes.push(setting.written_as(text));
            }
        }
        changes
    }

    /// An estimator that is the only one to suit the scene need not be ticked.
    pub fn shows(&self, estimator: &Estimator) -> bool {
        let suits = |own: &Estimator| (self.lab.offers)(self, own);
        let is_alone = || self.lab.estimators.iter().all(|&other| other == estimator || !suits(other));
        suits(estimator) && (self.is_ticked(estimator) || is_alone())
    }

    fn is_ticked(&self, estimator: &Estimator) -> bool {
        self.get(&SHOW).split(',').any(|shown| shown.trim() == estimator.id)
    }

    pub fn data_kind(&self) -> DataKind {
        (self.lab.data_kind)(self)
    }

    /// The estimators that are shown, in the link's order. The first is the chosen one, and the others are compared.
    pub fn estimators(&self) -> Vec<&'static Estimator> {
        let named = |id: &str| self.lab.estimators.iter().copied().find(|estimator| estimator.id == id.trim());
        let listed = self.get(&SHOW);
        let in_order = listed.split(',').filter_map(named).chain(self.lab.estimators.iter().copied());
        distinct(in_order.filter(|estimator| self.shows(estimator)))
    }

    /// The one of these fits that belongs to the earliest of the [`estimators`](Self::estimators).
    pub fn chosen_among<'f, F>(&self, fits: &'f [F], estimator_of: impl Fn(&F) -> &str) -> Option<&'f F> {
        self.estimators().iter().find_map(|estimator| fits.iter().find(|fit| estimator_of(fit) == estimator.id))
    }

    /// The change that hides one estimator and shows another in its place, or else last.
    pub fn swapping(&self, hidden: Option<&Estimator>, shown: Option<&Estimator>) -> Change {
        let listed = self.get(&SHOW);
        let mut ids: Vec<&str> = listed.split_terminator(',').map(str::trim).collect();
        let place = ids.iter().position(|&id| hidden.is_some_and(|hidden| hidden.id == id)).unwrap_or(ids.len());
        ids.splice(place..place, shown.map(|shown| shown.id));
        ids.retain(|&id| hidden.is_none_or(|hidden| hidden.id != id));
        SHOW.to(distinct(ids).join(","))
    }

    pub fn main_setting(&self) -> Option<&'static Setting> {
        let of_estimators = self.estimators().into_iter().flat_map(Estimator::open_sliders);
        self.lab.main_settings.iter().copied().chain(of_estimators).find(|setting| self.has_effect(setting))
    }

    pub fn wording(&self) -> &'static str {
        (self.lab.wording)(self)
    }
}

fn check(lab: &Lab, setting: &Setting, text: &str) -> Outcome<Value> {
    if setting.kind == Kind::Estimators {
        let known: Vec<&str> = lab.estimators.iter().map(|estimator| estimator.id).collect();
        if !text.trim().split_terminator(',').all(|id| known.contains(&id.trim())) {
            return Err(setting.refuse(text, msg!("expect.some-of", known.join(", "))));
        }
    }
    setting.read(text)
}

//! A scene's settings once they are checked, each with its value or its default.

use super::setting::{Kind, Setting, Value};
use super::{Estimator, LABS, Lab, Scene};
use crate::text::{Note, Outcome};
use crate::{msg, note};

#[derive(Clone)]
pub struct Settings {
    pub lab: &'static Lab,
    values: Vec<(&'static Setting, Value)>,
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.lab == other.lab && self.values.iter().zip(&other.values).all(|(a, b)| a.1 == b.1)
    }
}

impl Settings {
    pub fn read(scene: &Scene) -> Outcome<Self> {
        let (settings, fault) = Self::read_leniently(scene);
        fault.map_or(Ok(settings), Err)
    }

    /// With defaults in place of bad values, so that the controls work while there is an error to mend.
    pub fn read_leniently(scene: &Scene) -> (Self, Option<Note>) {
        let (lab, mut fault) = scene.lab().map_or_else(|fault| (LABS[0], Some(fault)), |lab| (lab, None));
        let mut value = |setting: &Setting| {
            let given = scene.get(setting.key).map(|text| check(lab, setting, text));
            let given = given.and_then(|value| value.map_err(|error| _ = fault.get_or_insert(error)).ok());
            given.unwrap_or_else(|| setting.read(setting.default).expect("a default is a valid value"))
        };
        let settings = Self { lab, values: lab.all_settings().map(|setting| (setting, value(setting))).collect() };
        let unknown = scene.entries().find(|(key, _)| !Scene::is_page_key(key) && settings.setting(key).is_none());
        let unknown = unknown.map(|(key, _)| note!("bad-setting.key", key).offer(msg!("fix.remove"), &[(key, "")]));
        (settings, fault.or(unknown))
    }

    /// Every setting that has an effect, spelled out, so that later defaults cannot change what a link shows.
    pub fn spell_out(scene: &Scene) -> Scene {
        let Ok(settings) = Self::read(scene) else { return scene.clone() };
        let mut full = Scene::default().with("v", &Scene::VERSION.to_string()).with("lab", settings.lab.id);
        for (setting, value) in &settings.values {
            let text = value.to_string();
            if text != setting.default || (settings.has_effect(setting) && !text.is_empty()) {
                full.set(setting.key, &text);
            }
        }
        scene.entries().filter(|entry| Scene::is_page_key(entry.0)).for_each(|(key, value)| full.set(key, value));
        full
    }

    pub fn has_effect(&self, setting: &Setting) -> bool {
        let owns = |estimator: &&Estimator| estimator.settings.iter().any(|own| own.key == setting.key);
        (setting.applies)(self)
            && (self.lab.estimators)().into_iter().find(owns).is_none_or(|owner| self.shows(owner.id))
    }

    pub fn setting(&self, key: &str) -> Option<&'static Setting> {
        self.values.iter().map(|entry| entry.0).find(|setting| setting.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.iter().find(|entry| entry.0.key == key).map(|entry| &entry.1)
    }

    /// A copy with one value changed, and checked like any other.
    pub fn with(&self, key: &str, text: &str) -> Outcome<Self> {
        let mut changed = self.clone();
        let entry =
            changed.values.iter_mut().find(|entry| entry.0.key == key).ok_or_else(|| note!("bad-setting.key", key))?;
        entry.1 = check(self.lab, entry.0, text)?;
        Ok(changed)
    }

    /// The word or text, or "" for a value of another kind.
    pub fn text(&self, key: &str) -> &str {
        match self.get(key) {
            Some(Value::Word(word)) => word,
            Some(Value::Text(text)) => text,
            _ => "",
        }
    }

    /// Of `options`, the one in the place that the chosen word has among the setting's words.
    pub fn pick<T: Copy>(&self, key: &str, options: &[T]) -> Option<T> {
        options.get(self.setting(key)?.words.iter().position(|&word| word == self.text(key))?).copied()
    }

    pub fn is_on(&self, key: &str) -> bool {
        self.text(key) == "true"
    }

    /// The number, unless a word stands for it.
    pub fn given(&self, key: &str) -> Option<f64> {
        match self.get(key)? {
            Value::Number(number) => Some(*number),
            Value::Word(word) => word.parse().ok(),
            _ => None,
        }
    }

    pub fn number(&self, key: &str) -> f64 {
        self.given(key).unwrap_or(f64::NAN)
    }

    pub fn count(&self, key: &str) -> usize {
        self.number(key) as usize
    }

    pub fn numbers(&self, key: &str) -> Option<&[f64]> {
        if let Value::Numbers(numbers) = self.get(key)? { Some(numbers) } else { None }
    }

    pub fn family(&self, key: &str) -> Option<(&'static str, &[f64])> {
        if let Value::Family(family, numbers) = self.get(key)? { Some((family.name, numbers)) } else { None }
    }

    pub fn shows(&self, estimator: &str) -> bool {
        self.text("show").split(',').any(|shown| shown.trim() == estimator)
    }

    pub fn is_generated(&self) -> bool {
        self.text("data") == "generated"
    }
}

fn check(lab: &Lab, setting: &Setting, text: &str) -> Outcome<Value> {
    if setting.kind == Kind::Estimators {
        let known: Vec<&str> = (lab.estimators)().iter().map(|estimator| estimator.id).collect();
        if !text.split_terminator(',').all(|id| known.contains(&id.trim())) {
            return Err(setting.refuse(text, msg!("expect.some-of", known.join(", "))));
        }
    }
    setting.read(text)
}

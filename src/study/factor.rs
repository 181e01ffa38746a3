//! What a study can vary: a setting, or one parameter of a family, which links write as in `sigma.prior.2`.

use std::fmt;

use crate::msg;
use crate::report::{Hint, TableColumn};
use crate::setting::{Kind, Quantity, Setting, Settings, Value};
use crate::stats::interval::Interval;
use crate::stats::numeric::logspace;
use crate::text::{Message, Outcome, rounded, write_number};

#[derive(Clone, Copy, PartialEq)]
pub struct Factor {
    pub setting: &'static Setting,
    /// The parameter's place in the setting's family, from 0.
    parameter: Option<usize>,
}

fn parameters(settings: &Settings, setting: &Setting) -> &'static [Quantity] {
    if let Some(Value::Family(family, _)) = settings.value(setting) { family.parameters } else { &[] }
}

impl Factor {
    /// The factors that the study's menu offers.
    pub fn offered(settings: &Settings) -> Vec<Self> {
        let mut factors = Vec::new();
        for setting in settings.in_effect().filter(|setting| setting.is_factor && (setting.can_vary)(settings)) {
            if let Kind::Family(_) = setting.kind {
                factors.extend(
                    (0..parameters(settings, setting).len()).map(|place| Self { setting, parameter: Some(place) }),
                );
            } else {
                factors.push(Self { setting, parameter: None });
            }
        }
        factors
    }

    /// Reads the words of a link. Returns `None` unless this scene can vary that factor.
    pub fn read(settings: &Settings, text: &str) -> Option<Self> {
        let factor = match settings.lab.setting(text) {
            Some(setting) => Self { setting, parameter: None },
            None => {
                let (key, place) = text.rsplit_once('.')?;
                let setting = settings.lab.setting(key)?;
                let place = place.parse::<usize>().ok()?.checked_sub(1)?;
                parameters(settings, setting).get(place)?;
                Self { setting, parameter: Some(place) }
            }
        };
        (factor.setting.can_vary)(settings).then_some(factor)
    }

    fn quantity(self, settings: &Settings) -> Option<Quantity> {
        match self.parameter {
            Some(place) => parameters(settings, self.setting).get(place).copied(),
            None => self.setting.quantity(),
        }
    }

    fn current(self, settings: &Settings) -> Option<f64> {
        match (settings.value(self.setting)?, self.parameter) {
            (Value::Family(_, numbers), Some(place)) => numbers.get(place).copied(),
            (Value::Numbers(numbers), _) if numbers.len() == 1 => Some(numbers[0]),
            (value, _) => value.number(),
        }
    }

    pub fn name(self, settings: &Settings) -> Message {
        let name = self.setting.name().in_words_of(settings.wording());
        match self.parameter.and(self.quantity(settings)) {
            Some(parameter) => msg!("measure.of", name, parameter.label()),
            None => name,
        }
    }

    pub fn column(self, settings: &Settings) -> TableColumn {
        let meaning =
            if self.parameter.is_some() { "meaning.factor".to_owned() } else { format!("help.{}", self.setting.key) };
        TableColumn::new(self.name(settings), meaning)
    }

    /// The settings with this factor at a value.
    pub fn set(self, settings: &Settings, value: &str) -> Outcome<Settings> {
        let (Some(Value::Family(family, numbers)), Some(place)) = (settings.value(self.setting), self.parameter) else {
            return settings.with(self.setting, value);
        };
        let mut arguments: Vec<String> = numbers.iter().map(|&number| write_number(number)).collect();
        if let Some(argument) = arguments.get_mut(place) {
            value.clone_into(argument);
        }
        settings.with(self.setting, &family.written(&arguments))
    }

    /// Suggests about `count` values to start from, around the current one.
    pub fn suggestions(self, settings: &Settings, hint: &Hint, count: usize) -> Vec<String> {
        let Some(quantity) = self.quantity(settings) else { return self.setting.words().map(str::to_owned).collect() };
        let values = match hint.sweep {
            Some(range) => logspace(range.low, range.high, count).into_iter().map(f64::round).collect(),
            None => around(quantity, hint, self.current(settings).or(hint.resolved_number()), count),
        };
        let mut values: Vec<String> = values.into_iter().map(write_number).collect();
        values.dedup();
        // The ends of a uniform law must not cross.
        values.retain(|value| self.set(settings, value).is_ok());
        values
    }
}

/// From a fifth to five times the value on a logarithmic slider, and otherwise most of the slider.
fn around(quantity: Quantity, hint: &Hint, current: Option<f64>, count: usize) -> Vec<f64> {
    let track = quantity.track(hint.units, current);
    let Interval { low, high } = track.range();
    let reach = if quantity.log { (5f64.ln() / (high / low).ln()).min(0.45) } else { 0.4 };
    let share = current.map(|value| track.share(value)).filter(|share| share.is_finite());
    let middle = share.unwrap_or(0.5).clamp(reach + 0.01, 1.0 - reach);
    let values = Interval::around(middle, reach).points(count).into_iter().map(|share| quantity.value_at(track, share));
    values.map(|value| if quantity.log { rounded(value, 2) } else { value }).collect()
}

impl fmt::Display for Factor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.parameter {
            Some(place) => write!(out, "{}.{}", self.setting.key, place + 1),
            None => out.write_str(self.setting.key),
        }
    }
}

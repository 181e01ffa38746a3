//! Pins in a link. Each holds its name, and the settings that have changed since it was made as they were then.

use super::Scene;
use crate::data::keys::EDITS;
use crate::msg;
use crate::setting::{Control, Kind, Lab, Setting, Value};
use crate::text::{Change, Message};

const PREFIX: &str = "pin.";
const NAME: &str = "name";

#[derive(Clone, Debug, PartialEq)]
pub struct Pin {
    /// Pins are numbered from 1.
    pub number: usize,
    /// The user's, or "".
    pub name: String,
    /// What sets it apart from the scene that it is in.
    pub difference: Option<Message>,
    /// The scene as it is computed.
    pub scene: Scene,
}

impl Pin {
    pub const MOST: usize = 5;

    pub fn label(&self) -> Message {
        match &self.difference {
            _ if !self.name.is_empty() => Message::verbatim(&self.name),
            Some(difference) => msg!("series.pinned", difference.clone()),
            None => msg!("series.pin", self.number),
        }
    }

    pub fn removal(number: usize) -> Change {
        writing(number, &Scene::default())
    }
}

pub(super) fn is_pin_key(key: &str) -> bool {
    key.starts_with(PREFIX)
}

fn writing(number: usize, record: &Scene) -> Change {
    Change { key: format!("{PREFIX}{number}"), value: record.link() }
}

/// A setting at this value, in words. Where only a link can spell the value, it is said to have been another.
fn stated(lab: &Lab, setting: &Setting, value: &str, current: &str) -> Message {
    if let (Ok(Value::Family(family, numbers)), Ok(Value::Family(now, _))) =
        (setting.read(value), setting.read(current))
        && let ([parameter], [number]) = (family.parameters, &numbers[..])
        && family.name == now.name
    {
        return msg!("series.pinned-at", parameter.label(), *number);
    }
    let worded = match setting.kind {
        _ if !value.is_empty() && setting.words().any(|word| word == value) => Some(Message::word(setting.key, value)),
        Kind::Estimators => {
            let shown = lab.estimators.iter().filter(|estimator| value.split(',').any(|id| id == estimator.id));
            return Message::list(shown.map(|own| own.name())).unwrap_or_else(|| setting.name());
        }
        Kind::Family(families) => {
            let (name, parameters) = value.split_at(value.find('(').unwrap_or(value.len()));
            let family = families.iter().find(|family| family.name == name.trim());
            family.map(|family| msg!("series.family", family.label(), parameters))
        }
        _ if value.is_empty() || matches!(setting.control, Control::Answers) || setting.key == EDITS.key => None,
        _ => return msg!("series.pinned-at", setting.name(), value),
    };
    worded
        .map_or(msg!("series.pinned-before", setting.name()), |worded| msg!("series.pinned-at", setting.name(), worded))
}

impl Scene {
    fn pin_records(&self) -> impl Iterator<Item = (usize, Self)> {
        (1..=Pin::MOST).filter_map(|number| Some((number, Self::parse(self.text(&format!("{PREFIX}{number}"))?))))
    }

    pub fn pins(&self) -> Vec<Pin> {
        let pin = |(number, record): (usize, Self)| {
            let earlier =
                || record.entries().iter().filter_map(|entry| Some((self.lab_or_first().setting(&entry.key)?, entry)));
            let stated = |(setting, entry): (&Setting, &Change)| {
                stated(self.lab_or_first(), setting, &entry.value, self.written(setting))
            };
            Some(Pin {
                number,
                name: record.text(NAME).unwrap_or_default().to_owned(),
                difference: Message::list(earlier().take(2).map(stated)),
                scene: self.clone().with(earlier().map(|(_, entry)| entry.clone())).to_compute()?,
            })
        };
        self.pin_records().filter_map(pin).collect()
    }

    /// The change that pins the scene as it stands, or unpins it if it is pinned. `None` if there is no room.
    pub fn pin_toggle(&self) -> Option<Change> {
        let pins = self.pins();
        if let Some(pin) = pins.iter().find(|pin| pin.difference.is_none()) {
            return Some(Pin::removal(pin.number));
        }
        let free = (1..=Pin::MOST).find(|&number| pins.iter().all(|pin| pin.number != number))?;
        Some(writing(free, &Self::parse(NAME)))
    }

    pub fn naming_pin(&self, number: usize, name: &str) -> Option<Change> {
        let (_, mut record) = self.pin_records().find(|&(own, _)| own == number)?;
        record.set(Change { key: NAME.to_owned(), value: name.to_owned() });
        Some(writing(number, &record))
    }

    /// The changes that remove the pins which hold a value of these settings.
    pub(super) fn unpinning(&self, settings: &[&Setting]) -> Vec<Change> {
        let holds = |record: &Self| {
            settings.iter().any(|setting| record.text(setting.key).is_some_and(|text| !text.is_empty()))
        };
        self.pin_records().filter(|(_, record)| holds(record)).map(|(number, _)| Pin::removal(number)).collect()
    }

    /// The pins note what has changed since the `earlier` scene, and so stay where they were.
    pub(super) fn holding_pins_of(self, earlier: &Self) -> Self {
        let held = |(number, mut record): (usize, Self)| {
            for setting in self.lab_or_first().all_settings() {
                let pinned = record.text(setting.key).unwrap_or(earlier.written(setting)).to_owned();
                match pinned == self.written(setting) {
                    true => record.retain(|key| key != setting.key),
                    false => record.set(setting.written_as(pinned)),
                }
            }
            writing(number, &record)
        };
        let changes: Vec<Change> = self.pin_records().map(held).collect();
        self.with(changes)
    }
}

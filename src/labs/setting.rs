//! The one description of a setting, which drives its control, its validation, its link key and its help.

use super::Settings;
use crate::text::{Message, Outcome, write_number};
use crate::{msg, note};

/// What a slider's ends are measured in. The report's hint supplies the data's centre and scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Plain,
    Location,
    Scale,
}

/// One number, alone or as a parameter of a family.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    pub name: &'static str,
    /// What may be typed.
    pub limits: (f64, f64),
    /// What may be dragged, in `unit`.
    pub slider: (f64, f64),
    /// A parameter's value where a link leaves it out, and in `unit` where the user picks its family.
    pub usual: f64,
    pub unit: Unit,
    pub log: bool,
    pub whole: bool,
}

/// Data are held to 1e30 either way, which leaves their eighth powers finite.
pub const LARGEST: f64 = 1e40;

impl Quantity {
    pub const fn real(from: f64, to: f64) -> Self {
        Self {
            name: "",
            limits: (-LARGEST, LARGEST),
            slider: (from, to),
            usual: 0.0,
            unit: Unit::Plain,
            log: false,
            whole: false,
        }
    }

    pub const fn positive(from: f64, to: f64) -> Self {
        Self { limits: (1.0 / LARGEST, LARGEST), log: true, ..Self::real(from, to) }
    }

    pub const fn count(from: f64, to: f64) -> Self {
        Self { limits: (from, to), whole: true, log: to > 200.0 && from > 0.0, ..Self::real(from, to) }
    }

    pub const fn within(self, least: f64, most: f64) -> Self {
        Self { limits: (least, most), ..self }
    }

    pub const fn in_units(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }

    pub const fn named(self, name: &'static str, usual: f64) -> Self {
        Self { name, usual, ..self }
    }

    /// A number in this quantity's unit, in the units of data with this centre and scale.
    pub fn scaled(&self, number: f64, (centre, scale): (f64, f64)) -> f64 {
        match self.unit {
            Unit::Plain => number,
            Unit::Location => centre + number * scale,
            Unit::Scale => number * scale,
        }
    }

    fn read(&self, text: &str) -> Option<f64> {
        // A plus sign in a link arrives as a space.
        let number: f64 = text.trim().replace("e ", "e").replace("E ", "e").replace('−', "-").parse().ok()?;
        ((self.limits.0..=self.limits.1).contains(&number) && !(self.whole && number.fract() != 0.0)).then_some(number)
    }

    fn expectation(&self) -> Message {
        match self.limits {
            (least, most) if self.whole => msg!("expect.whole", least as usize, most as usize),
            (least, LARGEST) if least == -LARGEST => msg!("expect.number"),
            (least, LARGEST) if least > 0.0 => msg!("expect.positive"),
            (least, LARGEST) => msg!("expect.at-least", least),
            (least, most) => msg!("expect.between", least, most),
        }
    }
}

/// A law or prior, written `name(a,b)`.
#[derive(Debug, PartialEq)]
pub struct Family {
    pub name: &'static str,
    pub parameters: &'static [Quantity],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// One of the setting's words, and nothing else.
    Choice,
    Flag,
    Number(Quantity),
    /// At most so many, separated by commas.
    Numbers(Quantity, usize),
    Family(&'static [Family]),
    Estimators,
    Column,
    Columns,
    /// Something that a study can vary.
    Factor,
    /// Something that a study can chart.
    Measure,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    /// Where the data come from.
    Source,
    /// How a table is read.
    Reading,
    Model,
    Study,
    /// Set by a link, or by a control of its own.
    Unlisted,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Word(&'static str),
    Number(f64),
    Numbers(Vec<f64>),
    Family(&'static Family, Vec<f64>),
    Text(String),
}

impl std::fmt::Display for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let list = |numbers: &[f64]| numbers.iter().map(|&number| write_number(number)).collect::<Vec<_>>().join(",");
        match self {
            Self::Word(word) => out.write_str(word),
            Self::Text(text) => out.write_str(text),
            Self::Number(number) => out.write_str(&write_number(*number)),
            Self::Numbers(numbers) => out.write_str(&list(numbers)),
            Self::Family(family, numbers) if numbers.is_empty() => out.write_str(family.name),
            Self::Family(family, numbers) => write!(out, "{}({})", family.name, list(numbers)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Setting {
    pub key: &'static str,
    pub default: &'static str,
    pub kind: Kind,
    /// Allowed besides what the kind allows, such as the rules that can stand for a bandwidth.
    pub words: &'static [&'static str],
    pub group: Group,
    pub folded: bool,
    is_tied_to_data: bool,
    /// Whether it has any effect in a scene. If not, it has no control and stays out of copied links.
    pub applies: fn(&Settings) -> bool,
}

impl Setting {
    pub const fn new(key: &'static str, default: &'static str, kind: Kind) -> Self {
        Self {
            key,
            default,
            kind,
            words: &[],
            group: Group::Model,
            folded: false,
            is_tied_to_data: false,
            applies: |_| true,
        }
    }

    /// The first word is the default.
    pub const fn choice(key: &'static str, words: &'static [&'static str]) -> Self {
        Self::new(key, words[0], Kind::Choice).or(words)
    }

    pub const fn flag(key: &'static str, default: bool) -> Self {
        Self::new(key, if default { "true" } else { "false" }, Kind::Flag).or(&["true", "false"])
    }

    pub const fn number(key: &'static str, default: &'static str, quantity: Quantity) -> Self {
        Self::new(key, default, Kind::Number(quantity))
    }

    /// A number that the lab works out unless it is given.
    pub const fn automatic(key: &'static str, quantity: Quantity) -> Self {
        Self::number(key, "auto", quantity).or(&["auto"])
    }

    pub const fn or(self, words: &'static [&'static str]) -> Self {
        Self { words, ..self }
    }

    pub const fn under(self, group: Group) -> Self {
        Self { group, ..self }
    }

    pub const fn folded(self) -> Self {
        Self { folded: true, ..self }
    }

    pub const fn when(self, applies: fn(&Settings) -> bool) -> Self {
        Self { applies, ..self }
    }

    pub const fn tied_to_data(self) -> Self {
        Self { is_tied_to_data: true, ..self }
    }

    /// Whether its value makes sense only for the data at hand, and should go back to the default when they change.
    pub fn follows_data(&self) -> bool {
        self.is_tied_to_data || matches!(self.kind, Kind::Number(quantity) if quantity.unit != Unit::Plain)
    }

    pub fn name(&self) -> Message {
        msg!(format!("setting.{}", self.key))
    }

    pub fn read(&self, text: &str) -> Outcome<Value> {
        if let Some(word) = self.words.iter().find(|&&word| word == text) {
            return Ok(Value::Word(word));
        }
        let value = match self.kind {
            Kind::Choice | Kind::Flag => Err(msg!("expect.one-of", self.words.join(", "))),
            Kind::Number(quantity) => quantity.read(text).map(Value::Number).ok_or_else(|| quantity.expectation()),
            Kind::Numbers(quantity, most) => {
                let numbers: Option<Vec<f64>> =
                    text.split(',').take(most + 1).map(|part| quantity.read(part)).collect();
                let numbers = numbers.filter(|numbers| numbers.len() <= most);
                numbers.map(Value::Numbers).ok_or_else(|| msg!("expect.list", most, quantity.expectation()))
            }
            Kind::Family(families) => read_family(families, text),
            _ => Ok(Value::Text(text.to_owned())),
        };
        value.map_err(|expected| self.refuse(text, expected))
    }

    pub fn refuse(&self, text: &str, expected: Message) -> crate::text::Note {
        note!("bad-setting", self.name(), text.chars().take(40).collect::<String>(), expected)
            .beside(self.key)
            .offer(msg!("fix.reset"), &[(self.key, self.default)])
    }
}

fn read_family(families: &'static [Family], text: &str) -> Result<Value, Message> {
    let (name, arguments) = text.strip_suffix(')').and_then(|text| text.split_once('(')).unwrap_or((text, ""));
    let names = || msg!("expect.one-of", families.iter().map(|family| family.name).collect::<Vec<_>>().join(", "));
    let family = families.iter().find(|family| family.name == name.trim()).ok_or_else(names)?;
    if arguments.trim().is_empty() {
        return Ok(Value::Family(family, family.parameters.iter().map(|parameter| parameter.usual).collect()));
    } else if arguments.split(',').count() != family.parameters.len() {
        return Err(msg!("expect.parameters", family.name, family.parameters.len()));
    }
    let read = |(text, parameter): (&str, &Quantity)| {
        parameter.read(text).ok_or_else(|| {
            msg!("expect.parameter", msg!(format!("parameter.{}", parameter.name)), parameter.expectation())
        })
    };
    let numbers: Vec<f64> = arguments.split(',').zip(family.parameters).map(read).collect::<Result<_, _>>()?;
    match numbers[..] {
        [lower, upper] if family.name == "uniform" && lower >= upper => Err(msg!("expect.ascending")),
        _ => Ok(Value::Family(family, numbers)),
    }
}

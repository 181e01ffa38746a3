//! The one description of a setting, as controls, links and studies see it.

use super::{Family, Quantity, Settings, typed};
use crate::figure::Knob;
use crate::stats::interval::Interval;
use crate::text::{Change, LinkKey, Message, Note, Outcome, opening, rounded, write_number};
use crate::{msg, note};

pub const OPEN_END: &str = "none";

/// What a setting takes besides its words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number(Quantity),
    /// A list of at most so many numbers, separated by commas.
    Numbers(Quantity, usize),
    Family(&'static [Family]),
    /// Two numbers in order, either of which may be `none`.
    Range,
    /// Some of the lab's estimators.
    Estimators,
    Text,
    /// Text in which even spaces at the ends count.
    Name,
}

#[derive(Clone, Copy)]
pub enum Control {
    Menu,
    /// A row of buttons, for words of one character.
    Segments,
    Checkbox,
    Slider,
    Family,
    TextBox,
    /// A box for each end.
    Range,
    /// The column of the variable or the response.
    Variable,
    Terms,
    /// One of the predictors in use.
    Focus,
    /// Two settings of the predictors, side by side.
    Scenarios,
    /// What the user has answered or corrected elsewhere, which can only be taken back.
    Answers,
    /// The column to split the rows by.
    Split,
    /// A further column of numbers, or none.
    OtherColumn,
    /// A box for each group.
    PerGroup,
    /// The column of the weights.
    Weight,
    /// One of the groups.
    Level,
    /// Conditions on the rows to keep.
    Filter,
    /// Something for a study to vary. Choosing it fills `values` with so many suggestions.
    Factor {
        values: &'static Setting,
        suggestions: usize,
    },
    /// Something for a study to chart.
    Measure,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group {
    /// These settings say where the data come from.
    Source,
    /// How a table is read.
    Reading,
    Model,
    /// What is read off the fit, such as the probability of a range.
    Question,
    Study,
    /// Set by a link, or by a control of its own.
    Unlisted,
}

/// How much of the data is replaced by a change. Each scope includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Scope {
    /// Other points from the same law.
    Points,
    /// Another predictor in the figures, for the same response.
    Focus,
    /// Another meaning for the coefficient that has a prior of its own.
    Slope,
    /// Another variable, or the same on another scale.
    Values,
    Sheet,
    Source,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Word(&'static str),
    Number(f64),
    Numbers(Vec<f64>),
    /// Infinite at an open end.
    Range(Interval),
    Family(&'static Family, Vec<f64>),
    Text(String),
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let written = |numbers: &[f64]| numbers.iter().map(|&number| write_number(number)).collect::<Vec<_>>();
        match self {
            Self::Word(word) => out.write_str(word),
            Self::Text(text) => out.write_str(text),
            Self::Number(number) => out.write_str(&write_number(*number)),
            Self::Numbers(numbers) => out.write_str(&written(numbers).join(",")),
            Self::Range(range) => {
                let end = |end: f64| if end.is_finite() { write_number(end) } else { OPEN_END.to_owned() };
                out.write_str(&range.ends().map(end).join(","))
            }
            Self::Family(family, numbers) => out.write_str(&family.written(&written(numbers))),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Setting {
    /// The setting's name in links.
    pub key: &'static str,
    pub default: &'static str,
    pub kind: Kind,
    /// The word that leaves the value to the lab.
    pub unset: Option<&'static str>,
    /// The setting's choices, or the rules that can stand for its number.
    pub choices: &'static [&'static str],
    pub control: Control,
    pub group: Group,
    pub is_folded: bool,
    /// Whether a scene has it in the open all the same.
    pub unfolds: fn(&Settings) -> bool,
    /// Whether it has any effect in a scene. If not, it has no control, and at its default stays out of copied links.
    pub applies: fn(&Settings) -> bool,
    /// Whether a study may vary it.
    pub can_vary: fn(&Settings) -> bool,
    /// Whether the study's menu offers to.
    pub is_factor: bool,
    /// What a change of it replaces.
    pub replaces: Option<Scope>,
    /// Whether a change of the setting to this text really replaces that.
    pub replaces_when: fn(&Settings, &str) -> bool,
    /// Another setting whose default depends on this one. A change of this one writes that into the link as it stands.
    pub holds: Option<fn(&Settings) -> Option<Change>>,
    /// Whether it goes along with the user's table into every lab.
    pub travels: bool,
    /// The setting goes back to its default when this much of the data is replaced, or more.
    pub follows: Option<Scope>,
    /// Whether it says what is estimated, so that results under two of its values cannot be compared.
    pub chooses_target: bool,
    /// Whether a family's parameters are folded away, while its menu is not.
    pub folds_parameters: bool,
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Setting {
    pub fn name(&self) -> Message {
        msg!(format!("setting.{}", self.key))
    }

    pub fn words(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.unset.into_iter().chain(self.choices.iter().copied())
    }

    pub fn quantity(&self) -> Option<Quantity> {
        match self.kind {
            Kind::Number(quantity) | Kind::Numbers(quantity, _) => Some(quantity),
            _ => None,
        }
    }

    /// A change to this text, which has yet to be checked.
    pub fn written_as(&self, text: impl Into<String>) -> Change {
        Change { key: self.key.to_owned(), value: text.into() }
    }

    pub fn reset(&self) -> Change {
        self.written_as(self.default)
    }

    pub fn default_value(&self) -> Value {
        self.read(self.default).expect("a default is a valid value")
    }

    pub fn read(&self, text: &str) -> Outcome<Value> {
        let plain = typed::plain(text);
        if let Some(word) = self.words().find(|word| typed::is_word(&plain, word)) {
            return Ok(Value::Word(word));
        }
        let value = match self.kind {
            Kind::Word => Err(msg!("expect.one-of", self.words().collect::<Vec<_>>().join(", "))),
            Kind::Number(quantity) => quantity.read(text).map(Value::Number).ok_or_else(|| quantity.expectation()),
            Kind::Numbers(quantity, most) => read_numbers(quantity, most, text),
            Kind::Range => read_range(text).map(Value::Range).ok_or_else(|| msg!("expect.range")),
            Kind::Family(families) => Family::read(families, &plain),
            Kind::Estimators | Kind::Text => Ok(Value::Text(text.trim().to_owned())),
            Kind::Name => Ok(Value::Text(text.to_owned())),
        };
        value.map_err(|expected| self.refuse(text, expected))
    }

    /// The change that puts a `knob` of this setting at (x, y). `None` where that would not be valid.
    pub fn dragged(&self, knob: &Knob, x: f64, y: f64) -> Option<Change> {
        let mut value = self.read(&knob.setting.value).ok()?;
        for (lever, coordinate) in
            knob.across.iter().map(|lever| (lever, knob.reach.clamp(x))).chain(knob.up.iter().map(|lever| (lever, y)))
        {
            let (quantity, numbers) = match &mut value {
                Value::Family(family, numbers) => (family.parameters[lever.place], numbers),
                Value::Numbers(numbers) => (self.quantity()?, numbers),
                _ => return None,
            };
            let number = quantity.limits.clamp(lever.value(coordinate));
            numbers[lever.place] = if quantity.log { rounded(number, 3) } else { number };
        }
        let text = value.to_string();
        self.read(&text).is_ok().then(|| self.written_as(text))
    }

    /// Puts the text in its usual spelling, or leaves it as it is if it is not valid.
    pub fn tidied(&self, text: &str) -> String {
        self.read(text).map_or_else(|_| text.to_owned(), |value| value.to_string())
    }

    pub(super) fn refuse(&self, text: &str, expected: Message) -> Note {
        let start = opening(text.trim());
        note!("bad-setting", self.name(), start, expected).resetting(self)
    }
}

fn read_range(text: &str) -> Option<Interval> {
    let end = |text: &str, open: f64| {
        if text.is_empty() || typed::is_word(text, OPEN_END) { Some(open) } else { Quantity::real(0.0, 1.0).read(text) }
    };
    let [low, high] = &typed::split_list(text)[..] else { return None };
    Some(Interval::new(end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?)).filter(|range| range.width() >= 0.0)
}

fn read_numbers(quantity: Quantity, most: usize, text: &str) -> Result<Value, Message> {
    let read_all = |parts: Vec<String>| parts.iter().take(most + 1).map(|part| quantity.read(part)).collect();
    let listed: Option<Vec<f64>> = read_all(typed::split_list(text));
    // Where 0 and 9 are no valid list, "0,9" is one number.
    let numbers =
        listed.or_else(|| Some(vec![quantity.read(text)?])).or_else(|| read_all(typed::split_at_spaces(text)?));
    match numbers {
        Some(numbers) if numbers.len() <= most => Ok(Value::Numbers(numbers)),
        _ => Err(msg!("expect.list", most, quantity.expectation())),
    }
}

impl LinkKey for Setting {
    fn to_default(&self) -> Change {
        self.reset()
    }
}

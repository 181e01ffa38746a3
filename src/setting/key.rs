//! A setting together with the type of its value.

use super::{Control, Group, Kind, Parametric, Quantity, Scope, Setting, Settings, Unit, Value, Words};
use crate::stats::interval::Interval;
use crate::text::{Change, LinkKey};

const AUTO: &str = "auto";
const CHECKED: &str = "the value has been checked against its setting";

/// The only way to read or write a setting in code, so a misspelt name or a wrong type does not compile.
///
/// ```compile_fail,E0308
/// use estimator_lab::{data::keys::SEED, setting::Settings};
/// fn is_seeded(settings: &Settings) -> bool { settings.get(&SEED) }
/// ```
pub struct Key<T> {
    pub setting: Setting,
    pub(super) read: fn(&Value) -> T,
    write: fn(T) -> Value,
}

impl<T> std::ops::Deref for Key<T> {
    type Target = Setting;

    fn deref(&self) -> &Setting {
        &self.setting
    }
}

impl<T> LinkKey for Key<T> {
    fn to_default(&self) -> Change {
        self.reset()
    }
}

/// A number, or the rule that chooses it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tuned<R> {
    By(R),
    Given(f64),
}

impl<R> Tuned<R> {
    pub fn rule(self) -> Option<R> {
        if let Self::By(rule) = self { Some(rule) } else { None }
    }

    pub fn given(self) -> Option<f64> {
        if let Self::Given(number) = self { Some(number) } else { None }
    }
}

const fn describe(key: &'static str, default: &'static str, kind: Kind, control: Control) -> Setting {
    let is_in_data_units = matches!(kind, Kind::Number(quantity) if !matches!(quantity.unit, Unit::Plain));
    Setting {
        key,
        default,
        kind,
        unset: None,
        choices: &[],
        control,
        group: Group::Model,
        is_folded: false,
        unfolds: |_| false,
        applies: |_| true,
        can_vary: |_| true,
        is_factor: matches!(kind, Kind::Number(_) | Kind::Family(_)),
        replaces: None,
        replaces_when: |_, _| true,
        holds: None,
        travels: false,
        chooses_target: false,
        follows: if is_in_data_units { Some(Scope::Values) } else { None },
        folds_parameters: false,
    }
}

const fn unset_by_default(key: &'static str, word: &'static str, kind: Kind, control: Control) -> Setting {
    Setting { unset: Some(word), ..describe(key, word, kind, control) }
}

fn word<W: Words>(value: &Value) -> Option<W> {
    if let Value::Word(word) = value { W::from_word(word) } else { None }
}

fn numbers(value: &Value) -> Vec<f64> {
    if let Value::Numbers(numbers) = value { numbers.clone() } else { Vec::new() }
}

impl<W: Words> Key<W> {
    /// The first word is the default.
    pub const fn choice(key: &'static str) -> Self {
        Self {
            setting: Setting { choices: W::WORDS, ..describe(key, W::WORDS[0], Kind::Word, Control::Menu) },
            read: |value| word(value).expect(CHECKED),
            write: |choice| Value::Word(choice.word()),
        }
    }

    /// A choice that the lab makes unless the user does.
    pub const fn automatic_choice(key: &'static str) -> Key<Option<W>> {
        Key {
            setting: Setting { choices: W::WORDS, ..unset_by_default(key, AUTO, Kind::Word, Control::Menu) },
            read: word,
            write: |choice| Value::Word(choice.map_or(AUTO, W::word)),
        }
    }

    /// A number for which a rule can stand. The first rule is the default.
    pub const fn tuned(key: &'static str, quantity: Quantity) -> Key<Tuned<W>> {
        Key {
            setting: Setting {
                choices: W::WORDS,
                ..describe(key, W::WORDS[0], Kind::Number(quantity), Control::Slider)
            },
            read: |value| value.number().map_or_else(|| Tuned::By(word(value).expect(CHECKED)), Tuned::Given),
            write: |tuned| match tuned {
                Tuned::By(rule) => Value::Word(rule.word()),
                Tuned::Given(number) => Value::Number(number),
            },
        }
    }
}

impl<P: Parametric> Key<P> {
    pub const fn family(key: &'static str, default: &'static str) -> Self {
        Self {
            setting: describe(key, default, Kind::Family(P::FAMILIES), Control::Family),
            read: |value| P::from_value(value).expect(CHECKED),
            write: P::into_value,
        }
    }

    /// A law, such as a prior, that is scaled to the data unless it is given.
    pub const fn scaled_family(key: &'static str) -> Key<Option<P>> {
        let key = Key {
            setting: unset_by_default(key, AUTO, Kind::Family(P::FAMILIES), Control::Family),
            read: P::from_value,
            write: |prior: Option<P>| prior.map_or(Value::Word(AUTO), P::into_value),
        };
        key.following(Scope::Values)
    }
}

impl Key<bool> {
    pub const fn flag(key: &'static str, default: bool) -> Self {
        Self::choice(key).defaulting(if default { "true" } else { "false" }).shown_as(Control::Checkbox)
    }
}

impl Key<f64> {
    pub const fn number(key: &'static str, default: &'static str, quantity: Quantity) -> Self {
        Self {
            setting: describe(key, default, Kind::Number(quantity), Control::Slider),
            read: |value| value.number().expect(CHECKED),
            write: Value::Number,
        }
    }
}

impl Key<usize> {
    pub const fn count(key: &'static str, default: &'static str, quantity: Quantity) -> Self {
        Self {
            setting: describe(key, default, Kind::Number(quantity), Control::Slider),
            read: |value| value.number().expect(CHECKED) as usize,
            write: |count| Value::Number(count as f64),
        }
    }
}

impl Key<Option<f64>> {
    /// A number that is typed, or left empty.
    pub const fn optional(key: &'static str, quantity: Quantity) -> Self {
        Self {
            setting: Setting {
                is_factor: false,
                ..unset_by_default(key, "", Kind::Number(quantity), Control::TextBox)
            },
            read: Value::number,
            write: |number| number.map_or(Value::Word(""), Value::Number),
        }
    }

    /// A number that the lab works out unless it is given.
    pub const fn automatic(key: &'static str, quantity: Quantity) -> Self {
        Self {
            setting: unset_by_default(key, AUTO, Kind::Number(quantity), Control::Slider),
            read: Value::number,
            write: |number| number.map_or(Value::Word(AUTO), Value::Number),
        }
    }
}

impl Key<Option<Interval>> {
    pub const fn range(key: &'static str) -> Self {
        Self {
            setting: unset_by_default(key, "", Kind::Range, Control::Range),
            read: |value| if let Value::Range(range) = value { Some(*range) } else { None },
            write: |range| range.map_or(Value::Word(""), Value::Range),
        }
    }
}

impl Key<Option<usize>> {
    pub const fn automatic_count(key: &'static str, quantity: Quantity) -> Self {
        Self {
            setting: unset_by_default(key, AUTO, Kind::Number(quantity), Control::Slider),
            read: |value| value.number().map(|count| count as usize),
            write: |count| count.map_or(Value::Word(AUTO), |count| Value::Number(count as f64)),
        }
    }
}

impl Key<Vec<f64>> {
    pub const fn list(key: &'static str, default: &'static str, quantity: Quantity, most: usize) -> Self {
        Self {
            setting: describe(key, default, Kind::Numbers(quantity, most), Control::TextBox),
            read: numbers,
            write: Value::Numbers,
        }
    }

    /// The list is empty while the setting is the word `unset`, as it is by default.
    pub const fn optional_list(key: &'static str, unset: &'static str, quantity: Quantity, most: usize) -> Self {
        let mut list = Self::list(key, unset, quantity, most);
        list.setting.unset = Some(unset);
        list
    }
}

impl Key<String> {
    pub const fn text(key: &'static str) -> Self {
        Self::of_kind(key, Kind::Text)
    }

    pub const fn of_kind(key: &'static str, kind: Kind) -> Self {
        Self { setting: describe(key, "", kind, Control::TextBox), read: Value::to_string, write: Value::Text }
    }
}

impl<T> Key<T> {
    /// A change to this value.
    pub fn to(&self, value: T) -> Change {
        self.written_as((self.write)(value).to_string())
    }

    /// A copy from which a lab makes its own variant of a shared setting. Either key reads the same value.
    pub const fn copied(&self) -> Self {
        Self { setting: self.setting, read: self.read, write: self.write }
    }

    pub const fn defaulting(&self, default: &'static str) -> Self {
        Self { setting: Setting { default, ..self.setting }, ..self.copied() }
    }

    pub const fn shown_as(mut self, control: Control) -> Self {
        self.setting.control = control;
        self
    }

    pub const fn under(mut self, group: Group) -> Self {
        self.setting.group = group;
        self
    }

    /// Further words that it can be.
    pub const fn or_words(mut self, words: &'static [&'static str]) -> Self {
        self.setting.choices = words;
        self
    }

    pub const fn folded(mut self) -> Self {
        self.setting.is_folded = true;
        self
    }

    pub const fn folded_unless(mut self, unfolds: fn(&Settings) -> bool) -> Self {
        self.setting.unfolds = unfolds;
        self.folded()
    }

    pub const fn when(mut self, applies: fn(&Settings) -> bool) -> Self {
        self.setting.applies = applies;
        self
    }

    pub const fn varying_when(mut self, can_vary: fn(&Settings) -> bool) -> Self {
        self.setting.can_vary = can_vary;
        self
    }

    pub const fn never_varying(self) -> Self {
        self.varying_when(|_| false)
    }

    pub const fn offered_as_factor(mut self, is_factor: bool) -> Self {
        self.setting.is_factor = is_factor;
        self
    }

    pub const fn replacing(mut self, scope: Scope) -> Self {
        self.setting.replaces = Some(scope);
        self
    }

    pub const fn replacing_when(mut self, scope: Scope, holds: fn(&Settings, &str) -> bool) -> Self {
        self.setting.replaces_when = holds;
        self.replacing(scope)
    }

    pub const fn holding(mut self, held: fn(&Settings) -> Option<Change>) -> Self {
        self.setting.holds = Some(held);
        self
    }

    pub const fn travelling(mut self) -> Self {
        self.setting.travels = true;
        self
    }

    pub const fn following(mut self, scope: Scope) -> Self {
        self.setting.follows = Some(scope);
        self
    }

    pub const fn choosing_the_target(mut self) -> Self {
        self.setting.chooses_target = true;
        self
    }

    pub const fn with_folded_parameters(mut self) -> Self {
        self.setting.folds_parameters = true;
        self
    }
}

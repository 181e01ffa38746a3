//! Laws and priors, which links write as `name(a,b)`.

use super::{Quantity, Value};
use crate::msg;
use crate::text::Message;

#[derive(Debug, PartialEq)]
pub struct Family {
    pub name: &'static str,
    pub parameters: &'static [Quantity],
}

/// An enum with a variant for each of some families. [`families!`](crate::families) declares one.
pub trait Parametric: Sized {
    const FAMILIES: &'static [Family];

    fn from_value(value: &Value) -> Option<Self>;

    fn into_value(self) -> Value;
}

/// Declares an enum of families. Each variant has its name in links, and a [`Quantity`] for each of its fields.
#[macro_export]
macro_rules! families {
    ($(#[$doc:meta])* $visibility:vis enum $name:ident {
        $($variant:ident = $word:literal { $($field:ident: $quantity:expr),* $(,)? }),* $(,)?
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        $visibility enum $name { $($variant { $($field: f64),* }),* }

        impl $crate::setting::Parametric for $name {
            const FAMILIES: &'static [$crate::setting::Family] =
                &[$($crate::setting::Family { name: $word, parameters: &[$($quantity),*] }),*];

            fn from_value(value: &$crate::setting::Value) -> Option<Self> {
                let $crate::setting::Value::Family(family, numbers) = value else { return None };
                match (family.name, &numbers[..]) {
                    $(($word, &[$($field),*]) => Some(Self::$variant { $($field),* }),)*
                    _ => None,
                }
            }

            fn into_value(self) -> $crate::setting::Value {
                let (name, numbers) = match self { $(Self::$variant { $($field),* } => ($word, vec![$($field),*])),* };
                let family = Self::FAMILIES.iter().find(|family| family.name == name);
                $crate::setting::Value::Family(family.expect("every variant is listed"), numbers)
            }
        }
    };
}

impl Family {
    pub fn label(&self) -> Message {
        msg!(format!("family.{}", self.name))
    }

    pub fn written(&self, arguments: &[String]) -> String {
        if arguments.is_empty() { self.name.to_owned() } else { format!("{}({})", self.name, arguments.join(",")) }
    }

    /// The family that `text` names, and its arguments as they are written, valid or not.
    pub fn split(families: &'static [Self], text: &str) -> Option<(&'static Self, Vec<String>)> {
        let (name, arguments) = text.strip_suffix(')').and_then(|text| text.split_once('(')).unwrap_or((text, ""));
        let family = families.iter().find(|family| family.name == name.trim())?;
        let arguments = if arguments.trim().is_empty() { Vec::new() } else { arguments.split(',').collect() };
        Some((family, arguments.into_iter().map(str::to_owned).collect()))
    }

    /// The error says what was expected.
    pub(super) fn read(families: &'static [Self], text: &str) -> Result<Value, Message> {
        let Some((family, arguments)) = Self::split(families, text) else {
            let names: Vec<&str> = families.iter().map(|family| family.name).collect();
            return Err(msg!("expect.one-of", names.join(", ")));
        };
        if arguments.is_empty() {
            return Ok(Value::Family(family, family.parameters.iter().map(|parameter| parameter.usual).collect()));
        } else if arguments.len() != family.parameters.len() {
            return Err(msg!("expect.parameters", family.name, family.parameters.len()));
        }
        let mut numbers = Vec::new();
        for (text, parameter) in arguments.iter().zip(family.parameters) {
            let expected = || msg!("expect.parameter", parameter.label(), parameter.expectation());
            let number = parameter.read(text).ok_or_else(expected)?;
            if parameter.is_upper_end && numbers.last() >= Some(&number) {
                return Err(msg!("expect.ascending"));
            }
            numbers.push(number);
        }
        Ok(Value::Family(family, numbers))
    }
}

//! What a control needs to know of the data.

use serde::{Deserialize, Serialize};

use crate::setting::{Units, Words};
use crate::stats::interval::Interval;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hint {
    pub key: String,
    /// What the slider's range is measured in.
    pub units: Units,
    /// What a word such as `auto` came to, as it would be written in a link.
    pub resolved: String,
    pub ticks: Vec<Tick>,
    /// The choices that cannot be had with these data.
    pub barred: Vec<String>,
    /// The values to suggest for a study, where the slider's range would not do.
    pub sweep: Option<Interval>,
}

/// A tick shows where a rule would put the slider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tick {
    pub word: String,
    pub at: f64,
}

impl Hint {
    pub fn measured_in(&mut self, units: Units) -> &mut Self {
        self.units = units;
        self
    }

    pub fn resolved_to(&mut self, value: impl ToString) -> &mut Self {
        self.resolved = value.to_string();
        self
    }

    pub fn tick(&mut self, word: &str, at: f64) -> &mut Self {
        self.ticks.push(Tick { word: word.to_owned(), at });
        self
    }

    pub fn bar(&mut self, choice: impl Words) {
        self.barred.push(choice.word().to_owned());
    }

    pub fn bars(&self, choice: &str) -> bool {
        self.barred.iter().any(|barred| barred == choice)
    }

    pub fn resolved_number(&self) -> Option<f64> {
        self.resolved.parse().ok().filter(|number: &f64| number.is_finite())
    }
}

//! Which fit a number or a curve belongs to. Results write it as `gibbs`, `gibbs[North]@0.25` or `tsvd@best`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::figure::{Ink, Pen};
use crate::msg;
use crate::setting::{Estimator, Lab};
use crate::text::Message;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeriesId {
    pub estimator: String,
    pub variant: Variant,
    pub level: Option<Level>,
}

/// One of the groups that the rows are split into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    pub name: String,
    /// The level's place among the levels, which decides its colour.
    pub place: usize,
}

impl Level {
    /// In the level's colour, with the dash left to tell the estimator.
    pub fn colouring(&self, pen: Pen) -> Pen {
        Pen { ink: Ink::Series(self.place as u8), ..pen }
    }

    pub fn naming(&self, subject: Message) -> Message {
        msg!("series.variant", subject, self.name.as_str())
    }
}

/// What tells apart several fits of one estimator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Variant {
    Only,
    Tau(f64),
    /// Tuned by the rule with this word.
    Rule {
        word: String,
        pen: Pen,
    },
}

impl SeriesId {
    pub fn new(estimator: &Estimator, variant: Variant) -> Self {
        Self { estimator: estimator.id.to_owned(), variant, level: None }
    }

    pub fn of(estimator: &Estimator) -> Self {
        Self::new(estimator, Variant::Only)
    }

    /// An id for what is no estimator's, such as `data` and `truth`.
    pub fn named(owner: &str) -> Self {
        Self { estimator: owner.to_owned(), variant: Variant::Only, level: None }
    }

    pub fn in_level(&self, level: &Level) -> Self {
        Self { level: Some(level.clone()), ..self.clone() }
    }

    pub fn name(&self) -> Message {
        let name = msg!(format!("estimator.{}", self.estimator));
        let name = match &self.variant {
            Variant::Only => name,
            Variant::Tau(tau) => msg!("series.at-tau", name, *tau),
            Variant::Rule { word, .. } => msg!("series.variant", name, msg!(format!("word.{word}"))),
        };
        self.level.iter().fold(name, |name, level| level.naming(name))
    }

    /// The estimator's own, changed as the variant needs.
    pub fn pen(&self, lab: &Lab) -> Pen {
        let estimator = lab.estimators.iter().find(|estimator| estimator.id == self.estimator);
        let pen = estimator.map_or(Pen::STRONG, |estimator| estimator.pen);
        let pen = match self.variant {
            Variant::Only => pen,
            Variant::Tau(tau) => Pen { ink: Ink::Ramp(tau as f32), ..pen },
            Variant::Rule { pen, .. } => pen,
        };
        self.level.as_ref().map_or(pen, |level| level.colouring(pen))
    }
}

impl fmt::Display for SeriesId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.estimator)?;
        if let Some(level) = &self.level {
            write!(out, "[{}]", level.name)?;
        }
        match &self.variant {
            Variant::Only => Ok(()),
            Variant::Tau(tau) => write!(out, "@{tau}"),
            Variant::Rule { word, .. } => write!(out, "@{word}"),
        }
    }
}

//! Which fit a number or a curve belongs to. Results write it as `gibbs`, `gibbs@0.25` or `tsvd@best`.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::figure::{Dash, Ink, Pen};
use crate::msg;
use crate::setting::{Estimator, Lab};
use crate::text::Message;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeriesId {
    pub estimator: String,
    pub variant: Variant,
}

/// What tells apart several fits of one estimator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Variant {
    Only,
    Tau(f64),
    /// Tuned by the rule with this word.
    Rule(String),
}

impl SeriesId {
    pub fn new(estimator: &Estimator, variant: Variant) -> Self {
        Self { estimator: estimator.id.to_owned(), variant }
    }

    pub fn of(estimator: &Estimator) -> Self {
        Self::new(estimator, Variant::Only)
    }

    pub fn name(&self) -> Message {
        let name = msg!(format!("estimator.{}", self.estimator));
        match &self.variant {
            Variant::Only => name,
            Variant::Tau(tau) => msg!("series.at-tau", name, *tau),
            Variant::Rule(word) => msg!("series.variant", name, msg!(format!("word.{word}"))),
        }
    }

    /// The estimator's own, changed as the variant needs.
    pub fn pen(&self, lab: &Lab) -> Pen {
        let estimator = lab.estimators.iter().find(|estimator| estimator.id == self.estimator);
        let pen = estimator.map_or(Pen::STRONG, |estimator| estimator.pen);
        match self.variant {
            Variant::Only => pen,
            Variant::Tau(tau) => Pen { ink: Ink::Ramp(tau as f32), ..pen },
            Variant::Rule(_) => pen.dash(Dash::Dotted),
        }
    }
}

impl fmt::Display for SeriesId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.variant {
            Variant::Only => out.write_str(&self.estimator),
            Variant::Tau(tau) => write!(out, "{}@{tau}", self.estimator),
            Variant::Rule(word) => write!(out, "{}@{word}", self.estimator),
        }
    }
}

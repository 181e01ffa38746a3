//! Transforms of a frame's variable, in the order of its rows.

use super::Frame;
use super::keys::TRANSFORM;
use crate::stats::sample::MeanAndSd;
use crate::text::{Notation, Outcome};
use crate::{msg, note, words};

words! {
    pub enum Transform {
        None = "none",
        Log = "log",
        Differences = "diff",
        LogReturns = "log-returns",
        Standardise = "standardise",
    }
}

impl Transform {
    /// Whether the result depends on the order of the rows.
    pub fn follows_time(self) -> bool {
        matches!(self, Self::Differences | Self::LogReturns)
    }

    pub fn apply(self, frame: &mut Frame) -> Outcome<()> {
        if self.follows_time() && frame.weight.is_some() {
            return Err(note!("bad-setting.weighted-differences")
                .beside(&TRANSFORM)
                .offer(msg!("fix.no-transform"), [TRANSFORM.reset()]));
        }
        if self != Self::None {
            frame.variable.notation = Notation::Plain;
        }
        match self {
            Self::None => {}
            Self::Log => take_logarithms(&mut frame.variable.values)?,
            Self::Differences => take_differences(frame),
            Self::LogReturns => {
                take_logarithms(&mut frame.variable.values)?;
                take_differences(frame);
            }
            Self::Standardise => standardise(frame),
        }
        Ok(())
    }
}

fn take_logarithms(values: &mut [f64]) -> Outcome<()> {
    for value in values {
        if *value <= 0.0 {
            let error = note!("bad-setting.log", *value).beside(&TRANSFORM);
            return Err(error.offer(msg!("fix.no-transform"), [TRANSFORM.reset()]));
        }
        *value = value.ln();
    }
    Ok(())
}

/// The first row has no difference, and goes.
fn take_differences(frame: &mut Frame) {
    let values = &mut frame.variable.values;
    for row in (1..values.len()).rev() {
        values[row] -= values[row - 1];
    }
    if frame.rows() > 0 {
        frame.remove(0);
    }
}

/// Constant data stay as they are, for the lab to refuse in its own words.
fn standardise(frame: &mut Frame) {
    let MeanAndSd { mean, sd } = MeanAndSd::weighted(&frame.variable.values, &frame.weights());
    if sd > 0.0 {
        for value in &mut frame.variable.values {
            *value = (*value - mean) / sd;
        }
    }
}

//! Transforms of a column, in the order of its rows.

use crate::stats::sample::{mean, sd};
use crate::text::Outcome;
use crate::{msg, note};

pub const NAMES: &[&str] = &["none", "log", "diff", "log-returns", "standardise"];

/// Differences and returns come out one shorter: they have no value for the first row.
pub fn apply(name: &str, values: Vec<f64>) -> Outcome<Vec<f64>> {
    let differences = |values: Vec<f64>| values.windows(2).map(|pair| pair[1] - pair[0]).collect();
    Ok(match name {
        "log" => logarithms(values)?,
        "diff" => differences(values),
        "log-returns" => differences(logarithms(values)?),
        "standardise" => {
            let centre = mean(&values);
            let scale = sd(&values);
            // Constant data stay as they are, for the lab to refuse in its own words.
            if scale > 0.0 { values.iter().map(|value| (value - centre) / scale).collect() } else { values }
        }
        _ => values,
    })
}

fn logarithms(values: Vec<f64>) -> Outcome<Vec<f64>> {
    match values.iter().find(|&&value| value <= 0.0) {
        Some(&value) => Err(note!("bad-setting.log", value)
            .beside("transform")
            .offer(msg!("fix.no-transform"), &[("transform", "none")])),
        None => Ok(values.into_iter().map(f64::ln).collect()),
    }
}

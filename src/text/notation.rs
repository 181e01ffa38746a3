//! Dates and times, which are numbers to the labs: days since 1970 began, and seconds.

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};

use super::show_number;
use crate::Arg;

pub const SECONDS_A_DAY: f64 = 86_400.0;

/// How the numbers of a column are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Notation {
    #[default]
    Plain,
    Date,
    Time,
}

fn clock(seconds: f64) -> String {
    let milliseconds = (1000.0 * seconds.abs()).round() as u64;
    let (sign, whole) = (if seconds < 0.0 { "-" } else { "" }, milliseconds / 1000);
    let fraction = format!(".{:03}", milliseconds % 1000);
    format!("{sign}{}:{:02}:{:02}{}", whole / 3600, whole / 60 % 60, whole % 60, fraction.trim_end_matches(['0', '.']))
}

impl Notation {
    /// A value as a sentence gives it, to about `step`.
    pub fn rounded(self, value: f64, step: f64) -> Arg {
        match self {
            Self::Plain => Arg::Rounded(value, step),
            _ => self.show(if step >= 1.0 { value.round() } else { value }).into(),
        }
    }

    /// Writes a value as 2024-03-20, with any time of day after it, or as 1:24:28.
    pub fn show(self, value: f64) -> String {
        let days = (value * SECONDS_A_DAY).round() / SECONDS_A_DAY;
        match (self, NaiveDate::from_epoch_days(days.floor() as i32)) {
            (Self::Time, _) => clock(value),
            (Self::Date, Some(date)) => {
                let time = (days.fract() != 0.0).then(|| format!(" {}", clock((days - days.floor()) * SECONDS_A_DAY)));
                format!("{}-{:02}-{:02}{}", date.year(), date.month(), date.day(), time.unwrap_or_default())
            }
            _ => show_number(value, 4),
        }
    }
}

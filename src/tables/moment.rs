//! Cells that hold a date, a time of day or a duration.

use chrono::{Month, NaiveDate};
use text::{Notation, SECONDS_A_DAY};

/// Which of the day and the month comes first in 3/4/2025.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// The unit of the first part of 12:30.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeUnit {
    Hours,
    Minutes,
}

fn digits(text: &str, lengths: std::ops::RangeInclusive<usize>) -> Option<u32> {
    if lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit()) {
        text.parse().ok()
    } else {
        None
    }
}

/// 25:03 and 4:07.5 can only be minutes, and 4:07 PM only hours.
fn seconds(text: &str, unit: TimeUnit) -> Option<f64> {
    let of_half = |(half, hours)| Some((text.strip_suffix(half)?.trim_end(), hours));
    let half_day = [("AM", 0), ("am", 0), ("PM", 12), ("pm", 12)].into_iter().find_map(of_half);
    let text = half_day.map_or(text, |(time, _)| time);
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let mut parts = whole.split(':');
    let sixtieths = |part: &str| digits(part, 2..=2).filter(|&part| part < 60);
    let (first, second) = (digits(parts.next()?, 1..=4)?, sixtieths(parts.next()?)?);
    let (hours, minutes, seconds) = match parts.next() {
        Some(_) if parts.next().is_some() => return None,
        Some(third) => (first, second, sixtieths(third)?),
        None if half_day.is_some() || (unit == TimeUnit::Hours && first <= 24 && fraction.is_empty()) => {
            (first, second, 0)
        }
        None if unit == TimeUnit::Minutes => (0, first, second),
        None => return None,
    };
    let hours = half_day.map_or(hours, |(_, added)| hours % 12 + added);
    let fraction =
        if fraction.is_empty() { 0.0 } else { f64::from(digits(fraction, 1..=9)?) / 10f64.powi(fraction.len() as i32) };
    Some(f64::from(3600 * hours + 60 * minutes + seconds) + fraction)
}

/// Two digits stand for a year from 1969 to 2068, as in POSIX and R.
fn year(text: &str) -> Option<i32> {
    let of_two_digits = |year: u32| year + if year < 69 { 2000 } else { 1900 };
    Some(digits(text, 4..=4).or_else(|| digits(text, 2..=2).map(of_two_digits))? as i32)
}

/// A year that leads has four digits. With points between the parts, the day always leads.
fn days(text: &str, order: DateOrder) -> Option<f64> {
    if text.as_bytes().get(3).is_some_and(u8::is_ascii_alphabetic) {
        let (day, rest) = text.split_once([' ', '-'])?;
        let (month, last) = rest.split_once([' ', '-'])?;
        let month = month.parse::<Month>().ok()?.number_from_month();
        return Some(NaiveDate::from_ymd_opt(year(last)?, month, digits(day, 1..=2)?)?.to_epoch_days().into());
    }
    let (date, time) = text.split_once([' ', 'T']).unwrap_or((text, ""));
    let sign = date.chars().find(|sign| ['-', '/', '.'].contains(sign))?;
    let (first, rest) = date.split_once(sign)?;
    let (own_year, month, day) = match rest.split_once(sign)? {
        (second, third) if first.len() == 4 => (first, second, third),
        // 1.2.10 is more often a version, and 12-10-15 could begin or end with its year.
        (_, third) if third.len() == 2 && (sign == '-' || (sign == '.' && date.len() < 8)) => return None,
        (second, third) if order == DateOrder::DayFirst || sign == '.' => (third, second, first),
        (second, third) => (third, first, second),
    };
    let date = NaiveDate::from_ymd_opt(year(own_year)?, digits(month, 1..=2)?, digits(day, 1..=2)?)?;
    let seconds = if time.is_empty() { 0.0 } else { seconds(time.trim_end_matches('Z'), TimeUnit::Hours)? };
    Some(f64::from(date.to_epoch_days()) + seconds / SECONDS_A_DAY)
}

/// The two ways to read a cell in each notation.
pub type Reading = fn(&str) -> Option<f64>;
pub const AS_DATE: [Reading; 2] = [|text| days(text, DateOrder::DayFirst), |text| days(text, DateOrder::MonthFirst)];
pub const AS_TIME: [Reading; 2] = [|text| seconds(text, TimeUnit::Hours), |text| seconds(text, TimeUnit::Minutes)];

pub fn notation_of(cell: &str) -> Notation {
    let reads = |readings: [Reading; 2]| readings.iter().any(|read| read(cell).is_some());
    match cell.as_bytes() {
        [b'0'..=b'9', _, _, _, ..] if reads(AS_DATE) => Notation::Date,
        [b'0'..=b'9', _, _, _, ..] if reads(AS_TIME) => Notation::Time,
        _ => Notation::Plain,
    }
}

/// A date or a time that is typed into a box, where it can be read only one way.
pub fn typed(text: &str) -> Option<f64> {
    [AS_DATE, AS_TIME].into_iter().find_map(|[one, other]| match (one(text), other(text)) {
        (Some(one), Some(other)) if one != other => None,
        (one, other) => one.or(other),
    })
}

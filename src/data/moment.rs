//! Cells that hold a date, a time of day or a duration. What one cell leaves open, the rest of its column may settle.

use chrono::{Datelike, NaiveDate};

use super::keys::{DATES, TIMES};
use super::{Answers, Table};
use crate::text::{Notation, Note, Outcome, SECONDS_A_DAY};
use crate::{msg, note, words};

words! {
    /// Of 3/4/2025.
    pub enum DateOrder {
        DayFirst = "day-first",
        MonthFirst = "month-first",
    }
}

words! {
    /// Of the first part of 12:30.
    pub enum TimeUnit {
        Hours = "hours",
        Minutes = "minutes",
    }
}

fn digits(text: &str, lengths: std::ops::RangeInclusive<usize>) -> Option<u32> {
    (lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())).then(|| text.parse().ok())?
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
        Some(third) => (first, second, sixtieths(third).filter(|_| parts.next().is_none())?),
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

/// The year has four digits. With points between the parts, the day always leads.
fn days(text: &str, order: DateOrder) -> Option<f64> {
    if text.as_bytes().get(3).is_some_and(u8::is_ascii_alphabetic) {
        let named = ["%d %B %Y", "%d-%B-%Y"].iter().find_map(|form| NaiveDate::parse_from_str(text, form).ok());
        return named.filter(|date| date.year() >= 1000).map(|date| date.to_epoch_days().into());
    }
    let (date, time) = text.split_once([' ', 'T']).unwrap_or((text, ""));
    let sign = date.chars().find(|sign| ['-', '/', '.'].contains(sign))?;
    let (first, rest) = date.split_once(sign)?;
    let (year, month, day) = match rest.split_once(sign)? {
        (second, third) if first.len() == 4 => (first, second, third),
        (second, third) if order == DateOrder::DayFirst || sign == '.' => (third, second, first),
        (second, third) => (third, first, second),
    };
    let date = NaiveDate::from_ymd_opt(digits(year, 4..=4)? as i32, digits(month, 1..=2)?, digits(day, 1..=2)?)?;
    let seconds = if time.is_empty() { 0.0 } else { seconds(time.trim_end_matches('Z'), TimeUnit::Hours)? };
    Some(f64::from(date.to_epoch_days()) + seconds / SECONDS_A_DAY)
}

/// The two ways to read a cell in each notation.
type Reading = fn(&str) -> Option<f64>;
const AS_DATE: [Reading; 2] = [|text| days(text, DateOrder::DayFirst), |text| days(text, DateOrder::MonthFirst)];
const AS_TIME: [Reading; 2] = [|text| seconds(text, TimeUnit::Hours), |text| seconds(text, TimeUnit::Minutes)];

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

impl Table {
    /// That of most of the column's first cells.
    pub(super) fn notation(&self, column: usize) -> Notation {
        let notations = self.cells(column).filter(|text| super::cell::is_number(text)).take(50).map(notation_of);
        let is_usual =
            |&own: &Notation| 2 * notations.clone().filter(|&other| other == own).count() > notations.clone().count();
        [Notation::Date, Notation::Time].into_iter().find(is_usual).unwrap_or_default()
    }

    /// The reading that fits more of the column's cells. `None` for plain numbers.
    pub(super) fn moment_reader(&self, column: usize, answers: &Answers) -> Outcome<Option<Reading>> {
        let notation = self.notation(column);
        let ([one, other], stated) = match notation {
            Notation::Plain => return Ok(None),
            Notation::Date => (AS_DATE, answers.dates.map(|order| order == DateOrder::DayFirst)),
            Notation::Time => (AS_TIME, answers.times.map(|unit| unit == TimeUnit::Hours)),
        };
        // Beside 1:02:11, 58:40 is in minutes, and so is 19:05.
        let has_seconds = notation == Notation::Time && self.cells(column).any(|text| text.matches(':').count() > 1);
        let lead: i64 =
            self.cells(column).map(|text| i64::from(one(text).is_some()) - i64::from(other(text).is_some())).sum();
        let is_first = match self.cells(column).find(|text| one(text) != other(text)) {
            _ if has_seconds && stated.is_none() => false,
            _ if lead != 0 => lead > 0,
            Some(text) => stated.ok_or_else(|| self.ask_of_moment(column, notation, text, [one, other]))?,
            None => true,
        };
        Ok(Some(if is_first { one } else { other }))
    }

    fn ask_of_moment(&self, column: usize, notation: Notation, text: &str, readings: [Reading; 2]) -> Note {
        let (setting, answers) = match notation {
            Notation::Date => {
                (&DATES.setting, [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| DATES.to(Some(order))))
            }
            _ => (&TIMES.setting, [TimeUnit::Hours, TimeUnit::Minutes].map(|unit| TIMES.to(Some(unit)))),
        };
        let question = note!("ambiguous-format.moment", self.names[column].as_str(), text).beside(setting);
        let offer = |question: Note, (read, answer): (Reading, _)| {
            question
                .offer(msg!("fix.read-as", read(text).map(|value| notation.show(value)).unwrap_or_default()), [answer])
        };
        readings.into_iter().zip(answers).fold(question, offer)
    }
}

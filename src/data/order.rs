//! Whether a table's rows run backwards in time, as brokers list prices. Differences would then change sign.

use super::keys::{ORDER, SOURCE};
use super::{Answers, Frame, Table};
use crate::text::Outcome;
use crate::{msg, note, words};

words! {
    pub enum Order {
        AsListed = "listed",
        Reversed = "reversed",
    }
}

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A date's parts, the year first. 3/4/2025 needs to be told whether the day leads.
fn date(cell: &str, day_leads: bool) -> Option<Vec<usize>> {
    let digits = cell.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty());
    let mut parts: Vec<usize> = digits.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let is_year = |part: usize| (1800..2200).contains(&part);
    let is_compact = parts.len() == 1 && is_year(parts[0] / 10_000) && parts[0] / 100 % 100 <= 12;
    if is_compact {
        return Some(parts);
    }
    let year = parts.remove(parts.iter().take(3).position(|&part| is_year(part))?);
    let lowered = cell.to_lowercase();
    match MONTHS.iter().position(|month| lowered.contains(month)) {
        Some(month) => parts.insert(0, month),
        None if day_leads && parts.len() > 1 && !cell.starts_with(&year.to_string()) => parts.swap(0, 1),
        None => {}
    }
    Some([vec![year], parts].concat())
}

impl Table {
    fn runs_backwards(&self, column: usize) -> bool {
        [false, true].into_iter().any(|day_leads| {
            let dates: Option<Vec<_>> = self.cells(column).take(200).map(|cell| date(cell, day_leads)).collect();
            dates.is_some_and(|dates| dates.is_sorted_by(|a, b| a >= b) && dates.first() != dates.last())
        })
    }

    /// `frame` with its earliest row first. `variable` is the column that it measures.
    pub fn in_order_of_time(&self, frame: Frame, variable: usize, answers: &Answers) -> Outcome<Frame> {
        match answers.order {
            Some(Order::AsListed) => Ok(frame),
            Some(Order::Reversed) => Ok(frame.select(&(0..frame.rows()).rev().collect::<Vec<_>>())),
            None => match (0..self.names.len()).find(|&column| column != variable && self.runs_backwards(column)) {
                None => Ok(frame),
                Some(column) => Err(note!("ambiguous-format.order", self.names[column].as_str())
                    .beside(&SOURCE)
                    .offer(msg!("fix.reversed"), [ORDER.to(Some(Order::Reversed))])
                    .offer(msg!("fix.as-listed"), [ORDER.to(Some(Order::AsListed))])),
            },
        }
    }
}

//! How a column's dates or times are read. What one cell leaves open, the rest of its column may settle.

use tables::cell::is_number;
use tables::moment::{AS_DATE, AS_TIME, DateOrder, Reading, TimeUnit, notation_of};

use super::keys::{DATES, TIMES};
use super::{Answers, Table};
use crate::text::{Notation, Note, Outcome};
use crate::{msg, note};

impl Table {
    /// The notation of most of the column's first cells.
    pub(super) fn notation(&self, column: usize) -> Notation {
        let notations = self.cells(column).filter(|text| is_number(text)).take(50).map(notation_of);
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

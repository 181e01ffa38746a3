//! A column's decimal mark, which is decided for all its cells at once.

use tables::cell::{self, DecimalMark, Number};

use super::keys::{DECIMAL, WITH_BOTH_MARKS, WITH_COMMA, WITH_DOT};
use super::{Answers, Separator, Table, lines, missing};
use crate::setting::Key;
use crate::stats::numeric::set_of;
use crate::text::{Note, Outcome};
use crate::{msg, note};

/// With these currencies, the comma of £15,000 marks thousands. A bare $ is also written with decimal commas.
const WRITTEN_WITH_DOTS: &[&str] = &["£", "US$", "HK$", "A$", "¥", "￥", "元", "円", "₹", "₩"];

/// What a column's cells say about its decimal mark.
#[derive(Default)]
struct Evidence<'a> {
    only_dot: usize,
    only_comma: usize,
    has_comma: bool,
    /// A whole number in the hundreds, which among 1.234 and 2.500 suggests that those are thousands.
    has_hundreds: bool,
    /// A cell that reads either way, with different values.
    either: Option<Ambiguous<'a>>,
}

#[derive(Clone, Copy)]
struct Ambiguous<'a> {
    text: &'a str,
    with_dot: f64,
    with_comma: f64,
}

impl<'a> Evidence<'a> {
    fn of(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut evidence = Self::default();
        for text in cells {
            match (cell::parse(text, DecimalMark::Dot), cell::parse(text, DecimalMark::Comma)) {
                (None, None) => continue,
                (Some(_), None) => evidence.only_dot += 1,
                (None, Some(_)) => evidence.only_comma += 1,
                (Some(dot), Some(comma)) if dot == comma => {
                    evidence.has_hundreds |= (100.0..1000.0).contains(&dot.value.abs())
                }
                (Some(dot), Some(_)) if text.contains(',') && WRITTEN_WITH_DOTS.contains(&dot.unit) => {
                    evidence.only_dot += 1
                }
                (Some(dot), Some(comma)) => {
                    evidence.either.get_or_insert(Ambiguous { text, with_dot: dot.value, with_comma: comma.value });
                }
            }
            evidence.has_comma |= text.contains(',');
        }
        evidence
    }

    fn verdict(&self) -> Option<DecimalMark> {
        match self.only_dot.cmp(&self.only_comma) {
            std::cmp::Ordering::Greater => Some(DecimalMark::Dot),
            // Without a comma, only 1.234.567 speaks for it, and among 1.234 and 5.678 that may be a slip.
            std::cmp::Ordering::Less if self.has_comma || self.either.is_none() => Some(DecimalMark::Comma),
            _ => None,
        }
    }
}

fn list_of(mark: DecimalMark) -> &'static Key<String> {
    match mark {
        DecimalMark::Dot => &WITH_DOT,
        DecimalMark::Comma => &WITH_COMMA,
    }
}

impl Table {
    /// How to read a cell of this column.
    pub(super) fn parser(&self, column: usize, answers: &Answers) -> Outcome<impl Fn(&str) -> Option<Number> + use<>> {
        let takes_both = answers.has(&WITH_BOTH_MARKS, &self.names[column]);
        let moment = self.moment_reader(column, answers)?;
        let mark = if takes_both || moment.is_some() { None } else { Some(self.decimal_mark(column, answers)?) };
        Ok(move |text: &str| match (moment, mark) {
            (Some(read), _) => read(text).map(|value| Number { value, unit: "" }),
            (_, Some(mark)) => cell::parse(text, mark),
            _ => cell::parse(&text.replace(',', "."), DecimalMark::Dot),
        })
    }

    pub(super) fn decimal_mark(&self, column: usize, answers: &Answers) -> Outcome<DecimalMark> {
        let name = self.names[column].as_str();
        let answered =
            [DecimalMark::Comma, DecimalMark::Dot].into_iter().find(|&mark| answers.has(list_of(mark), name));
        if let Some(mark) = answered.or(self.decimal) {
            return Ok(mark);
        }
        // The usual column settles it in its first cells, and then need not be read twice over.
        if !self.cells(column).any(|text| text.contains(',')) && Evidence::of(self.cells(column).take(100)).only_dot > 0
        {
            return Ok(DecimalMark::Dot);
        }
        let evidence = Evidence::of(self.cells(column));
        let (None, Some(Ambiguous { text, with_dot, with_comma })) = (evidence.verdict(), evidence.either) else {
            let mark = evidence.verdict().unwrap_or(DecimalMark::Dot);
            return self
                .stray_mark(column, mark, answers)
                .or_else(|| self.ticked_options(column, answers))
                .map_or(Ok(mark), Err);
        };
        let others = self.numeric.iter().filter_map(|&other| Evidence::of(self.cells(other).take(500)).verdict());
        let others: Vec<DecimalMark> = others.collect();
        let unanimous = others.first().copied().filter(|first| others.iter().all(|other| other == first));
        let answer =
            |mark| if self.names.len() == 1 { DECIMAL.to(Some(mark)) } else { answers.adding(list_of(mark), &[name]) };
        match (evidence.has_comma, unanimous) {
            (true, Some(mark)) if evidence.only_dot == 0 => Ok(mark),
            (false, None | Some(DecimalMark::Dot))
                if evidence.only_comma == 0 && (unanimous.is_some() || !evidence.has_hundreds) =>
            {
                Ok(DecimalMark::Dot)
            }
            _ => Err(note!("ambiguous-format.decimal", name, text)
                .beside(&DECIMAL)
                .offer(msg!("fix.read-as", with_comma.to_string()), [answer(DecimalMark::Comma)])
                .offer(msg!("fix.read-as", with_dot.to_string()), [answer(DecimalMark::Dot)])),
        }
    }

    /// The question about 1,2 and 2,4 among 1 and 3. Options are listed in order, as half of all decimals are by chance.
    fn ticked_options(&self, column: usize, answers: &Answers) -> Option<Note> {
        let cells = || self.cells(column).filter(|text| !cell::is_missing(text));
        let is_list = |text: &str| {
            let is_option = |part: &str| matches!(part.as_bytes(), [b'1'..=b'9']);
            text.split(',').all(is_option) && text.split(',').is_sorted_by(|a, b| a < b)
        };
        if !cells().all(is_list) {
            return None;
        }
        let lists = set_of(cells().filter(|text| text.contains(',')));
        let has_single = cells().any(|text| !text.contains(','));
        // Marks such as 1,3 and half steps such as 2,5 rise too, but only where commas are decimal marks.
        let has_points = |&other: &usize| Evidence::of(self.cells(other).take(500)).verdict() == Some(DecimalMark::Dot);
        let is_odd = self.separator == Separator::Comma || self.numeric.iter().any(has_points);
        let name = self.names[column].as_str();
        if lists.len() < 3 || !has_single || !is_odd {
            return None;
        }
        let example = *lists.first()?;
        let question = note!("ambiguous-format.options", name, example).beside(&DECIMAL);
        Some(question.offer(msg!("fix.read-as", example.replace(',', ".")), [answers.adding(&WITH_COMMA, &[name])]))
    }

    /// The question about 1,234 among 2.99 and 3.77, where the comma is as likely a slip as a mark of thousands.
    fn stray_mark(&self, column: usize, mark: DecimalMark, answers: &Answers) -> Option<Note> {
        let (other, sign) = if mark == DecimalMark::Dot { (DecimalMark::Comma, ',') } else { (DecimalMark::Dot, '.') };
        let readings = |text: &str| cell::parse(text, mark).zip(cell::parse(text, other));
        let is_stray = |text: &str| text.contains(sign) && readings(text).is_some_and(|(own, other)| own != other);
        let text = self.cells(column).find(|text| is_stray(text))?;
        let rest = self.cells(column).filter(|text| !is_stray(text)).filter_map(|text| cell::parse(text, mark));
        let codes = answers.codes_of(&self.names[column]);
        let rest =
            rest.filter(|number| !missing::is_usual_code(number.value) && !codes.include("", Some(number.value)));
        if rest.map(|number| number.value.abs()).reduce(f64::max)? >= 100.0 {
            return None;
        }
        let name = self.names[column].as_str();
        let (grouped, decimal) = readings(text)?;
        let lines = self.lines_where(|row| is_stray(self.cell(row, column)));
        let question = note!("ambiguous-format.stray-mark", name, text, lines::listed(&lines))
            .beside(&DECIMAL)
            .offer(msg!("fix.read-as", decimal.value.to_string()), [answers.adding(&WITH_BOTH_MARKS, &[name])])
            .offer(msg!("fix.read-as", grouped.value.to_string()), [answers.adding(list_of(mark), &[name])]);
        Some(question)
    }
}

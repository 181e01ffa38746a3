//! Reading a table's chosen columns as numbers. The decimal mark is decided for a whole column at once.

use super::cell::{self, DecimalMark, Number};
use super::grid::Separator;
use super::keys::{DECIMAL, SKIP_BAD, SOURCE};
use super::table::{Table, quote};
use super::{Answers, Column, Frame, Selection};
use crate::text::{Note, Outcome};
use crate::{msg, note};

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

impl Table {
    fn cells(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.body.clone().map(move |row| self.grid.cell(row, column))
    }

    fn decimal_mark(&self, column: usize, answers: &Answers) -> Outcome<DecimalMark> {
        let name = self.names[column].as_str();
        if let Some(mark) = answers.decimal_mark(name).or(self.decimal) {
            return Ok(mark);
        }
        // The usual column settles it in its first cells, and then need not be read twice over.
        if !self.cells(column).any(|text| text.contains(',')) && Evidence::of(self.cells(column).take(100)).only_dot > 0
        {
            return Ok(DecimalMark::Dot);
        }
        let evidence = Evidence::of(self.cells(column));
        let (None, Some(Ambiguous { text, with_dot, with_comma })) = (evidence.verdict(), evidence.either) else {
            return Ok(evidence.verdict().unwrap_or(DecimalMark::Dot));
        };
        let others = self.numeric.iter().filter_map(|&other| Evidence::of(self.cells(other).take(500)).verdict());
        let others: Vec<DecimalMark> = others.collect();
        let unanimous = others.first().copied().filter(|first| others.iter().all(|other| other == first));
        let answer = |mark| if self.names.len() == 1 { DECIMAL.to(Some(mark)) } else { answers.with_mark(name, mark) };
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

    /// A row whose cells cannot be matched with the columns.
    fn is_misaligned(&self, row: usize) -> bool {
        match self.separator {
            Separator::Spaces => self.grid.width(row) != self.names.len(),
            _ => self.grid.width(row) > self.names.len() && self.grid.filled_width(row) > self.names.len(),
        }
    }

    /// One column, with NaN where it has no number.
    fn read_column(&self, column: usize, answers: &Answers) -> Outcome<ReadColumn> {
        let mark = self.decimal_mark(column, answers)?;
        let name = self.names[column].as_str();
        let numbers: Vec<Option<Number>> = self.cells(column).map(|text| cell::parse(text, mark)).collect();
        let unit = usual_unit(&numbers);
        let mut faults = Faults::default();
        for (row, (number, text)) in numbers.iter().zip(self.cells(column)).enumerate() {
            let line = self.grid.line(self.body.start + row);
            let shown = || text.chars().take(40).collect::<String>();
            match number {
                Some(number) if clashes(*number, unit) => {
                    faults.add(row, || note!("bad-cell.unit", line, name, shown()))
                }
                None if !cell::is_missing(text) => faults.add(row, || note!("bad-cell", line, name, shown())),
                _ => {}
            }
        }
        let values = numbers.iter().map(|number| number.map_or(f64::NAN, |number| number.value)).collect();
        Ok(ReadColumn { column: Column::new(name, values), is_percent: unit == "%", faults })
    }

    fn misaligned_rows(&self) -> Faults {
        let mut faults = Faults::default();
        for (index, row) in self.body.clone().enumerate().filter(|&(_, row)| self.is_misaligned(row)) {
            let width = self.grid.filled_width(row);
            faults.add(index, || {
                note!("bad-cell.row", self.grid.line(row), quote(&self.grid, row), width, self.names.len())
            });
        }
        faults
    }

    /// The selected columns in the rows where all are known, with notices of what was left out.
    pub fn frame(&self, selection: &Selection, answers: &Answers) -> Outcome<(Frame, Vec<Note>)> {
        let terms = selection.terms.iter().map(|&column| self.read_column(column, answers));
        let terms = terms.collect::<Outcome<Vec<_>>>()?;
        let variable = self.read_column(selection.variable, answers)?;
        let misaligned = self.misaligned_rows();

        // A misaligned row has no column of its own, and counts against the variable.
        let mut faults = vec![(variable.column.name.as_str(), &misaligned)];
        faults.extend(terms.iter().chain([&variable]).map(|read| (read.column.name.as_str(), &read.faults)));
        let mut is_bad = vec![false; self.rows()];
        for &row in faults.iter().flat_map(|(_, faults)| &faults.rows) {
            is_bad[row] = true;
        }
        let bad_rows = is_bad.iter().filter(|&&is_bad| is_bad).count();
        faults.retain(|(name, faults)| faults.first.is_some() && !answers.skips_bad_cells(name));
        if let Some(error) = faults.first().and_then(|(_, faults)| faults.first.clone()) {
            let names: Vec<&str> = faults.iter().map(|(name, _)| *name).collect();
            let answer = if self.names.len() == 1 { SKIP_BAD.to(true) } else { answers.with_skipped(&names) };
            return Err(error.beside(&SOURCE).offer(msg!("fix.skip-bad", bad_rows), [answer]));
        }

        let in_percent = terms.iter().chain([&variable]).filter(|read| read.is_percent);
        let mut notices: Vec<Note> = in_percent.map(|read| note!("percent", read.column.name.as_str())).collect();
        let whole = Frame {
            variable: variable.column,
            terms: terms.into_iter().map(|read| read.column).collect(),
            source_rows: (0..self.rows() as u32).map(Some).collect(),
        };
        let is_known = |row: usize| whole.columns().all(|column| !column.values[row].is_nan());
        let kept: Vec<usize> = (0..self.rows()).filter(|&row| !is_bad[row] && is_known(row)).collect();
        let missing = self.rows() - bad_rows - kept.len();
        if bad_rows > 0 {
            notices.push(note!("skipped-rows", bad_rows));
        }
        if missing > 0 {
            notices.push(note!("missing-values", missing));
        }
        Ok((whole.select(&kept), notices))
    }
}

struct ReadColumn {
    column: Column,
    is_percent: bool,
    faults: Faults,
}

/// Rows that cannot be used, and what is wrong with the first.
#[derive(Default)]
struct Faults {
    rows: Vec<usize>,
    first: Option<Note>,
}

impl Faults {
    fn add(&mut self, row: usize, describe: impl FnOnce() -> Note) {
        self.rows.push(row);
        self.first.get_or_insert_with(describe);
    }
}

/// The sign that most cells carry. Accountants put a currency on the first row only, so then a bare cell has no say.
fn usual_unit(numbers: &[Option<Number>]) -> &'static str {
    let units = || numbers.iter().flatten().map(|number| number.unit);
    let Some(first) = units().find(|unit| !unit.is_empty()) else { return "" };
    let is_share = matches!(first, "%" | "‰");
    if is_share && 2 * units().filter(|&unit| unit == first).count() < units().count() { "" } else { first }
}

/// 12% among 0.3 and 0.25, or €5 among dollars.
fn clashes(number: Number, usual: &str) -> bool {
    let may_be_bare = number.value == 0.0 || !matches!(usual, "%" | "‰");
    number.unit != usual && !(number.unit.is_empty() && may_be_bare)
}

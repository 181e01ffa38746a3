//! Reading a table's chosen columns as numbers.

use super::cell::{self, Number};
use super::grid::Separator;
use super::keys::{CODES_ARE_DATA, CODES_ARE_MISSING, MISSING, SKIP_BAD, SKIP_BAD_IN, SOURCE};
use super::table::{Table, quote};
use super::{Answers, Column, Frame, Selection, lines, missing};
use crate::text::{Note, Outcome, write_number};
use crate::{msg, note};

impl Table {
    /// A row whose cells cannot be matched with the columns.
    fn is_misaligned(&self, row: usize) -> bool {
        match self.separator {
            Separator::Spaces => {
                let mut extra = self.grid.cells(row).skip(self.names.len());
                self.grid.width(row) < self.names.len() || !extra.all(is_remark)
            }
            _ => self.grid.width(row) > self.names.len() && self.grid.filled_width(row) > self.names.len(),
        }
    }

    /// One column, with NaN where it has no number.
    fn read_column(&self, column: usize, answers: &Answers) -> Outcome<ReadColumn> {
        let parse = self.parser(column, answers)?;
        let name = self.names[column].as_str();
        // Only Eurostat's colon for a missing value shows that a letter after a number is a flag, and not a unit.
        let has_flags = self.cells(column).any(|text| cell::unflagged(text) == ":");
        let texts = self.cells(column).map(|text| if has_flags { cell::unflagged(text) } else { text });
        let numbers: Vec<Option<Number>> = texts.clone().map(parse).collect();
        let unit = usual_unit(&numbers);
        let mut faults = Faults::default();
        let mut values = vec![f64::NAN; numbers.len()];
        for (row, (number, text)) in numbers.iter().zip(texts).enumerate() {
            let line = self.line(row);
            let shown = || text.chars().take(40).collect::<String>();
            match number {
                _ if answers.codes.include(text, number.map(|number| number.value)) => {}
                Some(number) if clashes(*number, unit) => {
                    faults.add(row, || note!("bad-cell.unit", line, name, shown()))
                }
                Some(number) => values[row] = number.value,
                None if cell::is_missing(text) => {}
                None if text == cell::UNCALCULATED => faults.add(row, || note!("bad-cell.formula", line, name)),
                None => faults.add(row, || note!("bad-cell", line, name, shown())),
            }
        }
        self.clear_codes(name, &mut values, answers)?;
        Ok(ReadColumn { column: Column::new(name, values), is_percent: unit == "%", faults })
    }

    /// Asks about values that look like undeclared codes, or acts on the answer.
    fn clear_codes(&self, name: &str, values: &mut [f64], answers: &Answers) -> Outcome<()> {
        if answers.codes.are_denied || answers.has(&CODES_ARE_DATA, name) {
            return Ok(());
        }
        let codes = missing::suspects(values);
        if codes.is_empty() || answers.has(&CODES_ARE_MISSING, name) {
            values.iter_mut().filter(|value| codes.contains(value)).for_each(|value| *value = f64::NAN);
            return Ok(());
        }
        let lines = self.lines_where(|row| codes.contains(&values[row]));
        let written: Vec<String> = codes.into_iter().map(write_number).collect();
        Err(note!("ambiguous-format.code", name, written.join(", "), lines::listed(&lines))
            .beside(&MISSING)
            .offer(msg!("fix.code-is-missing", lines.len()), [answers.adding(&CODES_ARE_MISSING, &[name])])
            .offer(msg!("fix.code-is-data"), [answers.adding(&CODES_ARE_DATA, &[name])]))
    }

    fn misaligned_rows(&self) -> Faults {
        let mut faults = Faults::default();
        for (index, row) in self.body.iter().copied().enumerate().filter(|&(_, row)| self.is_misaligned(row)) {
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
            let lines = self.lines_where(|row| is_bad[row]);
            let names: Vec<&str> = faults.iter().map(|(name, _)| *name).collect();
            let answer = if self.names.len() == 1 { SKIP_BAD.to(true) } else { answers.adding(&SKIP_BAD_IN, &names) };
            return Err(error.beside(&SOURCE).offer(msg!("fix.skip-bad", bad_rows, lines::listed(&lines)), [answer]));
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

/// As in Provisional or *. A word in small letters or a lone capital could be a unit, and change the value before it.
fn is_remark(cell: &str) -> bool {
    cell::is_word(cell) && !cell.starts_with(char::is_lowercase) && !matches!(cell.as_bytes(), [b'A'..=b'Z'])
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

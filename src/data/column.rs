//! Reading a table's chosen columns as numbers.

use tables::Separator;
use tables::cell::{self, Number};
use tables::yes_no;

use super::keys::{CODES_ARE_DATA, CODES_ARE_MISSING, SKIP_BAD, SKIP_BAD_IN, SOURCE, WHERE};
use super::table::{Table, quote};
use super::{Answers, Column, Filter, Frame, MOST_SLOPES, Selection, Weight, lines, missing};
use crate::text::{Notation, Note, Outcome, opening, write_number};
use crate::{msg, note};

impl Table {
    /// A row whose cells cannot be matched with the columns.
    pub(super) fn is_misaligned(&self, row: usize) -> bool {
        match self.separator {
            Separator::Spaces => {
                let mut extra = self.grid.cells(row).skip(self.names.len());
                self.grid.width(row) < self.names.len() || !extra.all(is_remark)
            }
            _ => self.grid.width(row) > self.names.len() && self.grid.filled_width(row) > self.names.len(),
        }
    }

    /// One column, with NaN where it has no number or the row is not `wanted`. The other rows still tell its format.
    pub(super) fn read_cells(&self, column: usize, wanted: &[bool], answers: &Answers) -> Outcome<ReadColumn> {
        let parse = self.parser(column, answers)?;
        let name = self.names[column].as_str();
        // Only Eurostat's colon for a missing value shows that a letter after a number is a flag, and not a unit.
        let has_flags = self.cells(column).any(|text| text.starts_with(':') && cell::unflagged(text) == ":");
        let texts = self.cells(column).map(|text| if has_flags { cell::unflagged(text) } else { text });
        let numbers: Vec<Option<Number>> = texts.clone().map(parse).collect();
        let unit = usual_unit(&numbers);
        let codes = answers.codes_of(name);
        let mut faults = Faults::default();
        let mut values = vec![f64::NAN; numbers.len()];
        for (row, (number, text)) in numbers.iter().zip(texts).enumerate().filter(|&(row, _)| wanted[row]) {
            let line = self.line(row);
            let shown = || opening(text);
            match number {
                _ if codes.include(text, number.map(|number| number.value)) => {}
                Some(number) if clashes(*number, unit) => {
                    faults.add(row, || note!("bad-cell.unit", line, name, shown()))
                }
                Some(number) => values[row] = number.value,
                None if cell::is_missing(text) => {}
                None if text == cell::UNCALCULATED => faults.add(row, || note!("bad-cell.formula", line, name)),
                None => faults.add(row, || note!("bad-cell", line, name, shown())),
            }
        }
        let column = Column { notation: self.notation(column), ..Column::new(name, values) };
        Ok(ReadColumn { column, is_percent: unit == "%", faults })
    }

    fn read_answers(&self, column: usize, wanted: &[bool], answers: &Answers) -> ReadColumn {
        let name = self.names[column].as_str();
        let mut faults = Faults::default();
        let mut values = vec![f64::NAN; self.rows()];
        let codes = answers.codes_of(name);
        for (row, text) in self.cells(column).enumerate().filter(|&(row, text)| wanted[row] && codes.allow_level(text))
        {
            match yes_no::value(text) {
                Some(value) => values[row] = value,
                None => faults.add(row, || note!("bad-cell.answer", self.line(row), name, opening(text))),
            }
        }
        ReadColumn { column: Column::new(name, values), is_percent: false, faults }
    }

    fn read_column(&self, column: usize, wanted: &[bool], answers: &Answers) -> Outcome<ReadColumn> {
        if !self.numeric.contains(&column) {
            return Ok(self.read_answers(column, wanted, answers));
        }
        let mut read = self.read_cells(column, wanted, answers)?;
        if read.column.notation == Notation::Plain {
            self.clear_codes(&self.names[column], &mut read.column.values, answers)?;
        }
        Ok(read)
    }

    fn read_predictor(
        &self,
        column: usize,
        selection: &Selection,
        wanted: &[bool],
        answers: &Answers,
    ) -> Outcome<ReadColumn> {
        if !selection.categories.contains(&column) {
            return self.read_column(column, wanted, answers);
        }
        let refusal = || note!("bad-setting.many-levels", self.names[column].as_str(), MOST_SLOPES + 1);
        let column = self.category(column, wanted, answers).ok_or_else(refusal)?;
        Ok(ReadColumn { column, is_percent: false, faults: Faults::default() })
    }

    /// Asks about values that look like undeclared codes, or acts on the answer.
    pub(super) fn clear_codes(&self, name: &str, values: &mut [f64], answers: &Answers) -> Outcome<()> {
        if answers.codes_of(name).are_denied || answers.has(&CODES_ARE_DATA, name) {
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
            .beside(&SOURCE)
            .offer(msg!("fix.code-is-missing", lines.len()), [answers.adding(&CODES_ARE_MISSING, &[name])])
            .offer(msg!("fix.code-is-data"), [answers.adding(&CODES_ARE_DATA, &[name])]))
    }

    /// Whatever the filter, which could not trust their cells.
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

    /// Tells for each row, whether it has a fault. That is an error, unless the user has chosen to leave such rows out.
    fn bad_rows(&self, mut faults: Vec<(&str, &Faults)>, answers: &Answers) -> Outcome<Vec<bool>> {
        let mut is_bad = vec![false; self.rows()];
        for &row in faults.iter().flat_map(|(_, faults)| &faults.rows) {
            is_bad[row] = true;
        }
        faults.retain(|(name, faults)| faults.first.is_some() && !answers.skips_bad_cells(name));
        let Some(error) = faults.first().and_then(|(_, faults)| faults.first.clone()) else { return Ok(is_bad) };
        let lines = self.lines_where(|row| is_bad[row]);
        let names: Vec<&str> = faults.iter().map(|(name, _)| *name).collect();
        let answer = if self.names.len() == 1 { SKIP_BAD.to(true) } else { answers.adding(&SKIP_BAD_IN, &names) };
        Err(error.beside(&SOURCE).offer(msg!("fix.skip-bad", lines.len(), lines::listed(&lines)), [answer]))
    }

    /// A column's values in the `wanted` rows, and otherwise NaN.
    pub(super) fn numbers(&self, column: usize, wanted: &[bool], answers: &Answers) -> Outcome<Vec<f64>> {
        let read = self.read_column(column, wanted, answers)?;
        self.bad_rows(vec![(&read.column.name, &read.faults)], answers)?;
        Ok(read.column.values)
    }

    /// The selected columns in the rows that pass the filter and where all are known, with notices of what was left out.
    pub fn frame(&self, selection: &Selection, filter: &Filter, answers: &Answers) -> Outcome<(Frame, Vec<Note>)> {
        if let Some(doubt) = &self.doubt {
            return Err(doubt.question.clone());
        }
        let wanted = self.passing(filter, answers)?;
        let predictors =
            selection.predictors.iter().map(|&column| self.read_predictor(column, selection, &wanted, answers));
        let predictors = predictors.collect::<Outcome<Vec<_>>>()?;
        let variable = self.read_column(selection.variable, &wanted, answers)?;
        let [weight, exposure] = [selection.weight, selection.exposure]
            .map(|column| column.map(|column| self.read_column(column, &wanted, answers)).transpose());
        let (weight, exposure) = (weight?, exposure?);
        let misaligned = self.misaligned_rows();

        // A misaligned row has no column of its own, and counts against the variable.
        let mut faults = vec![(variable.column.name.as_str(), &misaligned)];
        faults.extend(
            predictors
                .iter()
                .chain([&variable])
                .chain(&weight)
                .chain(&exposure)
                .map(|read| (read.column.name.as_str(), &read.faults)),
        );
        let is_bad = self.bad_rows(faults, answers)?;
        let [passing, bad_rows] = [&wanted, &is_bad].map(|rows| rows.iter().filter(|&&holds| holds).count());

        let in_percent = predictors.iter().chain([&variable]).filter(|read| read.is_percent);
        let mut notices: Vec<Note> = in_percent.map(|read| note!("percent", read.column.name.as_str())).collect();
        notices.extend(predictors.iter().chain([&variable]).filter_map(|read| mention_notation(&read.column)));
        let weight = weight.map(|read| Weight { column: read.column, kind: answers.weight_kind });
        if let Some(weight) = &weight {
            self.check_weights(weight)?;
        }
        let whole = Frame {
            weight,
            exposure: exposure.map(|read| read.column),
            variable: variable.column,
            predictors: predictors.into_iter().map(|read| read.column).collect(),
            source_rows: (0..self.rows() as u32).map(Some).collect(),
        };
        let is_known = |row: usize| whole.columns().all(|column| !column.values[row].is_nan());
        let mut kept: Vec<usize> = (0..self.rows()).filter(|&row| !is_bad[row] && is_known(row)).collect();
        let missing = (0..self.rows()).filter(|&row| wanted[row] && !is_bad[row]).count() - kept.len();
        if let Some(weight) = &whole.weight {
            kept.retain(|&row| weight.column.values[row] > 0.0);
        }
        if let Some(exposure) = &whole.exposure {
            // None out of none says nothing.
            kept.retain(|&row| exposure.values[row] != 0.0 || whole.variable.values[row] != 0.0);
        }
        if passing < self.rows() {
            let columns: Vec<&str> = filter.conditions.iter().map(|condition| condition.column.as_str()).collect();
            let notice = note!("filtered", columns.join(", "), passing, self.rows());
            notices.push(notice.offer(msg!("fix.all-rows", self.rows()), [WHERE.reset()]));
        }
        if bad_rows > 0 {
            notices.push(note!("skipped-rows", bad_rows));
        }
        if missing > 0 {
            notices.push(note!("missing-values", missing));
        }
        Ok((whole.select(&kept), notices))
    }
}

fn mention_notation(column: &Column) -> Option<Note> {
    match column.notation {
        Notation::Plain => None,
        Notation::Date => Some(note!("in-days", column.name.as_str())),
        Notation::Time => Some(note!("in-seconds", column.name.as_str())),
    }
}

/// Whether the cell is a remark, such as Provisional or *. A word in small letters or a lone capital is none: it could
/// be a unit, which changes the value before it.
fn is_remark(cell: &str) -> bool {
    cell::is_word(cell) && !cell.starts_with(char::is_lowercase) && !matches!(cell.as_bytes(), [b'A'..=b'Z'])
}

pub(super) struct ReadColumn {
    pub column: Column,
    is_percent: bool,
    pub faults: Faults,
}

/// Rows that cannot be used, and what is wrong with the first.
#[derive(Default)]
pub(super) struct Faults {
    pub rows: Vec<usize>,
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

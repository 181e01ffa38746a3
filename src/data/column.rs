//! Reading a table's chosen columns as numbers. The decimal mark is decided for a whole column at once.

use super::cell::{self, DecimalMark, Number};
use super::grid::Separator;
use super::table::{Table, quote};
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
    either: Option<(&'a str, f64, f64)>,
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
                (Some(dot), Some(comma)) => evidence.either = evidence.either.or(Some((text, dot.value, comma.value))),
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

    fn decimal_mark(&self, column: usize) -> Outcome<DecimalMark> {
        if let Some(mark) = self.decimal {
            return Ok(mark);
        }
        // The usual column settles it in its first cells, and then need not be read twice over.
        if !self.cells(column).any(|text| text.contains(',')) && Evidence::of(self.cells(column).take(100)).only_dot > 0
        {
            return Ok(DecimalMark::Dot);
        }
        let evidence = Evidence::of(self.cells(column));
        let (None, Some((text, with_dot, with_comma))) = (evidence.verdict(), evidence.either) else {
            return Ok(evidence.verdict().unwrap_or(DecimalMark::Dot));
        };
        let others = self.numeric.iter().filter_map(|&other| Evidence::of(self.cells(other).take(500)).verdict());
        let others: Vec<DecimalMark> = others.collect();
        let unanimous = others.first().copied().filter(|first| others.iter().all(|other| other == first));
        match (evidence.has_comma, unanimous) {
            (true, Some(mark)) if evidence.only_dot == 0 => Ok(mark),
            (false, None | Some(DecimalMark::Dot))
                if evidence.only_comma == 0 && (unanimous.is_some() || !evidence.has_hundreds) =>
            {
                Ok(DecimalMark::Dot)
            }
            _ => Err(note!("ambiguous-format.decimal", self.names[column].as_str(), text)
                .beside("decimal")
                .offer(msg!("fix.read-as", with_comma.to_string()), &[("decimal", "comma")])
                .offer(msg!("fix.read-as", with_dot.to_string()), &[("decimal", "dot")])),
        }
    }

    /// A row whose cells cannot be matched with the columns.
    fn is_misaligned(&self, row: usize) -> bool {
        match self.separator {
            Separator::Spaces => self.grid.width(row) != self.names.len(),
            _ => self.grid.width(row) > self.names.len() && self.grid.filled_width(row) > self.names.len(),
        }
    }

    /// The columns' values in the rows where all are known, with notices of what was left out.
    pub fn numbers(&self, columns: &[usize], skip_bad: bool) -> Outcome<(Vec<Vec<f64>>, Vec<Note>)> {
        let mut notices = Vec::new();
        let mut bad = vec![false; self.rows()];
        let mut first_bad = None;
        let mut reject = |index: usize, error: &dyn Fn() -> Note| {
            bad[index] = true;
            first_bad.get_or_insert_with(error);
        };
        for (index, row) in self.body.clone().enumerate().filter(|&(_, row)| self.is_misaligned(row)) {
            let line = self.grid.line(row);
            let width = self.grid.filled_width(row);
            reject(index, &|| note!("bad-cell.row", line, quote(&self.grid, row), width, self.names.len()));
        }
        let mut values = Vec::new();
        for &column in columns {
            let mark = self.decimal_mark(column)?;
            let name = self.names[column].as_str();
            let numbers: Vec<Option<Number>> = self.cells(column).map(|text| cell::parse(text, mark)).collect();
            let unit = usual_unit(&numbers);
            for (index, (number, text)) in numbers.iter().zip(self.cells(column)).enumerate() {
                let line = self.grid.line(self.body.start + index);
                let shown = || text.chars().take(40).collect::<String>();
                match number {
                    Some(number) if clashes(*number, unit) => {
                        reject(index, &|| note!("bad-cell.unit", line, name, shown()))
                    }
                    None if !cell::is_missing(text) => reject(index, &|| note!("bad-cell", line, name, shown())),
                    _ => {}
                }
            }
            notices.extend((unit == "%").then(|| note!("percent", name)));
            values
                .push(numbers.iter().map(|number| number.map_or(f64::NAN, |number| number.value)).collect::<Vec<_>>());
        }

        let bad_rows = bad.iter().filter(|&&bad| bad).count();
        match first_bad {
            Some(error) if !skip_bad => {
                return Err(error.beside("x").offer(msg!("fix.skip-bad", bad_rows), &[("skip-bad", "true")]));
            }
            Some(_) => notices.push(note!("skipped-rows", bad_rows)),
            None => {}
        }
        let kept: Vec<usize> =
            (0..self.rows()).filter(|&row| !bad[row] && values.iter().all(|v| !v[row].is_nan())).collect();
        let missing = self.rows() - bad_rows - kept.len();
        notices.extend((missing > 0).then(|| note!("missing-values", missing)));
        Ok((values.iter().map(|column| kept.iter().map(|&row| column[row]).collect()).collect(), notices))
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

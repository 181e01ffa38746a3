//! Where a grid's header and body lie among titles and units.

use std::ops::Range;

use super::Dialect;
use super::cell::{count_from_zero, is_missing, is_number, is_word};
use super::grid::{Grid, Separator};
use super::keys::{HEADER, HEADER_ROW};
use super::summaries::Block;
use crate::stats::interval::Interval;
use crate::stats::numeric::extent;
use crate::text::Outcome;
use crate::{msg, note};

/// How far down a header is looked for.
const TOP: usize = 30;
/// A survey's export has rows of names, of questions and of keys.
const MOST_HEADINGS: usize = 4;

/// What most rows look like.
pub struct Bulk {
    pub width: usize,
    /// The columns in which most cells are numbers.
    pub numeric: Vec<usize>,
}

impl Bulk {
    pub fn of(grid: &Grid, rows: Range<usize>) -> Self {
        // Odd, so that a table whose rows alternate is still seen whole.
        let stride = (rows.len() / 1000) | 1;
        let sample: Vec<usize> = rows.step_by(stride).collect();
        let mut widths: Vec<usize> =
            sample.iter().filter(|&&row| grid.has_number(row)).map(|&row| grid.width(row)).collect();
        widths.sort_unstable();
        let width = widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0]);
        // Prose above the table has numbers too, but seldom the table's width and no words.
        let is_plain = |row: usize| grid.width(row) == width && !grid.cells(row).any(is_word);
        let has_plain = width > 1 && 2 * sample.iter().filter(|&&row| is_plain(row)).count() > widths.len();
        let starts_body = |&row: &usize| grid.has_number(row) && (is_plain(row) || !has_plain);
        let body = &sample[sample.iter().position(starts_body).unwrap_or(0)..];
        let is_numeric = |&column: &usize| {
            let cells = body.iter().map(|&row| grid.cell(row, column)).filter(|cell| !is_missing(cell));
            2 * cells.clone().filter(|cell| is_number(cell)).count() > cells.count()
        };
        Self { width, numeric: (0..widths.last().copied().unwrap_or(0)).filter(is_numeric).collect() }
    }
}

pub struct Parts {
    pub header: Option<usize>,
    pub body: Range<usize>,
}

struct Finder<'a> {
    grid: &'a Grid,
    bulk: &'a Bulk,
    /// With spaces a title falls into as many cells as it has words, so widths count for more.
    spaced: bool,
}

pub fn find(grid: &Grid, bulk: &Bulk, separator: Separator, dialect: &Dialect) -> Outcome<Parts> {
    let finder = Finder { grid, bulk, spaced: separator == Separator::Spaces };
    let block = |first: usize| Block::above_notes(grid, bulk, first, finder.spaced);
    let stated_header = dialect.lines.header.map(|line| grid.row_from(line)).filter(|_| dialect.header != Some(false));
    let (header, start) = match (stated_header, dialect.lines.first.map(|line| grid.row_from(line))) {
        (Some(header), _) if header + 1 >= grid.len() => {
            return Err(note!("bad-setting.no-rows", grid.line(grid.len() - 1)).resetting(&HEADER_ROW));
        }
        (Some(header), Some(start)) => (Some(header), start.max(header + 1)),
        (Some(header), None) => (Some(header), block(finder.body_below(header)).start()),
        (None, Some(start)) => (finder.header_over_stated(start, dialect.header), start),
        (None, None) => {
            let (header, start) = finder.header_and_start(dialect.header)?;
            (header, block(start).start())
        }
    };
    let end = match dialect.lines.last {
        Some(line) => grid.row_from(line.saturating_add(1)),
        None => block(start).end(),
    };
    Ok(Parts { header, body: start..end.max(start) })
}

impl Finder<'_> {
    fn header_and_start(&self, has_header: Option<bool>) -> Outcome<(Option<usize>, usize)> {
        let first = self.first_data_row();
        let has_word = |&row: &usize| self.grid.cells(row).any(is_word);
        let below_titles = (0..first).rfind(has_word).map_or(0, |title| title + 1);
        Ok(match (has_header, self.header_above(first)) {
            (Some(false), _) => (None, first),
            (Some(true), Some(header)) if self.is_heading(header) => (Some(header), self.body_below(header)),
            (Some(true), _) => (Some(below_titles), below_titles + 1),
            (None, Some(header)) => (Some(header), self.body_below(header)),
            (None, None) if self.is_numeric_header(first)? => (Some(first), first + 1),
            (None, None) => (None, below_titles),
        })
    }

    /// The user's first row may lie below other data, or begin a second table.
    fn header_over_stated(&self, start: usize, has_header: Option<bool>) -> Option<usize> {
        let first = self.first_data_row().min(start);
        let of_later_table = start.checked_sub(1).filter(|&row| row > first && self.is_heading(row));
        let found = of_later_table.or_else(|| self.header_above(first));
        match has_header {
            Some(false) => None,
            Some(true) => found.filter(|&header| self.is_heading(header)).or(start.checked_sub(1)),
            None => found,
        }
    }

    fn numeric_cells(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        self.bulk.numeric.iter().map(move |&column| self.grid.cell(row, column))
    }

    fn is_data(&self, row: usize) -> bool {
        let numbers = self.numeric_cells(row).filter(|cell| is_number(cell)).count();
        let words = self.numeric_cells(row).filter(|cell| is_word(cell)).count();
        // In the first row, a word over one numeric column is enough to make "x,2020" a header.
        numbers > words || (numbers > 0 && row > 0 && self.is_heading(row - 1) && !self.spaced)
    }

    fn is_heading(&self, row: usize) -> bool {
        self.numeric_cells(row).all(is_word)
    }

    /// With spaces, "March 14 2019" falls into cells too. The table is the run of data around its first full row.
    fn below_prose(&self) -> Option<usize> {
        let is_full = |&row: &usize| self.grid.width(row) == self.bulk.width && self.numeric_cells(row).all(is_number);
        let full = (0..self.grid.len()).take_while(|_| self.spaced).find(is_full)?;
        let first = (0..=full).rfind(|&row| row == 0 || self.grid.follows_blank(row) || !self.is_data(row - 1))?;
        let is_prose = |row: usize| self.grid.cells(row).any(is_word) && self.grid.width(row) != self.bulk.width;
        (0..first).all(|row| !self.is_data(row) || is_prose(row)).then_some(first)
    }

    /// Lines such as "Year, 2024" look like data, so a heading soon after them starts the table afresh.
    fn first_data_row(&self) -> usize {
        let data_from = |start: usize| (start..self.grid.len()).find(|&row| self.is_data(row));
        let first = self.below_prose().or_else(|| data_from(0)).unwrap_or(0);
        let restarts = |&row: &usize| {
            let wider = (0..row).all(|above| self.grid.filled(above).count() < self.grid.filled(row).count());
            let first_heading = !(0..row).any(|above| self.is_heading(above));
            // Over a single numeric column under a header of its own, a word may as well be a mistyped number.
            let signs = [self.grid.follows_blank(row), first == 0 || first_heading, self.bulk.numeric.len() > 1];
            let set_apart = signs.iter().filter(|&&sign| sign).count() > 1;
            self.is_heading(row) && self.bulk.width > 1 && (wider || set_apart)
        };
        (first + 1..self.grid.len().min(first + 5).min(TOP)).find(restarts).and_then(data_from).unwrap_or(first)
    }

    fn header_above(&self, first: usize) -> Option<usize> {
        let filled = |row: usize| self.grid.filled(row).count();
        let mut worded = (0..first).filter(|&row| self.grid.cells(row).any(is_word) && !self.is_units(row));
        if self.spaced || self.bulk.width == 1 {
            // "about 12" straight under a name is a first value gone wrong, not a second name.
            let has_number = |row: usize| self.grid.filled(row).flat_map(str::split_whitespace).any(is_number);
            let last = worded.next_back()?;
            let before = worded.next_back();
            let is_value = |&name: &usize| {
                name + 1 == last && !self.grid.follows_blank(last) && has_number(last) && !has_number(name)
            };
            let is_over_units = |&name: &usize| {
                name + 1 == last && self.grid.width(name) == self.bulk.width && self.grid.cell(last, 0).is_empty()
            };
            return before.filter(|name| is_value(name) || is_over_units(name)).or(Some(last));
        }
        // A lone cell is a title, unless it stands over the only numbers.
        let names_columns = |&row: &usize| filled(row) > 1 || self.is_heading(row);
        let fullest =
            worded.filter(names_columns).max_by_key(|&row| (self.numeric_cells(row).any(is_word), filled(row)))?;
        // Of equally full rows in a run, the later ones may be data with a mistyped number, which must be reported.
        let continues = |&row: &usize| {
            row > 0 && filled(row - 1) == filled(row) && !self.grid.follows_blank(row) && self.is_heading(row - 1)
        };
        (0..=fullest).rev().find(|row| !continues(row))
    }

    /// As in (cm), [kg] or a tibble's <dbl>.
    fn is_units(&self, row: usize) -> bool {
        let is_unit = |cell: &str| {
            cell.starts_with(['(', '[', '<']) && cell.ends_with([')', ']', '>']) && !cell.starts_with("[,")
        };
        row > 0 && self.grid.filled(row).all(|cell| is_unit(cell) && !is_missing(cell) && !is_number(cell))
    }

    /// Units, questions or keys. Over a single numeric column, a word with a label beside it may be a mistyped number.
    fn is_second_heading(&self, row: usize) -> bool {
        let words = self.numeric_cells(row).filter(|cell| is_word(cell)).count();
        let has_no_label = self.grid.width(row) > 1 && self.grid.filled(row).count() == words;
        let has_number = self.grid.filled(row).flat_map(str::split_whitespace).any(is_number);
        self.numeric_cells(row).all(|cell| cell.is_empty() || is_word(cell))
            && (words > 1 || (has_no_label && !has_number))
    }

    fn body_below(&self, header: usize) -> usize {
        let below = (header + 1..self.grid.len()).take(MOST_HEADINGS - 1);
        header + 1 + below.take_while(|&row| self.is_units(row) || self.is_second_heading(row)).count()
    }

    /// Years as column names, or the 0, 1, 2 of pandas.
    fn is_numeric_header(&self, row: usize) -> Outcome<bool> {
        let year = |cell: &str| cell.parse::<u32>().ok().filter(|year| (1800..2200).contains(year));
        let filled = || self.grid.filled(row);
        let unnamed_index =
            self.grid.cell(row, 0).is_empty() && row + 1 < self.grid.len() && self.grid.cell(row + 1, 0) == "0";
        let counts_from_zero = count_from_zero(filled());
        let below = || (row + 1..self.grid.len().min(row + TOP)).flat_map(|row| self.numeric_cells(row));
        let all_fractions = below().all(|cell| cell.contains(['.', ',']));
        let is_printed = self.spaced && super::printed::numbers_columns(self.grid, row);
        if is_printed || (counts_from_zero && (unnamed_index || (filled().count() > 1 && all_fractions))) {
            return Ok(true);
        }
        let value = |cell: &str| Some(super::cell::parse(cell, super::DecimalMark::Dot)?.value);
        let question = || {
            note!("ambiguous-format.header", self.grid.line(row), filled().take(4).collect::<Vec<_>>().join("  |  "))
                .beside(&HEADER)
                .offer(msg!("fix.header"), [HEADER.to(Some(true))])
                .offer(msg!("fix.no-header"), [HEADER.to(Some(false))])
        };
        // The name that pandas gives a lone column is 0, which could be a value unless the others lie far from it.
        let is_far = |range: Interval| range.low > range.width();
        if counts_from_zero
            && all_fractions
            && below().count() > 3
            && extent(below().filter_map(value)).is_some_and(is_far)
        {
            return Err(question());
        }
        let is_large = |cell: &str| value(cell).is_some_and(|value| (900.0..4000.0).contains(&value));
        let Some(years) = self.numeric_cells(row).filter(|cell| !is_word(cell)).map(year).collect::<Option<Vec<_>>>()
        else {
            return Ok(false);
        };
        let in_steps =
            years.len() > 1 && years.windows(2).all(|pair| pair[1].wrapping_sub(pair[0]).wrapping_sub(1) < 10);
        // Over numbers of their own size, years may as well be a first row of data.
        let can_ask = below().count() > 2;
        let is_like_body = can_ask && 2 * below().filter(|cell| is_large(cell)).count() > below().count();
        if in_steps && filled().any(is_word) && !is_like_body {
            Ok(true)
        } else if !years.is_empty() && can_ask && (in_steps || !below().any(is_large)) {
            Err(question())
        } else {
            Ok(false)
        }
    }
}

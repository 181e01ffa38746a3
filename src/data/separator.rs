//! Finding what separates the cells, from the first lines. The hard part is that commas and spaces also occur
//! inside numbers: where both readings fit, the user is asked.

use super::cell::{self, DecimalMark};
use super::grid::{Grid, Separator};
use super::keys::{DECIMAL, SEPARATOR};
use crate::text::{Note, Outcome, opening};
use crate::{msg, note};

const SAMPLE_LINES: usize = 300;
const SAMPLE_BYTES: usize = 100_000;

/// The first lines, cut by one candidate.
struct Trial {
    separator: Separator,
    grid: Grid,
    /// The rows that hold a number.
    rows: Vec<usize>,
}

impl Trial {
    fn new(sample: &str, separator: Separator) -> Self {
        // The sample may end inside a quoted cell. A mark that really is unmatched is reported on the full text.
        let grid = Grid::split(sample, separator).or_else(|_| Grid::split(&sample.replace('"', ""), separator));
        let grid = grid.unwrap_or_default();
        Self { separator, rows: (0..grid.len()).filter(|&row| grid.has_number(row)).collect(), grid }
    }

    /// Whether most lines with digits fall into several cells, one of them a number. The prose around a table of
    /// some size has no say.
    fn splits(&self) -> bool {
        let has_digit = |&row: &usize| self.grid.cells(row).any(|cell| cell.contains(char::is_numeric));
        let of_table: Vec<usize> = self.rows.iter().copied().filter(|&row| self.grid.width(row) > 1).collect();
        let is_prose = |&row: &usize| of_table.len() >= 5 && is_mostly_letters(self.grid.cell(row, 0));
        let counted = (0..self.grid.len()).filter(has_digit).filter(|row| self.grid.width(*row) > 1 || !is_prose(row));
        2 * counted.clone().filter(|&row| self.grid.width(row) > 1).count() >= counted.count() && !of_table.is_empty()
    }

    fn digits_in_numbers(&self) -> usize {
        let numbers = self.rows.iter().flat_map(|&row| self.grid.cells(row)).filter(|cell| cell::is_number(cell));
        numbers.map(|cell| cell.chars().filter(|c| c.is_numeric()).count()).sum()
    }

    /// The row above the first number.
    fn heading(&self) -> Option<usize> {
        (0..*self.rows.first()?).rfind(|&row| self.grid.cells(row).any(cell::is_word))
    }

    fn width(&self) -> usize {
        self.rows.iter().map(|&row| self.grid.width(row)).max().unwrap_or(0)
    }

    /// The heading, if it has a cell for each of several columns.
    fn full_heading(&self) -> Option<usize> {
        self.heading().filter(|&row| self.width() > 1 && self.grid.width(row) == self.width())
    }

    fn width_at(&self, line: usize) -> usize {
        (0..self.grid.len()).find(|&row| self.grid.line(row) == line).map_or(0, |row| self.grid.width(row))
    }

    /// Without the rows above this line, where a title's numbers would count as data.
    fn below(mut self, line: usize) -> Self {
        self.rows.retain(|&row| self.grid.line(row) > line);
        self
    }

    fn is_rectangular(&self) -> bool {
        self.rows.iter().all(|&row| self.grid.width(row) == self.width())
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &str> + Clone {
        self.rows.iter().map(move |&row| self.grid.cell(row, column))
    }

    fn offered(&self, question: Note) -> Note {
        let cells: Vec<&str> = self.rows.first().map(|&row| self.grid.cells(row).take(6).collect()).unwrap_or_default();
        question.offer(msg!("fix.read-as", cells.join("  |  ")), [SEPARATOR.to(Some(self.separator))])
    }
}

fn is_mostly_letters(line: &str) -> bool {
    line.matches(char::is_alphabetic).count() >= line.matches(char::is_numeric).count()
}

pub fn detect(text: &str, decimal: Option<DecimalMark>) -> Outcome<Separator> {
    let lines_end = text.match_indices('\n').nth(SAMPLE_LINES).map_or(text.len(), |found| found.0);
    let sample = &text[..text.floor_char_boundary(lines_end.min(SAMPLE_BYTES))];
    let trial = |separator| Trial::new(sample, separator);
    let whole = trial(Separator::None);
    let commas = trial(Separator::Comma);
    let spaces = trial(Separator::Spaces);

    for separator in [Separator::Tab, Separator::Semicolon, Separator::Pipe] {
        let candidate = trial(separator);
        // A comma-separated file may have another separator inside a text cell of every row.
        let inside_text = commas.full_heading().is_some_and(|row| candidate.width_at(commas.grid.line(row)) == 1);
        // Tabs may also be mere padding between cells that spaces part.
        let is_padding = || {
            spaces.full_heading().is_some()
                && candidate.full_heading().is_none()
                && spaces.is_rectangular()
                && spaces.digits_in_numbers() > 2 * candidate.digits_in_numbers()
        };
        if candidate.splits() && !inside_text && !(separator == Separator::Tab && is_padding()) {
            return Ok(separator);
        }
    }
    if 2 * whole.rows.len() > commas.rows.len().max(spaces.rows.len()) {
        let heading_line = whole.heading().map_or(0, |row| whole.grid.line(row));
        let commas = commas.below(heading_line);
        let spaces = spaces.below(heading_line);
        return one_column_or_several(&whole, if commas.width() > 1 { &commas } else { &spaces }, decimal);
    }
    let headed = commas.full_heading().is_some();
    let by_commas = commas.digits_in_numbers();
    let by_spaces = spaces.digits_in_numbers();
    let comma_inside_number = || spaces.rows.iter().any(|&row| spaces.grid.cells(row).any(|cell| cell.contains(',')));
    if !commas.splits() {
        Ok(if spaces.splits() { Separator::Spaces } else { Separator::None })
    } else if headed || by_commas > by_spaces || !spaces.splits() {
        Ok(Separator::Comma)
    } else if by_commas < by_spaces || decimal == Some(DecimalMark::Comma) {
        Ok(Separator::Spaces)
    } else if comma_inside_number() {
        // As in "1,5, 2,5".
        Err(commas.offered(spaces.offered(question(&whole, 0))))
    } else {
        Ok(Separator::Comma)
    }
}

fn question(whole: &Trial, row: usize) -> Note {
    let line = opening(whole.grid.cell(row, 0));
    note!("ambiguous-format.separator", whole.grid.line(row), line).beside(&SEPARATOR)
}

/// Most lines read as one number, such as 1,5 or 1 234, but the `rival` may cut them into several.
fn one_column_or_several(whole: &Trial, rival: &Trial, decimal: Option<DecimalMark>) -> Outcome<Separator> {
    let has_several_values =
        |&row: &usize| rival.grid.cells(row).filter(|cell| cell::is_number(cell) || cell::is_missing(cell)).count() > 1;
    if !rival.rows.iter().any(has_several_values) {
        return Ok(Separator::None);
    }
    let heading = whole.heading().map(|row| whole.grid.cell(row, 0));
    let heading_cells = whole.heading().map_or(0, |row| rival.width_at(whole.grid.line(row)));
    // "Weight, kg", "PM2,5" and "body mass" can be the name of one column; "x,y" cannot.
    let has_inner_comma =
        |heading: &str| heading.split(',').skip(1).any(|rest| rest.starts_with(' ') || cell::is_number(rest));
    let is_phrase = rival.separator == Separator::Spaces || heading.is_some_and(has_inner_comma);
    let is_padded = |cell: &str| cell.starts_with('0') && cell.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
    let is_tabular = rival.is_rectangular() && !rival.column(1).any(is_padded);
    let all_whole = rival.rows.len() <= whole.rows.len();
    match heading_cells {
        1 => return Ok(Separator::None),
        2.. if !is_phrase => return Ok(rival.separator),
        _ if !is_tabular && all_whole => return Ok(Separator::None),
        _ if rival.rows.len() == 1 || (is_tabular && !all_whole) => return Ok(rival.separator),
        _ if !is_tabular || (heading.is_some() && heading_cells != rival.width()) => return Ok(Separator::None),
        _ => {}
    }
    let first = whole.grid.cell(whole.rows[0], 0);
    let all_read_with = |mark| whole.column(0).all(|line| cell::parse(line, mark).is_some());
    if decimal.is_some_and(all_read_with) || (heading.is_none() && has_ragged_decimals(rival)) {
        return Ok(Separator::None);
    }
    let mut question = question(whole, whole.rows[0]);
    let mut offered = None;
    for mark in [DecimalMark::Comma, DecimalMark::Dot] {
        let value = cell::parse(first, mark).map(|number| number.value);
        if let Some(value) = value.filter(|_| all_read_with(mark) && value != offered) {
            question = question.offer(
                msg!("fix.read-as", value.to_string()),
                [SEPARATOR.to(Some(Separator::None)), DECIMAL.to(Some(mark))],
            );
            offered = Some(value);
        }
    }
    Err(rival.offered(question))
}

/// 1,2 and 3,25 and 0,435: a spreadsheet drops the zeros that end a fraction, and whole numbers have no such habit.
fn has_ragged_decimals(rival: &Trial) -> bool {
    let mut lengths: Vec<usize> = rival.column(1).map(str::len).collect();
    lengths.sort_unstable();
    lengths.dedup();
    let counts_up = rival.column(0).zip(1..).all(|(cell, row)| cell == row.to_string());
    let could_be_chance = lengths.len() < 3 && rival.rows.len() < 100;
    let is_fraction = |cell: &str| !cell.ends_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit());
    rival.separator == Separator::Comma
        && rival.width() == 2
        && lengths.len() > 1
        && !(counts_up || could_be_chance)
        && rival.column(1).all(is_fraction)
}

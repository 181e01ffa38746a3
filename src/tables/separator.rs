//! Finding what separates the cells. Each candidate cuts the first lines, and is scored by how like a table the result is.
//!
//! Commas and spaces also occur inside numbers, so `170,65` scores the same as one number and as two. The user is then asked.

use crate::bulk::Bulk;
use crate::cell::{self, Kind};
use crate::{DecimalMark, Failure, Grid, Separator, SeparatorChoice, printed};

const SAMPLE_LINES: usize = 300;
const SAMPLE_BYTES: usize = 100_000;

/// Each candidate with the bits of evidence that it starts with, since tabs, semicolons and bars are rare in other roles.
/// Of two with the same score and the same numbers, the earlier is taken.
const CANDIDATES: [(Separator, f64); 6] = [
    (Separator::Tab, 4.0),
    (Separator::Semicolon, 4.0),
    (Separator::Pipe, 4.0),
    (Separator::None, 0.0),
    (Separator::Comma, 0.0),
    (Separator::Spaces, 0.0),
];
/// The evidence of a header with a cell for each column. A reading with half the rows of another loses as much.
const BITS_OF_HEADER: f64 = 3.0;
/// The evidence of a header that this reading has failed to cut, as in `x,y`.
const BITS_OF_UNCUT_HEADER: f64 = -4.0;
/// A row of an unusual width, or with a garbled or zero-padded number, counts as this much of a row.
const ODD_ROW: f64 = 0.75;
/// Two readings are close if so small a part of a row would even them out.
const CLOSE_IN_ROWS: f64 = 0.125;

/// The first lines, cut by one candidate.
struct Reading {
    separator: Separator,
    grid: Grid,
    width: usize,
    /// The rows that hold numbers and fit the table.
    rows: Vec<usize>,
    prior_bits: f64,
    /// The evidence of the rows that fit, and of the header.
    shape_bits: f64,
    /// The share of those rows' letters and digits that lie in numbers.
    typed_share: f64,
}

impl Reading {
    /// Returns `None` if the candidate finds no table.
    fn new(sample: &str, (separator, prior_bits): (Separator, f64)) -> Option<Self> {
        // The sample may end inside a quoted cell. A mark that really is unmatched is reported on the full text.
        let grid = Grid::split(sample, separator).or_else(|_| Grid::split(&sample.replace('"', ""), separator)).ok()?;
        let grid = if separator == Separator::Spaces { printed::mended(grid) } else { grid };
        let bulk = Bulk::of(&grid, 0..grid.len());
        let fits: Vec<f64> = (0..grid.len()).map(|row| fit(&grid, &bulk, row)).collect();
        let rows: Vec<usize> = (0..grid.len()).filter(|&row| fits[row] > 0.0).collect();
        // A separator must part something, and a single number is no sample.
        let is_table = if separator == Separator::None { rows.len() > 1 } else { bulk.width > 1 && !rows.is_empty() };
        if !is_table {
            return None;
        }
        let fitting: f64 = fits.iter().sum();
        let typed_share = rows.iter().map(|&row| fits[row] * share_in_numbers(&grid, row)).sum::<f64>() / fitting;
        let first = rows.iter().copied().find(|&row| grid.width(row) == bulk.width).unwrap_or(rows[0]);
        let shape_bits = bits_of_rows(fitting) + bits_of_header(&grid, first);
        Some(Self { separator, width: bulk.width, rows, prior_bits, shape_bits, typed_share, grid })
    }

    fn numbers(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().flat_map(|&row| self.grid.cells(row)).filter(|cell| cell::is_number(cell))
    }

    fn bits(&self) -> f64 {
        self.prior_bits + self.shape_bits + self.typed_share.log2()
    }

    /// Whether the `other` fits as well, and finds other values at the ends of the lines. It then cuts numbers that this
    /// one leaves whole, or the reverse.
    fn is_rivalled_by(&self, other: &Self) -> bool {
        let margin = bits_of_rows(1.0 + CLOSE_IN_ROWS / self.rows.len() as f64);
        let last_values = |reading: &Self| -> Vec<f64> {
            reading.rows.iter().filter_map(|&row| reading.grid.cells(row).filter_map(cell::value).last()).collect()
        };
        // A dash before every value may be a minus sign or a bullet, whatever the header says.
        let has_bullets = other.rows.iter().all(|&row| other.grid.cell(row, 0) == "-");
        let lead =
            if other.has_numbered_labels() { self.shape_bits - other.shape_bits } else { self.bits() - other.bits() };
        other.prior_bits == self.prior_bits && (lead < margin || has_bullets) && last_values(other) != last_values(self)
    }

    /// In `plot 1,85` and `plot 2,90`, the digits that a comma would leave in the labels do not speak against it.
    fn has_numbered_labels(&self) -> bool {
        cell::count_up(self.rows.iter().filter_map(|&row| Some(self.grid.cell(row, 0).rsplit_once(' ')?.1)))
    }

    fn reads_with(&self, mark: DecimalMark) -> bool {
        self.numbers().all(|number| cell::parse(number, mark).is_some())
    }

    /// The ways to read the first row, for the user to choose from.
    fn choices(&self) -> Vec<SeparatorChoice> {
        let choice = |cells: Vec<String>, decimal| SeparatorChoice { cells, separator: self.separator, decimal };
        let with_mark = |mark: DecimalMark| {
            let number = cell::parse(self.numbers().next()?, mark)?;
            (self.width == 1 && self.reads_with(mark)).then(|| choice(vec![number.value.to_string()], Some(mark)))
        };
        let mut choices: Vec<_> = [DecimalMark::Comma, DecimalMark::Dot].into_iter().filter_map(with_mark).collect();
        choices.dedup_by(|one, other| one.cells == other.cells);
        if choices.is_empty() {
            choices.push(choice(self.grid.cells(self.rows[0]).take(6).map(str::to_owned).collect(), None));
        }
        choices
    }

    /// 1,2 and 3,25 and 0,435: a spreadsheet drops the zeros that end a fraction, and whole numbers have no such habit.
    fn cuts_fractions(&self) -> bool {
        let column = |column: usize| self.rows.iter().map(move |&row| self.grid.cell(row, column));
        let lengths = (1..20).filter(|&length| column(1).any(|cell| cell.len() == length)).count();
        let is_index = column(0).zip(1..).all(|(cell, row)| cell == row.to_string());
        let is_ragged = lengths >= if self.rows.len() < 100 { 3 } else { 2 };
        let is_fraction = |cell: &str| !cell.ends_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit());
        let is_bare_pair = self.separator == Separator::Comma && self.width == 2 && self.rows[0] == 0;
        is_bare_pair && is_ragged && !is_index && column(1).all(is_fraction)
    }
}

fn bits_of_rows(rows: f64) -> f64 {
    BITS_OF_HEADER * rows.log2()
}

/// How far a row counts as one of the table, from 0 to 1.
fn fit(grid: &Grid, bulk: &Bulk, row: usize) -> f64 {
    let has_usual_width = grid.width(row) == bulk.width;
    let is_unreadable = |&column: &usize| matches!(Kind::of(grid.cell(row, column)), Kind::Word | Kind::Garbled);
    let is_padded =
        |cell: &str| cell.len() > 1 && cell.starts_with('0') && cell.bytes().all(|byte| byte.is_ascii_digit());
    if !grid.has_number(row) || (has_usual_width && bulk.numeric.iter().any(is_unreadable)) {
        0.0
    } else if !has_usual_width {
        // A line of a list counts for more than a sentence with a number in it.
        ODD_ROW * share_in_numbers(grid, row)
    } else if grid.cells(row).any(|cell| is_padded(cell) || Kind::of(cell) == Kind::Garbled) {
        ODD_ROW
    } else {
        1.0
    }
}

/// The share of a row's letters and digits that lie in its numbers.
fn share_in_numbers(grid: &Grid, row: usize) -> f64 {
    let length = |cell: &str| cell.matches(char::is_alphanumeric).count() as f64;
    let in_numbers: f64 = grid.cells(row).filter(|cell| cell::is_number(cell)).map(length).sum();
    in_numbers / grid.cells(row).map(length).sum::<f64>()
}

/// The evidence of the last row with a word above the table's `first` row.
fn bits_of_header(grid: &Grid, first: usize) -> f64 {
    let is_name = |cell: &str| cell::is_word(cell) && cell.contains(char::is_alphabetic);
    match (0..first).rfind(|&row| grid.cells(row).any(is_name)) {
        Some(header) if grid.cells(header).any(holds_separator) => BITS_OF_UNCUT_HEADER,
        Some(header) if grid.width(header) == grid.width(first) && !grid.has_number(header) => BITS_OF_HEADER,
        _ => 0.0,
    }
}

/// The commas of "Weight, kg" and "PM2,5" separate nothing.
fn holds_separator(name: &str) -> bool {
    let separates = |(at, sign): (usize, &str)| {
        let (before, after) = (&name[..at], &name[at + 1..]);
        let is_decimal_mark = sign == "," && before.ends_with(char::is_numeric) && cell::is_number(after);
        !after.starts_with(' ') && !is_decimal_mark
    };
    name.match_indices(['\t', ';', '|', ',']).any(separates)
}

/// The best reading and its rivals, from the one with the fewest numbers to the one with the most.
fn best_readings(sample: &str) -> Vec<Reading> {
    let mut readings: Vec<Reading> = CANDIDATES.into_iter().filter_map(|own| Reading::new(sample, own)).collect();
    let mut best: Vec<Reading> = Vec::new();
    while let Some(next) = (0..readings.len()).min_by(|&a, &b| readings[b].bits().total_cmp(&readings[a].bits())) {
        let reading = readings.remove(next);
        if best.iter().all(|better| better.is_rivalled_by(&reading)) {
            let place = best.partition_point(|other| other.numbers().count() <= reading.numbers().count());
            best.insert(place, reading);
        }
    }
    best
}

pub fn detect(text: &str, decimal: Option<DecimalMark>) -> Result<Separator, Failure> {
    let lines_end = text.match_indices('\n').nth(SAMPLE_LINES).map_or(text.len(), |found| found.0);
    let sample = &text[..text.floor_char_boundary(lines_end.min(SAMPLE_BYTES))];
    let mut readings = best_readings(sample);
    if readings.len() > 1 {
        readings.retain(|reading| !reading.cuts_fractions());
    }
    let with_stated_mark = decimal.and_then(|mark| readings.iter().find(|reading| reading.reads_with(mark)));
    match (with_stated_mark, &readings[..]) {
        (_, []) => Ok(Separator::None),
        (Some(reading), _) | (None, [reading]) => Ok(reading.separator),
        (None, [first, ..]) => {
            let line = first.grid.line(first.rows[0]);
            let text = sample.lines().nth(line - 1).unwrap_or_default().trim().to_owned();
            Err(Failure::SeparatorInDoubt { line, text, choices: readings.iter().flat_map(Reading::choices).collect() })
        }
    }
}

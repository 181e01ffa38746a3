//! How surprising a row would be as data, as a heading or as prose, given the kinds of its cells.
//!
//! Surprise is in bits, each of which halves the odds. Only the cells in the table's numeric columns tell anything.

use crate::Grid;
use crate::bulk::Bulk;
use crate::cell::{self, Kind};

/// The surprise of one cell, in each role that its row could have.
#[derive(Clone, Copy)]
pub struct Surprise {
    pub as_data: f64,
    pub as_heading: f64,
    pub as_prose: f64,
}

impl Surprise {
    const fn new(as_data: f64, as_heading: f64, as_prose: f64) -> Self {
        Self { as_data, as_heading, as_prose }
    }

    fn plus(self, other: Self) -> Self {
        Self::new(self.as_data + other.as_data, self.as_heading + other.as_heading, self.as_prose + other.as_prose)
    }

    fn of_cell(kind: Kind, is_temporal_column: bool) -> Self {
        match kind {
            Kind::Blank => Self::new(0.0, 3.0, 0.0),
            Kind::Missing => Self::new(0.0, 5.0, 3.0),
            Kind::DateOrTime if !is_temporal_column => Self::new(7.0, 0.0, 4.0),
            Kind::Number if is_temporal_column => Self::new(7.0, 9.0, 4.0),
            Kind::Number | Kind::DateOrTime => Self::new(0.0, 9.0, 4.0),
            Kind::Garbled => Self::new(5.0, 3.0, 4.0),
            Kind::Unit | Kind::Word => Self::new(7.0, 0.0, 0.0),
        }
    }
}

// These count once for a row.
const ANY_ROW: Surprise = Surprise::new(0.0, 0.0, 2.0);
const HAS_GAP: Surprise = Surprise::new(2.0, 0.0, 0.0);
const IS_MOSTLY_BLANK: Surprise = Surprise::new(3.0, 0.0, 0.0);
const HAS_NO_WORD: Surprise = Surprise::new(0.0, 5.0, 10.0);
const HAS_PHRASE: Surprise = Surprise::new(3.0, 0.0, 0.0);
const HAS_OTHER_WIDTH: Surprise = Surprise::new(3.0, 0.0, 0.0);
const IS_RULE: Surprise = Surprise::new(50.0, 50.0, 0.0);
const IS_ABOVE_BLANK_LINE: Surprise = Surprise::new(0.0, 0.0, -2.0);

/// A heading is this surprising for each year that is not part of a series.
const BITS_OF_LONE_YEAR: f64 = 5.0;
/// As data, for a year or an index of another size than the numbers below it.
const BITS_OF_OTHER_SIZE: f64 = 7.5;
/// As data, at most, for one that has the size of only a few of them.
const BITS_OF_RARE_SIZE: f64 = 2.0;
/// A whole number over nothing but fractions is this surprising as data.
const BITS_OF_OTHER_FORM: f64 = 4.0;
/// As data, for a row that alone has no label, as when R and pandas write their header.
const BITS_OF_EMPTY_CORNER: f64 = 8.0;
/// A number is compared with this many rows below it.
const ROWS_COMPARED: usize = 30;

pub struct RowOdds<'a> {
    pub grid: &'a Grid,
    pub bulk: &'a Bulk,
    /// With spaces, a title falls into as many cells as it has words.
    pub is_spaced: bool,
}

impl RowOdds<'_> {
    /// The numeric columns, without those that only a few long lines reach.
    fn columns(&self) -> impl Iterator<Item = usize> + Clone {
        self.bulk.numeric.iter().copied().filter(|&column| column < self.bulk.width)
    }

    fn numeric_cells(&self, row: usize) -> impl Iterator<Item = &str> + Clone {
        self.columns().map(move |column| self.grid.cell(row, column))
    }

    pub fn kinds(&self, row: usize) -> impl Iterator<Item = Kind> + Clone {
        self.numeric_cells(row).map(Kind::of)
    }

    pub fn has_other_width(&self, row: usize) -> bool {
        self.grid.width(row) < self.bulk.width || (self.is_spaced && self.grid.width(row) > self.bulk.width)
    }

    pub fn has_word(&self, row: usize) -> bool {
        self.grid.cells(row).any(|cell| matches!(Kind::of(cell), Kind::Word | Kind::Unit))
    }

    pub fn is_above_blank_line(&self, row: usize) -> bool {
        row + 1 < self.grid.len() && self.grid.follows_blank(row + 1)
    }

    /// R and pandas put no name over the row labels.
    pub fn lacks_corner(&self, row: usize) -> bool {
        let is_over_label = row + 1 < self.grid.len() && !self.grid.cell(row + 1, 0).is_empty();
        self.grid.width(row) + 1 == self.bulk.width || (self.grid.cell(row, 0).is_empty() && is_over_label)
    }

    /// Whether it has a word over every numeric column.
    pub fn is_full_heading(&self, row: usize) -> bool {
        let is_shifted = self.is_spaced && self.lacks_corner(row);
        self.numeric_cells(row).all(cell::is_word) || (is_shifted && self.grid.filled(row).all(cell::is_word))
    }

    pub fn surprise(&self, row: usize) -> Surprise {
        let kinds = self.kinds(row);
        let of_row = [
            (true, ANY_ROW),
            (kinds.clone().any(|kind| matches!(kind, Kind::Blank | Kind::Missing)), HAS_GAP),
            (2 * kinds.clone().filter(|&kind| kind == Kind::Blank).count() > kinds.clone().count(), IS_MOSTLY_BLANK),
            (self.grid.filled(row).all(is_rule), IS_RULE),
            (!self.has_word(row), HAS_NO_WORD),
            (self.numeric_cells(row).any(is_phrase), HAS_PHRASE),
            (self.has_other_width(row), HAS_OTHER_WIDTH),
            (self.is_above_blank_line(row), IS_ABOVE_BLANK_LINE),
        ];
        let of_row = of_row.into_iter().filter(|(holds, _)| *holds).map(|(_, surprise)| surprise);
        let of_cells = kinds.zip(&self.bulk.numeric).map(|(kind, column)| match kind {
            Kind::Blank if self.lacks_corner(row) => Surprise::new(0.0, 0.0, 0.0),
            _ => Surprise::of_cell(kind, self.bulk.temporal.contains(column)),
        });
        of_row.chain(of_cells).fold(Surprise::new(0.0, 0.0, 0.0), Surprise::plus)
    }

    /// As [`Self::surprise`], for the row that would be the first of the data. Its numbers may name the columns, if they
    /// are years or the 0, 1, 2 of pandas.
    pub fn surprise_at_top(&self, row: usize) -> Surprise {
        let plain = self.surprise(row);
        let numbers = self.columns().map(|column| (column, self.grid.cell(row, column)));
        let numbers: Vec<(usize, &str)> = numbers.filter(|(_, cell)| Kind::of(cell) == Kind::Number).collect();
        let year = |&(_, cell): &(usize, &str)| cell.parse::<i32>().ok().filter(|year| (1800..2200).contains(year));
        let years: Option<Vec<i32>> = numbers.iter().map(year).collect();
        if numbers.is_empty() || (years.is_none() && !cell::count_from_zero(self.grid.filled(row))) {
            return plain;
        }
        let (is_series, as_heading) = match years {
            Some(years) if years.len() > 1 && runs_in_short_steps(&years) => (true, 0.0),
            None if numbers.len() > 1 || self.lacks_corner(row) => (true, HAS_NO_WORD.as_heading),
            None => (false, plain.as_heading),
            Some(_) => {
                let of_number = Surprise::of_cell(Kind::Number, false).as_heading;
                (false, plain.as_heading - numbers.len() as f64 * (of_number - BITS_OF_LONE_YEAR))
            }
        };
        let unlikeness: f64 = numbers.iter().map(|&(column, _)| self.unlikeness(row, column)).sum();
        let of_corner = if is_series && self.lacks_corner(row) { BITS_OF_EMPTY_CORNER } else { 0.0 };
        Surprise { as_data: plain.as_data + unlikeness + of_corner, as_heading, ..plain }
    }

    /// How surprising a whole number is as the first value of its column, in bits.
    fn unlikeness(&self, row: usize, column: usize) -> f64 {
        let own = cell::value(self.grid.cell(row, column)).unwrap_or_default();
        let below = (row + 1..self.grid.len()).take(ROWS_COMPARED).map(|row| self.grid.cell(row, column));
        let values: Vec<f64> = below.clone().filter_map(cell::value).collect();
        if values.len() < 2 {
            return 0.0;
        }
        let [low, high] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or(own));
        // A year is compared by its ratio to the others, and an index by its distance.
        let reach = if own >= 1800.0 { own / 2.0 } else { high - low };
        let alike = values.iter().filter(|value| (*value - own).abs() <= reach).count();
        let of_size = match alike {
            0 => BITS_OF_OTHER_SIZE,
            _ => (values.len() as f64 / alike as f64).log2().min(BITS_OF_RARE_SIZE),
        };
        let are_fractions = below.filter(|cell| cell::is_number(cell)).all(|cell| cell.contains(['.', ',']));
        of_size + if are_fractions { BITS_OF_OTHER_FORM } else { 0.0 }
    }
}

/// Text that is too long to be a mistyped number.
fn is_phrase(cell: &str) -> bool {
    cell.matches(char::is_alphabetic).count() > 10
}

/// A line that is drawn above or below a header.
fn is_rule(cell: &str) -> bool {
    cell.len() > 3 && cell.chars().all(|sign| "-=_ ".contains(sign))
}

fn runs_in_short_steps(years: &[i32]) -> bool {
    [1..=10, -10..=-1].iter().any(|steps| years.windows(2).all(|pair| steps.contains(&(pair[1] - pair[0]))))
}

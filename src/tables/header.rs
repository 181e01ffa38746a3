//! Where a table's data start, and which of the rows above them is its header.
//!
//! Each row has its odds of being data. The data start where the rows above, taken together, are least like data.

use crate::Failure;
use crate::cell::{Kind, is_number};
use crate::row_odds::RowOdds;

/// How far down the data may start.
const MOST_ROWS_ABOVE: usize = 1000;
/// Under its header, a survey's export has rows of questions and of keys.
const MOST_SUBHEADINGS: usize = 3;

/// The user is asked when a row's odds of being the header or data are closer than this.
const BITS_TO_DECIDE: f64 = 3.0;
/// A second heading is more surprising than one mistyped number, and less than two.
const BITS_OF_SUBHEADING: f64 = 8.0;
/// The odds of a faultless row, which could still be a line such as "Year, 2024" above the table.
const BITS_OF_FAULTLESS_ROW: f64 = 10.0;
/// The odds of a faultless row that has no word, or of a row of values under a heading. No later heading outweighs them.
const BITS_OF_SURE_ROW: f64 = 100.0;
/// Above the first heading, a row with gaps is barely more like data than like a setting and its value.
const BITS_OF_ROW_WITH_GAPS: f64 = 0.1;
/// The first heading outweighs a few faultless rows, if a blank line sets it apart from them.
const BITS_OF_FRESH_START: f64 = 40.0;
/// A header is penalised by these bits for each cell that it lacks, and for each line of prose between it and the data.
const BITS_OF_NAMELESS_COLUMN: f64 = 3.0;
const BITS_OF_DISTANCE: f64 = 4.0;
/// Units repeat from column to column, and names do not.
const BITS_OF_REPEATED_NAME: f64 = 5.0;

pub struct Top {
    pub header: Option<usize>,
    pub start: usize,
}

pub fn find(odds: &RowOdds, has_header: Option<bool>) -> Result<Top, Failure> {
    let start = likeliest_start(odds);
    let header = likeliest_header(odds, start);
    let headed_by = |row: usize| Top { header: Some(row), start: start_below(odds, row) };
    Ok(match (has_header, heading_with_values(odds, header, start)) {
        (None, Some(row)) if bits_for_heading(odds, row) < BITS_TO_DECIDE => {
            let cells = odds.grid.filled(row).take(4).map(str::to_owned).collect();
            return Err(Failure::HeaderInDoubt { line: odds.grid.line(row), cells });
        }
        (Some(false), row) => Top { header: None, start: row.unwrap_or(start) },
        (_, Some(row)) => headed_by(row),
        (Some(true), None) if !header.is_some_and(|row| odds.is_full_heading(row)) => headed_by(start),
        (_, None) => Top { header, start },
    })
}

/// The header of data that the user starts at this row, which may lie below other data or begin a second table.
pub fn over_stated_start(odds: &RowOdds, start: usize, has_header: Option<bool>) -> Option<usize> {
    let first = likeliest_start(odds).min(start);
    let of_later_table = start.checked_sub(1).filter(|&row| row > first && odds.is_full_heading(row));
    let found = of_later_table.or_else(|| likeliest_header(odds, first));
    match has_header {
        Some(false) => None,
        Some(true) => found.filter(|&header| odds.is_full_heading(header)).or(start.checked_sub(1)),
        None => found,
    }
}

/// The row at which the data start, under a header that the user has stated.
pub fn start_below(odds: &RowOdds, header: usize) -> usize {
    let is_subheading = |&row: &usize| {
        let surprise = odds.surprise(row);
        surprise.as_heading + bits_as_subheading(odds, row) < surprise.as_data
    };
    header + 1 + (header + 1..odds.grid.len()).take(MOST_SUBHEADINGS).take_while(is_subheading).count()
}

fn is_units(odds: &RowOdds, row: usize) -> bool {
    row > 0 && odds.grid.filled(row).all(|cell| Kind::of(cell) == Kind::Unit)
}

/// A row of units, or one without a label, is expected under a header and could hardly be data.
fn is_expected_subheading(odds: &RowOdds, row: usize) -> bool {
    let lacks_label =
        odds.grid.cell(row, 0).is_empty() && odds.grid.filled(row).count() <= odds.bulk.numeric.len().max(2);
    is_units(odds, row) || (lacks_label && !mentions_number(odds, row))
}

fn bits_as_subheading(odds: &RowOdds, row: usize) -> f64 {
    if is_expected_subheading(odds, row) { 0.0 } else { BITS_OF_SUBHEADING }
}

fn mentions_number(odds: &RowOdds, row: usize) -> bool {
    odds.grid.filled(row).flat_map(str::split_whitespace).any(is_number)
}

/// Whether the row above would be the header, and this one only a second heading or a mistyped value.
fn is_under_heading(odds: &RowOdds, row: usize) -> bool {
    if row == 0 || odds.grid.follows_blank(row) || !odds.is_full_heading(row - 1) {
        return false;
    }
    // Without separators any title looks like a heading, so the row itself must give a sign, as "about 12" does.
    let has_separators = odds.bulk.width > 1 && !odds.is_spaced;
    let is_like_value = mentions_number(odds, row) && !mentions_number(odds, row - 1) && !odds.has_other_width(row - 1);
    has_separators || is_like_value || is_expected_subheading(odds, row)
}

/// The log odds that a row is data, in bits.
fn bits_for_data(odds: &RowOdds, row: usize, has_heading_above: bool) -> f64 {
    let surprise = if has_heading_above { odds.surprise(row) } else { odds.surprise_at_top(row) };
    let of_place = if is_under_heading(odds, row) { bits_as_subheading(odds, row) } else { 0.0 };
    let bits = surprise.as_heading.min(surprise.as_prose) + of_place - surprise.as_data;
    let is_fresh_start = || odds.bulk.width > 1 && odds.grid.follows_blank(row) && odds.is_full_heading(row);
    let has_only_gaps = || {
        has_values(odds, row)
            && !odds.has_other_width(row)
            && !odds.kinds(row).any(|kind| kind == Kind::Word)
            && bits > 0.0
    };
    match (surprise.as_data == 0.0, has_heading_above) {
        (true, false) if odds.has_word(row) => BITS_OF_FAULTLESS_ROW,
        (true, _) => BITS_OF_SURE_ROW,
        (false, false) if is_fresh_start() => bits - BITS_OF_FRESH_START,
        (false, false) => bits.min(BITS_OF_ROW_WITH_GAPS),
        (false, true) if has_only_gaps() => BITS_OF_SURE_ROW,
        (false, true) => bits,
    }
}

fn likeliest_start(odds: &RowOdds) -> usize {
    let (mut start, mut least_bits, mut bits_so_far) = (0, 0.0, 0.0);
    let mut has_heading_above = false;
    // Rows that look like data are passed over only for a heading or a blank line below them.
    let mut may_start = true;
    for row in 0..odds.grid.len().min(MOST_ROWS_ABOVE) {
        let bits = bits_for_data(odds, row, has_heading_above);
        let is_heading = odds.is_full_heading(row) || (!has_heading_above && is_heading_of_numbers(odds, row));
        bits_so_far += bits;
        has_heading_above |= is_heading && has_table_width(odds, row);
        may_start = bits < 0.0 && (may_start || is_heading || odds.is_above_blank_line(row));
        if may_start && bits_so_far < least_bits {
            (start, least_bits) = (row + 1, bits_so_far);
        } else if bits_so_far - least_bits > 3.0 * BITS_OF_SURE_ROW {
            break;
        }
    }
    start
}

/// Finds the row above the data that names the most columns and is nearest to them.
fn likeliest_header(odds: &RowOdds, start: usize) -> Option<usize> {
    let RowOdds { grid, bulk, is_spaced } = *odds;
    let is_subheading = |row: usize| is_units(odds, row) || is_under_heading(odds, row);
    let surprise = |row: usize| {
        let names: Vec<&str> = grid.filled(row).collect();
        let nameless = bulk.width.saturating_sub(names.len() + usize::from(odds.lacks_corner(row)));
        // Where spaces part the cells, a title has no more to tell by its length, and nearness decides.
        let nameless = if is_spaced { nameless.min(2) } else { nameless };
        let has_repeats = (1..names.len()).any(|place| names[..place].contains(&names[place]));
        let between = (row + 1..start).filter(|&row| !is_subheading(row) && !grid.cell(row, 0).is_empty()).count();
        let between = between + usize::from(is_spaced && odds.is_above_blank_line(row));
        let of_place = if is_subheading(row) { BITS_OF_SUBHEADING } else { 0.0 };
        let of_repeats = if has_repeats && is_spaced { BITS_OF_REPEATED_NAME } else { 0.0 };
        BITS_OF_NAMELESS_COLUMN * nameless as f64 + BITS_OF_DISTANCE * between as f64 + of_place + of_repeats
    };
    let names_columns = |&row: &usize| {
        if has_values(odds, row) {
            let is_title = odds.is_above_blank_line(row) || !has_table_width(odds, row);
            return !is_title && bits_for_heading(odds, row) > -BITS_TO_DECIDE;
        }
        // A lone cell is a title, unless it stands over the only numbers.
        odds.has_word(row)
            && !is_units(odds, row)
            && (is_spaced || grid.filled(row).count() > 1 || odds.is_full_heading(row))
    };
    let candidates = (0..start).rev().filter(names_columns).take(2 * MOST_SUBHEADINGS);
    candidates.map(|row| (row, surprise(row))).min_by(|one, other| one.1.total_cmp(&other.1)).map(|(row, _)| row)
}

/// A header of several names may lack one over the row labels.
fn has_table_width(odds: &RowOdds, row: usize) -> bool {
    let width = odds.grid.width(row);
    width == odds.bulk.width || (width > 1 && width.abs_diff(odds.bulk.width) == 1)
}

fn has_values(odds: &RowOdds, row: usize) -> bool {
    odds.kinds(row).any(|kind| matches!(kind, Kind::Number | Kind::DateOrTime | Kind::Garbled))
}

/// The log odds, in bits, that a row at the top of the table is its header rather than data.
fn bits_for_heading(odds: &RowOdds, row: usize) -> f64 {
    let surprise = odds.surprise_at_top(row);
    surprise.as_data - surprise.as_heading
}

fn is_heading_of_numbers(odds: &RowOdds, row: usize) -> bool {
    !odds.kinds(row).any(|kind| kind == Kind::Blank)
        && odds.surprise_at_top(row).as_heading == 0.0
        && bits_for_heading(odds, row) >= BITS_TO_DECIDE
}

/// A row at the top that holds values and yet may be the header.
fn heading_with_values(odds: &RowOdds, header: Option<usize>, start: usize) -> Option<usize> {
    let of_header = header.filter(|&header| header + 1 == start);
    let of_start = (!header.is_some_and(|header| odds.is_full_heading(header))).then_some(start);
    let is_possible = |&row: &usize| {
        row + 1 < odds.grid.len() && has_values(odds, row) && bits_for_heading(odds, row) > -BITS_TO_DECIDE
    };
    of_start.filter(is_possible).or(of_header.filter(is_possible))
}

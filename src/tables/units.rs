//! A unit that a column's cells all carry, such as the kg of `75.8 kg`, whatever it is.

use crate::bulk::commonest;
use crate::cell::is_number;
use crate::grid::Grid;

const SAMPLE_ROWS: usize = 200;
const LONGEST_UNIT: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Unit<'a> {
    before: &'a str,
    after: &'a str,
}

/// A cell's unit and its number. Only a sign can lead a number: after a word, as in `ward 7`, it is a label.
fn parted(cell: &str) -> Option<(Unit<'_>, &str)> {
    let rest = cell.strip_prefix(|c: char| !c.is_ascii() && !c.is_numeric() && c != '−').unwrap_or(cell);
    let end =
        rest.find(|c: char| !(c.is_ascii_digit() || c.is_whitespace() || ".,'+-−".contains(c))).unwrap_or(rest.len());
    let unit = Unit { before: &cell[..cell.len() - rest.len()], after: &rest[end..] };
    let number = rest[..end].trim();
    let is_short = unit.after.chars().count() <= LONGEST_UNIT;
    // A power may end a unit, as in mg/m3. Other digits make the cell a date, a time or a label.
    let stem = unit.after.strip_suffix(['2', '3']).filter(|stem| stem.ends_with('m')).unwrap_or(unit.after);
    // The full score in 14 / 20 is a unit too. It has spaces where a date has none.
    let is_score = rest[..end].ends_with(' ') && unit.after.strip_prefix("/ ").is_some_and(is_number);
    let is_plain = is_score || !stem.contains(|c: char| c.is_ascii_digit() || ",;|\t\"".contains(c));
    let is_ordinal = ["st", "nd", "rd", "th"].contains(&unit.after) && !rest[..end].ends_with(' ');
    (is_short && is_plain && !is_ordinal && number.ends_with(|c: char| c.is_ascii_digit()) && is_number(number))
        .then_some((unit, number))
}

/// Cells with another unit stay unreadable, to be reported. A bare number could be in any unit, so it rules one out.
fn common_unit(grid: &Grid, column: usize) -> Option<Unit<'_>> {
    let cells = || (0..grid.len()).map(|row| grid.cell(row, column));
    let sample = || cells().take(SAMPLE_ROWS).filter(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    let (unit, count) = commonest(sample().filter_map(parted).map(|(unit, _)| unit))?;
    let is_common = count > 1 && 4 * count >= 3 * sample().count();
    (is_common && !cells().any(is_number)).then_some(unit)
}

pub fn stripped(grid: Grid) -> Grid {
    let width = (0..grid.len().min(SAMPLE_ROWS)).map(|row| grid.width(row)).max().unwrap_or(0);
    let units: Vec<Option<Unit>> =
        (0..width.min(crate::MOST_COLUMNS)).map(|column| common_unit(&grid, column)).collect();
    if units.iter().all(Option::is_none) {
        return grid;
    }
    let mut bare = Grid::default();
    for row in 0..grid.len() {
        let cells = grid.cells(row).enumerate().map(|(column, cell)| {
            let number = units.get(column).and_then(|&common| parted(cell).filter(|&(unit, _)| Some(unit) == common));
            number.map_or(cell, |(_, number)| number)
        });
        bare.push_row(cells, grid.line(row));
    }
    bare
}

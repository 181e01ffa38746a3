//! Tables and vectors as R, pandas and older programs print them, where only spaces part the cells.

use crate::bulk::Bulk;
use crate::cell::{count_from_zero, count_up, is_missing, is_number, is_word};
use crate::grid::Grid;

fn is_value(cell: &str) -> bool {
    is_number(cell) || is_missing(cell)
}

/// The rows of values, if rows of names and of values take turns, as R prints a named vector or a table of counts.
pub fn named_values(grid: &Grid) -> Option<impl Iterator<Item = usize> + Clone + use<>> {
    // A table of counts has its variable's name above it.
    let first = grid.len() % 2;
    let names = (first..grid.len()).step_by(2);
    let values = (first + 1..grid.len()).step_by(2);
    let is_wide = grid.len() > 1 && grid.width(first + 1) > 2 && (first == 0 || !grid.has_number(0));
    let are_words = || grid.len() > 3 && names.clone().all(|row| !grid.has_number(row));
    let are_numbers = || {
        names.clone().all(|row| grid.width(row) == grid.width(row + 1) && grid.cells(row).all(is_number))
            && count_up(names.clone().flat_map(|row| grid.cells(row)).take(200))
    };
    (is_wide && (are_words() || are_numbers()) && values.clone().all(|row| grid.cells(row).all(is_value)))
        .then_some(values)
}

/// Every second row, counted from the last.
pub fn without_names(grid: &Grid) -> Grid {
    let mut values = Grid::default();
    for row in (grid.len() % 2 + 1..grid.len()).step_by(2) {
        values.push_row(grid.cells(row), grid.line(row));
    }
    values
}

/// Whether this row is the 0, 1, 2 that pandas prints over unnamed columns, with nothing over the row labels.
pub fn numbers_columns(grid: &Grid, row: usize) -> bool {
    count_from_zero(grid.cells(row))
        && row + 2 < grid.len()
        && (row + 1..row + 3).all(|below| grid.width(below) == grid.width(row) + 1)
}

/// What lies inside the one box that Stata's `list` or polars draws around a table, line for line.
pub fn unboxed(text: &str) -> Option<String> {
    let is_top = |line: &str| {
        let inner = line.trim().strip_prefix(['+', '┌']).and_then(|rest| rest.strip_suffix(['+', '┐']));
        inner.is_some_and(|inner| inner.len() > 2 && inner.chars().all(|sign| "-─┬".contains(sign)))
    };
    let inside = |line: &str| {
        let (_, rest) = line.split_once(['|', '│'])?;
        let (inner, _) = rest.rsplit_once(['|', '│'])?;
        inner.contains(char::is_alphanumeric).then(|| inner.replace('┆', "|"))
    };
    let lines = || text.lines().map(|line| inside(line).unwrap_or_default());
    text.lines().take(5).any(is_top).then(|| lines().collect::<Vec<_>>().join("\n"))
}

/// R and pandas print a wide table in blocks of columns, each with the row labels again. This sets them side by side.
pub fn unwrapped(text: &str) -> Option<String> {
    /// A console does not print more.
    const MOST_LINES: usize = 20_000;
    let lines = text.lines().map(|line| line.trim_end_matches(['\\', ' ']));
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty() && !line.starts_with('>')).take(MOST_LINES).collect();
    let label = |line: usize| lines.get(line)?.split_whitespace().next();
    let is_header = |line: usize| lines[line].starts_with(' ') && !lines[line].split_whitespace().any(is_number);
    let height = (3..lines.len()).find(|&line| is_header(line) && label(line + 1) == label(1))?;
    let repeats =
        |line: usize| if line.is_multiple_of(height) { is_header(line) } else { label(line) == label(line % height) };
    let is_wrapped = lines.len().is_multiple_of(height) && lines.len() < MOST_LINES && (0..lines.len()).all(repeats);
    if !is_wrapped || lines[0].split_whitespace().eq(lines[height].split_whitespace()) {
        return None;
    }
    // Labels may have several words, so they end at the first place where every line has a space.
    let is_gap = |&place: &usize| lines.iter().all(|line| line.chars().nth(place) == Some(' '));
    let labels = (1..lines[0].len()).find(is_gap)?;
    let mut joined = vec![String::new(); height];
    for (place, block) in lines.chunks(height).enumerate() {
        let width = block.iter().map(|line| line.chars().count()).max()?;
        for (whole, line) in joined.iter_mut().zip(block) {
            whole.extend(format!("{line:width$} ").chars().skip(if place == 0 { 0 } else { labels }));
        }
    }
    Some(joined.join("\n"))
}

/// Undoes what cutting at every space gets wrong.
pub fn mended(grid: Grid) -> Grid {
    with_words_joined(with_touching_parted(grid))
}

/// "New York" and "Datsun 710" fall into two cells. Joining them mends such a row, if it evens the rows out.
fn with_words_joined(grid: Grid) -> Grid {
    let is_even = |grid: &Grid| {
        let mut widths = (0..grid.len()).filter(|&row| grid.has_number(row)).map(|row| grid.width(row));
        widths.next().is_none_or(|first| widths.all(|width| width == first))
    };
    if is_even(&grid) {
        return grid;
    }
    let first = (0..grid.len()).find(|&row| grid.has_number(row)).unwrap_or(0);
    let columns = first.checked_sub(1).map_or(0, |header| grid.width(header));
    let is_labelled = |row: usize| {
        let label = grid.width(row).saturating_sub(columns);
        label > 0 && is_word(grid.cell(row, 0)) && grid.cells(row).skip(label).all(is_value)
    };
    let has_labels = columns > 1 && (first..grid.len()).all(is_labelled);
    let mut joined = Grid::default();
    for row in 0..grid.len() {
        let cells: Vec<&str> = grid.cells(row).collect();
        let is_data: bool = grid.has_number(row);
        let (label, rest) = cells.split_at(if has_labels && row >= first { cells.len() - columns } else { 0 });
        let runs = rest.chunk_by(|a, b| is_data && !has_labels && is_word(a) && is_word(b));
        let runs = Some(label).filter(|label| !label.is_empty()).into_iter().chain(runs);
        joined.push_row(runs.map(|run| run.join(" ")), grid.line(row));
    }
    if is_even(&joined) { joined } else { grid }
}

/// In columns of fixed width a minus sign can touch the value before it, as in 1804-11.37.
fn with_touching_parted(grid: Grid) -> Grid {
    let bulk = Bulk::of(&grid, 0..grid.len());
    let mended = |row: usize| {
        let cells: Vec<&str> = grid.cells(row).flat_map(parted_before_minus).collect();
        let fits = cells.len() == bulk.width
            && bulk.numeric.iter().all(|&column| cells.get(column).is_some_and(|cell| is_number(cell)));
        let is_short = grid.width(row) < bulk.width;
        // Under labels such as 2012-13, a short row has lost a value.
        let adds_numbers = || cells.iter().filter(|cell| is_number(cell)).count() == bulk.numeric.len();
        (is_short && fits && adds_numbers()).then_some(cells)
    };
    if !(0..grid.len()).any(|row| grid.width(row) < bulk.width && mended(row).is_some()) {
        return grid;
    }
    let mut parted = Grid::default();
    for row in 0..grid.len() {
        parted.push_row(mended(row).unwrap_or_else(|| grid.cells(row).collect()), grid.line(row));
    }
    parted
}

fn parted_before_minus(cell: &str) -> Vec<&str> {
    let follows_digit = |&at: &usize| cell[..at].ends_with(|c: char| c.is_ascii_digit());
    let cuts = cell.match_indices('-').map(|(at, _)| at).filter(follows_digit);
    let ends: Vec<usize> = [0].into_iter().chain(cuts).chain([cell.len()]).collect();
    ends.windows(2).map(|pair| &cell[pair[0]..pair[1]]).collect()
}

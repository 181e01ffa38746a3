//! Text in aligned columns, where a cell's place on its line says which column it is in. So cells can be blank or
//! hold spaces, and prose around the table stays whole.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::cell::{is_number, is_word};
use crate::grid::{Grid, Separator, is_decoration};
use crate::{MOST_COLUMNS, MOST_ROWS};

const SAMPLE_LINES: usize = 2000;

/// Some text, and the characters of its line that it takes up.
struct Piece<'a> {
    text: &'a str,
    places: Range<usize>,
}

/// The parts of a line that at least `gap` spaces set apart.
fn pieces<'a>(line: &'a str, gap: &str) -> Vec<Piece<'a>> {
    let mut start = 0;
    let piece = |padded: &'a str| {
        let text = padded.trim_matches(' ');
        let first = start + padded.len() - padded.trim_start_matches(' ').len();
        start += padded.chars().count() + gap.len();
        (!text.is_empty()).then(|| Piece { text: without_marks(text), places: first..first + text.chars().count() })
    };
    line.split(gap).filter_map(piece).collect()
}

/// A comma may follow a cell, and the sign of a footnote a number.
fn without_marks(text: &str) -> &str {
    let text = text.trim_end_matches([',', ';']);
    text.strip_suffix(['#', '*']).filter(|number| is_number(number)).unwrap_or(text)
}

fn is_comment_mark(text: &str) -> bool {
    (1..=2).contains(&text.chars().count()) && !text.contains(|sign: char| sign.is_ascii_alphanumeric())
}

fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

fn numbers_in(pieces: &[Piece]) -> usize {
    pieces.iter().filter(|piece| is_number(piece.text)).count()
}

/// The places of the columns, as the usual rows show them.
struct Columns {
    spans: Vec<Range<usize>>,
    /// The count of numbers in a usual row.
    numbers: usize,
    /// The index of the first such line.
    first_line: usize,
}

impl Columns {
    /// The usual rows are those alike in their counts of cells and of numbers that together hold the most numbers.
    fn of(text: &str) -> Option<Self> {
        let mut alike = BTreeMap::<_, Vec<(usize, Vec<Piece>)>>::new();
        for (index, line) in text.lines().take(SAMPLE_LINES).enumerate().filter(|(_, line)| line.contains("  ")) {
            let cells = pieces(line, " ");
            alike.entry((cells.len(), numbers_in(&cells))).or_default().push((index, cells));
        }
        let ((width, numbers), mut rows) = alike.into_iter().max_by_key(|((_, numbers), rows)| numbers * rows.len())?;
        // A label of two words beside a blank makes as many pieces, in other places.
        let (count, middle) =
            (rows.len(), rows[rows.len() / 2].1.iter().map(|cell| cell.places.clone()).collect::<Vec<_>>());
        rows.retain(|(_, cells)| cells.iter().zip(&middle).all(|(cell, usual)| overlap(&cell.places, usual)));
        let span = |column: usize| {
            let places = rows.iter().map(|(_, cells)| cells[column].places.clone());
            places.reduce(|span, own| span.start.min(own.start)..span.end.max(own.end))
        };
        let spans: Vec<Range<usize>> = (0..width).filter_map(span).collect();
        let is_table = (2..=MOST_COLUMNS).contains(&width) && numbers > 0 && rows.len() >= 3 && 2 * rows.len() > count;
        let are_apart = spans.windows(2).all(|pair| pair[0].end < pair[1].start);
        (is_table && are_apart).then(|| Self { spans, numbers, first_line: rows[0].0 })
    }

    /// The cells, if each piece lies in a column of its own.
    fn place<'a>(&self, pieces: &[Piece<'a>]) -> Option<Vec<&'a str>> {
        let mut cells = vec![""; self.spans.len()];
        for Piece { text, places } in pieces {
            let mut met = (0..cells.len()).filter(|&column| overlap(places, &self.spans[column]));
            let column = met.next().filter(|&column| met.next().is_none() && cells[column].is_empty())?;
            cells[column] = text;
        }
        Some(cells)
    }

    /// Without a header, a short line may be the end of a list, and is not filled up.
    fn cut<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let cells = pieces(line, " ");
        let numbers = numbers_in(&cells);
        let as_they_come = || cells.iter().map(|cell| cell.text).collect();
        if (cells.len(), numbers) == (self.spans.len(), self.numbers) && self.place(&cells).is_some() {
            return as_they_come();
        }
        let phrases = pieces(line, "  ");
        if phrases.len() > 1
            && numbers_in(&phrases) == numbers
            && let Some(mut placed) = self.place(&phrases)
        {
            while self.first_line == 0 && placed.pop_if(|last| last.is_empty()).is_some() {}
            return placed;
        }
        let words = cells.iter().filter(|cell| is_word(cell.text)).count();
        let could_be_names = numbers == 0 && cells.len().abs_diff(self.spans.len()) <= 1;
        let is_astray = (phrases.len() == 1 && 2 * numbers < self.numbers) || self.place(&cells).is_none();
        let is_prose = words >= numbers.max(1) && numbers < self.numbers && !could_be_names && is_astray;
        if is_prose { vec![line.trim()] } else { as_they_come() }
    }

    /// The comment straight above the table, if it has a word for each column.
    fn commented_header<'a>(&self, text: &'a str) -> Option<(usize, Vec<&'a str>)> {
        let above = text.lines().take(self.first_line).enumerate();
        let (index, line) = above.filter(|(_, line)| line.contains(char::is_alphanumeric)).last()?;
        let names: Vec<&str> = line
            .split_once(' ')
            .filter(|(mark, _)| is_comment_mark(mark))?
            .1
            .split_whitespace()
            .map(without_marks)
            .collect();
        (names.len() == self.spans.len() && names.iter().all(|name| is_word(name))).then_some((index, names))
    }
}

/// Returns `None` if the columns are not aligned, or there are more rows than a table may have.
pub fn split(text: &str) -> Option<Grid> {
    if text.contains(['"', '\t', '\u{3000}']) {
        return None;
    }
    let columns = Columns::of(text)?;
    let header = columns.commented_header(text);
    let mut grid = Grid::default();
    for (index, line) in text.lines().enumerate() {
        match &header {
            Some((own, names)) if *own == index => grid.push_row(names, index + 1),
            _ if is_decoration(line, Separator::Spaces) || line.starts_with("% ") => {}
            _ => grid.push_row(columns.cut(line), index + 1),
        }
        if grid.len() > MOST_ROWS + 100 {
            return None;
        }
    }
    Some(grid)
}

//! Totals, means, top marks and footnotes at either end of a table, which would pass for data.
//!
//! The evidence that a row is no data is added up in bits, each of which doubles the odds. With enough the row is left
//! out, and with less the user is asked.

use std::cell::OnceCell;
use std::ops::Range;

use crate::bulk::Bulk;
use crate::cell::{self, DecimalMark, Kind, is_number, is_word};
use crate::grid::Grid;

const BITS_TO_ASK: f64 = 10.0;
const BITS_TO_LEAVE_OUT: f64 = 14.0;
/// One column's match counts for no more than this, so that no single column decides.
const MOST_BITS_A_COLUMN: f64 = 9.0;
/// About one column in five of a summary holds something else, such as a rate.
const BITS_OF_MISMATCH: f64 = -2.3;
/// For a label that is blank where no other is, or a word where the others are numbers.
const BITS_OF_UNLIKENESS: f64 = 7.0;
/// For a gap where no other row has one, and for a blank line above.
const BITS_OF_GAP: f64 = 4.0;
/// For a label such as "Class average" or "Points possible", which has a summary's word among others.
const BITS_OF_TELLING_WORD: f64 = 7.0;
/// For a mean with more decimals than any other value, and for a top mark that is round where most others are not.
const BITS_OF_FORM: f64 = 3.0;
/// One column that matches so closely is reason to ask about a labelled row.
const BITS_OF_CLOSE_MATCH: f64 = 7.0;
/// This many rows at the end can be summaries, and this many columns are looked at.
const REACH: usize = 12;
/// A longer table is added up only for a row that stands out, since that takes reading it all.
const SHORT_TABLE: usize = 2000;

const SUMMARIES: &[&str] = &[
    "total",
    "totals",
    "grand",
    "sum",
    "mean",
    "average",
    "avg",
    "median",
    "stdev",
    "std",
    "standard",
    "variance",
    "count",
    "summe",
    "gesamt",
    "mittelwert",
    "somme",
    "moyenne",
    "合计",
    "总计",
    "平均",
    "平均值",
    "均值",
    "标准差",
];
/// These can also name a person, a place or a level. They count next to one of the above, and two of them raise a doubt.
const DOUBTFUL: &[&str] = &["sd", "se", "n", "min", "max", "minimum", "maximum", "var", "range", "highest", "lowest"];

const TOP_MARKS: &[&str] = &["points", "possible", "max", "maximum", "out", "punkte", "满分"];

/// In the middle of a table, these words may mark a subtotal.
const SUBTOTALS: &[&str] = &["total", "subtotal", "sub-total", "zwischensumme", "小计", "合计"];

fn words_of_label(grid: &Grid, row: usize) -> Vec<String> {
    let label = grid.filled(row).next().unwrap_or_default();
    label.split(|c: char| !c.is_alphabetic()).filter(|part| !part.is_empty()).map(str::to_lowercase).collect()
}

fn is_labelled(grid: &Grid, row: usize, words: &[&str]) -> bool {
    // "Standard deviation" and "Grand total" are summaries; "Standard Oil" and "Grand Rapids" are not.
    let is_known =
        |part: &String| words.iter().chain(&["deviation", "dev", "error", "value", "values"]).any(|word| word == part);
    match &words_of_label(grid, row)[..] {
        [] => false,
        [only] if only == "grand" || only == "standard" => false,
        [first, rest @ ..] => words.contains(&first.as_str()) && rest.iter().all(is_known),
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Verdict {
    Data,
    Doubtful,
    Summary,
}

/// How one cell compares with the others of its column.
struct Match {
    bits: f64,
    is_sum: bool,
}

/// The rows from the first that may be data to the last.
pub struct Block<'a> {
    grid: &'a Grid,
    bulk: &'a Bulk,
    rows: Range<usize>,
    /// For each column that is looked at, its numbers by the rows of the block, or NaN.
    values: OnceCell<Vec<Vec<f64>>>,
}

fn is_text(cell: &str) -> bool {
    matches!(Kind::of(cell), Kind::Word | Kind::Unit | Kind::Garbled)
}

/// Half a unit of the cell's last digit.
fn rounding_of(cell: &str) -> f64 {
    let (digits, exponent) = match cell.rsplit_once(['e', 'E']).map(|(digits, power)| (digits, power.parse::<i16>())) {
        Some((digits, Ok(exponent))) => (digits, exponent),
        _ => (cell, 0),
    };
    let decimals =
        digits.rsplit_once(['.', ',']).map_or(0, |(_, last)| last.bytes().take_while(u8::is_ascii_digit).count());
    0.51 * 10f64.powi(i32::from(exponent) - decimals as i32)
}

/// One cell of the row that is judged, and the numbers in its column that it may sum up.
struct Comparison<'a> {
    value: f64,
    rounding: f64,
    has_more_decimals: bool,
    others: &'a [f64],
}

impl Comparison<'_> {
    fn is_near(&self, other: f64) -> bool {
        (other - self.value).abs() <= self.rounding + 1e-9 * self.value.abs()
    }

    fn ties(&self) -> f64 {
        self.others.iter().filter(|&&other| self.is_near(other)).count() as f64
    }

    /// Matches the value with the others' sum, mean, SD or standard error. Returns `None` where they are too few or too
    /// alike to tell.
    fn as_summary(&self) -> Option<Match> {
        let Self { value, rounding, others, .. } = *self;
        let count = others.len() as f64;
        let sum: f64 = others.iter().sum();
        let sd = (others.iter().map(|other| (other - sum / count).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
        if others.len() < 3 || sd == 0.0 || value.is_nan() {
            return None;
        }
        let terms = others.iter().filter(|&&other| other > 0.0).count();
        // A few small numbers can add up by chance, and so can numbers of both signs.
        let has_one_sign = others.iter().all(|&other| other >= 0.0);
        let is_telling = (terms >= 5 && value > rounding) || (terms >= 3 && value >= 200.0 * rounding);
        let is_sum = self.is_near(sum) && has_one_sign && is_telling;
        let is_spread = self.has_more_decimals && (self.is_near(sd) || self.is_near(sd / count.sqrt()));
        let bits = if is_sum {
            MOST_BITS_A_COLUMN
        } else if self.is_near(sum / count) || self.is_near(sum) || is_spread {
            let chance_of_hit = (rounding / sd).max(self.ties() / count);
            let of_form = if self.has_more_decimals { BITS_OF_FORM } else { 0.0 };
            (of_form - chance_of_hit.log2()).clamp(0.0, MOST_BITS_A_COLUMN)
        } else {
            BITS_OF_MISMATCH
        };
        Some(Match { bits, is_sum })
    }

    /// Matches the value with the others' upper limit, as a gradebook gives it. In a ranking the first row is the
    /// greatest anyway.
    fn as_top_mark(&self) -> Option<Match> {
        let Self { value, others, .. } = *self;
        let is_round = |value: f64| value % 5.0 == 0.0;
        let are_round = 2 * others.iter().filter(|&&other| is_round(other)).count() > others.len();
        let of_form = if is_round(value) && !are_round { BITS_OF_FORM } else { 0.0 };
        let bits = (others.len() as f64 / (1.0 + self.ties())).log2().clamp(0.0, 6.0) + of_form;
        let is_limit = others.iter().all(|&other| other <= value) && !others.is_sorted_by(|a, b| a >= b);
        is_limit.then_some(Match { bits, is_sum: false })
    }
}

impl<'a> Block<'a> {
    pub fn new(grid: &'a Grid, bulk: &'a Bulk, rows: Range<usize>) -> Self {
        Self { grid, bulk, rows, values: OnceCell::new() }
    }

    /// The rows from `first` down to any footnotes.
    pub fn above_notes(grid: &'a Grid, bulk: &'a Bulk, first: usize, is_spaced: bool) -> Self {
        let end = (first..grid.len()).rfind(|&row| !is_note(grid, bulk, row, is_spaced)).map_or(first, |row| row + 1);
        Self::new(grid, bulk, first..end)
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        self.bulk.numeric.iter().copied().rev().take(REACH)
    }

    /// Some rows that are clear of both ends, as far as there are any.
    fn usual_rows(&self) -> Range<usize> {
        let Range { start, end } = self.rows;
        (start + 1).min(end)..(end - (self.rows.len() / 3).min(REACH)).min(start + SHORT_TABLE)
    }

    fn read_column(&self, column: usize) -> Vec<f64> {
        let read = |row: usize, mark| cell::parse(self.grid.cell(row, column), mark).map(|number| number.value);
        let count = |mark| self.usual_rows().filter_map(|row| read(row, mark)).count();
        let mark =
            if count(DecimalMark::Comma) > count(DecimalMark::Dot) { DecimalMark::Comma } else { DecimalMark::Dot };
        self.rows.clone().map(|row| read(row, mark).unwrap_or(f64::NAN)).collect()
    }

    fn is_unlike(&self, row: usize) -> bool {
        self.unlikeness(row) > 0.0
    }

    /// The result is in bits.
    fn unlikeness(&self, row: usize) -> f64 {
        let of = |column: usize| {
            let none_is = |test: fn(&str) -> bool| !self.usual_rows().any(|other| test(self.grid.cell(other, column)));
            let (own, is_numeric) = (self.grid.cell(row, column), self.bulk.numeric.contains(&column));
            match own {
                "" if none_is(str::is_empty) => {
                    if column == 0 || !is_numeric {
                        BITS_OF_UNLIKENESS
                    } else {
                        BITS_OF_GAP
                    }
                }
                _ if is_numeric && is_text(own) && none_is(is_text) => BITS_OF_UNLIKENESS,
                _ => 0.0,
            }
        };
        if self.usual_rows().len() > 2 { (0..self.bulk.width).map(of).fold(0.0, f64::max) } else { 0.0 }
    }

    /// A label that other rows have too is a level.
    fn has_label(&self, row: usize, words: &[&str]) -> bool {
        let label = |row: usize| self.grid.filled(row).next();
        let others = self.rows.clone().take(SHORT_TABLE).filter(|&other| other != row);
        is_labelled(self.grid, row, words) && others.filter(|&other| label(other) == label(row)).count() < 2
    }

    /// Whether it exceeds the sum of a hundred rows from both ends, as the last value of an index does not.
    fn towers(&self, row: usize) -> bool {
        let size = |row: usize, column: usize| cell::value(self.grid.cell(row, column)).unwrap_or(0.0).abs();
        let inner = self.rows.start + REACH..self.rows.end - REACH;
        let others = || inner.clone().take(50).chain(inner.clone().rev().take(50));
        self.columns().any(|column| size(row, column) > others().map(|other| size(other, column)).sum())
    }

    /// Whether a row sums up the `others`, or gives their limit.
    fn judge(&self, row: usize, others: Range<usize>) -> Verdict {
        // Average is also a level, between Good and Poor, so its numbers must bear it out.
        let says_average = self.has_label(row, &["average"]);
        if self.has_label(row, SUMMARIES) && !says_average {
            return Verdict::Summary;
        }
        let unlikeness = self.unlikeness(row);
        let is_set_apart = others.end == row && self.grid.follows_blank(row);
        if self.rows.len() > SHORT_TABLE && unlikeness == 0.0 && !is_set_apart && !says_average && !self.towers(row) {
            return Verdict::Data;
        }
        let values = self.values.get_or_init(|| self.columns().map(|column| self.read_column(column)).collect());
        let compared = |(column, values): (usize, &Vec<f64>)| {
            let of = |rows: Range<usize>| -> Vec<f64> {
                rows.map(|row| values[row - self.rows.start]).filter(|value| !value.is_nan()).collect()
            };
            let rounding = |row: usize| rounding_of(self.grid.cell(row, column));
            let comparison = Comparison {
                value: values[row - self.rows.start],
                rounding: rounding(row),
                has_more_decimals: others.clone().take(SHORT_TABLE).all(|other| rounding(row) < rounding(other)),
                others: &of(others.clone()),
            };
            let as_summary = comparison.as_summary()?;
            if row > self.rows.start || as_summary.bits >= 0.0 {
                return Some(as_summary);
            }
            // A total at the end would exceed the top marks at the start.
            Comparison { others: &of(self.usual_rows()), ..comparison }.as_top_mark().or(Some(as_summary))
        };
        let matches: Vec<Match> = self.columns().zip(values).filter_map(compared).collect();
        let of_numbers: f64 = matches.iter().map(|found| found.bits).sum();
        let label = words_of_label(self.grid, row);
        let has_telling_word = label.iter().any(|word| SUMMARIES.iter().chain(TOP_MARKS).any(|known| known == word));
        let of_label = if has_telling_word { BITS_OF_TELLING_WORD.max(unlikeness) } else { unlikeness };
        let bits = of_numbers + of_label + BITS_OF_GAP * f64::from(is_set_apart);
        let is_hit = |own: &Match| {
            own.is_sum
                || (is_set_apart && own.bits > 3.0)
                || (!label.is_empty() && row > self.rows.start && own.bits >= BITS_OF_CLOSE_MATCH)
        };
        // Among many columns, one will hit by chance.
        let has_hit = of_numbers > BITS_OF_MISMATCH && matches.iter().any(is_hit);
        match bits {
            _ if says_average && !matches.is_empty() && matches.iter().all(|found| found.bits < 0.0) => {
                Verdict::Doubtful
            }
            _ if says_average => Verdict::Summary,
            _ if of_numbers <= 0.0 && !has_hit => Verdict::Data,
            // The best student may well be listed first, so the numbers alone only raise the question.
            _ if row == self.rows.start && of_label == 0.0 && !has_hit => {
                if bits >= BITS_TO_LEAVE_OUT {
                    Verdict::Doubtful
                } else {
                    Verdict::Data
                }
            }
            BITS_TO_LEAVE_OUT.. => Verdict::Summary,
            _ if bits >= BITS_TO_ASK || has_hit => Verdict::Doubtful,
            _ => Verdict::Data,
        }
    }

    fn judge_first(&self) -> Verdict {
        let Range { start, end } = self.rows;
        // Two summaries in a row are more likely a table of them.
        let is_alone = start + 1 < end && !is_labelled(self.grid, start + 1, SUMMARIES);
        if is_alone { self.judge(start, start + 1..end) } else { Verdict::Data }
    }

    /// The first of the rows at the end that together earn this verdict. Under a summary, less evidence will do.
    fn run_at_end(&self, verdict: Verdict) -> Option<usize> {
        let Range { start, end } = self.rows;
        (end.saturating_sub(REACH).max(start + 1)..end).find(|&top| {
            let is_apart = |row: usize| {
                self.has_label(row, DOUBTFUL)
                    || is_note(self.grid, self.bulk, row, false)
                    || self.is_unlike(row)
                    || self.judge(row, start..top) > Verdict::Data
            };
            let is_after_blank = verdict == Verdict::Doubtful && end - top <= 4 && self.grid.follows_blank(top);
            let backs_up = |row: usize| {
                self.has_label(row, SUMMARIES) || (verdict == Verdict::Doubtful && self.has_label(row, DOUBTFUL))
            };
            let is_named = self.has_label(top, DOUBTFUL) && (top + 1..end).any(backs_up);
            (is_named || self.judge(top, start..top) >= verdict) && (is_after_blank || (top + 1..end).all(is_apart))
        })
    }

    /// Below a leading total, as agencies write it, or a gradebook's top marks.
    pub fn start(&self) -> usize {
        self.rows.start + usize::from(self.judge_first() == Verdict::Summary)
    }

    /// The end of the data, above any summaries.
    pub fn end(&self) -> usize {
        self.run_at_end(Verdict::Summary).unwrap_or(self.rows.end)
    }

    /// The rows that may be summaries of the others, or may be data.
    pub fn doubtful(&self) -> Vec<usize> {
        let last_sure = self.run_at_end(Verdict::Doubtful).unwrap_or(self.rows.end);
        let is_first_doubtful = self.judge_first() > Verdict::Data;
        let is_subtotal = |row: usize| self.grid.filled(row).take(2).any(is_word_for_subtotal);
        let is_doubtful =
            |&row: &usize| row >= last_sure || (row == self.rows.start && is_first_doubtful) || is_subtotal(row);
        self.rows.clone().filter(is_doubtful).collect()
    }
}

fn is_word_for_subtotal(label: &str) -> bool {
    // This is asked of every row, and most labels are numbers or too short.
    label.len() > 4 && label.as_bytes()[0] > b'9' && SUBTOTALS.iter().any(|word| label.eq_ignore_ascii_case(word))
}

/// In a narrow table, a lone word where a number belongs may be a slip. A sentence there is a footnote, even if commas cut it in pieces.
fn is_note(grid: &Grid, bulk: &Bulk, row: usize, is_spaced: bool) -> bool {
    let label = grid.filled(row).next().unwrap_or_default();
    let words = grid.filled(row).filter(|cell| is_word(cell)).count();
    let is_sentence = label.contains([' ', '：'])
        || (bulk.width > 2 && grid.filled(row).count() == 1)
        || (is_spaced && words > 1 && grid.width(row) != bulk.width);
    let is_alone = grid.filled(row).count() == 1 || is_spaced || (words == grid.width(row) && words < bulk.width);
    let has_value = bulk.numeric.iter().any(|&column| is_number(grid.cell(row, column)));
    let is_mostly_words = is_spaced && words > bulk.width && 2 * words > grid.width(row);
    is_word(label) && is_alone && (!has_value || is_mostly_words) && (is_sentence || grid.follows_blank(row))
}

//! Totals, summary statistics and footnotes, which would pass for data.

use std::ops::Range;

use super::cell::{self, DecimalMark, is_number, is_word};
use super::grid::Grid;
use super::header::Bulk;
use crate::setting::Words;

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
/// These can also name a person or a place, so they count only next to one of the above.
const DOUBTFUL: &[&str] = &["sd", "se", "n", "min", "max", "minimum", "maximum", "var", "range"];

/// Among other rows, these may mark a subtotal.
const SUBTOTALS: &[&str] = &["total", "subtotal", "sub-total", "zwischensumme", "小计", "合计"];

fn is_labelled(grid: &Grid, row: usize, words: &[&str]) -> bool {
    let label = grid.filled(row).next().unwrap_or_default().to_lowercase();
    let mut parts = label.split(|c: char| !c.is_alphabetic()).filter(|part| !part.is_empty());
    // "Standard deviation" and "Grand total" are summaries; "Standard Oil" and "Grand Rapids" are not.
    let is_known =
        |part: &str| words.contains(&part) || ["deviation", "dev", "error", "value", "values"].contains(&part);
    parts.next().is_some_and(|part| words.contains(&part))
        && parts.all(is_known)
        && !["grand", "standard"].contains(&label.as_str())
}

/// The first row from `first` on that is not a total leading the table, as agencies write them.
pub fn after_leading(grid: &Grid, first: usize) -> usize {
    let is_summary = |row: usize| row < grid.len() && is_labelled(grid, row, SUMMARIES);
    first + usize::from(is_summary(first) && !is_summary(first + 1))
}

/// The first row of the footer under a body that begins at `first`, or the end of the grid.
pub fn footer(grid: &Grid, bulk: &Bulk, first: usize, is_spaced: bool) -> usize {
    let is_labelled = |row: usize, words: &[&str]| is_labelled(grid, row, words);
    let is_note = |row: usize| {
        let label = grid.filled(row).next().unwrap_or_default();
        // A lone word where a number belongs may be a slip; a sentence there is a footnote.
        let is_sentence = label.contains([' ', '：']) || (is_spaced && grid.width(row) > bulk.width);
        let is_alone = grid.filled(row).count() == 1 || is_spaced;
        let has_value = bulk.numeric.iter().any(|&column| is_number(grid.cell(row, column)));
        is_word(label) && is_alone && !has_value && (is_sentence || grid.follows_blank(row))
    };
    let above = |is_footer: &dyn Fn(usize) -> bool| {
        (first..grid.len()).rfind(|&row| !is_footer(row)).map_or(first, |row| row + 1)
    };
    let end = above(&|row| is_note(row) || is_labelled(row, SUMMARIES) || is_labelled(row, DOUBTFUL));
    if (end..grid.len()).any(|row| is_labelled(row, SUMMARIES)) { end } else { above(&is_note) }
}

/// The rows of the body that may be summaries of the others, or may be data.
pub fn doubtful(grid: &Grid, bulk: &Bulk, body: Range<usize>) -> Vec<usize> {
    let Range { start, end } = body;
    let has_mean = |&row: &usize| bulk.numeric.iter().take(3).any(|&column| is_mean(grid, start..row, column));
    let set_apart = (start + 4..end).rev().take(4).find(|&row| grid.follows_blank(row)).filter(has_mean);
    let adds_up = |total: usize, terms: Range<usize>| {
        bulk.numeric
            .iter()
            .rev()
            .take(3)
            .any(|&column| DecimalMark::ALL.iter().any(|&mark| is_sum(grid, total, terms.clone(), column, mark)))
    };
    let is_subtotal = |row: usize| {
        grid.filled(row).take(2).any(|label| SUBTOTALS.iter().any(|word| label.eq_ignore_ascii_case(word)))
    };
    let is_doubtful = |&row: &usize| {
        set_apart.is_some_and(|first| row >= first)
            || is_subtotal(row)
            || (row == start && adds_up(row, start + 1..end))
            || (row + 1 == end && adds_up(row, start..row))
    };
    body.filter(is_doubtful).collect()
}

/// Whether `total` holds the sum of the `rows`, of which none is negative and five or more are positive.
fn is_sum(grid: &Grid, total: usize, rows: Range<usize>, column: usize, mark: DecimalMark) -> bool {
    let value = |row: usize| cell::parse(grid.cell(row, column), mark).map(|number| number.value);
    let Some(total) = value(total) else { return false };
    let mut sum = 0.0;
    let mut terms = 0;
    for term in rows.filter_map(value) {
        sum += term;
        terms += usize::from(term > 0.0);
        if term < 0.0 || sum > total * (1.0 + 1e-9) {
            return false;
        }
    }
    terms >= 5 && sum >= total * (1.0 - 1e-9)
}

/// Whether the row after these holds their mean, to more decimals than any of them has.
fn is_mean(grid: &Grid, rows: Range<usize>, column: usize) -> bool {
    [(DecimalMark::Dot, '.'), (DecimalMark::Comma, ',')].into_iter().any(|(mark, sign)| {
        let value = |row: usize| Some(cell::parse(grid.cell(row, column), mark)?.value);
        let decimals = |row: usize| grid.cell(row, column).rsplit_once(sign).map_or(0, |parts| parts.1.len());
        let matches = |last: f64| {
            let mean = crate::stats::sample::mean(&rows.clone().filter_map(value).collect::<Vec<_>>());
            (mean - last).abs() <= 0.51 * 0.1f64.powi(decimals(rows.end) as i32) + 1e-12 * last.abs()
        };
        rows.clone().all(|row| decimals(row) < decimals(rows.end)) && value(rows.end).is_some_and(matches)
    })
}

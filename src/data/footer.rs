//! Totals, summary statistics and footnotes under a table, which would pass for data.

use super::cell::{self, DecimalMark, is_number, is_word};
use super::grid::Grid;
use super::header::Bulk;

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

/// The first row of the footer under a body that begins at `first`, or the end of the grid.
pub fn start(grid: &Grid, bulk: &Bulk, first: usize, is_spaced: bool) -> usize {
    let is_labelled = |row: usize, words: &[&str]| {
        let label = grid.filled(row).next().unwrap_or_default().to_lowercase();
        let mut parts = label.split(|c: char| !c.is_alphabetic()).filter(|part| !part.is_empty());
        // "Standard deviation" and "Grand total" are summaries; "Standard Oil" and "Grand Rapids" are not.
        let is_known =
            |part: &str| words.contains(&part) || ["deviation", "dev", "error", "value", "values"].contains(&part);
        parts.next().is_some_and(|part| words.contains(&part))
            && parts.all(is_known)
            && !["grand", "standard"].contains(&label.as_str())
    };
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
    let mut end = above(&|row| is_note(row) || is_labelled(row, SUMMARIES) || is_labelled(row, DOUBTFUL));
    if !(end..grid.len()).any(|row| is_labelled(row, SUMMARIES)) {
        end = above(&is_note);
    }
    let set_apart = (first + 4..end).rev().take(4).find(|&row| grid.follows_blank(row));
    let has_mean = |&row: &usize| bulk.numeric.iter().take(3).any(|&column| is_mean(grid, first..row, column));
    end = set_apart.filter(has_mean).unwrap_or(end);
    // With enough rows above it, a last row that is their sum is no accident, whatever its label.
    let adds_up = |&column: &usize| {
        [DecimalMark::Dot, DecimalMark::Comma].into_iter().any(|mark| is_sum(grid, first..end, column, mark))
    };
    if end >= first + 6 && bulk.numeric.iter().rev().take(3).any(adds_up) { end - 1 } else { end }
}

/// Whether the last of the rows holds the sum of the others, which are all at least 0 and not mostly 0.
fn is_sum(grid: &Grid, rows: std::ops::Range<usize>, column: usize, mark: DecimalMark) -> bool {
    let value = |row: usize| cell::parse(grid.cell(row, column), mark).map(|number| number.value);
    let Some(last) = value(rows.end - 1) else { return false };
    let mut sum = 0.0;
    let mut terms = 0;
    for term in (rows.start..rows.end - 1).filter_map(value) {
        sum += term;
        terms += usize::from(term > 0.0);
        if term < 0.0 || sum > last * (1.0 + 1e-9) {
            return false;
        }
    }
    terms >= 5 && sum >= last * (1.0 - 1e-9)
}

/// Whether the row after these holds their mean, to more decimals than any of them has.
fn is_mean(grid: &Grid, rows: std::ops::Range<usize>, column: usize) -> bool {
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

//! From a sheet's text to a grid with one variable in each column.

use std::borrow::Cow;

use text::note;

use crate::layout::{guess_layout, listed, transposed};
use crate::{DecimalMark, Failure, Grid, Layout, MOST_COLUMNS, Separator, UNCALCULATED};
use crate::{code, printed, separator, too_many_columns, yes_no};

/// How the text is written. `None` is for the reader to find out.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Format {
    pub separator: Option<Separator>,
    pub decimal: Option<DecimalMark>,
    pub layout: Option<Layout>,
}

pub struct Cells {
    pub grid: Grid,
    /// A list has none, and the cells of a transposed table keep their places as if tabs parted them.
    pub separator: Separator,
    pub is_transposed: bool,
    /// A pandas series is printed beside its index, without a header.
    pub is_pandas_series: bool,
}

pub fn split(text: &str, format: Format) -> Result<Cells, Failure> {
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\x1a');
    if text.contains('\0') {
        return Err(note!("no-numbers.binary").into());
    }
    let text = with_plain_line_ends(text);
    let unboxed = printed::unboxed(&text).or_else(|| printed::unwrapped(&text));
    let (declared, text) = declared_separator(unboxed.as_deref().unwrap_or(&text));
    let (grid, separator) = cut(text, format.separator.or(declared), format.decimal)?;
    if !(0..grid.len()).any(|row| grid.has_number(row)) {
        return match yes_no::as_numbers(text) {
            Some(numbered) => split(&numbered, format),
            None if text.contains(UNCALCULATED) => Err(note!("no-numbers.formulas").into()),
            None => Err(note!("no-numbers").into()),
        };
    }
    let layout = format.layout.map_or_else(|| guess_layout(&grid, separator), Ok)?;
    let (grid, separator) = match layout {
        Layout::Columns if separator == Separator::Spaces => (printed::mended(grid), separator),
        Layout::Columns => (grid, separator),
        Layout::Rows => (transposed(&grid)?, Separator::Tab),
        Layout::List => (listed(&grid)?, Separator::None),
        Layout::Named => (listed(&printed::without_names(&grid))?, Separator::None),
    };
    if grid.is_empty() {
        return Err(Failure::EmptyLayout);
    } else if (0..grid.len()).any(|row| grid.width(row) > MOST_COLUMNS && grid.filled_width(row) > MOST_COLUMNS) {
        return Err(too_many_columns().into());
    }
    let is_pandas_series = separator == Separator::Spaces && text.contains("dtype: ");
    Ok(Cells { grid, separator, is_transposed: layout == Layout::Rows, is_pandas_series })
}

fn cut(text: &str, stated: Option<Separator>, decimal: Option<DecimalMark>) -> Result<(Grid, Separator), Failure> {
    let separator = match stated {
        Some(separator) => separator,
        None => match code::as_table(text) {
            Some(values) => return Ok((Grid::split(&values?, Separator::Tab)?, Separator::Tab)),
            None => separator::detect(text, decimal)?,
        },
    };
    Ok((Grid::split(text, separator)?, separator))
}

fn with_plain_line_ends(text: &str) -> Cow<'_, str> {
    const LINE_ENDS: [char; 5] = ['\r', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'];
    // One at a time, since the search for a single character is many times quicker.
    if LINE_ENDS.iter().any(|&end| text.contains(end)) {
        text.replace("\r\n", "\n").replace(LINE_ENDS, "\n").into()
    } else {
        text.into()
    }
}

/// Excel's convention: a first line such as `sep=;`.
fn declared_separator(text: &str) -> (Option<Separator>, &str) {
    let declares = |separator: Separator| {
        Some((Some(separator), text.strip_prefix(&format!("sep={}\n", char::from(separator.byte())))?))
    };
    Separator::ALL.into_iter().find_map(declares).unwrap_or((None, text))
}

//! Values copied from a program: `c(1, 2)`, `[1, 2]`, `array([[1, 2], [3, 4]])` or R's console output.

use std::collections::BTreeMap;

use text::Outcome;
use text::note;

/// Functions that only wrap their values. Anything else, such as `seq(1, 10)`, would have to be run.
const WRAPPERS: &[&str] = &["", "c", "array", "asarray", "list", "Series", "tensor", "float64", "float32", "int64"];

/// The values as tab-separated text, or `None` when `text` is not code.
pub fn as_table(text: &str) -> Option<Outcome<String>> {
    console_vector(text).or_else(|| seasonal_series(text).or_else(|| literal(text)).map(Ok))
}

fn console_vector(text: &str) -> Option<Outcome<String>> {
    fn numbered(line: &str) -> Option<(usize, &str)> {
        let (index, values) = line.trim_start().strip_prefix('[')?.split_once("] ")?;
        Some((index.parse().ok()?, values))
    }
    const TIME_SERIES: [&str; 4] = ["Time Series:", "Start = ", "End = ", "Frequency = "];
    let is_prompt = |line: &str| {
        line.trim().is_empty()
            || line.starts_with(['>', '+'])
            || TIME_SERIES.iter().any(|start| line.trim_start().starts_with(start))
    };
    let lines = text.lines().map(|line| line.trim_start_matches('#')).filter(|line| !is_prompt(line));
    let mut values: Vec<&str> = Vec::new();
    let mut offset = None;
    for line in lines {
        let (index, rest) = numbered(line)?;
        if index.wrapping_sub(*offset.get_or_insert(index)) != values.len() {
            return Some(Err(note!("ambiguous-format.vectors", index)));
        }
        values.extend(rest.split_whitespace());
    }
    offset.map(|_| Ok(values.join("\n")))
}

/// R prints a monthly or quarterly series with a row for each year, in several blocks if it is too wide.
fn seasonal_series(text: &str) -> Option<String> {
    const SEASONS: [&str; 2] = ["Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec", "Qtr1 Qtr2 Qtr3 Qtr4"];
    let mut seasons: Vec<&str> = Vec::new();
    let mut years: BTreeMap<u32, Vec<&str>> = BTreeMap::new();
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('>')) {
        let mut cells = line.split_whitespace();
        if line.trim_start().starts_with(char::is_alphabetic) {
            seasons.extend(cells);
        } else if seasons.is_empty() || seasons.len() > 12 || line.contains('\t') {
            return None;
        } else {
            years.entry(cells.next()?.parse().ok()?).or_default().extend(cells);
        }
    }
    SEASONS.contains(&seasons.join(" ").as_str()).then(|| years.into_values().flatten().collect::<Vec<_>>().join("\n"))
}

fn literal(text: &str) -> Option<String> {
    let text = text.trim().trim_end_matches(';');
    if !text.ends_with([')', ']', '}']) {
        return None;
    }
    let opening = text.find(['(', '[', '{'])?;
    let start = text[..opening].rfind(['=', '-', '>', '\n']).map_or(0, |index| index + 1);
    let is_prompt = |line: &str| line.starts_with('>') || line.starts_with("In ") || line.trim().is_empty();
    if !text[..start].rsplit('\n').skip(1).all(is_prompt) {
        return None;
    }

    let (mut rows, mut row): (Vec<Vec<&str>>, Vec<&str>) = Default::default();
    // For each open bracket, how many values the current row held when it opened.
    let mut open: Vec<usize> = Vec::new();
    let mut closed = false;
    for piece in text[start..].trim().split_inclusive(['(', '[', '{', ')', ']', '}', ',', ';', ' ', '\t', '\n']) {
        let (last, end) = piece.char_indices().next_back()?;
        let word = piece[..last].trim_matches(['"', '\'']);
        let opens = matches!(end, '(' | '[' | '{');
        if closed || (opens && !WRAPPERS.contains(&word.rsplit('.').next()?)) {
            return None;
        } else if opens {
            open.push(row.len());
        } else if !word.is_empty() && !word.starts_with("dtype=") {
            open.last()?;
            row.push(if matches!(word, "np.nan" | "NA_integer_") { "NA" } else { word.trim_end_matches('L') });
        }
        // A semicolon ends a row of a MATLAB matrix, and so does a bracket around several values.
        let closes = matches!(end, ')' | ']' | '}');
        if (closes && row.len() > open.pop()? + 1) || end == ';' {
            rows.push(std::mem::take(&mut row));
        }
        closed = closes && open.is_empty();
    }
    if !row.is_empty() {
        rows.push(row);
    }
    // Semicolons between values mean decimal commas, as in [1,5; 2,5], at least as often as they mean rows.
    if !closed || (text.contains(';') && text.contains(',') && !text.contains('.')) {
        return None;
    }
    let rectangular = rows.len() > 1 && rows.iter().all(|row| row.len() == rows[0].len());
    let lines = rows.iter().map(|row| row.join(if rectangular { "\t" } else { "\n" }));
    Some(lines.collect::<Vec<_>>().join("\n"))
}

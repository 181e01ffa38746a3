//! What one cell says, given a decimal mark. Choosing the mark is a matter for the whole column.

use crate::moment::notation_of;
use text::Notation;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Dot,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub value: f64,
    /// A percent or currency sign, or "" for none. It does not change the value.
    pub unit: &'static str,
}

/// What a cell looks like, whatever its column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blank,
    /// A sign for a missing value, such as NA.
    Missing,
    Number,
    DateOrTime,
    /// A number gone wrong, such as l2.5 or #DIV/0!.
    Garbled,
    /// A word in brackets, such as (cm), [kg] or a tibble's `<dbl>`.
    Unit,
    Word,
}

impl Kind {
    pub fn of(cell: &str) -> Self {
        // R names the columns of a matrix [,1], [,2] and so on.
        let is_bracketed =
            cell.starts_with(['(', '[', '<']) && cell.ends_with([')', ']', '>']) && !cell.starts_with("[,");
        match cell {
            "" => Self::Blank,
            _ if value(cell).is_some() => Self::Number,
            _ if is_number(cell) => Self::DateOrTime,
            _ if is_missing(cell) => Self::Missing,
            _ if is_bracketed => Self::Unit,
            _ if is_word(cell) => Self::Word,
            _ => Self::Garbled,
        }
    }
}

const MISSING: &[&str] = &[
    "", "na", "nan", "n/a", "#n/a", "#na", "#nv", "n.a.", "<na>", "na_real_", "null", "none", "missing", ".", "-",
    "--", "–", "—", "?", ":", "..", "...", "…",
];

/// Stands in a sheet's text for a formula that was saved without its result.
pub const UNCALCULATED: &str = "#UNCALCULATED!";

/// Longer signs come before those that they end in.
const UNITS: &[&str] = &[
    "%", "‰", "US$", "HK$", "R$", "A$", "C$", "$", "€", "£", "¥", "￥", "₹", "₩", "₽", "₺", "₪", "฿", "元", "円", "zł",
    "Kč", "kr.", "kr", "CHF", "EUR", "USD", "GBP", "CNY", "RMB", "JPY",
];

pub fn is_missing(cell: &str) -> bool {
    let is_filled_with = |sign: u8| cell.len() > 1 && cell.bytes().all(|byte| byte == sign);
    is_filled_with(b'*')
        || is_filled_with(b'-')
        || (cell.len() <= 8 && MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word)))
}

/// Without the letters by which Eurostat marks a value as provisional, estimated and so on, as in `7.4 p`.
pub fn unflagged(cell: &str) -> &str {
    let is_flags = |flags: &str| flags.len() <= 3 && flags.bytes().all(|flag| b"bcdefnprsuz".contains(&flag));
    cell.rsplit_once(' ').filter(|(_, flags)| is_flags(flags)).map_or(cell, |(value, _)| value)
}

/// Whether a letter stands for a digit, as in l2.5 and O.5. O2 and I131 are names.
fn has_letter_for_digit(cell: &str) -> bool {
    let is_name = cell.starts_with(['I', 'O', 'o']) && !cell.contains(['.', ',']);
    cell.len() > 2 && !is_name && cell.strip_prefix(['l', 'I', 'O', 'o']).is_some_and(is_number)
}

/// With a decimal point if that reads, and otherwise with a comma.
pub fn value(cell: &str) -> Option<f64> {
    Some(parse(cell, DecimalMark::Dot).or_else(|| parse(cell, DecimalMark::Comma))?.value)
}

/// Dates and times are numbers too.
pub fn is_number(cell: &str) -> bool {
    value(cell).is_some() || notation_of(cell) != Notation::Plain
}

/// Text that could name a column: neither a number, nor a mistyped one, nor a missing value.
pub fn is_word(cell: &str) -> bool {
    let digits = cell.chars().filter(|c| c.is_numeric()).count();
    let has_unit = cell.split_once(' ').is_some_and(|(number, unit)| is_number(number) && unit.chars().count() <= 3);
    let mistyped = has_unit || (!cell.starts_with(char::is_alphabetic) && 2 * digits >= cell.chars().count());
    let spreadsheet_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    let infinite = cell.trim_start_matches('-').eq_ignore_ascii_case("inf");
    !(is_missing(cell) || mistyped || has_letter_for_digit(cell) || spreadsheet_error || infinite || is_number(cell))
}

pub fn parse(cell: &str, mark: DecimalMark) -> Option<Number> {
    let is_bare = |byte: u8| byte.is_ascii_digit() || byte == b'-' || (byte == b'.' && mark == DecimalMark::Dot);
    let bare = if cell.bytes().all(is_bare) { cell.parse().ok() } else { None };
    let number = match bare {
        Some(value) => Number { value, unit: "" },
        None if cell.len() > 400 => return None,
        None => parse_dressed(&cell.chars().filter_map(plain_form).collect::<String>(), mark)?,
    };
    number.value.is_finite().then_some(number)
}

/// The ASCII character that a typeset or full-width one stands for; `None` for an invisible one.
fn plain_form(c: char) -> Option<char> {
    Some(match c {
        '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}' | '\u{FEFF}' => return None,
        '−' | '‐'..='—' | '﹣' => '-',
        '’' => '\'',
        '。' => '.',
        // A full-width comma separates values; it is never part of one.
        '！'..='～' if c != '，' => char::from_u32(c as u32 - 0xFEE0)?,
        _ if c.is_whitespace() => ' ',
        _ => c,
    })
}

/// An encyclopedia puts its notes straight after a number, as in `9.8[a][12]`.
fn without_citations(mut text: &str) -> &str {
    while let Some((before, mark)) = text.strip_suffix(']').and_then(|open| open.rsplit_once('['))
        && (1..=3).contains(&mark.len())
        && mark.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !before.ends_with(' ')
    {
        text = before;
    }
    text
}

fn parse_dressed(text: &str, mark: DecimalMark) -> Option<Number> {
    // Spreadsheets mark a number kept as text with a leading apostrophe, or as ="…".
    let mut rest = without_citations(text.trim()).trim_start_matches(['\'', '=']).trim_matches(['"', '\'']);
    let mut unit = "";
    let mut sign = None;
    while !(rest.starts_with(|c: char| c.is_ascii_digit()) && rest.ends_with(|c: char| c.is_ascii_digit())) {
        let without = |affix: &str| rest.strip_prefix(affix).or(rest.strip_suffix(affix));
        let negated = without("-").or_else(|| rest.strip_prefix('(')?.strip_suffix(')'));
        let signed = negated.map(|inner| (-1.0, inner)).or_else(|| Some((1.0, rest.strip_prefix('+')?)));
        if let (None, Some((factor, inner))) = (sign, signed) {
            sign = Some(factor);
            rest = inner.trim();
        } else if let ("", Some((found, inner))) = (unit, UNITS.iter().find_map(|&unit| Some((unit, without(unit)?)))) {
            unit = found;
            rest = inner.trim();
        } else {
            break;
        }
    }
    // Accountants write nought as a dash beside the currency.
    if rest.is_empty() && sign == Some(-1.0) && !["", "%", "‰"].contains(&unit) {
        return Some(Number { value: 0.0, unit });
    }
    Some(Number { value: sign.unwrap_or(1.0) * parse_unsigned(rest, mark)?, unit })
}

fn parse_unsigned(text: &str, mark: DecimalMark) -> Option<f64> {
    let (mantissa, exponent) = match text.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse().ok()?),
        None => match text.split_once(['×', '*']) {
            Some((mantissa, power)) => (mantissa.trim(), typeset_exponent(power.trim().strip_prefix("10")?)?),
            None => (text, 0),
        },
    };
    let (decimal, grouping) = if mark == DecimalMark::Dot { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = mantissa.split_once(decimal).unwrap_or((mantissa, ""));
    let mut plain = match [grouping, ' ', '\''].into_iter().find(|&separator| whole.contains(separator)) {
        Some(separator) => ungrouped(whole, separator)?,
        None => whole.to_owned(),
    };
    if !plain.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    plain.extend([".", fraction]);
    if exponent != 0 {
        plain += &format!("e{exponent}");
    }
    plain.parse().ok()
}

/// Reads `^-3` or `⁻³`.
fn typeset_exponent(text: &str) -> Option<i32> {
    let lowered =
        |c: char| "⁰¹²³⁴⁵⁶⁷⁸⁹⁻".chars().zip("0123456789-".chars()).find(|pair| pair.0 == c).map(|pair| pair.1);
    match text.strip_prefix('^') {
        Some(digits) => digits.parse().ok(),
        None => text.chars().map(lowered).collect::<Option<String>>()?.parse().ok(),
    }
}

/// The digits of 1,234,567, or of 12,34,567 as written in India.
fn ungrouped(whole: &str, separator: char) -> Option<String> {
    let groups: Vec<&str> = whole.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    let regular = |size: usize| (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size);
    let valid = !first.starts_with('0') && last.len() == 3 && (regular(3) || (separator == ',' && regular(2)));
    valid.then(|| groups.concat())
}

/// Whether the numbers among the cells run as an index does. Rows that were filtered out leave gaps in one.
pub fn count_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let values: Vec<f64> = cells.filter_map(|cell| Some(parse(cell, DecimalMark::Dot)?.value)).collect();
    let unit_steps = values.windows(2).filter(|pair| pair[1] - pair[0] == 1.0).count();
    values.len() > 1 && values.is_sorted_by(|a, b| a < b) && 3 * unit_steps >= 2 * (values.len() - 1)
}

/// Whether the cells are exactly 0, 1, 2, …, as pandas names its columns by default.
pub fn count_from_zero<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    cells.zip(0..).all(|(cell, index)| cell == index.to_string())
}

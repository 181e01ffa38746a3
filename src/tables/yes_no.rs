//! Answers in words, which count as 1 and 0.

const YES: [&str; 4] = ["yes", "true", "是", "对"];
const NO: [&str; 4] = ["no", "false", "否", "错"];

fn of_word(text: &str) -> Option<f64> {
    let is_among = |words: [&str; 4]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    is_among(YES).then_some(1.0).or(is_among(NO).then_some(0.0))
}

/// Capitals only, since y and n are names of columns.
fn of_letter(text: &str) -> Option<f64> {
    ["N", "Y"].iter().position(|&letter| letter == text).map(|place| place as f64)
}

pub fn value(text: &str) -> Option<f64> {
    of_word(text).or(of_letter(text))
}

/// Turns yes and no into numbers, in a text that has none of its own. Returns `None` if it has no such answers either.
pub(crate) fn as_numbers(text: &str) -> Option<String> {
    replaced(text, of_word).or_else(|| replaced(text, of_letter))
}

fn replaced(text: &str, value: fn(&str) -> Option<f64>) -> Option<String> {
    let mut numbered = String::new();
    let mut answers = 0;
    for piece in text.split_inclusive([',', ';', '\t', '|', '\n', '"']) {
        let word = piece.trim_end_matches([',', ';', '|', '"']).trim();
        let number = value(word);
        answers += usize::from(number.is_some());
        numbered += &number.map_or(piece.to_owned(), |number| piece.replacen(word, &number.to_string(), 1));
    }
    (answers > 1).then_some(numbered)
}

//! Numbers, words and lists as people type them: with a decimal comma, or on a Chinese keyboard.

/// Puts ASCII in place of full-width forms and of the typeset minus.
pub fn plain(text: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0).unwrap_or(c),
        '。' => '.',
        '、' => ',',
        '−' => '-',
        _ => c,
    };
    text.trim().chars().map(narrow).collect()
}

/// Returns `None` for 1,000, which may be a thousand or one.
pub fn read_number(text: &str) -> Option<f64> {
    // A plus sign in a link arrives as a space.
    let text = plain(text).replace("e ", "e").replace("E ", "e");
    let Some((whole, fraction)) = text.split_once(',') else { return text.parse().ok() };
    let could_be_thousands = fraction.len() == 3 && !whole.trim_start_matches('-').starts_with('0');
    if could_be_thousands { None } else { format!("{whole}.{fraction}").parse().ok() }
}

/// Whatever the case, and with or without hyphens: "Plug-in" is `plugin`.
pub fn is_word(text: &str, word: &str) -> bool {
    let letters = |text: &str| text.to_ascii_lowercase().replace(['-', ' '], "");
    text == word || (word.starts_with(char::is_alphabetic) && letters(text) == letters(word))
}

/// Splits at semicolons if there are any, and otherwise at commas, but never inside brackets.
pub fn split_list(text: &str) -> Vec<String> {
    let text = plain(text);
    let separator = if text.contains(';') { ';' } else { ',' };
    let mut depth = 0;
    let parts = text.split(|c: char| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == separator && depth == 0
    });
    parts.map(|part| part.trim().to_owned()).collect()
}

/// A column that is pasted into a box arrives with spaces between its numbers. Returns `None` for 1 500 and
/// 1 000 000, whose spaces may part thousands.
pub fn split_at_spaces(text: &str) -> Option<Vec<String>> {
    let parts: Vec<String> = plain(text).split_whitespace().map(str::to_owned).collect();
    let is_thousands = |part: &String| {
        part.len() == 3 && part.bytes().all(|byte| byte.is_ascii_digit()) && (parts.len() == 2 || part.starts_with('0'))
    };
    (!parts.is_empty() && !parts[1..].iter().any(is_thousands)).then_some(parts)
}

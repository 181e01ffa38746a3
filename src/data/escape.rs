//! Lists in a link whose items may hold any sign. A backslash escapes the sign after it.

/// The parts between those places of `separator` that are not escaped.
pub fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut is_escaped = false;
    for (at, sign) in text.char_indices() {
        if !is_escaped && at >= start && text[at..].starts_with(separator) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
        is_escaped = sign == '\\' && !is_escaped;
    }
    parts.push(&text[start..]);
    parts
}

pub fn unescaped(text: &str) -> String {
    let mut signs = text.trim().chars();
    std::iter::from_fn(|| signs.next().and_then(|sign| if sign == '\\' { signs.next() } else { Some(sign) })).collect()
}

pub fn escaped(name: &str) -> String {
    let name =
        ["\\", ":", "|", ";"].iter().fold(name.to_owned(), |name, sign| name.replace(sign, &format!("\\{sign}")));
    if name.contains("..") || name.ends_with('.') { name.replace('.', "\\.") } else { name }
}

//! Numbers as text, for people and for links.

/// `number` to so many significant digits.
pub fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits.max(1) - 1).parse().unwrap_or(number)
}

/// The shortest text that reads back as exactly `number`.
pub fn write_number(number: f64) -> String {
    if number == 0.0 {
        "0".to_owned()
    } else if (1e-5..1e16).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

/// Writes `digits` significant digits, but always the whole units, so that timestamps stay apart.
pub fn show_number(number: f64, digits: usize) -> String {
    if !number.is_finite() {
        return "–".to_owned();
    }
    let keeps_units = (10f64.powi(digits as i32)..1e15).contains(&number.abs());
    write_number(if keeps_units { number.round() } else { rounded(number, digits) }).replace('-', "−")
}

pub fn show_count(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", show_count(count / 1000), count % 1000),
    }
}

/// The significant digits that `number` needs for a change of a tenth of `step` to show.
pub fn digits_to_resolve(number: f64, step: f64) -> usize {
    let digits = number.abs().log10().floor() - step.abs().log10().floor() + 2.0;
    if digits.is_finite() { digits.clamp(1.0, 16.0) as usize } else { 4 }
}

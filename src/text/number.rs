//! Numbers as text, for people and for links.

const LEAST_WITH_EXPONENT: f64 = 1e7;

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

/// Writes `digits` significant digits, and the whole units too where they tell timestamps apart. A large number
/// without such units gets an exponent.
pub fn show_number(number: f64, digits: usize) -> String {
    if !number.is_finite() {
        return "–".to_owned();
    }
    let short = rounded(number, digits);
    let text = match number.abs() {
        LEAST_WITH_EXPONENT.. if (short == number && digits < 7) || number.abs() >= 1e15 => format!("{short:e}"),
        size if size >= 10f64.powi(digits as i32) => write_number(number.round()),
        _ => write_number(short),
    };
    text.replace('-', "−")
}

/// Rounds to the decimal place of the first digit of `step`. A last 0 is kept, as in 3.0, since it is known.
pub fn show_rounded(number: f64, step: f64) -> String {
    if !(number.is_finite() && step.is_normal()) {
        return show_number(number, 3);
    }
    let place = step.abs().log10().floor();
    let steps = (number / 10f64.powf(place)).round();
    let digits = (steps.abs().max(1.0).log10().floor() as usize).min(15);
    let value = steps * 10f64.powf(place);
    let is_long = (value.abs() >= LEAST_WITH_EXPONENT && place >= 3.0) || value.abs() < 1e-5;
    let text = match steps {
        0.0 if place < -5.0 => "0".to_owned(),
        0.0 => format!("{:.*}", -place as usize, 0.0),
        _ if is_long => format!("{value:.digits$e}"),
        _ => format!("{value:.*}", -place as usize),
    };
    text.replace('-', "−")
}

/// Four digits as a rule, more if `uncertainty` is small beside the number, and fewer if it is large.
pub fn show_measured(number: f64, uncertainty: f64) -> String {
    let finest = 10f64.powf(uncertainty.log10().floor() - 3.0);
    // A short number was typed, and is exact.
    let is_exact = rounded(number, 3) == number || !finest.is_normal();
    let known = if is_exact { number } else { (number / finest).round() * finest + 0.0 };
    show_number(known, digits_to_resolve(number, uncertainty).max(4))
}

/// The open end of an interval. Elsewhere a number that is not finite is shown as a dash.
pub fn show_infinite(end: f64) -> Option<&'static str> {
    end.is_infinite().then_some(if end > 0.0 { "∞" } else { "−∞" })
}

/// Gives a tenth of a percent only near 0 and 100, and never rounds to either.
pub fn show_percent(share: f64) -> String {
    match 100.0 * share {
        ..0.05 => "<0.1%".to_owned(),
        99.95..=100.0 => ">99.9%".to_owned(),
        percent @ (..0.95 | 99.05..100.0) => format!("{percent:.1}%"),
        percent => format!("{percent:.0}%"),
    }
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

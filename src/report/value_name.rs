//! A result's code, such as `gibbs[North]@0.25.b1.low`, in words. Lessons store the code, and lecturers pick the words.

use super::SeriesId;
use crate::msg;
use crate::setting::Measure;
use crate::text::{Catalogue, Message};

/// Splits off a τ or a rule's word, which follows an estimator's `@` up to the dot before a letter.
fn variant(text: &str) -> (Option<Message>, &str) {
    let Some(text) = text.strip_prefix('@') else { return (None, text) };
    let end = text.match_indices('.').map(|(dot, _)| dot).find(|&dot| text[dot + 1..].starts_with(char::is_alphabetic));
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (Some(word.parse().map_or_else(|_| Message::word("", word), |tau: f64| msg!("series.tau", tau))), rest)
}

/// Details that are no [`Measure`] have their words under `detail.`, with any number at their end as an argument.
fn quantity(code: &str, wording: &str, words: &Catalogue) -> Message {
    let stem = code.trim_end_matches(char::is_numeric);
    let key = format!("detail.{stem}");
    if words.get(&key).is_some() {
        return msg!(key, &code[stem.len()..]);
    }
    match (Measure::read(code), code.rsplit_once('.')) {
        (Some(measure), _) => measure.name(wording),
        (None, Some((whole, part))) => {
            let part = words.get(&format!("detail.{part}")).map_or(Message::word("", part), Message::verbatim);
            msg!("series.variant", quantity(whole, wording, words), part)
        }
        (None, None) => Message::verbatim(code),
    }
}

pub fn name_of_value(code: &str, wording: &str, words: &Catalogue) -> Message {
    let (owner, rest) = code.split_at(code.find(['[', '@', '.']).unwrap_or(code.len()));
    let (level, rest) = rest
        .strip_prefix('[')
        .and_then(|rest| rest.rsplit_once(']'))
        .map_or((None, rest), |(level, rest)| (Some(level), rest));
    let (variant, rest) = variant(rest);
    // In a study, the values of the factors follow.
    let mut parts = rest.trim_start_matches('.').split('@');
    let quantity = quantity(parts.next().unwrap_or_default(), wording, words);
    let owner = SeriesId::named(owner).name();
    let qualifiers = level.map(Message::verbatim).into_iter().chain(variant);
    let subject = qualifiers.fold(owner, |subject, qualifier| msg!("series.variant", subject, qualifier));
    parts.fold(msg!("measure.of", subject, quantity), |name, value| msg!("detail.at", name, value))
}

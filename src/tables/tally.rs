//! Successes out of trials in one phrase, such as "44 of 274".

use text::{Outcome, note};

/// A longer text is a table of its own.
const LONGEST: usize = 1000;

fn count(text: &str) -> Option<u64> {
    let digits: String =
        text.trim().trim_end_matches(['个', '次', '人']).trim_start_matches('有').split_whitespace().collect();
    let has_thousands = digits.split(',').skip(1).all(|group| group.len() == 3);
    digits.replace(',', "").parse().ok().filter(|_| has_thousands)
}

/// The successes and the trials of one phrase. The slash also writes dates and scores, so only a lone phrase may use it.
fn phrase(text: &str, is_alone: bool) -> Option<(u64, u64)> {
    let text = text.to_lowercase();
    // Chinese puts the trials first.
    let chinese = || text.split_once('中').map(|(trials, successes)| (successes, trials));
    let joiners = ["out of", "of"].into_iter().chain(is_alone.then_some("/"));
    let (successes, trials) = joiners.filter_map(|joiner| text.split_once(joiner)).next().or_else(chinese)?;
    count(successes).zip(count(trials))
}

/// The frequency table that the phrases stand for, as CSV. Several lines are groups, named by what precedes a colon or
/// else by their numbers. `None` if the text is anything else.
pub fn as_table(text: &str) -> Option<Outcome<String>> {
    let lines: Vec<&str> =
        Some(text).filter(|text| text.len() < LONGEST)?.lines().filter(|line| !line.trim().is_empty()).collect();
    let mut csv = String::from(if lines.len() > 1 { "success,count,group" } else { "success,count" });
    for (number, line) in (1..).zip(&lines) {
        let (label, tally) = line
            .rsplit_once([':', '：'])
            .map_or((format!("#{number}"), *line), |(label, tally)| (label.trim().replace('"', ""), tally));
        let (successes, trials) = phrase(tally, lines.len() == 1 && tally == *line)?;
        let Some(failures) = trials.checked_sub(successes) else {
            return Some(Err(note!("bad-cell.tally", successes, trials)));
        };
        let group = if lines.len() > 1 { format!(",\"{label}\"") } else { String::new() };
        csv += &format!("\n1,{successes}{group}\n0,{failures}{group}");
    }
    (!lines.is_empty()).then_some(Ok(csv))
}

//! Successes out of trials in one phrase, such as "44 of 274".

use text::{Outcome, note};

/// What stands between the successes and the trials.
const JOINERS: [&str; 3] = ["out of", "of", "/"];

fn count(text: &str) -> Option<u64> {
    let digits: String =
        text.trim().trim_end_matches(['个', '次', '人']).trim_start_matches('有').split_whitespace().collect();
    let has_thousands = digits.split(',').skip(1).all(|group| group.len() == 3);
    digits.replace(',', "").parse().ok().filter(|_| has_thousands)
}

/// The frequency table that the phrase stands for, as CSV. `None` if the text is anything else.
pub fn as_table(text: &str) -> Option<Outcome<String>> {
    let phrase = Some(text.trim()).filter(|phrase| phrase.len() < 60 && !phrase.contains('\n'))?.to_lowercase();
    // Chinese puts the trials first.
    let chinese = || phrase.split_once('中').map(|(trials, successes)| (successes, trials));
    let (successes, trials) = JOINERS.iter().find_map(|joiner| phrase.split_once(joiner)).or_else(chinese)?;
    let (successes, trials) = (count(successes)?, count(trials)?);
    Some(match trials.checked_sub(successes) {
        Some(failures) => Ok(format!("success,count\n1,{successes}\n0,{failures}")),
        None => Err(note!("bad-cell.tally", successes, trials)),
    })
}

//! Why a text gave no table, in words, with the settings that would settle it.

use tables::{Failure, Layout, SeparatorChoice};

use super::keys::{DECIMAL, HEADER, HEADER_ROW, LAYOUT, ROWS, SEPARATOR};
use crate::text::{Note, opening};
use crate::{msg, note};

const BETWEEN_CELLS: &str = "  |  ";

pub fn worded(failure: Failure) -> Note {
    match failure {
        Failure::Refused(refusal) => refusal,
        Failure::EmptyLayout => note!("no-numbers").resetting(&LAYOUT),
        Failure::NoRowsBelowHeader { last_line } => note!("bad-setting.no-rows", last_line).resetting(&HEADER_ROW),
        Failure::NoRowsInRange { last_line } => note!("bad-setting.no-rows", last_line).resetting(&ROWS),
        Failure::SeparatorInDoubt { line, text, choices } => {
            let question = note!("ambiguous-format.separator", line, opening(&text)).beside(&SEPARATOR);
            choices.into_iter().fold(question, offering_separator)
        }
        Failure::HeaderInDoubt { line, cells } => note!("ambiguous-format.header", line, cells.join(BETWEEN_CELLS))
            .beside(&HEADER)
            .offer(msg!("fix.header"), [HEADER.to(Some(true))])
            .offer(msg!("fix.no-header"), [HEADER.to(Some(false))]),
        Failure::ListOrTable { line } => offering_list_or_table(note!("ambiguous-format.uneven", line)),
        Failure::LabelsOrValues { line } => offering_list_or_table(
            note!("ambiguous-format.named", line).offer(msg!("fix.named"), [LAYOUT.to(Some(Layout::Named))]),
        ),
    }
}

fn offering_separator(question: Note, SeparatorChoice { cells, separator, decimal }: SeparatorChoice) -> Note {
    let mut changes = vec![SEPARATOR.to(Some(separator))];
    changes.extend(decimal.map(|mark| DECIMAL.to(Some(mark))));
    question.offer(msg!("fix.read-as", cells.join(BETWEEN_CELLS)), changes)
}

fn offering_list_or_table(question: Note) -> Note {
    question
        .beside(&LAYOUT)
        .offer(msg!("fix.list"), [LAYOUT.to(Some(Layout::List))])
        .offer(msg!("fix.columns"), [LAYOUT.to(Some(Layout::Columns))])
}

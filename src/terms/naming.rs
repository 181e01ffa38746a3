//! Values of the predictors, and rows of the data, in words.

use crate::data::{Column, Frame};
use crate::msg;
use crate::text::{Message, Notation};

pub fn shown(column: &Column, value: f64) -> String {
    column.level(value).map_or_else(|| column.notation.show(value), str::to_owned)
}

/// What a slope is reckoned by, as in "unit of income" or "day".
pub fn unit_of(column: &Column) -> Message {
    let key = match column.notation {
        Notation::Plain => "answer.unit",
        Notation::Date => "answer.unit.day",
        Notation::Time => "answer.unit.second",
    };
    msg!(key, column.name.as_str())
}

/// The first `most`, and how many more there are. `None` if there are none.
fn some_of(items: impl ExactSizeIterator<Item = Message>, most: usize) -> Option<Message> {
    let more = items.len().checked_sub(most).filter(|&more| more > 0).map(|more| msg!("more", more));
    Message::list(items.take(most).chain(more))
}

pub fn values<'a>(values: impl ExactSizeIterator<Item = (&'a Column, f64)>) -> Option<Message> {
    some_of(values.map(|(column, value)| msg!("feature.level", column.name.as_str(), shown(column, value))), 3)
}

/// Each with the values that `columns` hold for it, and its row in the user's table if it has one.
pub fn points(frame: &Frame, rows: &[usize], columns: &[Column]) -> Option<Message> {
    let name = |&row: &usize| {
        let values: Vec<String> = columns.iter().map(|column| shown(column, column.values[row])).collect();
        match frame.source_rows[row] {
            Some(source) => msg!("source-row", source as usize + 1, values.join(", ")),
            None => msg!("point", row + 1, values.join(", ")),
        }
    };
    some_of(rows.iter().map(name), 5)
}

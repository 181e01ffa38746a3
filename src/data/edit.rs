//! Changes to single points, laid over the data so that the original is never touched.
//!
//! In a link they read `add(2.5);move(3,7.1);drop(0)`. Rows count from 0, as they stand after the earlier edits,
//! and a point is its coordinates from left to right: the value, or the predictor and then the response.

use super::Frame;
use super::keys::EDITS;
use crate::text::{Note, Outcome, write_number};
use crate::{msg, note};

/// Larger data sets cannot be edited: one point among more is neither visible nor influential.
pub const MOST_POINTS: usize = 500;
pub const MOST_EDITS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Add(Vec<f64>),
    Move(usize, Vec<f64>),
    Drop(usize),
}

impl Edit {
    fn parse(text: &str) -> Option<Self> {
        let (verb, arguments) = text.strip_suffix(')')?.split_once('(')?;
        let point =
            |text: &str| text.split(',').map(|x| x.parse().ok().filter(|x: &f64| x.is_finite())).collect::<Option<_>>();
        match verb {
            "add" => Some(Self::Add(point(arguments)?)),
            "drop" => Some(Self::Drop(arguments.parse().ok()?)),
            "move" => arguments.split_once(',').and_then(|(row, to)| Some(Self::Move(row.parse().ok()?, point(to)?))),
            _ => None,
        }
    }

    /// `edits` with this one at the end.
    pub fn after(&self, edits: &str) -> String {
        let write = |point: &[f64]| point.iter().map(|&x| write_number(x)).collect::<Vec<_>>().join(",");
        let own = match self {
            Self::Add(point) => format!("add({})", write(point)),
            Self::Move(row, point) => format!("move({row},{})", write(point)),
            Self::Drop(row) => format!("drop({row})"),
        };
        if edits.is_empty() { own } else { format!("{edits};{own}") }
    }

    fn apply(&self, frame: &mut Frame) -> Option<()> {
        let width = frame.columns().count();
        match self {
            Self::Add(point) if point.len() == width => {
                frame.source_rows.push(None);
                for (column, &x) in frame.columns_mut().zip(point) {
                    column.values.push(x);
                }
            }
            Self::Move(row, point) if *row < frame.rows() && point.len() == width => {
                for (column, &x) in frame.columns_mut().zip(point) {
                    column.values[*row] = x;
                }
            }
            Self::Drop(row) if *row < frame.rows() => frame.remove(*row),
            _ => return None,
        }
        Some(())
    }
}

/// Whether any of them adds or moves a point, and so holds a value.
pub fn hold_values(edits: &str) -> bool {
    edits.split_terminator(';').any(|text| !matches!(Edit::parse(text), Some(Edit::Drop(_))))
}

pub fn without_last(edits: &str) -> &str {
    edits.rsplit_once(';').map_or("", |(earlier, _)| earlier)
}

pub fn offer_undo(note: Note) -> Note {
    note.offer(msg!("fix.undo-all"), [EDITS.reset()])
}

/// Returns how many edits there were.
pub fn apply(edits: &str, frame: &mut Frame) -> Outcome<usize> {
    let refusal = |error: Note| offer_undo(error.beside(&EDITS));
    let count = edits.split_terminator(';').count();
    if count > MOST_EDITS || (count > 0 && frame.rows() > MOST_POINTS) {
        return Err(refusal(note!("too-large.edits", MOST_EDITS, MOST_POINTS)));
    } else if count > 0 && frame.weight.is_some() {
        return Err(refusal(note!("bad-setting.edited-weights")));
    }
    for text in edits.split_terminator(';') {
        Edit::parse(text).and_then(|edit| edit.apply(frame)).ok_or_else(|| refusal(note!("bad-setting.edit", text)))?;
    }
    Ok(count)
}

//! Getting numbers out of what users bring, and the built-in examples.
//!
//! The `reader` crate makes a [`Document`] of text from a file. A sheet's text is split into a grid of cells, the grid's header and
//! body are found, and only then are the chosen columns read as numbers, into a [`Frame`].
//! `docs/data.md` states the rules.

mod accents;
mod aligned;
mod answers;
mod body;
mod cell;
mod code;
mod column;
mod corrections;
mod decimal;
mod document;
pub mod edit;
pub mod escape;
pub mod examples;
mod excerpt;
mod filter;
mod formula;
mod formula_syntax;
mod frame;
mod grid;
mod header;
pub mod keys;
mod layout;
mod levels;
mod lines;
mod missing;
pub mod moment;
mod order;
pub mod packing;
mod preference;
mod printed;
mod renaming;
mod revision;
mod scenario;
mod selection;
mod separator;
mod stack;
mod subsample;
mod summaries;
mod table;
mod transform;
mod units;
mod weight;
mod yes_no;

pub use answers::Answers;
pub use cell::{DecimalMark, UNCALCULATED};
pub use corrections::{Corrections, Typing};
pub use document::{Document, Hidden, Sheet, Supplied};
pub use excerpt::{Excerpt, Position, SheetCell, Standing, Survey, Window};
pub use filter::{Filter, Test};
pub use formula::{Form, Formula, MOST_SLOPES, Predictor, Term};
pub use frame::{Column, Frame, Weight};
pub use grid::Separator;
pub use layout::Layout;
pub use levels::{MOST_GROUPS, mention_alike};
pub use lines::{Lines, listed};
pub use missing::ColumnCodes;
pub use order::Order;
pub use renaming::Renaming;
pub use revision::Revision;
pub use scenario::Scenario;
pub use selection::Selection;
pub use subsample::Subsample;
pub use table::{Dialect, Table};
pub use transform::Transform;

pub const MOST_ROWS: usize = 2_000_000;
pub const MOST_COLUMNS: usize = 500;
pub const MOST_BYTES: usize = 100_000_000;

pub fn too_many_rows() -> crate::text::Note {
    crate::note!("too-large.rows", MOST_ROWS)
}

pub fn too_many_columns() -> crate::text::Note {
    crate::note!("too-large.columns", MOST_COLUMNS)
}

pub fn check_size(bytes: usize) -> crate::text::Outcome<()> {
    if bytes > MOST_BYTES { Err(crate::note!("too-large.bytes", MOST_BYTES / 1_000_000)) } else { Ok(()) }
}

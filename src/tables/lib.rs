//! Finds the table in a text, as people and programs write one. `docs/data.md` states what is read.
//!
//! [`split`] cuts a sheet's text into a grid of cells, and [`Outline::find`] finds the header and the rows of data in it.
//! Both score the possible readings by the kinds of their cells, take the best, and fail with a question if it is close.

pub mod accents;
mod aligned;
mod bulk;
pub mod cell;
mod code;
mod document;
mod failure;
mod grid;
mod header;
mod layout;
mod limits;
pub mod moment;
mod names;
mod outline;
mod printed;
mod row_odds;
mod separator;
mod split;
mod summaries;
pub mod tally;
mod units;
pub mod yes_no;

pub use cell::{DecimalMark, UNCALCULATED};
pub use document::{Document, Hidden, Sheet};
pub use failure::{Failure, SeparatorChoice};
pub use grid::{Grid, Separator};
pub use layout::Layout;
pub use limits::{MOST_BYTES, MOST_COLUMNS, MOST_ROWS, check_size, too_many_columns, too_many_rows};
pub use names::distinct_names;
pub use outline::{Outline, StatedRows};
pub use split::{Cells, Format, split};
